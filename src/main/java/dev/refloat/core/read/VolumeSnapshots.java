package dev.refloat.core.read;

import dev.refloat.core.Snapshot;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.task.HelperOwner;
import dev.refloat.workload.VolumeSnapshot;
import java.util.List;
import java.util.Optional;

/**
 * The VolumeSnapshots that Refloat took for one StatefulSet, oldest first.
 *
 * @param unreadable why they could not be read, as a clause; the list is empty then
 */
public record VolumeSnapshots(List<VolumeSnapshot> all, Optional<String> unreadable) {
  /** Empty if the pass has not read them, as for a resource without {@code storage.snapshots}. */
  public static Optional<VolumeSnapshots> of(Snapshot snapshot) {
    return snapshot.facts().ofFeatures().get(VolumeSnapshots.class);
  }

  /** Empty also if they were not read. */
  public static List<VolumeSnapshot> allOf(Snapshot snapshot) {
    return of(snapshot).map(VolumeSnapshots::all).orElse(List.of());
  }

  /** By name and not by UID, so that those of an earlier resource are found too. */
  public static VolumeSnapshots read(Api api, String namespace, String set) {
    try {
      return new VolumeSnapshots(
          new Lists(api, namespace)
              .ofFew(ApiType.VOLUME_SNAPSHOT, VolumeSnapshot.SNAPSHOT_OF + "=" + labelOf(set))
              .map(VolumeSnapshot::of)
              .sorted(VolumeSnapshot.OLDEST_FIRST)
              .toList(),
          Optional.empty());
    } catch (ApiException e) {
      return new VolumeSnapshots(List.of(), Optional.of(whyUnreadable(e, "VolumeSnapshots")));
    }
  }

  /** The value of {@link VolumeSnapshot#SNAPSHOT_OF}. */
  public static String labelOf(String set) {
    return HelperOwner.ofSet(set).label();
  }

  /** Throws again, unless a right or the CRD is missing. */
  public static String whyUnreadable(ApiException failure, String kinds) {
    return switch (failure.code()) {
      case 403 -> "the right to list " + kinds + " is missing";
      case 404 -> "the cluster has no CRD for " + kinds;
      default -> throw failure;
    };
  }
}
