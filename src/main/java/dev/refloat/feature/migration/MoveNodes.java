package dev.refloat.feature.migration;

import dev.refloat.core.read.Nodes;
import dev.refloat.core.read.Reading;
import dev.refloat.core.read.TopologyObjects;
import dev.refloat.workload.Volume;
import dev.refloat.workload.render.NodeSelection;
import java.util.Map;
import java.util.Set;

/** Reads the nodes and volumes that decide where a move can make its copies. */
record MoveNodes(Reading reading) {
  void read(Storage storage, MigrationPlan plan) {
    TopologyObjects topology = reading.topology();
    Nodes nodes = topology.nodes();
    topology.expectNext(plan.pod());
    storage.copies().forEach(run -> nodes.read(run.pod().node(), false));
    for (Volume volume : storage.volumes().orElse(Map.of()).values()) {
      String pod = plan.pod().isEmpty() ? podOf(volume.claim()) : plan.pod();
      nodes.tie(volume, storage.pod(pod).flatMap(found -> topology.home(found.node())));
    }
    boolean placing = storage.copies().isEmpty() && (plan.copying() || plan.pod().isEmpty());
    // A restore needs another node only if the pod's own cannot take it again.
    boolean homeless =
        plan.from() == ClaimSource.Snapshot
            && storage.pod(plan.pod()).flatMap(pod -> topology.home(pod.node())).isEmpty();
    if (placing && (homeless || podlessTargetIsMissing(storage, plan))) {
      topology.templates().forEach(template -> nodes.list(NodeSelection.ofPod(template)));
    }
    // A claim with no pod must not get its volume where another member has its own.
    boolean apart =
        topology
            .templates()
            .anyMatch(
                template ->
                    !template.apartBy(true).isEmpty() || !template.apartBy(false).isEmpty());
    if (placing && apart && plan.generation() != 0) {
      reading.claims().stream()
          .filter(claim -> storage.pod(podOf(claim.meta().name())).isEmpty())
          .forEach(claim -> topology.tie(claim));
    }
  }

  private boolean podlessTargetIsMissing(Storage storage, MigrationPlan plan) {
    if (!plan.pod().isEmpty()) {
      return plan.generation() != 0
          && plan.moves().stream().anyMatch(move -> storage.claim(move.next()).isEmpty());
    }
    Set<String> filled =
        reading
            .owners()
            .workload()
            .map(workload -> workload.options().storage().copyFrom().keySet())
            .orElse(Set.of());
    return plan.sources().stream()
        .map(source -> podOf(source.name()))
        .filter(pod -> storage.pod(pod).isEmpty())
        .anyMatch(
            pod ->
                filled.stream()
                    .anyMatch(template -> storage.claim(template + "-" + pod).isEmpty()));
  }

  /** The pod of this set that has the claim's ordinal. */
  private String podOf(String claim) {
    return reading.owners().name() + claim.substring(Math.max(0, claim.lastIndexOf('-')));
  }
}
