package dev.refloat.feature.migration;

import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Obstacle;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.TemplatedClaim;
import java.util.List;
import java.util.Optional;

/** What must be so before any claim is replaced by a copy. */
public final class MigrationRights {
  static final String NO_IMAGE =
      "the operator has no --copy-image. Set the chart's migration.enabled and migration.image";

  private MigrationRights() {}

  /**
   * The dry run that is still to be made, or the hold. A user's command has other rights, and asks
   * nothing.
   */
  public static Optional<Obstacle> obstacle(DataMover mover, List<TemplatedClaim> moving) {
    RolloutContext context = mover.context();
    Optional<Obstacle> block =
        moving.stream()
            .filter(claim -> claim.live().spec().block() || claim.template().spec().block())
            .findFirst()
            .map(
                claim ->
                    new Obstacle.Hold(
                        mover.stalled(
                            "claim "
                                + claim.meta().name()
                                + " is or would be a block volume, and only files are copied."
                                + " Revert its template, or move it yourself")));
    Optional<Obstacle> unfit =
        block.or(
            () ->
                lackOfVolumes(context, moving)
                    .map(
                        words ->
                            new Obstacle.Hold(
                                mover.stalled(words + ". Correct the class, or create it"))));
    if (unfit.isPresent() || moving.isEmpty() || mover.storage().copyImage().isEmpty()) {
      return unfit;
    }
    if (mover.storage().copyImage().get().isEmpty()) {
      return Optional.of(new Obstacle.Hold(mover.stalled(NO_IMAGE)));
    }
    TemplatedClaim claim = moving.get(0);
    for (Action.DryRun dryRun :
        List.of(
            MoveWrites.tryChangeVolume(claim.live().volumeName()),
            new Action.DryRun(MoveWrites.deleteClaim(claim.meta())))) {
      if (!context.answers().containsKey(dryRun)) {
        return Optional.of(new Obstacle.Unasked(dryRun));
      }
      Optional<Answer.Refused> refusal = context.refusal(dryRun);
      if (refusal.isPresent()) {
        return Optional.of(
            new Obstacle.Hold(
                mover.stalled(
                    "Refloat may not swap claims: "
                        + refusal.get().words()
                        + ". Set the chart's migration.enabled, or remove the cause")));
      }
    }
    return Optional.empty();
  }

  private static Optional<String> lackOfVolumes(
      RolloutContext context, List<TemplatedClaim> moving) {
    return context.snapshot().facts().supply().stream()
        .flatMap(
            supply ->
                moving.stream()
                    .map(TemplatedClaim::template)
                    .distinct()
                    .flatMap(template -> supply.lack(template, 1).stream()))
        .findFirst();
  }
}
