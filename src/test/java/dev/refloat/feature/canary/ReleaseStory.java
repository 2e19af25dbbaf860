package dev.refloat.feature.canary;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.State;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.cli.adoption.live.AdoptionRunner;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.ReleaseJudge;
import dev.refloat.model.Stories;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;

/**
 * A StatefulSet with steps and checks, and by chance a leader, zones, membership and data, to which
 * things happen under the model's judges. It ends with a good release, with the command release, or
 * with a delete.
 */
final class ReleaseStory {
  enum Action {
    RELEASE,
    SCALE,
    LOSE_POD,
    DELETE_SET,
    RECREATE,
    MOVE,
    ABORT,
    UNDO,
    PAUSE,
    ELECT,
    SICKEN,
    BREAK_HOOK,
    OPERATOR_DOWN,
    DEADLINE,
    APPROVE,
    DYING_PASSES,
    ROUNDS,
    TIME,
    DRAIN,
    RESIZE,
    NODE_REFUSES,
    FREEZE
  }

  record Move(Action action, int choice) {}

  final World db;
  final ReleaseJudge judge;
  final boolean hasHooks;
  final boolean stores;
  int releases;
  boolean pinned;

  private ReleaseStory(long seed, boolean inPlace) {
    this(seed, inPlace, false);
  }

  ReleaseStory(long seed, boolean inPlace, boolean snapshots) {
    Random dice = new Random(seed);
    hasHooks = dice.nextBoolean();
    stores = dice.nextInt(3) == 0 || snapshots;
    String rollout =
        "steps: [{replicas: 1, approval: true}, {replicas: 2, approval: true}]\n"
            + "checks: [{name: well, %s, failureLimit: 3}]\n"
                .formatted(dice.nextBoolean() ? "run: {command: [check]}" : "httpGet: {port: 80}")
            + (dice.nextBoolean()
                ? "leader: {httpGet: {port: 80, path: /leader}, handover: {command:"
                    + " [step-down]}}\n"
                : "")
            + (dice.nextInt(3) == 0 ? "zoneKey: zone\n" : "")
            + (hasHooks ? "membership: {leave: {command: [leave]}, join: {command: [join]}}" : "");
    String more =
        "{podManagementPolicy: %s, recovery: {autoRollback: %s}}"
            .formatted(dice.nextBoolean() ? "Parallel" : "OrderedReady", dice.nextInt(3) == 0);
    UnaryOperator<Spec> first =
        spec ->
            (inPlace ? spec.sized("100m", "64Mi").rollout("inPlace: true") : spec)
                .spec(more)
                .rollout(rollout);
    db =
        stores
            ? World.storing(
                seed, spec -> first.apply((snapshots ? spec.snapshots("{}") : spec).copying()))
            : World.running(first);
    IntStream.range(0, 6)
        .forEach(index -> db.store.zones.put("node-db-" + index, index % 2 == 0 ? "a" : "b"));
    judge = new ReleaseJudge(db, hasHooks);
    if (dice.nextInt(3) != 0) {
      db.watches.lagByChance(seed);
    }
    if (dice.nextBoolean()) {
      db.tearReads(seed);
    }
  }

