package dev.refloat.feature.snapshots;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.SnapshotsSpec;
import dev.refloat.api.Tracking;
import dev.refloat.core.Action;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Claim;
import dev.refloat.workload.NewObject;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.VolumeSnapshot;
import dev.refloat.workload.render.MetadataChange;
import java.util.Optional;
import java.util.stream.Collectors;

/** All writes of VolumeSnapshots. */
final class SnapshotWrites {
  private SnapshotWrites() {}

  /** Empty if no class is known for the PVC. */
  static Optional<Action.Write> create(
      RolloutContext context, StatefulSet set, Pod pod, Claim claim, SnapshotsSpec spec) {
    Snapshot snapshot = context.snapshot();
    long number =
        1
            + VolumeSnapshots.allOf(snapshot).stream()
                .mapToLong(each -> each.origin().number())
                .max()
                .orElse(0);
    VolumeSnapshot.Origin origin =
        new VolumeSnapshot.Origin(
            snapshot.name(),
            number,
            pod.name(),
            pod.meta().uid(),
            claim.meta().uid(),
            pod.revision(),
            GoodTemplate.digestsOf(context, set, pod.revision())
                .orElse(new Tracking.Template("", "")),
            set.updateRevision());
    return Drivers.of(snapshot)
        .flatMap(drivers -> drivers.classFor(claim, spec))
        .map(
            className -> {
              ObjectNode object =
                  VolumeSnapshot.object(
                      VolumeSnapshots.labelOf(snapshot.name()),
                      claim.meta().name(),
                      className,
                      origin);
              object
                  .withObject("/metadata/annotations")
                  .put(VolumeSnapshot.PENDING, "true")
                  .put(
                      VolumeSnapshot.TOGETHER,
                      Due.claimsOf(pod, snapshot.claims()).stream()
                          .map(own -> own.meta().name())
                          .collect(Collectors.joining(",")));
              return new Action.Create(ApiType.VOLUME_SNAPSHOT, NewObject.of(object));
            });
  }

  /**
   * Not bound to a version, since the snapshot controller keeps writing, and the name is unique.
   */
  static Action.Write annotate(VolumeSnapshot snapshot, String key, Optional<String> value) {
    return new Action.Patch(
        ApiType.VOLUME_SNAPSHOT.at(snapshot.meta().namespace(), snapshot.name()),
        Json.object().set("metadata", MetadataChange.ofAnnotation(key, value).patch()),
        false);
  }

  static Action.Write delete(VolumeSnapshot snapshot) {
    return new Action.Delete(ApiType.VOLUME_SNAPSHOT, snapshot.meta(), false);
  }
}
