package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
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
import dev.refloat.workload.render.Replacing;
import dev.refloat.workload.render.Selector;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The native StatefulSet or Deployment under a resource's name, whoever owns it. */
public abstract sealed class Child implements ChildCopies<Child> permits StatefulSet, Deployment {
  private final Kind kind;
  private final Meta meta;
  private final JsonNode object;

  // Dear to work out, and a pass asks for them many times or never.
  private @Nullable Manifest lastApplied;
  private Tracking.@Nullable Baseline baseline;

  Child(Kind kind, JsonNode object) {
    this.kind = kind;
    this.meta = Meta.of(object);
    this.object = object;
  }

  public static Child of(Kind kind, JsonNode object) {
    return kind == Kind.STATEFUL_SET ? new StatefulSet(object) : new Deployment(object);
  }

  /** As it must be sent to create it for the first time. */
  public static Child fresh(Meta resource, Manifest wanted, int replicas) {
    return of(wanted.kind(), Children.fresh(resource, wanted, replicas));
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

  public int replicas() {
    return spec().path("replicas").asInt();
  }

  /** A number from the status. */
  public int count(String field) {
    return object.path("status").path(field).asInt();
  }

  /** Whether its controller has seen the latest spec, so that the status speaks of it. */
  public boolean observed() {
    return object.path("status").path("observedGeneration").asLong() >= meta.generation();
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

  /** Whether its controller would bring a new template to any pod. */
  public abstract boolean spreadsTemplate();

  public Duration minReady() {
    return Duration.ofSeconds(spec().path("minReadySeconds").asInt());
  }

  /** Whether its claims go when it is deleted. */
  public boolean deletesClaims() {
    return Children.deletesClaims(object);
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
        .map(name -> "it mounts " + name + ", which is no PVC template any more.");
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

  public Footprint podFootprint() {
    return Footprint.of(template().node());
  }

  /** The resource that it stands in for where it has none. */
  public Workload standIn(WorkloadStatus remembered) {
    return new Workload(kind, meta, standInSpec(), remembered, Optional.empty());
  }

  abstract ObjectNode standInSpec();

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Child child && kind == child.kind && object.equals(child.object);
  }

  @Override
  public final int hashCode() {
    return meta.hashCode();
  }

  public Optional<StatefulSet> asStatefulSet() {
    return this instanceof StatefulSet set ? Optional.of(set) : Optional.empty();
  }

  public Optional<Deployment> asDeployment() {
    return this instanceof Deployment deployment ? Optional.of(deployment) : Optional.empty();
  }
}