  void play(Move move) {
    int choice = move.choice();
    switch (move.action()) {
      case RELEASE ->
          db.setImage(
              choice % 6 == 0 ? Spec.SICK : choice % 6 == 1 ? Spec.CRASHING : "app:r" + ++releases);
      case SCALE -> db.edit(spec -> spec.replicas(choice % 6));
      case LOSE_POD -> judge.lose("db-" + choice % 4);
      case DELETE_SET -> deleteSet(choice);
      case RECREATE -> db.edit(spec -> spec.policy(choice % 2 == 0 ? "Parallel" : "OrderedReady"));
      case MOVE ->
          db.edit(
              spec ->
                  stores
                      ? spec.claim(
                          "spec: {storageClassName: %s}"
                              .formatted(choice % 2 == 0 ? "fixed" : "other"))
                      : spec);
      case ABORT -> db.user.abort();
      case UNDO -> db.edit(spec -> judge.proven.get(choice % judge.proven.size()).undo(spec));
      case PAUSE -> db.edit(spec -> spec.paused(choice % 4 == 0));
      case ELECT -> elect(choice);
      case SICKEN -> {
        db.app.sick.clear();
        db.app.sick.add("db-" + choice % 10);
      }
      case BREAK_HOOK -> {
        db.app.failingHooks.clear();
        db.app.failingHooks.add(List.of("leave", "join", "", "").get(choice % 4));
      }
      case OPERATOR_DOWN -> losePodWithOperatorDown("db-" + choice % 4);
      case DEADLINE -> requireVerdictByDeadline();
      case APPROVE -> judge.approve();
      case DYING_PASSES ->
          IntStream.range(0, 8)
              .forEach(
                  pass -> {
                    db.passDyingAt(8 + (choice + pass * 5) % 18);
                    db.kubernetes();
                  });
      case ROUNDS -> db.rounds(1 + choice);
      case TIME -> db.elapse(Duration.ofSeconds(choice));
      case DRAIN -> db.drainPod("db-" + choice % 4);
      case RESIZE ->
          db.edit(spec -> spec.sized(100 + ++releases + "m", choice % 4 == 0 ? "65Mi" : "64Mi"));
      case NODE_REFUSES -> {
        db.store.resizeAnswers.clear();
        db.store.resizeAnswers.put(
            "db-" + choice % 4, List.of("Deferred", "Infeasible", "").get(choice % 3));
      }
      case FREEZE -> db.store.frozen = choice % 4 == 0;
    }
    judge.look();
    db.rounds(choice / 10);
    pinned |= !held().isEmpty();
    assertThat(db.collector.collected)
        .as("destroyed by the collector")
        .noneMatch(name -> name.startsWith("data-"));
  }

  /** Status must have had the time to note what the set knew, and a record would own the pods. */
  void deleteSet(int choice) {
    db.watches.heal();
    db.seconds(2);
    if (db.store.all(ApiType.REVISION).stream()
        .anyMatch(revision -> Fields.name(revision).endsWith(".refloat"))) {
      return;
    }
    boolean orphans = choice % 2 == 1;
    db.deleteSet(orphans).seconds(orphans ? 2 : 0);
  }

  /** An election in the moment between the answer and the eviction cannot be seen. */
  void elect(int choice) {
    db.app.run();
    db.pass().elapse(Duration.ofSeconds(3));
    db.app.leaders.clear();
    db.app.leaders.add("db-" + choice % Math.max(1, db.store.pods().size()));
  }

  /** It returns by itself, or after the one command that ends its hold. */
  void losePodWithOperatorDown(String name) {
    boolean calm =
        !db.inGap()
            && db.store.pods().size() == Fields.replicas(db.set())
            && db.store.pods().stream()
                .allMatch(
                    pod ->
                        Fields.healthy(pod)
                            && !Fields.hasFinalizer(pod, "migration")
                            && !Fields.hasFinalizer(pod, "snapshot"))
            && db.store.all(ApiType.REVISION).stream()
                .noneMatch(revision -> Fields.name(revision).endsWith(".refloat"))
            && db.set()
                .at("/status/observedGeneration")
                .equals(db.set().at("/metadata/generation"));
    Optional<ObjectNode> lost = db.store.get(ApiType.POD, name).filter(any -> calm);
    if (lost.isEmpty()) {
      return;
    }
    judge.lose(name);
    if (Fields.hasFinalizer(lost.get(), "canary")) {
      assertThat(lost.get().at("/metadata/annotations").toString()).contains("patch pod " + name);
      judge.excuse(name);
      db.patch(db.store.get(ApiType.POD, name).orElseThrow(), "metadata: {finalizers: null}");
    }
    db.kubernetes().kubernetes().kubernetes();
    if (Fields.hasFinalizer(lost.get(), "canary")) {
      // Refloat has yet to see that it has returned old.
      judge.excuse(name);
    }
    assertThat(db.store.get(ApiType.POD, name))
        .as("%s with the operator down", name)
        .get()
        .extracting(Fields::uid)
        .isNotEqualTo(Fields.uid(lost.get()));
  }

  void requireVerdictByDeadline() {
    db.watches.heal();
    for (int deadlines = 0; deadlines < 12 && !hasVerdict(deadlines); deadlines++) {
      db.seconds(2).elapse(Duration.ofSeconds(601)).seconds(1);
    }
    assertThat(hasVerdict(1)).as("after the deadline: %s", db.workload().status()).isTrue();
  }

  boolean hasVerdict(int deadlines) {
    WorkloadStatus status = db.workload().status();
    return deadlines > 0
        && (!status.condition(State.Reconciling).orElseThrow().status().equals("True")
            || db.reason().equals("AwaitingApproval")
            || db.workload().meta().flagged(Keys.PAUSED)
            || db.store.frozen);
  }

