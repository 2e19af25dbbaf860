package dev.refloat.feature.snapshots;

import dev.refloat.api.Reason;
import dev.refloat.core.Action;
import dev.refloat.core.Objection;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Claim;
import java.util.List;
import java.util.Optional;

/**
 * No pod goes for a release while any pod that it has yet to reach cannot be snapshotted, or after
 * a snapshot has failed.
 */
public final class SnapshotCanBeTaken implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    if (!Due.isFor(candidate, rollout)) {
      return Optional.empty();
    }
    RolloutContext context = rollout.context();
    Optional<FailedSnapshot> failed = FailedSnapshot.inForce(context, rollout.set());
    if (failed.isPresent()) {
      return Optional.of(Objection.lasting(Reason.SnapshotFailed, failed.get().words(context)));
    }
    return context
        .once(
            SnapshotCanBeTaken.class,
            rollout.set(),
            () ->
                lack(
                    context,
                    rollout.onOldRevision().stream()
                        .flatMap(pod -> Due.claimsOf(pod, context.snapshot().claims()).stream())
                        .toList()))
        .or(
            () ->
                dryRun(candidate, rollout)
                    .flatMap(context::refusal)
                    .map(
                        refusal ->
                            refusal.words()
                                + (refusal.lacksRight()
                                    ? ". Set the chart's snapshots.enabled"
                                    : ". Remove the cause")))
        .map(
            why ->
                Objection.lasting(
                    Reason.SnapshotImpossible, "No snapshot can be taken: " + why + "."));
  }

  static Optional<String> lack(RolloutContext context, List<Claim> claims) {
    return Drivers.of(context.snapshot())
        .flatMap(
            drivers ->
                Due.spec(context)
                    .flatMap(
                        spec ->
                            claims.stream()
                                .flatMap(claim -> drivers.lack(claim, spec).stream())
                                .findFirst()));
  }

  /** A quota or a policy may refuse a snapshot. */
  @Override
  public Optional<Action.DryRun> question(Candidate candidate, SetRollout rollout) {
    return dryRun(candidate, rollout)
        .filter(dryRun -> !rollout.context().answers().containsKey(dryRun));
  }

  private static Optional<Action.DryRun> dryRun(Candidate candidate, SetRollout rollout) {
    if (!Due.isFor(candidate, rollout)) {
      return Optional.empty();
    }
    RolloutContext context = rollout.context();
    Claim first = Due.claimsOf(candidate.pod(), context.snapshot().claims()).get(0);
    return SnapshotWrites.create(
            context, rollout.set(), candidate.pod(), first, Due.spec(context).orElseThrow())
        .map(Action.DryRun::new);
  }

  /** The pod would go down only to return as it was. */
  @Override
  public boolean liftedByPromotion() {
    return false;
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.SNAPSHOT);
  }
}
