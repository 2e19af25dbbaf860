package dev.refloat.feature.migration;

import dev.refloat.api.StatusMessage;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Obstacle;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What must be so before any claim is replaced. */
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
                            "PVC "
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
    return ofRights(
        context,
        moving.get(0),
        words ->
            mover.stalled(
                "Refloat may not replace PVCs: "
                    + words
                    + ". Set the chart's migration.enabled, or remove the cause"));
  }

  /** The same for a restore or a reseed. Neither needs an image, and a block volume will do. */
  static Optional<Obstacle> obstacle(DataMover mover, StatefulSet set, Replacement replacement) {
    RolloutContext context = mover.context();
    List<TemplatedClaim> claims = replacement.claimsIn(context, set);
    Function<String, StatusMessage> held =
        words -> mover.stalled(replacement.withWayOut(context, words));
    Optional<String> lack = lackOfVolumes(context, claims);
    if (lack.isPresent() || mover.storage().copyImage().isEmpty()) {
      return lack.map(
          words -> new Obstacle.Hold(held.apply(words + ". Create the class, or add a volume")));
    }
    Optional<String> unreadable =
        VolumeSnapshots.of(context.snapshot()).flatMap(VolumeSnapshots::unreadable);
    if (replacement.isRestore() && unreadable.isPresent()) {
      return Optional.of(
          new Obstacle.Hold(held.apply(unreadable.get() + ". Set the chart's snapshots.enabled")));
    }
    return ofRights(
        context,
        claims.get(0),
        words ->
            held.apply(
                "Refloat may not replace PVCs: " + words + ". Set the chart's snapshots.enabled"));
  }

  private static Optional<Obstacle> ofRights(
      RolloutContext context, TemplatedClaim claim, Function<String, StatusMessage> refused) {
    Action.DryRun delete = new Action.DryRun(MoveWrites.deleteClaim(claim.meta()));
    for (Action.DryRun dryRun :
        claim.live().staysLost()
            ? List.of(delete)
            : List.of(MoveWrites.tryChangeVolume(claim.live().volumeName()), delete)) {
      if (!context.answers().containsKey(dryRun)) {
        return Optional.of(new Obstacle.Unasked(dryRun));
      }
      Optional<Answer.Refused> refusal = context.refusal(dryRun);
      if (refusal.isPresent()) {
        return Optional.of(new Obstacle.Hold(refused.apply(refusal.get().words())));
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
