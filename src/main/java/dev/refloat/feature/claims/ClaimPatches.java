package dev.refloat.feature.claims;

import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Ask;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.Obstacle;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Writes;
import dev.refloat.core.admission.Admission;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.ClaimUpgrade;
import dev.refloat.workload.render.Replacing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The patches that bring existing PVCs to the size and attributes of new claim templates. */
record ClaimPatches(
    RolloutContext context, ClaimReplacement replacing, Child set, Child coming, Replacing change) {
  /** The next dry run or write, if any is left. */
  Optional<Outcome> next() {
    Optional<Action.DryRun> question =
        overgrown().entrySet().stream()
            .<Action.DryRun>map(ClaimPatches::dryRun)
            .filter(dryRun -> !context.answers().containsKey(dryRun))
            .findFirst();
    if (question.isPresent()) {
      return question.map(Ask::new);
    }
    Map<Meta, ClaimUpgrade> patches = all();
    // A server that drops the field would take the same patch for ever.
    patches
        .entrySet()
        .removeIf(
            claim ->
                context.answers().get(new Action.DryRun(Writes.upgradeClaims(Map.ofEntries(claim))))
                        instanceof Answer.Accepted tried
                    && tried
                        .claim()
                        .orElseThrow()
                        .spec()
                        .upgradeTo(claim.getValue().asSpec())
                        .equals(claim.getValue()));
    patches.putAll(lowerings());
    return patches.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Act(
                Writes.upgradeClaims(patches),
                Reason.Recreating.saying(
                    "Changing the PVCs of " + context.title() + " before its recreate."),
                ClaimGrowth.event(context, patches)));
  }

  Optional<Obstacle> refusal(Admission admission) {
    return all().entrySet().stream()
        .flatMap(claim -> refusedUpgrade(admission, claim.getKey(), claim.getValue()).stream())
        .findFirst();
  }

  private Optional<Obstacle> refusedUpgrade(Admission admission, Meta claim, ClaimUpgrade patch) {
    return admission.of(
        Writes.upgradeClaims(Map.of(claim, patch)),
        words ->
            ClaimHold.status(
                context,
                Reason.ClaimRefused,
                "needs PVC " + claim.name() + " changed, which would be refused: " + words,
                "Revert the PVC template, remove the cause, or set spec.storage.migration to"
                    + " Copy."));
  }

  /**
   * The templates whose claims are to follow: raised or added now, or earlier and not lowered
   * since.
   */
  List<String> growing() {
    List<String> lowered = raised(coming, set);
    return Stream.of(
            raised(set, coming).stream(),
            ClaimGrowth.notedOn(set).stream().filter(name -> !lowered.contains(name)),
            ClaimGrowth.aboveTheirClaims(context.snapshot(), coming.withUid(set.uid())).stream()
                .filter(change.added()::contains))
        .flatMap(names -> names)
        .filter(coming.claimTemplateNames()::contains)
        .distinct()
        .toList();
  }

  /**
   * Only for what is raised now: a claim that an earlier change left behind must not hold this one.
   */
  Map<Meta, ClaimUpgrade> all() {
    boolean copies = replacing.isOn(context);
    List<TemplatedClaim> staying =
        context.snapshot().claimsOf(set).stream()
            .filter(
                claim ->
                    !copies
                        || ClaimTemplate.named(coming.claimTemplates(), claim.templateName())
                            .filter(template -> replacing.differs(claim.live(), template, coming))
                            .isEmpty())
            .toList();
    Map<Meta, ClaimUpgrade> patches = ClaimGrowth.patches(staying, coming, raised(set, coming));
    patches
        .entrySet()
        .removeIf(
            patch ->
                copies
                    && context
                        .refusal(dryRun(patch))
                        .filter(Answer.Refused::cannotGrow)
                        .isPresent());
    return patches;
  }

  private static Action.DryRun dryRun(Map.Entry<Meta, ClaimUpgrade> patch) {
    return new Action.DryRun(Writes.upgradeClaims(Map.ofEntries(patch)));
  }

  /** The claims that still wait for the size that the template had, and are to ask for less. */
  private Map<Meta, ClaimUpgrade> overgrown() {
    Map<Meta, ClaimUpgrade> patches = new LinkedHashMap<>();
    for (TemplatedClaim claim : context.snapshot().claimsOf(set)) {
      Claim live = claim.live();
      ClaimTemplate.named(coming.claimTemplates(), claim.templateName())
          .map(ClaimTemplate::spec)
          .filter(
              any ->
                  live.growing()
                      && live.resizePendingSince().isEmpty()
                      && live.spec().bytes().compareTo(claim.template().spec().bytes()) == 0)
          .filter(wanted -> wanted.bytes().compareTo(live.spec().bytes()) < 0)
          .ifPresent(
              wanted ->
                  patches.put(
                      claim.meta(),
                      new ClaimUpgrade(Optional.of(wanted.size()), Optional.empty())));
    }
    return patches;
  }

  /** A refusal holds nothing: the claim works as it is, and a warning says why it stays. */
  private Map<Meta, ClaimUpgrade> lowerings() {
    Map<Meta, ClaimUpgrade> patches = overgrown();
    patches.entrySet().removeIf(patch -> context.refusal(dryRun(patch)).isPresent());
    return patches;
  }

  private static List<String> raised(Child before, Child after) {
    return after.claimTemplates().stream()
        .filter(
            template ->
                ClaimTemplate.named(before.claimTemplates(), template.name())
                    .filter(old -> !old.spec().upgradeTo(template.spec()).equals(ClaimUpgrade.NONE))
                    .isPresent())
        .map(ClaimTemplate::name)
        .toList();
  }
}
