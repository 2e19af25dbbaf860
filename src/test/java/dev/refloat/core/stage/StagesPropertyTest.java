package dev.refloat.core.stage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.RolloutStatus;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Application;
import dev.refloat.model.Fields;
import dev.refloat.model.LongRun;
import dev.refloat.model.Stories;
import dev.refloat.model.World;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AddLifecycleHook;

/**
 * Random releases through a trial, two approvals, a pause, checks and a leader, with the operator
 * dying at any request. Each Ready pod that goes is judged by what the user and the pods truly did.
 */
@Tag("leader")
class StagesPropertyTest {
  private static final String ROLLOUT =
      """
      trialPod: true
      steps: [{replicas: 1, approval: true}, {replicas: 2, approval: true, pauseSeconds: 20}]
      checks: [{name: well, %s, failureLimit: 3}]
      leader: {httpGet: {port: 80, path: /leader}, handover: {command: [step-down]}}
      """;

  enum Action {
    RELEASE,
    APPROVE,
    OLD_APPROVAL,
    LOSE_POD,
    CRASH_POD,
    SICKEN,
    ELECT,
    PAUSE,
    POLICY,
    DYING_PASSES,
    ROUNDS,
    TIME
  }

  record Move(Action action, int choice) {}

  /** One user's story, and what is true in it. */
  private static final class Story {
    final World db;
    final List<String> approvals = new ArrayList<>(List.of("none/1"));
    final Set<String> approved = new HashSet<>();
    final Set<String> proven = new HashSet<>(Set.of(Spec.GOOD));
    String image = Spec.GOOD;
    int releases;
    int judged;
    Instant secondStepBegan = Instant.MIN;

    Story(long seed) {
      db =
          new World(seed)
              .edit(
                  spec ->
                      spec.replicas(4)
                          .spec("recovery: {autoRollback: %s}".formatted(seed % 3 == 0))
                          .rollout(
                              ROLLOUT.formatted(
                                  seed % 2 == 0
                                      ? "run: {command: [check]}"
                                      : "httpGet: {port: 80}")));
      assertThat(db.settle()).isTrue();
      db.endings.alsoJudge = this::judge;
      if (seed % 5 == 0) {
        db.tearReads(seed);
      }
    }

    void judge(JsonNode pod) {
      if (!Fields.healthy(pod)) {
        return;
      }
      String coming = db.set().at("/spec/template/spec/containers/0/image").asText();
      List<ObjectNode> updated =
          db.store.pods().stream()
              .filter(other -> Application.image(other).equals(coming))
              .toList();
      assertThat(db.app.tried).as("trials").contains(coming);
      assertThat(db.app.leaders).as("the leader").doesNotContain(Fields.name(pod));
      if (proven.contains(coming)) {
        return;
      }
      judged++;
      assertThat(db.app.passed)
          .as("checked pods")
          .containsAll(updated.stream().map(Fields::uid).toList());
      IntStream.rangeClosed(1, Math.min(2, updated.size()))
          .forEach(step -> assertThat(approved).as("approvals").contains(coming + "/" + step));
      if (updated.size() == 1) {
        secondStepBegan = db.store.now;
      } else if (updated.size() > 1) {
        assertThat(db.store.now).as("the pause").isAfterOrEqualTo(secondStepBegan.plusSeconds(20));
      }
    }

    void approve() {
      RolloutStatus rollout = db.workload().status().rollout();
      if (rollout != null && rollout.approval() != null) {
        JsonNode revision = db.store.get(ApiType.REVISION, rollout.revision()).orElseThrow();
        approved.add(
            revision.at("/data/spec/template/spec/containers/0/image").asText()
                + "/"
                + rollout.step());
        approvals.add(rollout.approval());
        db.approve();
      }
    }

    void play(Move move) {
      int choice = move.choice();
      switch (move.action()) {
        case RELEASE -> {
          image =
              List.of(Spec.GOOD, Spec.SICK, Spec.CRASHING, Spec.UNPULLABLE, "", "", "", "")
                  .get(choice % 8);
          image = image.isEmpty() ? "app:r" + ++releases : image;
          db.setImage(image);
        }
        case APPROVE -> approve();
        case OLD_APPROVAL -> db.annotate(approvals.get(choice % approvals.size()));
        case LOSE_POD -> db.lose("db-" + choice % 4);
        case CRASH_POD -> db.actAs("db-" + choice % 4, Spec.CRASHING);
        case SICKEN -> {
          db.app.sick.clear();
          db.app.sick.add("db-" + choice % 8);
        }
        case ELECT -> {
          // An election in the moment between the answer and the eviction cannot be seen.
          db.app.run();
          db.pass().elapse(Duration.ofSeconds(3));
          db.app.leaders.clear();
          db.app.leaders.add("db-" + choice % 4);
        }
        case PAUSE -> db.edit(spec -> spec.paused(choice % 4 == 0));
        case POLICY -> db.edit(spec -> spec.policy(choice % 2 == 0 ? "Parallel" : "OrderedReady"));
        case DYING_PASSES -> {
          for (int pass = 0; pass < 8; pass++) {
            db.passDyingAt(8 + (choice + pass * 5) % 14);
            db.controller.sync();
            db.kubelet();
          }
        }
        case ROUNDS -> db.rounds(1 + choice);
        case TIME -> db.elapse(Duration.ofSeconds(choice));
      }
      if (db.workload().isReady()
          && db.images().stream().allMatch(image::equals)
          && proven.add(image)) {
        assertThat(approved).as("approvals before Ready").contains(image + "/1", image + "/2");
      }
    }
  }

  @Provide
  Arbitrary<List<Move>> stories() {
    Arbitrary<Action> actions =
        Arbitraries.frequencyOf(
            Tuple.of(1, Arbitraries.of(Action.class)),
            Tuple.of(
                2,
                Arbitraries.of(
                    Action.APPROVE,
                    Action.ROUNDS,
                    Action.ROUNDS,
                    Action.DYING_PASSES,
                    Action.TIME)));
    return Combinators.combine(actions, Arbitraries.of(IntStream.range(0, 40).boxed().toList()))
        .as(Move::new)
        .list()
        .ofMinSize(20)
        .ofMaxSize(40);
  }

  @AddLifecycleHook(LongRun.class)
  @AddLifecycleHook(Stories.class)
  @Property(tries = 40, seed = "4127")
  void noStageIsSkippedAndNoHelperIsLeft(@ForAll("stories") List<Move> moves, @ForAll long seed) {
    Stories.play(() -> play(moves, seed));
  }

  private static List<Stories.Outcome> play(List<Move> moves, long seed) {
    Story story = new Story(seed);
    World db = story.db;
    if (seed % 4 != 0) {
      db.watches.lagByChance(seed);
    }
    story.play(new Move(Action.RELEASE, 7));
    moves.forEach(story::play);
    db.watches.heal();
    boolean judged = story.judged > 1;

    db.app.sick.clear();
    db.edit(spec -> spec.paused(false));
    story.play(new Move(Action.RELEASE, 7));
    for (int turn = 0; turn < 40 && !db.workload().isReady(); turn++) {
      story.play(new Move(Action.ROUNDS, 30));
      story.approve();
      db.elapse(Duration.ofSeconds(25));
    }

    assertThat(db.workload().isReady()).as(db.message()).isTrue();
    assertThat(db.rounds(2).store.helpers()).isEmpty();
    assertThat(db.collector.collected).isEmpty();
    return List.of(new Stories.Outcome("pods that were judged", judged, 25));
  }
}
