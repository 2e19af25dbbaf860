package dev.refloat.feature.claims;

import dev.refloat.api.Warning;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Writes;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.Child;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.ClaimTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What users should know of a set's claims. None of it blocks anything. */
public final class ClaimWarnings implements Reports {
  private static final int MOST_GROWING = 20;

  @Override
  public Stream<Warning> warnings(RolloutContext context, Child set) {
    List<TemplatedClaim> claims = context.snapshot().claimsOf(set);
    List<Warning> warnings = new ArrayList<>();
    List<TemplatedClaim> moving =
        RolloutPolicy.of(context, set).rolls()
            ? ClaimReplacement.of(context).toReplace(context, set)
            : List.of();
    claims.stream()
        .filter(claim -> claim.live().growing())
        .limit(MOST_GROWING)
        .forEach(claim -> warnings.add(growing(claim, asked(context, claim.template()))));
    Stream.of(
            Writes.labelClaims(ClaimLabels.outstanding(context, set)),
            Writes.upgradeClaims(ClaimGrowth.outstanding(context, set)))
        .flatMap(write -> context.refusal(write).stream())
        .forEach(
            refusal ->
                warnings.add(
                    Warning.Cause.ClaimNotUpdated.saying(
                        "A PVC of "
                            + context.title()
                            + " could not be made to match its template: "
                            + refusal.words()
                            + ". Allow that write.")));
    for (ClaimTemplate template : set.claimTemplates()) {
      differing(
              context,
              template,
              claims.stream()
                  .filter(claim -> !moving.contains(claim) && !claim.meta().deleting())
                  .toList())
          .ifPresent(warnings::add);
      ClaimTemplate.named(set.lastApplied().claimTemplates(), template.name())
          .filter(wanted -> !wanted.classAnnotation().equals(template.classAnnotation()))
          .ifPresent(
              wanted ->
                  warnings.add(
                      Warning.Cause.ClaimNotUpdated.saying(
                          "The annotation "
                              + ClaimTemplate.CLASS_ANNOTATION
                              + " of PVC template "
                              + template.name()
                              + " of "
                              + context.title()
                              + " cannot change; its PVCs keep \""
                              + template.classAnnotation()
                              + "\". Revert it, or use storageClassName.")));
    }
    return warnings.stream();
  }

  /** Claims grow before the set gets its new template. */
  private static ClaimTemplate asked(RolloutContext context, ClaimTemplate live) {
    return ClaimTemplate.named(context.desired().wanted().claimTemplates(), live.name())
        .orElse(live);
  }

  private static Warning growing(TemplatedClaim claim, ClaimTemplate asked) {

    String sizes =
        "PVC "
            + claim.meta().name()
            + " has "
            + claim.live().capacity()
            + " of the "
            + claim.live().spec().size()
            + " that it asks for";
    if (claim.live().resizePendingSince().isEmpty()
        && asked.spec().bytes().compareTo(claim.live().spec().bytes()) < 0) {
      return Warning.Cause.ClaimGrowing.saying(
          sizes
              + ", which is more than its template's "
              + asked.spec().size()
              + ". Kubernetes lowers a request only to above the capacity, and before 1.34 not by"
              + " default.");
    }
    return Warning.Cause.ClaimGrowing.saying(
        claim.live().resizePendingSince().isPresent()
            ? sizes
                + ", and waits for its file system to grow. If that lasts, restart pod "
                + claim.pod()
                + "."
            : sizes + ". If that lasts, read its Events.");
  }

  private static Optional<Warning> differing(
      RolloutContext context, ClaimTemplate template, List<TemplatedClaim> claims) {
    Set<String> fields = new TreeSet<>();
    List<String> names = new ArrayList<>();
    for (TemplatedClaim claim : claims) {
      List<String> differences =
          new ArrayList<>(
              claim.template().equals(template) && claim.live().bound()
                  ? claim.live().spec().differencesFrom(template.spec())
                  : List.of());
      // One that is merely larger has all that is asked for.
      if (claim.live().largestBytes().compareTo(template.spec().bytes()) >= 0) {
        differences.remove("size");
      }
      if (!differences.isEmpty()) {
        fields.addAll(differences);
        names.add(claim.meta().name());
      }
    }
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Warning.Cause.ClaimDiffers.saying(
                "The PVCs "
                    + names
                    + " of "
                    + context.title()
                    + " differ from their template in "
                    + String.join(", ", fields)
                    + (ClaimReplacement.of(context).isOn(context)
                        ? ". They are not moved for that. Make the template match, or see what has"
                            + " changed them."
                        : ". Only new PVCs follow it. Set spec.storage.migration to Copy, or make"
                            + " the template match.")));
  }
}
