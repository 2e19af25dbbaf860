package dev.refloat.feature.recreate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.core.Action;
import dev.refloat.core.Writes;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.NewObject;
import dev.refloat.workload.RecreatePlan;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.render.Children;
import dev.refloat.workload.render.ClosedChild;
import dev.refloat.workload.render.MetadataChange;
import dev.refloat.workload.render.ResourceOwner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The writes of a recreate. */
final class RecreateWrites {
  private RecreateWrites() {}

  static Action.Write createRecord(Kind kind, RecreatePlan plan, Optional<ResourceOwner> owner) {
    return new Action.Create(
        ApiType.REVISION, NewObject.of(RecreateRecord.object(kind, plan, owner)));
  }

  /** Makes the resource the record's only owner, or leaves it none. */
  static Action.Write ownRecord(Meta record, Optional<ResourceOwner> owner) {
    return Writes.patchMetadata(
        ApiType.REVISION,
        record,
        Json.object()
            .set(
                "ownerReferences",
                Json.array(owner.map(ResourceOwner::reference).stream().toList())));
  }

  /** Deletes the record and leaves whatever it may still own. */
  static Action.Write dropRecord(Meta record) {
    return new Action.Delete(ApiType.REVISION, record, true);
  }

  static Action.Write setWhenDeleted(Child set, String policy) {
    return Writes.patch(
        ApiType.child(set.kind()), set.meta(), Children.withWhenDeleted(Json.object(), policy));
  }

  /** Pauses a Deployment and marks it closed, or undoes both. */
  static Action.Write pause(Child deployment, boolean paused) {
    return Writes.patch(
        ApiType.child(deployment.kind()), deployment.meta(), ClosedChild.pausing(paused));
  }

  /** Deletes the child and leaves all that it owns. */
  static Action.Write orphan(Child child) {
    return new Action.Delete(ApiType.child(child.kind()), child.meta(), true);
  }

  /** Ends an orphaning delete if the garbage collector has not. */
  static Action.Write finishOrphaning(ApiType type, Meta deleted) {
    return Writes.patchMetadata(type, deleted, Json.tree(Map.of("finalizers", List.of())));
  }

  static Action.Write relabel(Dependents dependents, MetadataChange change) {
    return batch(
        dependents,
        forEach(
            dependents,
            (type, dependent) -> Writes.patchMetadata(type, dependent, change.patch())));
  }

  /** Makes the record the controller of pods and ReplicaSets, and a second owner of revisions. */
  static Action.Write guard(Meta record, Dependents dependents) {
    List<Action.Write> writes =
        new ArrayList<>(forEach(dependents, (type, dependent) -> guard(record, type, dependent)));
    // A paused Deployment scales up whichever ReplicaSet it is left with, so the largest goes last.
    Collections.reverse(writes);
    return batch(dependents, writes);
  }

  private static Action.Write guard(Meta record, ApiType type, Meta dependent) {
    ObjectNode owner = reference("ControllerRevision", record);
    if (type.equals(ApiType.REVISION)) {
      return Writes.patchOwners(type, dependent, Stream.of(owner));
    }
    Optional<ObjectNode> demoted =
        dependent
            .controller()
            .map(old -> Json.object().put("uid", old.uid()).put("controller", false));
    return Writes.patchOwners(
        type, dependent, Stream.concat(demoted.stream(), Stream.of(owner.put("controller", true))));
  }

  /** Puts the child in the record's place as their controller, with no moment between. */
  static Action.Write transfer(Meta record, Child child, Dependents dependents) {
    return new Action.Batch(
        forEach(dependents, (type, dependent) -> transfer(record, child, type, dependent)), true);
  }

  private static Action.Write transfer(Meta record, Child child, ApiType type, Meta dependent) {
    Stream<ObjectNode> dropped =
        Stream.concat(Stream.of(record.uid()), dependent.controller().map(Meta.Owner::uid).stream())
            .filter(uid -> !uid.equals(child.uid()))
            .distinct()
            .map(Writes::droppedOwner);
    ObjectNode owner =
        reference(child.kind().nativeKind(), child.meta())
            .put("controller", true)
            .put("blockOwnerDeletion", true);
    return Writes.patchOwners(type, dependent, Stream.concat(dropped, Stream.of(owner)));
  }

  static Action.Write dropControllers(Dependents dependents) {
    return batch(
        dependents,
        forEach(
            dependents,
            (type, dependent) ->
                Writes.patchOwners(
                    type,
                    dependent,
                    dependent
                        .controller()
                        .map(owner -> Writes.droppedOwner(owner.uid()))
                        .stream())));
  }

  private static List<Action.Write> forEach(
      Dependents dependents, BiFunction<ApiType, Meta, Action.Write> write) {
    return Stream.concat(
            dependents.history().stream()
                .map(revision -> write.apply(ApiType.history(dependents.kind()), revision)),
            dependents.pods().stream().map(pod -> write.apply(ApiType.POD, pod)))
        .toList();
  }

  /** ReplicaSets must be written in their order. Pods and revisions need not. */
  private static Action.Write batch(Dependents dependents, List<Action.Write> writes) {
    return new Action.Batch(writes, dependents.kind() == Kind.DEPLOYMENT);
  }

  private static ObjectNode reference(String kind, Meta owner) {
    return Json.object()
        .put("apiVersion", "apps/v1")
        .put("kind", kind)
        .put("name", owner.name())
        .put("uid", owner.uid());
  }
}
