package dev.refloat.plan.status;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Text;
import dev.refloat.api.Warning;
import dev.refloat.json.Json;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.TemplatedClaim;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Step;
import dev.refloat.plan.storage.ClaimGrowth;
import dev.refloat.plan.storage.ClaimLabels;
import dev.refloat.render.ClaimSpecs;
import dev.refloat.render.ClaimTemplates;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What users should know of a set's claims. None of it blocks anything. */
final class ClaimWarnings {
  private static final int MOST_GROWING = 20;

  private ClaimWarnings() {}

  static List<Warning> of(PlanInput input, Child set) {
    List<TemplatedClaim> claims = input.snapshot().claimsOf(set);
    List<Warning> warnings = new ArrayList<>();
    claims.stream()
        .filter(claim -> ClaimSpecs.growing(claim.live().object()))
        .limit(MOST_GROWING)
        .forEach(claim -> warnings.add(growing(claim)));
    Stream.of(
            ClaimLabels.labelling(input.snapshot(), set),
            new Step.UpgradeClaims(ClaimGrowth.outstanding(input.snapshot(), set)))
        .flatMap(step -> input.refusal(step).stream())
        .forEach(
            refusal ->
                warnings.add(
                    Warning.Cause.ClaimNotUpdated.saying(
                        "A claim of "
                            + input.title()
                            + " could not be made to match its template: "
                            + Text.clause(refusal.words())
                            + ". Allow that write.")));
    for (JsonNode template : Json.items(set.spec().path("volumeClaimTemplates"))) {
      differing(input, template, claims).ifPresent(warnings::add);
      ClaimTemplates.named(set.lastApplied().claimTemplates(), ClaimTemplates.name(template))
          .filter(wanted -> !storageClass(wanted).equals(storageClass(template)))
          .ifPresent(
              wanted ->
                  warnings.add(
                      Warning.Cause.ClaimNotUpdated.saying(
                          "The annotation "
                              + ClaimTemplates.CLASS_ANNOTATION
                              + " of claim template "
                              + ClaimTemplates.name(template)
                              + " of "
                              + input.title()
                              + " cannot change; its claims keep \""
                              + storageClass(template)
                              + "\". Revert it, or use storageClassName.")));
    }
    return warnings;
  }

  private static Warning growing(TemplatedClaim claim) {
    JsonNode object = claim.live().object();
    String sizes =
        "Claim "
            + claim.meta().name()
            + " has "
            + object.at("/status/capacity/storage").asText()
            + " of the "
            + object.at("/spec/resources/requests/storage").asText()
            + " that it asks for";
    boolean offline =
        Pod.condition(object, "FileSystemResizePending").path("status").asText().equals("True");
    return Warning.Cause.ClaimGrowing.saying(
        offline
            ? sizes
                + ", and waits for its file system to grow. If that lasts, restart pod "
                + claim.pod()
                + "."
            : sizes + ". If that lasts, read its Events.");
  }

  private static Optional<Warning> differing(
      PlanInput input, JsonNode template, List<TemplatedClaim> claims) {
    Set<String> fields = new TreeSet<>();
    List<String> names = new ArrayList<>();
    for (TemplatedClaim claim : claims) {
      List<String> differences =
          claim.template().equals(template)
              ? ClaimSpecs.differences(claim.live().spec(), template.path("spec"))
              : List.of();
      if (!differences.isEmpty()) {
        fields.addAll(differences);
        names.add(claim.meta().name());
      }
    }
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Warning.Cause.ClaimDiffers.saying(
                "The claims "
                    + names
                    + " of "
                    + input.title()
                    + " differ from their template in "
                    + String.join(", ", fields)
                    + ". Only new claims follow it. Move the data yourself, or make the template"
                    + " match."));
  }

  private static String storageClass(JsonNode template) {
    return template.at("/metadata/annotations").path(ClaimTemplates.CLASS_ANNOTATION).asText();
  }
}
