package dev.refloat.feature.snapshots;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.NamespaceEnds;
import dev.refloat.core.read.Reading;
import dev.refloat.core.read.Reads;
import dev.refloat.core.read.Rights;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.Volume;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Reads a workload's VolumeSnapshots, which the cache keeps. Classes, volumes and a node's mounts
 * are not watched, and so are read only during a release.
 *
 * @param forOperator false for a user's command, whose rights say nothing of the operator's
 */
public record SnapshotReads(boolean forOperator) implements Reads {
  /** The held pods, by UID, whose node may still have one of their volumes. */
  record StillMounted(Set<String> pods) {}

  @Override
  public void read(Reading reading) {
    Snapshot owners = reading.owners();
    boolean asked =
        owners.workload().flatMap(workload -> workload.options().storage().snapshots()).isPresent();
    if (!asked && reading.pods().stream().noneMatch(SnapshotHold.HOLD::holds)) {
      return;
    }
    VolumeSnapshots snapshots =
        VolumeSnapshots.read(reading.api(), owners.namespace(), owners.name());
    reading.put(snapshots);
    NamespaceEnds.readFor(SnapshotHold.HOLD, reading);
    List<Pod> ended =
        reading.pods().stream()
            .filter(pod -> SnapshotHold.HOLD.holds(pod) && pod.onlyFinalizersLeft())
            .toList();
    List<Pod> leaving = ended.isEmpty() ? mayLeave(reading) : ended;
    if (!asked || leaving.isEmpty()) {
      return;
    }
    drivers(reading, leaving, snapshots.unreadable())
        .ifPresent(
            drivers -> {
              reading.put(drivers);
              if (forOperator) {
                reading.put(
                    new StillMounted(
                        ended.stream()
                            .filter(pod -> isMounted(reading, drivers, pod))
                            .map(pod -> pod.meta().uid())
                            .collect(Collectors.toSet())));
              }
            });
  }

  private static List<Pod> mayLeave(Reading reading) {
    Snapshot owners = reading.owners();
    Optional<StatefulSet> steady =
        owners.statefulSet().filter(set -> set.observed() && !owners.editPending());
    return reading.pods().stream()
        .filter(
            pod ->
                owners.ordinal(pod.name()).isPresent()
                    && steady.filter(set -> set.hasUpdateRevision(pod)).isEmpty())
        .toList();
  }

  private Optional<Drivers> drivers(Reading reading, List<Pod> pods, Optional<String> unreadable) {
    List<Drivers.SnapshotClass> classes;
    try {
      classes =
          reading.api().list(ApiType.SNAPSHOT_CLASS, "", "").stream()
              .map(Drivers.SnapshotClass::of)
              .toList();
    } catch (ApiException e) {
      String why = VolumeSnapshots.whyUnreadable(e, "VolumeSnapshotClasses");
      return Optional.of(new Drivers(List.of(), Optional.of(why), Map.of()))
          .filter(any -> forOperator || e.code() == 404);
    }
    Map<String, Volume> volumes = new HashMap<>();
    for (Pod pod : pods) {
      for (Claim claim : Due.claimsOf(pod, reading.claims())) {
        Rights.ifAllowed(() -> reading.api().find(ApiType.VOLUME, "", claim.volumeName()))
            .flatMap(found -> found)
            .ifPresent(volume -> volumes.put(claim.volumeName(), Volume.of(volume)));
      }
    }
    return Optional.of(new Drivers(classes, unreadable.filter(any -> forOperator), volumes));
  }

  /** The cache drops a node's volumes, since they change with every pod of the node. */
  private static boolean isMounted(Reading reading, Drivers drivers, Pod pod) {
    if (pod.node().isEmpty() || HeldPod.since(pod).isPresent()) {
      return false;
    }
    List<Claim> claims = Due.claimsOf(pod, reading.claims());
    if (claims.stream()
        .flatMap(claim -> drivers.driverFor(claim).stream())
        .distinct()
        .anyMatch(driver -> !isReportedByNodes(reading, driver))) {
      return true;
    }
    Request byName =
        Request.get(ApiType.NODE.in("")).with("fieldSelector", "metadata.name=" + pod.node());
    List<String> inUse =
        reading
            .api()
            .send(byName)
            .at("/items/0/status/volumesInUse")
            .valueStream()
            .map(JsonNode::asText)
            .toList();
    return claims.stream()
        .flatMap(claim -> drivers.nameOnNode(claim).stream())
        .anyMatch(inUse::contains);
  }

  /** A node lists only the volumes that are attached. Those of a driver with no CSIDriver are. */
  private static boolean isReportedByNodes(Reading reading, String driver) {
    return Rights.ifAllowed(() -> reading.api().find(ApiType.CSI_DRIVER, "", driver))
        .filter(
            found ->
                found.map(object -> object.at("/spec/attachRequired").asBoolean(true)).orElse(true))
        .isPresent();
  }
}
