package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.Text;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.json.Json;
import dev.refloat.workload.render.Amount;
import dev.refloat.workload.render.ChildEdit;
import dev.refloat.workload.render.Children;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.ClosedChild;
import dev.refloat.workload.render.Closure;
import dev.refloat.workload.render.Drift;
import dev.refloat.workload.render.DroppedFields;
import dev.refloat.workload.render.DryRunObjects;
import dev.refloat.workload.render.ForeignWrites;
import dev.refloat.workload.render.Immutables;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.Promotion;
import dev.refloat.workload.render.Replacing;
import dev.refloat.workload.render.Selector;
import dev.refloat.workload.render.UpdateStrategy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The native StatefulSet or Deployment under a resource's name, whoever owns it. */
public final class Child implements ChildCopies<Child> {
  private final Kind kind;
  private final Meta meta;
  private final JsonNode object;

  // Dear to work out, and a pass asks for them many times or never.
  private @Nullable Manifest lastApplied;
  private Tracking.@Nullable Baseline baseline;

  private Child(Kind kind, JsonNode object) {
    this.kind = kind;
    this.meta = Meta.of(object);
    this.object = object;
  }

  public static Child of(Kind kind, JsonNode object) {
    return new Child(kind, object);
  }

  /** As it must be sent to create it for the first time. */
  public static Child fresh(Meta resource, Manifest wanted, int replicas) {
    return of(wanted.kind(), Children.fresh(resource, wanted, replicas));
  }

  @Override
  public Child copy(JsonNode changed) {
    return of(kind, changed);
  }

  public Kind kind() {
    return kind;
  }

  public Meta meta() {
    return meta;
  }

  @Override
  public JsonNode object() {
    return object;
  }

  public Manifest lastApplied() {
    if (lastApplied == null) {
      lastApplied = Manifest.lastApplied(kind, object);
    }
    return lastApplied;
  }

  public String uid() {
    return meta.uid();
  }

  public JsonNode spec() {
    return object.path("spec");
  }

  public Selector selector() {
    return new Selector(spec().path("selector"));
  }

  public PodTemplate template() {
    return new PodTemplate(spec().path("template"));
  }

  public boolean hasTemplateOf(Child other) {
    return template().equals(other.template());
  }

  public List<ClaimTemplate> claimTemplates() {
    return ClaimTemplate.allOf(spec());
  }

  public List<String> claimTemplateNames() {
    return ClaimTemplate.names(claimTemplates());
  }

  /** The template that names that claim for some ordinal. */
  public Optional<ClaimTemplate> templateOf(String claim) {
    return claimTemplates().stream()
        .filter(
            template -> claim.matches(Pattern.quote(template.claimOf(meta.name())) + "-[0-9]{1,9}"))
        .findFirst();
  }

  public String serviceName() {
    return spec().path("serviceName").asText();
  }

  public int replicas() {
    return spec().path("replicas").asInt();
  }

  /** A number from the status. */
  public int count(String field) {
    return object.path("status").path(field).asInt();
  }

  /** Why a Deployment's ReplicaSet cannot create a pod. */
  public Optional<String> replicaFailure() {
    JsonNode condition = Pod.condition(object, "ReplicaFailure");
    return Optional.of(Text.clause(condition.path("message").asText()))
        .filter(words -> condition.path("status").asText().equals("True"));
  }

  /** Why a Deployment cannot create its ReplicaSet. */
  public Optional<String> replicaSetFailure() {
    JsonNode condition = Pod.condition(object, "Progressing");
    return Optional.of(Text.clause(condition.path("message").asText()))
        .filter(words -> condition.path("reason").asText().equals("ReplicaSetCreateError"));
  }

  /** By a Deployment's own condition. */
  public boolean missedDeadline() {
    return observed()
        && Pod.condition(object, "Progressing")
            .path("reason")
            .asText()
            .equals("ProgressDeadlineExceeded");
  }

  /** Whether its controller has seen the latest spec, so that the status speaks of it. */
  public boolean observed() {
    return object.path("status").path("observedGeneration").asLong() >= meta.generation();
  }

  public String currentRevision() {
    return object.path("status").path("currentRevision").asText();
  }

  public String updateRevision() {
    return object.path("status").path("updateRevision").asText();
  }

  public boolean parallel() {
    return Immutables.policy(spec()).equals("Parallel");
  }

  /** The one that a StatefulSet's controller follows now. */
  public UpdateStrategy strategy() {
    return UpdateStrategy.of(spec());
  }

  public boolean closed() {
    return ClosedChild.isClosed(object);
  }

  public Optional<Closure> closure() {
    return ClosedChild.closureOf(kind, object);
  }

  /** With the strategy that its resource asked for. */
  public Child opened() {
    return closed() ? copy(ClosedChild.opened(object, lastApplied())) : this;
  }

  /** Whether it is closed, and nobody has given it a strategy of their own since. */
  public boolean keepsGatesStrategy() {
    return closure().filter(closure -> !new ForeignWrites(object).setStrategy(closure)).isPresent();
  }

  /** When somebody else has applied a manifest to it since Refloat's last write. */
  public Optional<Instant> appliedByOthers() {
    return new ForeignWrites(object).templateApplied();
  }

  /** Of its template, as it was asked for and as the server has stored it. */
  public Tracking.Template digests() {
    return new Tracking.Template(lastApplied().template().digest(), template().storedDigest());
  }

