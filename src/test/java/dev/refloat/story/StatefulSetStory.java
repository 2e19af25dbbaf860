package dev.refloat.story;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Application;
import dev.refloat.model.ConfigEdits;
import dev.refloat.model.ConfigJudge;
import dev.refloat.model.DataJudge;
import dev.refloat.model.Fields;
import dev.refloat.model.ReleaseJudge;
import dev.refloat.model.SnapshotJudge;
import dev.refloat.model.UserCommands;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Plays moves on a StatefulSet with those traits, under all the model's judges. */
final class StatefulSetStory {
  private static final String ANOTHERS_FINALIZER = "example.com/keep";

  final World db;
  final ReleaseJudge releases;
  final Optional<SnapshotJudge> snapshots;
  final Optional<ConfigEdits> config;
  boolean sawPinnedPod;

  private final Set<Trait> traits;
  private final List<String> released = new ArrayList<>();
  private final DeadlineJudge deadlines;
  private int edits;

  StatefulSetStory(Set<Trait> drawn, long seed) {
    traits = StorySetup.completed(drawn);
    db = StorySetup.worldWith(traits, seed);
    releases = new ReleaseJudge(db, has(Trait.MEMBERSHIP));
    snapshots = has(Trait.SNAPSHOTS) ? Optional.of(new SnapshotJudge(db)) : Optional.empty();
    config = has(Trait.CONFIG) ? Optional.of(judgedConfig(db)) : Optional.empty();
    deadlines = new DeadlineJudge(db);
    Runnable judges = db.afterWrite;
    db.afterWrite =
        () -> {
          judges.run();
          deadlines.look();
        };
  }

