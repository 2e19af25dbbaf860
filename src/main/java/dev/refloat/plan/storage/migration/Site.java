package dev.refloat.plan.storage.migration;

import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.Standing;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Claim;
import dev.refloat.observe.snapshot.CopyRun;
import dev.refloat.observe.snapshot.MigrationPlan;
import dev.refloat.observe.snapshot.MigrationRecord;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Storage;
import dev.refloat.observe.snapshot.Topology;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.HelperOwner;
import dev.refloat.render.MetadataChange;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The set whose data moves, with or without its resource, and the words for what happens to it. */
record Site(PlanInput input, Optional<DesiredState> desired) {
  /**
   * A pod that is down for longer has a large copy to wait for, and a moment more does not count.
   */
  private static final Duration BRISK = Duration.ofMinutes(2);

  /** How long a move waits for a node, while a pod may be down for it. */
  static final Duration FOR_A_NODE = Duration.ofSeconds(30);

  Topology topology() {
    return input.snapshot().topology();
  }

  /** A node that has been unready since then is given up. */
  Instant lostBy() {
    return input.now().minus(FOR_A_NODE);
  }

  boolean onLostNode(Pod pod) {
    return topology().lostBy(pod.node(), lostBy());
  }

  /** The value of {@code recovery.retry}. */
  String retry() {
    return desired.map(wanted -> wanted.workload().options().retry()).orElse("");
  }

  Storage storage() {
    return input.snapshot().storage();
  }

  Optional<Child> set() {
    return input.snapshot().child().filter(child -> !child.meta().deleting());
  }

  String namespace() {
    return input.snapshot().namespace();
  }

  HelperOwner workload() {
    return HelperOwner.ofSet(input.snapshot().name());
  }

  /** Whether the set's controller would create a pod of that name. */
  boolean wants(String pod) {
    return input.snapshot().ordinal(pod).stream()
        .anyMatch(ordinal -> set().filter(child -> child.wants(ordinal)).isPresent());
  }

  boolean olderThan(Instant since, Duration time) {
    return !input.now().isBefore(since.plus(time));
  }

  Standing migrating(String words) {
    return Reason.Migrating.saying(
        "The data of " + input.title() + " is being moved: " + words + ".");
  }

  Progression take(Step step, String words) {
    return input
        .refusal(step)
        .map(
            refusal ->
                held(
                    "the write for \""
                        + words
                        + "\" is refused: "
                        + refusal.words()
                        + ". Allow it; Refloat keeps trying"))
        .orElse(new Progression(Decision.take(step, migrating(words)), true));
  }

  Progression take(Step step, String words, Notice.Action action) {
    Progression taken = take(step, words);
    return taken.decision().waits()
        ? taken
        : new Progression(
            taken.decision().announcing(action, taken.decision().standing().message()), true);
  }

  Progression await(String words) {
    return new Progression(Decision.await(migrating(words)), true);
  }

  /** While a pod is down for it. */
  Progression awaitBriskly(String words, Instant since) {
    return awaitBriskly(words, since, Decision.WHILE_A_POD_IS_HELD);
  }

  Progression awaitBriskly(String words, Instant since, Duration recheck) {
    Decision waiting = Decision.await(migrating(words));
    return new Progression(olderThan(since, BRISK) ? waiting : waiting.recheckAfter(recheck), true);
  }

  Progression held(String words) {
    return new Progression(
        Decision.await(
            Reason.MigrationHeld.saying(
                "The data of " + input.title() + " cannot be moved: " + words + ".")),
        true);
  }

  Progression note(MigrationRecord record, MigrationPlan plan, String words) {
    return take(noting(record, plan), words);
  }

  /** Empty once the record has no finalizer. */
  Optional<Progression> release(MigrationRecord record) {
    return Optional.of(take(new Step.ReleaseMigration(record.meta()), "no pod is held any more"))
        .filter(any -> record.hasFinalizer());
  }

  Progression drop(MigrationRecord record, String words, Notice.Action action) {
    return release(record)
        .orElseGet(() -> take(new Step.DropMigration(record.meta()), words, action));
  }

  /** For a held pod that is being deleted. */
  Progression awaitStop(Pod pod) {
    Instant due = pod.meta().deletion().orElseThrow();
    if (onLostNode(pod)) {
      return awaitLostNode(pod);
    }
    return olderThan(due, BRISK)
        ? held("pod " + pod.name() + " does not stop. Repair or remove its node " + pod.node())
        : awaitBriskly("waiting for pod " + pod.name() + " to stop", due);
  }

  /** The pod may still run and write there, and Refloat never forces a delete. */
  Progression awaitLostNode(Pod pod) {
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

  static Step noting(MigrationRecord record, MigrationPlan plan) {
    return new Step.AnnotateRecord(
        record.meta(), Keys.MIGRATION, plan.storedIn(record.meta()).note());
  }

  /**
   * Deletes the copy pods but for that one, and waits until they are gone: two must never write to
   * one claim.
   */
  Optional<Progression> sweepCopies(Optional<String> kept) {
    List<Pod> others =
        storage().copies().stream()
            .map(CopyRun::pod)
            .filter(pod -> !kept.equals(Optional.of(pod.name())))
            .toList();
    List<Meta> living = others.stream().map(Pod::meta).filter(pod -> !pod.deleting()).toList();
    if (!living.isEmpty()) {
      return Optional.of(take(new Step.DeleteHelpers(living, List.of()), "removing a copy pod"));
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

  Progression mark(Claim claim, MetadataChange change, String words) {
    return take(new Step.LabelClaims(Map.of(claim.meta(), change)), words);
  }

  Progression delete(Claim claim, String words) {
    return take(
        new Step.DeleteClaim(claim.meta()), "deleting claim " + claim.meta().name() + words);
  }

  /**
   * Removes the finalizer from a pod, and first the pod from among the owners of its claims. A
   * scale-down under {@code whenScaled: Delete} has made it the owner of its claims, and a scale-up
   * does not undo that.
   */
  Progression lift(Pod pod, List<Claim> claims) {
    return claims.stream()
        .map(Claim::meta)
        .filter(claim -> claim.ownedBy(pod.meta().uid()) && !claim.deleting() && wants(pod.name()))
        .findFirst()
        .map(
            claim ->
                take(
                    new Step.DisownClaim(claim, pod.meta().uid()),
                    "keeping claim " + claim.name() + " from going with its pod"))
        .orElseGet(
            () -> take(new Step.HoldPod(pod.meta(), false), "letting go of pod " + pod.name()));
  }

  /** All that the pod mounts, as far as they were read. */
  List<Claim> claimsOf(Pod pod) {
    Map<String, Claim> claims = new TreeMap<>();
    input.snapshot().claims().forEach(claim -> claims.put(claim.meta().name(), claim));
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
  Optional<Progression> nudge(Pod pod, Claim claim) {
    String now = Long.toString(input.now().getEpochSecond() / 3);
    boolean due =
        pod.node().isEmpty()
            && pod.visiblyBroken()
            && claim.bound()
            && !olderThan(pod.meta().created(), Duration.ofSeconds(30))
            && !claim.meta().annotation(Keys.NUDGED).equals(Optional.of(now));
    Step step =
        new Step.LabelClaims(
            Map.of(claim.meta(), MetadataChange.ofAnnotation(Keys.NUDGED, Optional.of(now))));
    return Optional.of(take(step, "waiting for pod " + pod.name() + " to be scheduled"))
        .filter(any -> due && input.refusal(step).isEmpty());
  }
}
