package dev.refloat.feature.migration;

import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Begins the move of the claims of one pod, when the gate says that it is next. */
record SwapStart(DataMover mover, StatefulSet set) {
  /** Why that pod may not be held and taken yet. */
  public static Optional<String> beforeHold(RolloutContext context, Pod pod) {
    Storage storage = Storage.of(context.snapshot());
    Optional<MigrationPlan> plan =
        storage
            .record()
            .map(MigrationRecord::plan)
            .filter(
                found ->
                    found.pod().equals(pod.name()) && found.phase() == MigrationPlan.Phase.Copied);
    if (plan.isEmpty() || plan.get().stalled()) {
      return Optional.of(
          Replacement.of(context, pod.name()).isPresent()
              ? "Its new PVCs have yet to be prepared."
              : "Its data has yet to be copied while it runs.");
    }
    if (context.snapshot().record().isPresent()
        || context.snapshot().child().filter(context.desired()::appliedTo).isEmpty()) {
      return Optional.of("The latest edit has yet to reach the StatefulSet.");
    }
    Swap swap = new Swap(DataMover.ofRecord(context), storage.record().orElseThrow());
    if (!swap.copies()) {
      return swap.stillWanted()
          ? new ProvideClaims(swap)
              .obstacle()
              .map(words -> "Its PVCs cannot be replaced: " + words + ".")
          : Optional.of("An earlier request has yet to be undone.");
    }
    Optional<String> obstacle = new CopyClaims(swap).obstacle();
    if (obstacle.isPresent()) {
      return obstacle.map(words -> "Its data cannot be moved: " + words + ".");
    }
    // The final copy must wait for that, and the pod would be down meanwhile.
    if (!storage.copies().isEmpty()) {
      return Optional.of("The pod of its first copy has yet to go.");
    }
    return plan.get().moves().stream()
        .flatMap(
            move ->
                storage.otherUsers(move.claim(), pod.name()).stream()
                    .map(
                        other ->
                            "Pod "
                                + other.name()
                                + " names its PVC "
                                + move.claim()
                                + " too, and would keep that from going. Delete that pod."))
        .findFirst();
  }

  /** Empty while an earlier one has yet to end. */
  public Optional<MoveStep> of(String pod) {
    Optional<MigrationRecord> record = mover.storage().record();
    if (record.isPresent()) {
      // Its pod has come to lead, or another has broken.
      MigrationPlan other = record.get().plan();
      boolean down =
          new Swap(mover, record.get()).replacement().filter(mover::isDownFor).isPresent();
      return Optional.of(
              mover.note(
                  record.get(),
                  other.in(MigrationPlan.Phase.Undoing, mover.context().now()),
                  "pod " + pod + " goes first"))
          .filter(any -> !other.pod().equals(pod) && other.copying() && !down);
    }
    Optional<Replacement> replacement = Replacement.of(mover.context(), pod);
    if (replacement.isPresent()) {
      return Optional.of(
          new SwapStart(mover.from(replacement.get().source()), set).of(replacement.get()));
    }
    List<TemplatedClaim> claims =
        MovingClaims.of(mover.context(), set).stream()
            .filter(claim -> claim.pod().equals(pod))
            .toList();
    return claims.stream()
        .flatMap(claim -> growth(claim).stream())
        .findFirst()
        .or(
            () ->
                MigrationRights.obstacle(mover, claims)
                    .map(obstacle -> new MoveStep(obstacle.outcome(Wait::new), true)))
        .or(() -> Optional.of(begin(pod, claims, Optional.empty())));
  }

  private MoveStep of(Replacement replacement) {
    return MigrationRights.obstacle(mover, set, replacement)
        .map(obstacle -> new MoveStep(obstacle.outcome(Wait::new), true))
        .orElseGet(
            () ->
                begin(
                    replacement.pod(),
                    replacement.claimsIn(mover.context(), set),
                    Optional.of(replacement)));
  }

  /** For those that a scale-down has left. */
  public Optional<MoveStep> ofLeftClaims() {
    return MovingClaims.of(mover.context(), set).stream()
        .map(TemplatedClaim::pod)
        .filter(
            pod ->
                !mover.wants(pod)
                    && mover.context().snapshot().pods().stream()
                        .noneMatch(living -> living.name().equals(pod)))
        .findFirst()
        .filter(any -> mover.storage().record().isEmpty())
        .flatMap(this::of);
  }

  /** A claim that is merely too small is copied only if its class refuses. */
  private Optional<MoveStep> growth(TemplatedClaim claim) {
    Action.Write grow = MovingClaims.growth(claim);
    boolean refusedByClass =
        Stream.of(grow, new Action.DryRun(grow))
            .flatMap(write -> mover.context().refusal(write).stream())
            .anyMatch(Answer.Refused::cannotGrow);
    return MovingClaims.differs(claim.live(), claim.template(), set) || refusedByClass
        ? Optional.empty()
        : Optional.of(mover.take(grow, "growing PVC " + claim.meta().name()));
  }

  private MoveStep begin(
      String pod, List<TemplatedClaim> claims, Optional<Replacement> replacement) {
    String words =
        "beginning with the PVCs " + claims.stream().map(claim -> claim.meta().name()).toList();
    if (mover.context().workload().status().storage() == null) {
      return mover.persist(words);
    }
    // No two moves begin at the same version of the resource and at the same time.
    String id = mover.context().workload().meta().resourceVersion() + " " + mover.context().now();
    boolean hasPod = replacement.isPresent() ? mover.pod(pod).isPresent() : mover.wants(pod);
    MigrationPlan plan =
        MigrationPlan.beginning(
            mover.source(),
            set,
            pod,
            hasPod ? 0 : set.meta().generation(),
            replacement.map(Replacement::id).orElseGet(mover::retry),
            claims.stream()
                .map(
                    claim ->
                        MigrationPlan.Move.of(
                            claim,
                            set,
                            id,
                            replacement.map(asked -> asked.snapshotOf(claim)).orElse("")))
                .toList(),
            mover.context().now());
    return mover.take(
        MoveWrites.createRecord(mover.namespace(), plan, set.selector()),
        words,
        mover.source().started());
  }
}
