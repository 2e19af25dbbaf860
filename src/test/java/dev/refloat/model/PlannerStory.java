package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Conditions;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.render.Children;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Plays edits, failures and restarts, and then a good spec, which must arrive. {@link SafetyRules}
 * judges every write on the way, and {@link PodEndings} the end of every pod.
 */
public final class PlannerStory {
  public enum Action {
    IMAGE,
    POLICY,
    REPLICAS,
    STRATEGY,
    RETENTION,
    RECOVERY,
    PRIORITY,
    CLAIM_LABEL,
    DELETION_POLICY,
    BRAKE,
    SCALE_CHILD,
    CRASH_POD,
    LOSE_POD,
    DELETE_CLAIM,
    BUDGET,
    ROLLOUT,
    PAUSE,
    SERVICE,
    GAP,
    NEIGHBOUR,
    PASS,
    DYING_PASS,
    ROUNDS,
    CONTROLLER,
    KUBELET,
    COLLECTOR,
    TIME,
    ROUND,
    ORDINALS
  }

  public record Move(Action action, int choice) {}

  private PlannerStory() {}

  public static World play(List<Move> story, long seed) {
    World world = new World(seed);
    world.store.keepsMaxUnavailable = seed % 2 == 0;
    assertThat(world.settle()).isTrue();
    // Not in every story: a Kubernetes that lags is a danger of its own.
    if (seed % 5 == 0) {
      world.tearReads(seed);
    }

    if (seed % 3 != 0) {
      world.watches.lagByChance(seed);
    }
    for (Move move : story) {
      play(world, move);
      assertThat(world.collector.collected)
          .as("destroyed by the collector after %s", move)
          .isEmpty();
      assertThat(world.neighbour.taken).as("taken by a neighbour after %s", move).isEmpty();
      Conditions.check(world.workload().status());
    }
    world.watches.heal();
    world.edit(
        spec ->
            spec.suspended(false)
                .paused(false)
                .spec("{priorityClassName: null, updateStrategy: null, recovery: null}")
                .image("app:final"));
    // What only a person can clear: the pods of claims that are going, and a budget that keeps a
    // pod from its new Service.
    world.store.pods().stream()
        .map(Fields::name)
        .filter(
            pod ->
                world.store.get(ApiType.CLAIM, "data-" + pod).filter(Fields::deleting).isPresent())
        .forEach(world::lose);
    world.store.all(ApiType.BUDGET).stream()
        .filter(budget -> budget.path("spec").has("minAvailable"))
        .forEach(world.store::remove);

    assertThat(world.settle()).as("a good spec arrives: %s", world.workload().status()).isTrue();
    assertThat(world.collector.collected).isEmpty();
    assertThat(world.store.all(ApiType.REVISION))
        .noneMatch(revision -> Meta.of(revision).name().endsWith(".refloat"));
    assertThat(Children.deletesClaims(world.store.get(Store.SET, "db").orElseThrow()))
        .isEqualTo(
            world
                .workload()
                .spec()
                .at("/persistentVolumeClaimRetentionPolicy/whenDeleted")
                .asText()
                .equals("Delete"));
    assertThat(world.gate()).isEqualTo(world.workload().options().gated() ? "2147483647" : "Open");
    assertThat(world.neighbour.taken).isEmpty();
    String before = world.store.all().toString() + world.events;
    assertThat(world.pass().store.all().toString() + world.events)
        .as("what a pass at rest has written")
        .isEqualTo(before);
    return world;
  }

  /**
   * Once the operator has heard of the edit, two passes free the child and the record; a conflict
   * may cost one more.
   */
  private static void requireOrphanToComeFirst(World world) {
    if (world.workload().spec().path("deletionPolicy").asText().equals("Orphan")
        && !world.workload().meta().flagged(Keys.SUSPEND)) {
      IntStream.range(0, 3)
          .forEach(
              again -> {
                world.watches.catchUp();
                world.pass();
              });
      assertThat(world.store.all())
          .map(Meta::of)
          .noneMatch(meta -> meta.ownedBy(world.workload().meta().uid()) && !meta.deleting());
    }
  }