  public Optional<Promotion> promotion() {
    return Promotion.notedOn(meta).filter(given -> given.revision().equals(updateRevision()));
  }

  /** Whether its controller would bring a new template to any pod. */
  public boolean spreadsTemplate() {
    return replicas() > 0
        && (kind == Kind.DEPLOYMENT
            ? !paused()
            : strategy().replacesPods() && strategy().partition() < replicas());
  }

  /** Of a Deployment. */
  public boolean paused() {
    return spec().path("paused").asBoolean();
  }

  /** Whether a Deployment ends all old pods before it starts a new one. */
  public boolean recreatesPods() {
    return spec().at("/strategy/type").asText().equals("Recreate");
  }

  /** A Deployment's {@code maxSurge} or {@code maxUnavailable}. */
  public Amount rollingLimit(String field) {
    return Amount.of(spec().at("/strategy/rollingUpdate").path(field));
  }

  /** Whether it is a Deployment that may have more pods than its replicas. */
  public boolean surges() {
    return rollingLimit("maxSurge").resolve(replicas(), true).orElse(0) > 0;
  }

  /** Whether it is a Deployment that lets no old pod go before a new one runs. */
  public boolean mustSurge() {
    return replicas() > 0
        && surges()
        && rollingLimit("maxUnavailable").resolve(replicas(), false).orElse(1) == 0;
  }

  public int firstOrdinal() {
    return spec().path("ordinals").path("start").asInt();
  }

  public Duration minReady() {
    return Duration.ofSeconds(spec().path("minReadySeconds").asInt());
  }

  /** Whether its claims go when it is deleted. */
  public boolean deletesClaims() {
    return Children.deletesClaims(object);
  }

  /** Whether a pod's claims go when it is scaled away. */
  public boolean deletesScaledClaims() {
    return spec().at("/persistentVolumeClaimRetentionPolicy/whenScaled").asText().equals("Delete");
  }

  /** By its own status alone. */
  public boolean countsAllAvailable() {
    return observed()
        && replicas() > 0
        && Stream.of("replicas", "updatedReplicas", "availableReplicas")
            .allMatch(field -> count(field) == replicas());
  }

  /** The immutable fields that the manifest changes. */
  public List<String> immutableChanges(Manifest wanted) {
    return Immutables.changes(lastApplied(), wanted, spec());
  }

  /**
   * Why an earlier template cannot be its own again. Not every server would notice, and with no pod
   * check none would.
   */
  public Optional<String> misfit(PodTemplate template) {
    if (!selector().matches(template.labels())) {
      return Optional.of("its labels do not match the selector.");
    }
    return template.mountsWithoutVolume().stream()
        .filter(name -> !claimTemplateNames().contains(name))
        .findFirst()
        .map(name -> "it mounts " + name + ", which is no claim template any more.");
  }

  /** What its pods would lack if the other took its place. */
  public Replacing changesTo(Child other) {
    return Replacing.between(spec(), other.spec());
  }

  public Drift drift(Tracking.@Nullable Baseline known) {
    return Drift.of(lastApplied(), object, baseline(), known);
  }

  /** What kubectl has added to its spec, and no resource sets. */
  public Optional<ChildEdit> keptEdit() {
    return ChildEdit.kept(object, lastApplied());
  }

  /** What others had changed, and a write that gave this result has put back. */
  public Optional<ChildEdit> editUndoneIn(Child written) {
    return ChildEdit.undone(object, lastApplied(), written.object);
  }

  public Tracking.Baseline baseline() {
    if (baseline == null) {
      baseline = Drift.baseline(lastApplied(), object);
    }
    return baseline;
  }

  public List<String> droppedFields() {
    return DroppedFields.of(lastApplied(), opened().object);
  }

  /** The name of the first pod of a StatefulSet, or one that a Deployment's pod could have. */
  public String firstPodName() {
    return DryRunObjects.firstPodName(kind, object);
  }

  /** Whether its controller keeps a pod of that ordinal. */
  public boolean wants(int ordinal) {
    return !meta.deleting() && ordinal >= firstOrdinal() && ordinal - firstOrdinal() < replicas();
  }

  public Footprint podFootprint() {
    return Footprint.of(template().node());
  }

  /** The resource that it stands in for where it has none. */
  public Workload standIn(WorkloadStatus remembered) {
    ObjectNode spec = Json.copy(spec());
    if (kind == Kind.STATEFUL_SET) {
      spec.putObject("recovery").put("strategy", RefloatSpec.RecoveryStrategy.ReplacePod.name());
    }
    return new Workload(kind, meta, spec, remembered, Optional.empty());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Child child && kind == child.kind && object.equals(child.object);
  }

  @Override
  public int hashCode() {
    return meta.hashCode();
  }

  /** Whether the pod is made from the revision that a StatefulSet's rollout leads to. */
  public boolean hasUpdateRevision(Pod pod) {
    return pod.revision().equals(updateRevision());
  }

  /**
   * Whether its rollout would take other pods than that of the live one. A partition counts from
   * the first ordinal.
   */
  public boolean reachesOtherPodsThan(Child live) {
    return !hasTemplateOf(live)
        || firstOrdinal() != live.firstOrdinal()
        || !lastApplied().strategy().equals(live.lastApplied().strategy());
  }
}
