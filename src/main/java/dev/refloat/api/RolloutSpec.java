package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.refloat.api.SpecField.Refused;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A resource's {@code spec.rollout}. */
public record RolloutSpec(
    @JsonPropertyDescription(
            "Whether a pod that runs nothing first shows that the new template can start. False by"
                + " default.")
        boolean trialPod,
    @JsonPropertyDescription(
            "How many pods run the new template before going on. The rest follow the last step.")
        @Size(max = 10)
        List<StepSpec> steps,
    @JsonPropertyDescription(
            "Tests that each pod must pass. Each has exactly one of httpGet, run and prometheus.")
        @ValidationRule(
            value = "self.all(a, self.exists_one(b, b.name == a.name))",
            message = "two checks have one name")
        @Size(max = 10)
        List<CheckSpec> checks,
    @JsonPropertyDescription("How to tell the pod that leads, which goes last.")
        @Refused(on = Kind.DEPLOYMENT, because = "a Deployment's controller chooses its own order")
        Optional<LeaderSpec> leader,
    @JsonPropertyDescription(
            "With this field, even an empty one, pods are added and removed one at a time.")
        @Refused(on = Kind.DEPLOYMENT, because = "a Deployment's pods have no names to keep")
        Optional<MembershipSpec> membership,
    @JsonPropertyDescription(
            "Whether pods are resized, and not replaced, if only their containers' resources"
                + " change. False by default.")
        @Refused(
            on = Kind.DEPLOYMENT,
            because = "a Deployment's pods belong to the ReplicaSet of their template")
        boolean inPlace,
    @JsonPropertyDescription("A node label. One zone is finished before the next starts.")
        @Refused(on = Kind.DEPLOYMENT, because = "a Deployment's controller chooses its own order")
        @Size(max = 317)
        String zoneKey,
    @JsonPropertyDescription(
            "Of the sets of a namespace that name one group, only one has Ready pods taken down at"
                + " a time.")
        @Refused(on = Kind.DEPLOYMENT, because = "a Deployment's controller takes its pods itself")
        @Size(max = 63)
        @Pattern("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$")
        String group,
    @JsonPropertyDescription(
            "The pods read an immutable copy of each of these ConfigMaps, so that an edit of one is"
                + " a release. Needs the chart's config.enabled.")
        @Size(max = 20)
        List<
                @Size(max = CopyName.LONGEST_SOURCE) @Pattern("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$")
                String>
            configMaps) {
  public static final RolloutSpec NONE = SpecReader.defaults(RolloutSpec.class);

  /**
   * With checks and no steps, a Deployment that may have extra pods gets one step of a single pod.
   */
  public List<StepSpec> stepsOf(boolean surges) {
    return surges && steps.isEmpty() && checks.stream().anyMatch(check -> !check.before())
        ? List.of(new StepSpec("1", false, 0))
        : steps;
  }

  /** Whether it asks for more than the gate alone. */
  public boolean hasStages() {
    return !new RolloutSpec(
            trialPod, steps, checks, leader, membership, inPlace, zoneKey, group, List.of())
        .equals(NONE);
  }

  /** Whether a new template must prove itself before it reaches all pods. */
  public boolean testsReleases() {
    return trialPod || !steps.isEmpty() || checks.stream().anyMatch(check -> !check.before());
  }

  /** The mistakes that no annotation shows to the reader. */
  List<String> mistakes() {
    List<String> mistakes = new ArrayList<>();
    for (int index = 0; index < checks.size(); index++) {
      if (checks.get(index).prometheus().filter(Probe.Prometheus::minIsAboveMax).isPresent()) {
        mistakes.add("spec.rollout.checks[" + index + "].prometheus.min is above max");
      }
    }
    if (checks.stream().map(CheckSpec::name).distinct().count() < checks.size()) {
      mistakes.add("spec.rollout.checks has two of one name");
    }
    for (int index = 0; index < steps.size(); index++) {
      if (!steps.get(index).hasAmount()) {
        mistakes.add("spec.rollout.steps[" + index + "].replicas must be a number or a percentage");
      }
    }
    configMaps.stream()
        .filter(CopyName::isCopy)
        .forEach(
            copy ->
                mistakes.add(
                    "spec.rollout.configMaps has "
                        + copy
                        + ", which is Refloat's copy of "
                        + CopyName.sourceOf(copy)));
    return mistakes;
  }
}
