package dev.refloat.feature.snapshots;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.api.SnapshotsSpec;
import dev.refloat.core.Snapshot;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Volume;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The VolumeSnapshotClasses, and the volumes of the pods that may have to go.
 *
 * @param unreadable why the classes could not be read, as a clause
 * @param volumes by name. A user's command may not be allowed to read them.
 */
record Drivers(
    List<SnapshotClass> classes, Optional<String> unreadable, Map<String, Volume> volumes) {
  /** A VolumeSnapshotClass. */
  record SnapshotClass(String name, String driver, boolean isDefault) {
    static SnapshotClass of(JsonNode object) {
      Meta meta = Meta.of(object);
      return new SnapshotClass(
          meta.name(),
          object.path("driver").asText(),
          meta.flagged("snapshot.storage.kubernetes.io/is-default-class"));
    }
  }

  static Optional<Drivers> of(Snapshot snapshot) {
    return snapshot.facts().ofFeatures().get(Drivers.class);
  }

  /** Why that PVC cannot be snapshotted, with the way out. */
  Optional<String> lack(Claim claim, SnapshotsSpec spec) {
    String named = spec.className();
    if (unreadable.isPresent()) {
      return Optional.of(
          unreadable.get()
              + ". Snapshots need the snapshot controller with its CRDs, and the chart's"
              + " snapshots.enabled");
    }
    if (!named.isEmpty() && classes.stream().noneMatch(each -> each.name().equals(named))) {
      return Optional.of(
          "there is no VolumeSnapshotClass "
              + named
              + ". Create it, or correct spec.storage.snapshots.className");
    }
    Volume volume = volumes.get(claim.volumeName());
    if (volume == null) {
      return Optional.empty();
    }
    String subject = "PVC " + claim.meta().name();
    String driver = driverOf(volume);
    if (driver.isEmpty()) {
      return Optional.of(
          subject + " has a volume that no CSI driver serves. Remove spec.storage.snapshots");
    }
    int fitting = fitting(driver, spec).size();
    if (fitting == 1) {
      return Optional.empty();
    }
    String has = subject + " has the CSI driver " + driver;
    if (classes.stream().noneMatch(each -> each.driver().equals(driver))) {
      return Optional.of(
          has
              + ", and there is no VolumeSnapshotClass for that. Create one, or remove"
              + " spec.storage.snapshots");
    }
    String problem =
        !named.isEmpty()
            ? ", and VolumeSnapshotClass " + named + " is for another"
            : ", which has "
                + (fitting == 0 ? "no" : "more than one")
                + " default VolumeSnapshotClass";
    return Optional.of(
        has + problem + ". Name one of its classes in spec.storage.snapshots.className");
  }

  /** Empty if there is a {@link #lack}, or the volume was not read. */
  Optional<String> classFor(Claim claim, SnapshotsSpec spec) {
    return Optional.ofNullable(volumes.get(claim.volumeName()))
        .map(volume -> fitting(driverOf(volume), spec))
        .filter(found -> found.size() == 1)
        .map(found -> found.get(0).name());
  }

  Optional<String> driverFor(Claim claim) {
    return Optional.ofNullable(volumes.get(claim.volumeName()))
        .map(Drivers::driverOf)
        .filter(driver -> !driver.isEmpty());
  }

  /** As a node's {@code status.volumesInUse} names the PVC's volume. */
  Optional<String> nameOnNode(Claim claim) {
    return Optional.ofNullable(volumes.get(claim.volumeName()))
        .map(
            volume ->
                "kubernetes.io/csi/"
                    + driverOf(volume)
                    + "^"
                    + volume.object().at("/spec/csi/volumeHandle").asText());
  }

  /** Kubernetes would take a named class of another driver, and then never cut the snapshot. */
  private List<SnapshotClass> fitting(String driver, SnapshotsSpec spec) {
    return classes.stream()
        .filter(each -> each.driver().equals(driver))
        .filter(
            each ->
                spec.className().isEmpty()
                    ? each.isDefault()
                    : each.name().equals(spec.className()))
        .toList();
  }

  private static String driverOf(Volume volume) {
    return volume.object().at("/spec/csi/driver").asText();
  }
}
