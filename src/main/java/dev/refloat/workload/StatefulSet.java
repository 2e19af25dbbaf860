package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.RefloatSpec;
import dev.refloat.json.Json;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.Closure;
import dev.refloat.workload.render.Immutables;
import dev.refloat.workload.render.Promotion;
import dev.refloat.workload.render.UpdateStrategy;
import java.util.Optional;
import java.util.regex.Pattern;

/** A native StatefulSet. */
public final class StatefulSet extends Child {
  public StatefulSet(JsonNode object) {
    super(Kind.STATEFUL_SET, object);
  }

  @Override
  public StatefulSet copy(JsonNode changed) {
    return new StatefulSet(changed);
  }

  /** The template that names that claim for some ordinal. */
  public Optional<ClaimTemplate> templateOf(String claim) {
    return claimTemplates().stream()
        .filter(
            template ->
                claim.matches(Pattern.quote(template.claimOf(meta().name())) + "-[0-9]{1,9}"))
        .findFirst();
  }

  public String serviceName() {
    return spec().path("serviceName").asText();
  }

  public String currentRevision() {
    return object().path("status").path("currentRevision").asText();
  }

  public String updateRevision() {
    return object().path("status").path("updateRevision").asText();
  }

  /** Whether the pod is made from the revision that its rollout leads to. */
  public boolean hasUpdateRevision(Pod pod) {
    return pod.revision().equals(updateRevision());
  }

  public boolean parallel() {
    return Immutables.policy(spec()).equals("Parallel");
  }

  /** The one that its controller follows now. */
  public UpdateStrategy strategy() {
    return UpdateStrategy.of(spec());
  }

  public Optional<Promotion> promotion() {
    return Promotion.notedOn(meta()).filter(given -> given.revision().equals(updateRevision()));
  }

  public int firstOrdinal() {
    return spec().path("ordinals").path("start").asInt();
  }

  /** Whether its controller keeps a pod of that ordinal. */
  public boolean wants(int ordinal) {
    return !meta().deleting() && ordinal >= firstOrdinal() && ordinal - firstOrdinal() < replicas();
  }

  /** Whether a pod's claims go when it is scaled away. */
  public boolean deletesScaledClaims() {
    return spec().at("/persistentVolumeClaimRetentionPolicy/whenScaled").asText().equals("Delete");
  }

  /**
   * Whether its rollout would take other pods than that of the live one. A partition counts from
   * the first ordinal.
   */
  public boolean reachesOtherPodsThan(StatefulSet live) {
    return !hasTemplateOf(live)
        || firstOrdinal() != live.firstOrdinal()
        || !lastApplied().strategy().equals(live.lastApplied().strategy());
  }

  @Override
  public boolean spreadsTemplate() {
    return replicas() > 0 && strategy().replacesPods() && strategy().partition() < replicas();
  }

  /**
   * Refloat does not recreate a set that it does not manage, so it recovers by replacing the pod.
   */
  @Override
  ObjectNode standInSpec() {
    ObjectNode spec = Json.copy(spec());
    spec.putObject("recovery").put("strategy", RefloatSpec.RecoveryStrategy.ReplacePod.name());
    return spec;
  }

  @Override
  public StatefulSet opened() {
    return (StatefulSet) super.opened();
  }

  @Override
  public StatefulSet closedWith(Closure closure) {
    return (StatefulSet) super.closedWith(closure);
  }

  /** Whether every pod returns on the update revision, whatever the partition. */
  public boolean hasOneRevision() {
    return currentRevision().equals(updateRevision());
  }
}