  private static ConfigEdits judgedConfig(World db) {
    ConfigJudge judge = new ConfigJudge(db.store, Kind.STATEFUL_SET);
    Runnable others = db.afterWrite;
    db.afterWrite =
        () -> {
          others.run();
          judge.look();
        };
    return new ConfigEdits(db.store, db.watches, judge, db::rounds);
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  void play(Move move) {
    if (!move.action().needs.map(this::has).orElse(true)) {
      return;
    }
    deadlines.look();
    act(move.action(), move.choice());
    releases.look();
    snapshots.ifPresent(SnapshotJudge::look);
    // The next move comes before the operator is back.
    db.rounds(move.action() == Move.Action.OUTAGE ? 0 : move.choice() / 10);
    sawPinnedPod |= db.store.pods().stream().anyMatch(pod -> Fields.hasFinalizer(pod, "canary"));
    assertThat(db.collector.collected)
        .as("destroyed by the collector")
        .noneMatch(name -> name.startsWith("data-"));
  }

  private void act(Move.Action action, int choice) {
    String pod = "db-" + choice % 4;
    switch (action) {
      case RELEASE -> release(image(choice));
      case SCALE -> db.edit(spec -> spec.replicas(choice % 6));
      case RECREATE -> db.edit(spec -> spec.policy(choice % 2 == 0 ? "Parallel" : "OrderedReady"));
      case RESIZE ->
          db.edit(spec -> spec.sized(100 + ++edits + "m", choice % 4 == 0 ? "65Mi" : "64Mi"));
      case MOVE -> db.edit(spec -> withOtherStorage(spec, choice));
      case CONFIG -> config.orElseThrow().play(choice);
      case APPROVE -> releases.approve();
      case PROMOTE -> releases.promote();
      case PAUSE -> db.edit(spec -> spec.paused(choice % 4 == 0));
      case FREEZE -> freeze(choice % 4 == 0);
      case ABORT -> db.user.abort();
      case UNDO -> db.edit(releases.proven.get(choice % releases.proven.size())::undo);
      case UNDO_TO_ANY_RELEASE -> undoToAnyRelease(choice);
      case RETRY -> retry();
      case RESTORE -> UserCommands.unlessRefused(db.user::abortAndRestore);
      case RESEED -> UserCommands.unlessRefused(() -> db.user.reseed("db-" + choice % 3));
      case WITHDRAW -> db.user.withdraw(choice % 2 == 0 ? Keys.RESEED : Keys.RESTORE);
      case DELETE_SET -> deleteSet(choice % 2 == 1);
      case LOSE_POD -> releases.lose(pod);
      case LINGER -> linger(pod, choice % 3 > 0);
      case DRAIN_POD -> db.drainPod(pod);
      case CRASH_POD -> crash(pod, choice < 20 ? 61 : 0);
      case READY_FOR_A_MOMENT -> makeReadyForAMoment(pod);
      case ELECT -> elect(choice);
      case SICKEN -> only(db.app.sick, "db-" + choice % 10);
      case BREAK_HOOK ->
          only(db.app.failingHooks, List.of("leave", "join", "", "").get(choice % 4));
      case NODE -> changeNode(World.THREE_NODES.get(choice % 3), choice % 8);
      case NODE_REFUSES -> {
        db.store.resizeAnswers.clear();
        db.store.resizeAnswers.put(pod, List.of("Deferred", "Infeasible", "").get(choice % 3));
      }
      case COPIES -> changeCopies(choice);
      case DRIVER -> changeDriver(choice);
      case OPERATOR_DOWN -> losePodWithOperatorDown(pod);
      case OUTAGE -> {
        for (int pass = 0; pass < choice % 5; pass++) {
          db.rounds(1).elapse(Duration.ofSeconds(1));
        }
        db.operatorDown(Duration.ofSeconds(70 + choice * 4L));
      }
      case DYING_PASSES -> {
        for (int pass = 0; pass < 8; pass++) {
          db.passDyingAt(8 + (choice + pass * 5) % (has(Trait.VOLUMES) ? 28 : 18));
          db.kubernetes();
        }
      }
      case ROUNDS -> db.rounds(1 + choice);
      case SECONDS -> {
        for (int turn = 0; turn <= choice / 4; turn++) {
          db.rounds(3).elapse(Duration.ofSeconds(3));
        }
      }
      case TIME ->
          db.elapse(Duration.ofSeconds(db.reason().equals("Snapshotting") ? choice * 8L : choice));
      case DEADLINE -> deadlines.requireVerdict();
    }
  }

  private void release(String image) {
    released.add(image);
    db.setImage(image);
  }

  private void undoToAnyRelease(int choice) {
    if (!released.isEmpty()) {
      db.edit(spec -> UserCommands.undo(spec, released.get(choice % released.size())));
    }
  }

  private String image(int choice) {
    if (has(Trait.RESTORES) && choice % 6 < 4) {
      return choice % 6 == 3 ? DataJudge.CONVERTS + ++edits : DataJudge.CONVERTS_AND_CRASHES;
    }
    return choice % 6 == 0 ? Spec.SICK : choice % 6 == 1 ? Spec.CRASHING : "app:r" + ++edits;
  }

  /** The driver of the class local cuts no snapshots. */
  private Spec withOtherStorage(Spec spec, int choice) {
    if (choice % 7 == 6) {
      return spec.size(1 + choice % 3 + "Gi");
    }
    List<String> classes = List.of("fixed", "other", "zonal", "zonal-now", "local");
    int usable = !has(Trait.NODES) ? 2 : has(Trait.SNAPSHOTS) ? 4 : 5;
    return spec.claim("spec: {storageClassName: %s}".formatted(classes.get(choice % usable)));
  }

  /** The controller of an open set knows nothing of a freeze until the operator has closed it. */
  private void freeze(boolean frozen) {
    db.store.frozen = frozen;
    db.endings.unseenTrouble |= frozen;
  }

  private void retry() {
    releases.retried();
    db.edit(spec -> spec.spec("recovery: {retry: '%d'}".formatted(++edits)));
  }

  /** Status must have had the time to note what the set knew, and a record would own the pods. */
  private void deleteSet(boolean orphans) {
    db.watches.heal();
    db.seconds(2);
    if (!hasRecord()) {
      db.deleteSet(orphans).seconds(orphans ? 2 : 0);
    }
  }

  /** Whether a recreate or a move is under way. */
  boolean hasRecord() {
    return db.store.all(ApiType.REVISION).stream()
        .anyMatch(revision -> Fields.name(revision).endsWith(".refloat"));
  }

  private void linger(String name, boolean begins) {
    endLingering();
    db.store
        .get(ApiType.POD, name)
        .filter(pod -> begins && !Fields.deleting(pod))
        .ifPresent(
            pod -> {
              ObjectNode kept = pod.deepCopy();
              kept.withArray("/metadata/finalizers").add(ANOTHERS_FINALIZER);
              db.store.put(kept);
              releases.lose(name);
            });
  }

  void endLingering() {
    for (ObjectNode pod : db.store.pods()) {
      ObjectNode freed = pod.deepCopy();
      freed
          .withArray("/metadata/finalizers")
          .removeIf(finalizer -> finalizer.asText().equals(ANOTHERS_FINALIZER));
      if (freed.at("/metadata/finalizers").size() < pod.at("/metadata/finalizers").size()) {
        db.store.put(freed);
      }
    }
  }

  /** A crash in its first minute costs a template its standing. */
  private void crash(String pod, int after) {
    if (db.store.get(ApiType.POD, pod).filter(Fields::healthy).isPresent()) {
      db.elapse(Duration.ofSeconds(after)).actAs(pod, Spec.CRASHING);
    }
  }

  /** It writes as a Ready pod, so that a rollback must not restore it unasked. */
  private void makeReadyForAMoment(String name) {
    if (db.store
        .get(ApiType.POD, name)
        .filter(pod -> !Fields.deleting(pod) && pod.at("/status").has("startedAt"))
        .filter(pod -> Application.image(pod).equals(DataJudge.CONVERTS_AND_CRASHES))
        .isPresent()) {
      db.actAs(name, DataJudge.CONVERTS).volumes.sync();
      db.actAs(name, DataJudge.CONVERTS_AND_CRASHES);
    }
  }

  /** An election in the moment between the answer and the eviction cannot be seen. */
  private void elect(int choice) {
    db.app.run();
    db.pass().elapse(Duration.ofSeconds(3));
    only(db.app.leaders, "db-" + choice % Math.max(1, db.store.pods().size()));
  }

  static void only(Set<String> names, String name) {
    names.clear();
    names.add(name);
  }

  /** The nodes that were away come back first. */
  private void changeNode(String node, int how) {
    World.THREE_NODES.forEach(db::startNode);
    switch (how) {
      case 0 -> db.cordon(node);
      case 1 -> db.drain(node);
      case 2 ->
          db.cordon(node).store.pods().stream()
              .map(Fields::name)
              .filter(pod -> db.nodeOf(pod).equals(node))
              .forEach(db::drainPod);
      case 3 -> db.stopNode(node);
      case 4 -> db.deleteNode(node);
      default -> {}
    }
  }

  /** With 0, all copies work. */
  void changeCopies(int choice) {
    db.volumes.firstCopyEnds = choice % 6 == 1 ? 90 : 0;
    db.volumes.finalCopyEnds = choice % 6 == 2 ? 23 : 0;
    db.volumes.slow = choice % 6 == 3;
  }

  /** With 0, each snapshot is cut and ready at once. */
  void changeDriver(int choice) {
    db.snapshots.fails = claim -> choice % 5 == 1 || (choice % 5 == 2 && claim.endsWith("-1"));
    db.snapshots.timeToCut = Duration.ofSeconds(choice % 2 * 10L);
    db.snapshots.timeToBeReady = Duration.ofSeconds(choice % 3 == 1 ? 10 : 0);
  }

  /** It returns by itself, or after the one command that ends its hold. */
  private void losePodWithOperatorDown(String name) {
    Optional<ObjectNode> lost = db.store.get(ApiType.POD, name);
    if (lost.isEmpty() || !isCalm()) {
      return;
    }
    boolean pinned = Fields.hasFinalizer(lost.get(), "canary");
    releases.lose(name);
    if (pinned) {
      assertThat(lost.get().at("/metadata/annotations").toString()).contains("patch pod " + name);
      releases.excuse(name);
      db.patch(db.store.get(ApiType.POD, name).orElseThrow(), "metadata: {finalizers: null}");
    }
    db.elapse(db.store.timeToStop).kubernetes().kubernetes().kubernetes();
    if (pinned) {
      // Refloat has yet to see that it has returned old.
      releases.excuse(name);
    }
    assertThat(db.store.get(ApiType.POD, name))
        .as("%s with the operator down", name)
        .get()
        .extracting(Fields::uid)
        .isNotEqualTo(Fields.uid(lost.get()));
  }

  /** Whether Kubernetes has nothing left to do, and no hold but that of a canary is on. */
  private boolean isCalm() {
    return !db.inGap()
        && !hasRecord()
        && db.set().at("/status/observedGeneration").equals(db.set().at("/metadata/generation"))
        && db.store.pods().size() == Fields.replicas(db.set())
        && db.store.pods().stream()
            .allMatch(
                pod ->
                    Fields.healthy(pod)
                        && pod.at("/metadata/finalizers")
                            .valueStream()
                            .allMatch(name -> name.asText().equals("refloat.dev/canary")));
  }
}
