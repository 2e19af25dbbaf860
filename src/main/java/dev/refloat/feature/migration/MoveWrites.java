package dev.refloat.feature.migration;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.core.Action;
import dev.refloat.core.Writes;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.NewObject;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.Selector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The writes of a move. No other code deletes a PVC or changes a PersistentVolume. */
final class MoveWrites {
  private MoveWrites() {}

  static Action.Write createRecord(String namespace, MigrationPlan plan, Selector selector) {
    return new Action.Create(
        ApiType.REVISION, NewObject.of(MigrationRecord.object(namespace, plan, selector)));
  }

  /** Takes the finalizer from a record that holds no pod any more. */
  static Action.Write releaseRecord(Meta record) {
    return finalizer(ApiType.REVISION, record, false);
  }

  /** Deletes the record, with any copy pod. */
  static Action.Write dropRecord(Meta record) {
    return new Action.Delete(ApiType.REVISION, record, false);
  }

  /** Puts the finalizer on a pod, or lifts it. */
  static Action.Write holdPod(Meta pod, boolean held) {
    return finalizer(ApiType.POD, pod, held);
  }

  /** Whether that finalizer keeps the pod from being replaced. */
  static boolean isHeld(Pod pod) {
    return pod.meta().finalizers().contains(MoveKeys.MIGRATION);
  }

  static Action.Write createCopyPod(CopyPod pod, CopyPod.Variant variant) {
    return new Action.Create(ApiType.POD, NewObject.of(pod.object(variant)));
  }

  /**
   * Only for a PVC whose volume is retained and on record, or for one of Refloat's own that is not
   * complete.
   */
  static Action.Write deleteClaim(Meta claim) {
    return new Action.Delete(ApiType.CLAIM, claim, false);
  }

  /** Takes a pod from among a PVC's owners. */
  static Action.Write disownClaim(Meta claim, String podUid) {
    return Writes.patchOwners(ApiType.CLAIM, claim, Stream.of(Writes.droppedOwner(podUid)));
  }

  /** Sets a volume's reclaim policy, and notes the one to return to. */
  static Action.Write setReclaimPolicy(Meta volume, String policy, Optional<String> former) {
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/annotations").put(MoveKeys.RECLAIM_POLICY, former.orElse(null));
    patch.putObject("spec").put("persistentVolumeReclaimPolicy", policy);
    return Writes.patch(ApiType.VOLUME, volume, patch);
  }

  /** Sets a volume's claimRef. With no UID that reserves it for the name. */
  static Action.Write reserveVolume(
      Meta volume, String namespace, String claim, Optional<String> uid) {
    ObjectNode patch = Json.object();
    patch
        .withObject("/spec/claimRef")
        .put("namespace", namespace)
        .put("name", claim)
        .put("uid", uid.orElse(null))
        .putNull("resourceVersion");
    return Writes.patch(ApiType.VOLUME, volume, patch);
  }

  /** Would the server let Refloat change that volume? */
  static Action.DryRun tryChangeVolume(String volume) {
    return new Action.DryRun(new Action.Patch(ApiType.VOLUME.at("", volume), Json.object(), false));
  }

  private static Action.Write finalizer(ApiType type, Meta object, boolean present) {
    Stream<String> others =
        object.finalizers().stream().filter(name -> !name.equals(MoveKeys.MIGRATION));
    List<String> finalizers =
        Stream.concat(others, present ? Stream.of(MoveKeys.MIGRATION) : Stream.empty()).toList();
    return Writes.patchMetadata(type, object, Json.tree(Map.of("finalizers", finalizers)));
  }
}