  List<ObjectNode> held() {
    return db.store.pods().stream().filter(pod -> Fields.hasFinalizer(pod, "canary")).toList();
  }

  void endWithGoodRelease() {
    db.app.sick.clear();
    db.store.frozen = false;
    db.app.failingHooks.clear();
    db.edit(spec -> spec.paused(false).replicas(3).image("app:final"));
    for (int turn = 0; turn < 80 && (turn == 0 || !db.workload().isReady()); turn++) {
      if (db.app.leaders.stream()
          .noneMatch(name -> db.store.get(ApiType.POD, name).filter(Fields::healthy).isPresent())) {
        db.app.leaders.clear();
        db.store.pods().stream()
            .filter(Fields::healthy)
            .findFirst()
            .ifPresent(pod -> db.app.leaders.add(Fields.name(pod)));
      }
      db.rounds(30);
      judge.approve();
      db.elapse(Duration.ofSeconds(25));
    }
    assertThat(db.workload().isReady())
        .as("a good release arrives: %s", db.workload().status())
        .isTrue();
    assertThat(db.rounds(5).store.helpers()).isEmpty();
    assertThat(db.workload().status().updatedReplicas()).isEqualTo(3);
    if (hasHooks) {
      assertThat(db.app.members).containsExactly("db-0", "db-1", "db-2");
    }
    // The notes of a drain that was given up lapse by time.
    db.elapse(Duration.ofSeconds(100)).rounds(10);
    int changes = db.store.changes();
    assertThat(db.pass().store.changes()).as("a pass at rest writes nothing").isEqualTo(changes);
  }

  /**
   * With the operator down, so that the command must lift the finalizers itself. Returns false if
   * it has to wait for the operator.
   */
  boolean endWithRelease() {
    boolean awaitsApproval = db.seconds(2).reason().equals("AwaitingApproval");
    AdoptionRunner.Outcome outcome = db.user.release(db::kubernetes);
    if (outcome.result() != AdoptionRunner.Result.DONE) {
      assertThat(outcome.steps()).as(outcome.problem()).isEmpty();
      return false;
    }
    db.endings.alsoJudgeCreation = pod -> {};
    db.endings.unseenTrouble = true;
    List<String> ended = List.copyOf(db.endings.ended);
    if (awaitsApproval) {
      assertThat(db.kubernetes().kubernetes().endings.ended)
          .as("what Kubernetes takes after release")
          .isEqualTo(ended);
    }
    return true;
  }

  static Arbitrary<List<Move>> moves(Arbitrary<Action> actions, int longest) {
    return Combinators.combine(actions, Arbitraries.of(IntStream.range(0, 40).boxed().toList()))
        .as(Move::new)
        .list()
        .ofMaxSize(longest)
        .withSizeDistribution(RandomDistribution.uniform());
  }

  static List<Stories.Outcome> play(List<Move> moves, long seed, boolean inPlace) {
    ReleaseStory story = new ReleaseStory(seed, inPlace);
    World db = story.db;
    story.play(new Move(inPlace && seed % 4 != 0 ? Action.RESIZE : Action.RELEASE, 2));
    story.play(new Move(Action.ROUNDS, 30));
    moves.forEach(story::play);
    db.evictor.giveUp();
    db.watches.heal();
    int judged = story.judge.judgedReturns;
    int ending = Math.floorMod(seed, 7);
    if (ending == 0) {
      db.endings.alsoJudgeCreation = pod -> {};
      db.deleteNamespace().rounds(10);
    } else if (ending == 1
        && !story.stores
        && db.seconds(2).store.all(ApiType.REVISION).stream()
            .noneMatch(revision -> Fields.name(revision).endsWith(".refloat"))) {
      db.endings.alsoJudgeCreation = pod -> {};
      db.user.deleteResource();
      db.pass();
    } else if (ending != 2 || !story.endWithRelease()) {
      story.endWithGoodRelease();
    }
    assertThat(story.held()).as("pods with the finalizer").isEmpty();
    if (inPlace) {
      return List.of(
          new Stories.Outcome("a drained pod", !db.evictor.evicted.isEmpty(), 30),
          new Stories.Outcome(
              "a resize", db.writes.stream().anyMatch(write -> write.endsWith("/resize")), 30));
    }
    return List.of(
        new Stories.Outcome("a pinned pod", story.pinned, 20),
        new Stories.Outcome("a pod that returned in a release", judged > 0, 40));
  }
}
