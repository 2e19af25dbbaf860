package dev.refloat.feature.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.GroupWorld;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Three sets are edited by chance, and their pods and hooks fail. Their passes overtake each other
 * between any two requests, the watches lag, and the operator is killed after some writes.
 */
@Tag("checks")
@Tag("leader")
@Tag("scaling")
@Tag("steps")
class GroupsPropertyTest {
  private static final List<String> FEATURES =
      List.of(
          "checks: [{name: well, httpGet: {port: 80}}]",
          "membership: {leave: {command: [leave]}, join: {command: [join]}}",
          "steps: [{replicas: 1, pauseSeconds: 5}]",
          "leader: {httpGet: {port: 80, path: /leader}, handover: {command: [step-down]}}");

  private static final Map<String, UnaryOperator<Spec>> EDITS =
      new TreeMap<>(
          Map.of(
              "next image", spec -> spec.image(Spec.NEXT),
              "third image", spec -> spec.image("app:3"),
              "first image", spec -> spec.image(Spec.GOOD),
              "crashing image", spec -> spec.image(Spec.CRASHING),
              "sick image", spec -> spec.image(Spec.SICK),
              "1 replica", spec -> spec.replicas(1),
              "3 replicas", spec -> spec.replicas(3),
              "4 replicas", spec -> spec.replicas(4),
              "pause", spec -> spec.paused(true),
              "resume", spec -> spec.paused(false)));

  private final List<String> story = new ArrayList<>();

  static LongStream seeds() {
    long first = Long.getLong("model.seed", 0);
    return LongStream.range(first, first + Long.getLong("model.stories", 36));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void onlyOneSetHasReadyPodsTakenDownAndAllArriveInTheEnd(long seed) {
    try {
      play(seed);
    } catch (AssertionError failure) {
      throw new AssertionError(
          "Seed %d: %s%n%s".formatted(seed, story, failure.getMessage()), failure);
    }
  }

  private void play(long seed) {
    Random chance = new Random(new Random(seed).nextLong());
    GroupWorld group = start(chance);
    group.watches.lagByChance(seed);
    group.killByChance(Optional.of(chance));
    group.beforeRequest =
        request -> {
          // The moment before a write is the one at which what a pass has read is oldest.
          if (chance.nextInt(request.method().equals("GET") ? 60 : 4) == 0) {
            group.pass(anySet(chance));
          }
        };

    for (int edit = 0; edit < 7; edit++) {
      edit(group, chance);
      disturb(group, chance);
      for (int turn = chance.nextInt(60); turn > 0; turn--) {
        group.pass(anySet(chance));
        if (chance.nextBoolean()) {
          group.kubernetes().elapse(Duration.ofSeconds(chance.nextInt(5)));
        }
      }
    }
    group.app.failingHooks.clear();
    electMissingLeaders(group);
    group.editAll(spec -> spec.image("app:4").paused(false)).seconds(2);

    group.killByChance(Optional.empty());
    group.watches.heal();
    if (!group.settle()) {
      giveUpScaleDownsOfLeaders(group);
    }
    assertThat(group.settle()).as("%s", group).isTrue();
    assertThat(GroupWorld.SETS)
        .allSatisfy(set -> assertThat(group.images(set)).containsOnly("app:4"));
  }

  /** A leader that was not Ready may have been scaled away with no handover. */
  private static void electMissingLeaders(GroupWorld group) {
    group.app.leaders.removeIf(
        pod -> group.store.get(ApiType.POD, pod).filter(Fields::healthy).isEmpty());
    GroupWorld.SETS.stream()
        .filter(set -> group.app.leaders.stream().noneMatch(pod -> pod.startsWith(set)))
        .forEach(set -> group.app.leaders.add(set + "-0"));
  }

  /** A leader does not hand over to a pod that fails its checks. Status gives this way out. */
  private static void giveUpScaleDownsOfLeaders(GroupWorld group) {
    for (int round = 0; round < GroupWorld.SETS.size(); round++) {
      GroupWorld.SETS.stream()
          .filter(set -> group.ready(set).message().matches(".*LeaderLast.*spec.replicas back.*"))
          .forEach(set -> group.edit(set, spec -> spec.replicas(4)));
      group.settle();
    }
  }

  private GroupWorld start(Random chance) {
    String policy = chance.nextBoolean() ? "Parallel" : "OrderedReady";
    String recovery = "recovery: {autoRollback: %s}".formatted(chance.nextBoolean());
    String features =
        String.join(", ", FEATURES.stream().filter(any -> chance.nextInt(3) > 0).toList());
    story.addAll(List.of(policy, recovery, features));
    GroupWorld group =
        GroupWorld.running(
            spec ->
                spec.policy(policy)
                    .spec("{progressDeadlineSeconds: 60, %s}".formatted(recovery))
                    .rollout("{%s}".formatted(features)));
    GroupWorld.SETS.forEach(set -> group.app.leaders.add(set + "-" + chance.nextInt(2)));
    return group;
  }

  private void edit(GroupWorld group, Random chance) {
    String edit = List.copyOf(EDITS.keySet()).get(chance.nextInt(EDITS.size()));
    List<String> sets = chance.nextInt(3) > 0 ? GroupWorld.SETS : List.of(anySet(chance));
    story.add(edit + " for " + sets);
    sets.forEach(set -> group.edit(set, EDITS.get(edit)));
  }

  private void disturb(GroupWorld group, Random chance) {
    String pod = anySet(chance) + "-" + chance.nextInt(3);
    switch (chance.nextInt(8)) {
      case 0 -> {
        story.add("lose " + pod);
        group.lose(pod);
      }
      case 1 -> {
        String hook = chance.nextBoolean() ? "join" : "leave";
        story.add(hook + " fails");
        group.app.failingHooks.add(hook);
      }
      case 2, 3 -> {
        story.add("all pods of " + pod.charAt(0) + " fail their checks until they are replaced");
        IntStream.range(0, 4).forEach(index -> group.failChecks(pod.charAt(0) + "-" + index));
      }
      default -> {}
    }
  }

  private static String anySet(Random chance) {
    return GroupWorld.SETS.get(chance.nextInt(GroupWorld.SETS.size()));
  }
}
