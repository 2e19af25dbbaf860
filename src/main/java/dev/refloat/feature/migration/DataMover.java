package dev.refloat.feature.migration;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Notice;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.DesiredState;
import dev.refloat.core.Pace;
import dev.refloat.core.Persist;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.core.Writes;
import dev.refloat.task.HelperOwner;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.Topology;
import dev.refloat.workload.render.MetadataChange;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The set whose data moves, with or without its resource, and the words for what happens to it.
 *
 * @param blocker the rule that status names meanwhile, if the gate waits for this move
 * @param source whether the words are those of a move, a restore or a reseed
 */
record DataMover(
    RolloutContext context, Optional<RolloutStatus.Blocker> blocker, ClaimSource source) {
  /** For a wait that adds to a pod's downtime. */
  private static final Pace WHILE_A_POD_IS_HELD = Pace.steady(Duration.ofMillis(150));

  /**
   * A pod that is down for longer has a large copy to wait for, and a moment more does not count.
   */
  private static final Duration BRISK = Duration.ofMinutes(2);

  /** How long a move waits for a node, while a pod may be down for it. */
  static final Duration FOR_A_NODE = Duration.ofSeconds(30);

  DataMover(RolloutContext context) {
    this(context, Optional.empty(), ClaimSource.Copy);
  }

  /** With the words for what the record is about, if there is one. */
  static DataMover ofRecord(RolloutContext context) {
    DataMover mover = new DataMover(context);
    return mover.storage().record().map(record -> mover.from(record.plan().from())).orElse(mover);
  }

  DataMover from(ClaimSource other) {
    return new DataMover(context, blocker, other);
  }

  Optional<DesiredState> desired() {
    return context.ifResource();
  }

  Topology topology() {
    return context.snapshot().topology();
  }

  /** A node that has been unready since then is given up. */
  Instant lostBy() {
    return context.now().minus(FOR_A_NODE);
  }

  boolean onLostNode(Pod pod) {
    return topology().lostBy(pod.node(), lostBy());
  }

  /** The value of {@code recovery.retry}. */
  String retry() {
    return desired().map(wanted -> wanted.workload().options().retry()).orElse("");
  }

  Storage storage() {
    return Storage.of(context.snapshot());
  }

  Optional<StatefulSet> set() {
    return context.snapshot().statefulSet().filter(child -> !child.meta().deleting());
  }

  String namespace() {
    return context.snapshot().namespace();
  }

  HelperOwner workload() {
    return HelperOwner.ofSet(context.snapshot().name())
        .ofPod(
            context
                .snapshot()
                .facts()
                .ofFeatures()
                .get(MoveReads.CopiesUnderBudget.class)
                .isPresent());
  }

  /** Whether the set's controller would create a pod of that name. */
  boolean wants(String pod) {
    return context.snapshot().ordinal(pod).stream()
        .anyMatch(ordinal -> set().filter(child -> child.wants(ordinal)).isPresent());
  }

  /** Of the set's own, whether or not there is a record. */
  Optional<Pod> pod(String name) {
    return context.snapshot().pods().stream().filter(pod -> pod.name().equals(name)).findFirst();
  }

  /** Whether the set's controller has seen the template that the resource asks for. */
  boolean hasAskedTemplate() {
    return set()
        .filter(
            set ->
                set.observed()
                    && desired()
                        .filter(
                            desired ->
                                desired.asked().template().equals(set.lastApplied().template()))
                        .isPresent())
        .isPresent();
  }

  /** Whether the pod is down already, so that its restore does not wait for the gate. */
  boolean isDownFor(Replacement replacement) {
    return replacement.isRestore()
        && pod(replacement.pod())
            .map(pod -> pod.meta().deleting() && RestoreHold.isOn(pod))
            .orElse(true);
  }

  boolean olderThan(Instant since, Duration time) {
    return !context.now().isBefore(since.plus(time));
  }

  StatusMessage migrating(String words) {
    return source.underWay(context.title(), words).blockedBy(blocker);
  }

  MoveStep take(Action.Write write, String words, Notice... events) {
    return context
        .refusal(write)
        .map(
            refusal ->
                held(
                    "the write for \""
                        + words
                        + "\" is refused: "
                        + refusal.words()
                        + ". Allow it; Refloat keeps trying"))
        .orElse(new MoveStep(new Act(write, migrating(words), events), true));
  }

  MoveStep take(Action.Write write, String words, EventReason event) {
    return take(write, words, event.saying(migrating(words).message()));
  }

  MoveStep await(String words) {
    return new MoveStep(new Wait(migrating(words)), true);
  }

  /** While a pod is down for it. */
  MoveStep awaitBriskly(String words, Instant since) {
    return awaitBriskly(words, since, WHILE_A_POD_IS_HELD);
  }

  MoveStep awaitBriskly(String words, Instant since, Pace pace) {
    return new MoveStep(
        new Wait(migrating(words), olderThan(since, BRISK) ? Pace.USUAL : pace), true);
  }

  MoveStep held(String words) {
    return new MoveStep(new Wait(stalled(words)), true);
  }

  StatusMessage stalled(String words) {
    return source.held(context.title(), words).blockedBy(blocker);
  }

  /**
   * Status must have {@code storage} before a record is made, since only then is the record looked
   * for.
   */
  MoveStep persist(String words) {
    return new MoveStep(new Persist(migrating(words)), true);
  }

  MoveStep note(MigrationRecord record, MigrationPlan plan, String words) {
    return take(noting(record, plan), words);
  }

  /** Empty once the record has no finalizer. */
  Optional<MoveStep> release(MigrationRecord record) {
    return Optional.of(take(MoveWrites.releaseRecord(record.meta()), "no pod is held any more"))
        .filter(any -> record.hasFinalizer());
  }

  MoveStep drop(MigrationRecord record, String words, EventReason action) {
    return release(record)
        .orElseGet(() -> take(MoveWrites.dropRecord(record.meta()), words, action));
  }

  /** For a held pod that is being deleted. */
  MoveStep awaitStop(Pod pod) {
    Instant due = pod.meta().deletion().orElseThrow();
    if (onLostNode(pod)) {
      return awaitLostNode(pod);
    }
    return olderThan(due, BRISK)
        ? held("pod " + pod.name() + " does not stop. Repair or remove its node " + pod.node())
        : awaitBriskly("waiting for pod " + pod.name() + " to stop", due);
  }

  /** The pod may still run and write there, and Refloat never forces a delete. */
  MoveStep awaitLostNode(Pod pod) {
    return topology().gone().contains(pod.node())
        ? await(
            "node " + pod.node() + " is gone, and Kubernetes has yet to remove pod " + pod.name())
        : held(
            "node "
                + pod.node()
                + " is not Ready, so pod "
                + pod.name()
                + " may still run there. Repair that node, or delete it once it is surely off");
  }

  static Action.Write noting(MigrationRecord record, MigrationPlan plan) {
    return Writes.annotateRevision(
        record.meta(), MoveKeys.MIGRATION, plan.storedIn(record.meta()).note());
  }

  /**
   * Deletes the copy pods but for that one, and waits until they are gone: two must never write to
   * one claim.
   */
  Optional<MoveStep> sweepCopies(Optional<String> kept) {
    List<Pod> others =
        storage().copies().stream()
            .map(CopyRun::pod)
            .filter(pod -> !kept.equals(Optional.of(pod.name())))
            .toList();
    List<Meta> living = others.stream().map(Pod::meta).filter(pod -> !pod.deleting()).toList();
    if (!living.isEmpty()) {
      return Optional.of(take(Writes.deleteHelpers(living, List.of()), "removing a copy pod"));
    }
    return others.stream()
        .findFirst()
        .map(
            pod ->
                onLostNode(pod)
                    ? awaitLostNode(pod)
                    : awaitBriskly(
                        "waiting for pod " + pod.name() + " to go",
                        pod.meta().deletion().orElseThrow()));
  }

  /** A node that has a copy pod, and has been given up. */
  Optional<String> lostNodeOfCopy() {
    return storage().copies().stream()
        .map(CopyRun::pod)
        .filter(this::onLostNode)
        .map(Pod::node)
        .findFirst();
  }

  MoveStep mark(Claim claim, MetadataChange change, String words) {
    return take(Writes.labelClaims(Map.of(claim.meta(), change)), words);
  }

  MoveStep delete(Claim claim, String words) {
    return take(
        MoveWrites.deleteClaim(claim.meta()), "deleting PVC " + claim.meta().name() + words);
  }

  /**
   * Removes the finalizer of a move from a pod, or else its {@link RestoreHold}, and first the pod
   * from among the owners of its claims. A scale-down under {@code whenScaled: Delete} has made it
   * the owner of its claims, and a scale-up does not undo that.
   */
  MoveStep lift(Pod pod, List<Claim> claims) {
    return claims.stream()
        .map(Claim::meta)
        .filter(claim -> claim.ownedBy(pod.meta().uid()) && !claim.deleting() && wants(pod.name()))
        .findFirst()
        .map(
            claim ->
                take(
                    MoveWrites.disownClaim(claim, pod.meta().uid()),
                    "keeping PVC " + claim.name() + " from going with its pod"))
        .orElseGet(
            () ->
                take(
                    MoveWrites.isHeld(pod)
                        ? MoveWrites.holdPod(pod.meta(), false)
                        : RestoreHold.set(pod, false),
                    "letting go of pod " + pod.name()));
  }

  /** All that the pod mounts, as far as they were read. */
  List<Claim> claimsOf(Pod pod) {
    Map<String, Claim> claims = new TreeMap<>();
    context.snapshot().claims().forEach(claim -> claims.put(claim.meta().name(), claim));
    claims.putAll(storage().claims());
    return claims.values().stream()
        .filter(
            claim ->
                pod.claims().contains(claim.meta().name())
                    || claim.meta().ownedBy(pod.meta().uid()))
        .toList();
  }

  /**
   * The scheduler may try a pod before it has seen its claim bound, and then not again for minutes.
   */
  Optional<MoveStep> nudge(Pod pod, Claim claim) {
    String now = Long.toString(context.now().getEpochSecond() / 3);
    boolean due =
        pod.node().isEmpty()
            && pod.visiblyBroken()
            && claim.bound()
            && !olderThan(pod.meta().created(), Duration.ofSeconds(30))
            && !claim.meta().annotation(Keys.NUDGED).equals(Optional.of(now));
    Action.Write write =
        Writes.labelClaims(
            Map.of(claim.meta(), MetadataChange.ofAnnotation(Keys.NUDGED, Optional.of(now))));
    return Optional.of(take(write, "waiting for pod " + pod.name() + " to be scheduled"))
        .filter(any -> due && context.refusal(write).isEmpty());
  }
}
