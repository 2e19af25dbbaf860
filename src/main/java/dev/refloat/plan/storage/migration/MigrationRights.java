package dev.refloat.plan.storage.migration;

import dev.refloat.observe.snapshot.TemplatedClaim;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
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
  public static Optional<Decision> obstacle(PlanInput input, List<TemplatedClaim> moving) {
    Site site = new Site(input, Optional.empty());
    Optional<Decision> block =
        moving.stream()
            .filter(claim -> claim.live().spec().block() || claim.template().spec().block())
            .findFirst()
            .map(
                claim ->
                    site.held(
                            "claim "
                                + claim.meta().name()
                                + " is or would be a block volume, and only files are copied."
                                + " Revert its template, or move it yourself")
                        .decision());
    Optional<Decision> unfit =
        block.or(
            () ->
                lackOfVolumes(input, moving)
                    .map(
                        words ->
                            site.held(words + ". Correct the class, or create it").decision()));
    if (unfit.isPresent() || moving.isEmpty() || site.storage().copyImage().isEmpty()) {
      return unfit;
    }
    if (site.storage().copyImage().get().isEmpty()) {
      return Optional.of(site.held(NO_IMAGE).decision());
    }
    TemplatedClaim claim = moving.get(0);
    for (Step.Trial trial :
        List.of(
            new Step.TryChangeVolume(claim.live().volumeName()),
            new Step.TryDeleteClaim(claim.meta()))) {
      if (!input.answers().containsKey(trial)) {
        return Optional.of(Decision.ask(trial));
      }
      Optional<Answer.Refused> refusal = input.refusal(trial);
      if (refusal.isPresent()) {
        return Optional.of(
            site.held(
                    "Refloat may not swap claims: "
                        + refusal.get().words()
                        + ". Set the chart's migration.enabled, or remove the cause")
                .decision());
      }
    }
    return Optional.empty();
  }

  private static Optional<String> lackOfVolumes(PlanInput input, List<TemplatedClaim> moving) {
    return input.snapshot().surroundings().supply().stream()
        .flatMap(
            supply ->
                moving.stream()
                    .map(TemplatedClaim::template)
                    .distinct()
                    .flatMap(template -> supply.lack(template, 1).stream()))
        .findFirst();
  }
}
