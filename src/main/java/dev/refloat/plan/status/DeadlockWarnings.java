package dev.refloat.plan.status;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Warning;
import dev.refloat.json.Json;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.render.Amounts;
import dev.refloat.render.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Warns of rollouts that are likely to go nowhere. The user's strategy is never changed. */
public final class DeadlockWarnings {
  private DeadlockWarnings() {}

  public static List<Warning> of(Snapshot snapshot, Child child) {
    List<Warning> warnings = new ArrayList<>();
    surge(snapshot, child).ifPresent(warnings::add);
    for (String autoscaler : snapshot.surroundings().autoscalers()) {
      warnings.add(
          Warning.Cause.AutoscalerConflict.saying(
              "HorizontalPodAutoscaler "
                  + autoscaler
                  + " scales "
                  + snapshot.title()
                  + ", and Refloat puts spec.replicas ("
                  + child.lastApplied().replicas().orElse(child.replicas())
                  + ") back. Remove spec.replicas, or target "
                  + child.kind().managedKind()
                  + " instead."));
    }
    return warnings;
  }

  public static Optional<Warning> surge(Snapshot snapshot, Child deployment) {
    JsonNode rolling = deployment.spec().at("/strategy/rollingUpdate");
    int surge = Amounts.resolve(rolling.path("maxSurge"), deployment.replicas(), true).orElse(0);
    int unavailable =
        Amounts.resolve(rolling.path("maxUnavailable"), deployment.replicas(), false).orElse(1);
    List<String> exclusions = exclusions(snapshot, deployment.spec().path("template"));
    if (deployment.replicas() == 0 || unavailable > 0 || surge == 0 || exclusions.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        Warning.Cause.SurgeMayDeadlock.saying(
            "With "
                + deployment.replicas()
                + " replica(s), maxUnavailable "
                + rolling.path("maxUnavailable").asText()
                + " of "
                + snapshot.title()
                + " comes to 0 and maxSurge "
                + rolling.path("maxSurge").asText()
                + " to "
                + surge
                + ", so a new pod must run beside all old ones, despite "
                + String.join(" and ", exclusions)
                + ". Unless there is room for that, set maxUnavailable to 1 or use the strategy"
                + " Recreate."));
  }

  private static List<String> exclusions(Snapshot snapshot, JsonNode template) {
    List<String> exclusions = new ArrayList<>();
    snapshot
        .surroundings()
        .exclusiveClaims()
        .forEach(claim -> exclusions.add("the ReadWriteOnce claim " + claim));
    boolean hostNetwork = template.at("/spec/hostNetwork").asBoolean();
    template.at("/spec/containers").findValues(hostNetwork ? "containerPort" : "hostPort").stream()
        .findFirst()
        .ifPresent(port -> exclusions.add("the host port " + port.asText()));
    Map<String, String> labels = Json.strings(template.at("/metadata/labels"));
    Json.items(
            template.at(
                "/spec/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution"))
        .stream()
        .filter(
            term ->
                term.has("labelSelector")
                    && new Selector(term.path("labelSelector")).matches(labels))
        // That key is the known cure: it keeps only the pods of one revision apart.
        .filter(term -> !term.path("matchLabelKeys").toString().contains("pod-template-hash"))
        .findFirst()
        .ifPresent(
            term ->
                exclusions.add("a required anti-affinity on " + term.path("topologyKey").asText()));
    return exclusions;
  }
}