  private static void play(World world, Move move) {
    int choice = move.choice();
    switch (move.action()) {
      case IMAGE ->
          world.edit(
              spec ->
                  spec.image(
                      pick(
                          choice,
                          Spec.GOOD,
                          Spec.NEXT,
                          Spec.CRASHING,
                          Spec.CRASHING,
                          Spec.NEVER_READY)));
      case POLICY ->
          world.edit(spec -> spec.policy(pick(choice, "OrderedReady", "OrderedReady", "Parallel")));
      case REPLICAS ->
          world.edit(spec -> spec.spec("replicas: " + pick(choice, "0", "1", "2", "4", "null")));
      case ORDINALS ->
          world.edit(
              spec ->
                  spec.spec(
                      "ordinals: " + pick(choice, "null", "{start: 1}", "{start: 2}", "null")));
      case STRATEGY ->
          world.edit(
              spec ->
                  spec.spec("updateStrategy: null")
                      .spec(
                          "updateStrategy: "
                              + pick(
                                  choice,
                                  "null",
                                  "{type: OnDelete}",
                                  "{rollingUpdate: {partition: 1}}",
                                  "{rollingUpdate: {partition: 2}}",
                                  "{rollingUpdate: {maxUnavailable: 2}}")));
      case RETENTION ->
          world.edit(
              spec ->
                  spec.spec(
                      "persistentVolumeClaimRetentionPolicy: "
                          + pick(
                              choice, "{whenDeleted: Delete}", "{whenDeleted: Delete}", "null")));
      case RECOVERY ->
          world.edit(
              spec ->
                  spec.spec(
                      "recovery: {strategy: %s}"
                          .formatted(pick(choice, "RecreateSet", "ReplacePod", "None"))));
      case PRIORITY ->
          world.edit(
              spec -> spec.spec("priorityClassName: " + pick(choice, "hihg", "null", "null")));
      case CLAIM_LABEL ->
          world.edit(
              spec ->
                  spec.claim(
                      "metadata: {labels: {version: v%d, app.kubernetes.io/instance: db}}"
                          .formatted(choice)));
      case DELETION_POLICY ->
          world.edit(spec -> spec.spec("deletionPolicy: " + pick(choice, "Delete", "Orphan")));
      case BRAKE -> world.edit(spec -> spec.suspended(choice % 3 == 0));
      case SCALE_CHILD ->
          world
              .store
              .get(Store.SET, "db")
              .filter(set -> !world.workload().spec().has("replicas"))
              .ifPresent(
                  set ->
                      world.store.put(
                          Yaml.merge(
                              set, Yaml.parse("spec: {replicas: %d}".formatted(choice % 4)))));
      case CRASH_POD -> world.actAs("db-" + choice % 3, Spec.CRASHING);
      case LOSE_POD -> world.lose("db-" + choice % 4);
      case DELETE_CLAIM -> world.deleteClaim("data-db-" + choice % 4);
      case BUDGET ->
          world.protect(
              choice % 5 == 0 ? "second" : "first",
              pick(
                  choice,
                  "maxUnavailable: 1",
                  "maxUnavailable: 2",
                  "minAvailable: 2",
                  "minAvailable: 9"));
      case ROLLOUT ->
          world.edit(spec -> choice % 3 == 0 ? spec.spec("rollout: null") : spec.gated());
      case PAUSE -> world.edit(spec -> spec.paused(choice % 2 == 0));
      case SERVICE -> world.edit(spec -> spec.spec("serviceName: " + pick(choice, "db", "other")));
      case GAP -> meddleInGap(world, new Random(choice + 60L * world.writes.size()));
      case NEIGHBOUR -> world.neighbour.present = true;
      case PASS -> {
        world.pass();
        requireOrphanToComeFirst(world);
      }
      case DYING_PASS -> world.passDyingAt(6 + choice % 16);
      case ROUNDS -> world.rounds(1 + choice % 10);
      case ROUND -> world.rounds(1).elapse(Duration.ofSeconds(choice / 4));
      case CONTROLLER -> world.controller.sync();
      case KUBELET -> world.kubelet();
      case COLLECTOR -> world.collector.collect();
      case TIME -> world.elapse(Duration.ofSeconds(5L + 5L * choice));
    }
  }

  private static void meddleInGap(World world, Random random) {
    List<Action> edits =
        List.of(
            Action.IMAGE,
            Action.REPLICAS,
            Action.ORDINALS,
            Action.STRATEGY,
            Action.ROLLOUT,
            Action.SERVICE);
    List<Action> others =
        List.of(
            Action.POLICY,
            Action.LOSE_POD,
            Action.LOSE_POD,
            Action.NEIGHBOUR,
            Action.PRIORITY,
            Action.BRAKE,
            Action.ROUNDS,
            Action.TIME);
    Consumer<List<Action>> playOneOf =
        actions ->
            play(world, new Move(actions.get(random.nextInt(actions.size())), random.nextInt(60)));
    playOneOf.accept(edits);
    world.holdGap(UnaryOperator.identity());
    world.gapsHeld += world.inGap() ? 1 : 0;
    for (int moves = random.nextInt(5); moves >= 0; moves--) {
      playOneOf.accept(random.nextInt(3) == 0 ? edits : others);
    }
    world.endGap();
  }

  private static String pick(int choice, String... options) {
    return options[choice % options.length];
  }
}
