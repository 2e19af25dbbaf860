package dev.refloat.core.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Workload;
import dev.refloat.core.FeatureList;
import dev.refloat.core.Snapshot;
import dev.refloat.json.BoundedTree;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.RecreateRecord;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one workload's objects. */
public final class Observer {
  private final Api api;
  private final FeatureList features;
  private final boolean mustSee;

  public Observer(Api api, FeatureList features) {
    this(api, features, true);
  }

  private Observer(Api api, FeatureList features, boolean mustSee) {
    this.api = api;
    this.features = features;
    this.mustSee = mustSee;
  }

  /** For a user's command, which deletes no pod and so can do without reading nodes and budgets. */
  public static Observer forReport(Api api, FeatureList features) {
    return new Observer(api, features, false);
  }

  public Optional<Workload> workload(Kind kind, String namespace, String name) {
    return living(kind, api.find(ApiType.resource(kind), namespace, name));
  }

  /** Empty also if its labels do not match. */
  public Optional<Workload> workloadMatching(
      Kind kind, String namespace, String name, String selector) {
    return living(kind, api.findMatching(ApiType.resource(kind), namespace, name, selector));
  }

  private static Optional<Workload> living(Kind kind, Optional<JsonNode> resource) {
    return resource
        .map(found -> Workload.of(kind, found))
        .filter(workload -> !workload.meta().deleting());
  }

  public Optional<RecreateRecord> record(Kind kind, String namespace, String name) {
    return api.find(ApiType.REVISION, namespace, RecreateRecord.name(kind, name))
        .map(RecreateRecord::of);
  }

  /** Whether the work of some record has yet to be finished under that name. */
  public boolean hasRecord(Kind kind, String namespace, String name) {
    return record(kind, namespace, name).isPresent() || hasFeatureRecord(kind, namespace, name);
  }

  /** The same, for any record but that of a recreate. */
  public boolean hasFeatureRecord(Kind kind, String namespace, String name) {
    return kind == Kind.STATEFUL_SET
        && features.all(KeepsRecord.class).stream()
            .anyMatch(
                keeper ->
                    api.find(ApiType.REVISION, namespace, keeper.recordName(name)).isPresent());
  }

  public Optional<Child> child(Kind kind, String namespace, String name) {
    return api.find(ApiType.child(kind), namespace, name)
        .map(
            object -> {
              BoundedTree.cutOf(object)
                  .ifPresent(
                      cut -> {
                        throw new BeyondLimitsException(kind.nativeKind() + " " + name, cut);
                      });
              return Child.of(kind, object);
            });
  }

  /**
   * Reads only the resource, the record and the child. They are read before what they own, so that
   * pods from the server are never older than their set's status. Pods from the operator's cache
   * can be.
   */
  public Snapshot owners(Kind kind, String namespace, String name, Optional<Workload> firstRead) {
    Optional<RecreateRecord> record = record(kind, namespace, name);
    Optional<Child> child = child(kind, namespace, name);
    // A missing owner may mean that the resource has just been deleted with --cascade=orphan. To
    // put it back would hand the child to the garbage collector.
    boolean ownerless =
        Stream.concat(child.map(Child::meta).stream(), record.map(RecreateRecord::meta).stream())
            .anyMatch(meta -> meta.controller().isEmpty());
    Optional<Workload> workload =
        firstRead.filter(
            read ->
                !ownerless
                    || workload(kind, namespace, name)
                        .filter(again -> unchanged(read, again))
                        .isPresent());
    return Snapshot.ofOwners(kind, namespace, name, workload, child, record);
  }

  private static boolean unchanged(Workload read, Workload again) {
    if (!again.meta().resourceVersion().equals(read.meta().resourceVersion())) {
      throw new ApiException(409, "Conflict", "the resource was changed");
    }
    return true;
  }

  /** With all that the owners own. */
  public Snapshot complete(Snapshot owners) {
    return new OwnedObjects(api, owners, mustSee, features).read();
  }

  /** For a resource that is given, and need not be stored as it is. */
  public Snapshot supposing(Workload workload) {
    Kind kind = workload.kind();
    Meta meta = workload.meta();
    Optional<RecreateRecord> record = record(kind, meta.namespace(), meta.name());
    return complete(
        Snapshot.ofOwners(
            kind,
            meta.namespace(),
            meta.name(),
            Optional.of(workload),
            child(kind, meta.namespace(), meta.name()),
            record));
  }

  /** For a native object, and the resource that it stands in for. */
  public Snapshot unmanaged(Child object, Workload standIn) {
    Meta meta = object.meta();
    return complete(
        Snapshot.ofOwners(
            object.kind(),
            meta.namespace(),
            meta.name(),
            Optional.of(standIn),
            Optional.of(object),
            Optional.empty()));
  }

  /** Whether the object has a warning Event with that message. */
  public boolean wasAnnounced(Meta object, String message) {
    return new Symptoms(api, object.namespace())
        .warnings(object.uid())
        .anyMatch(event -> event.path("message").asText().equals(message));
  }
}
