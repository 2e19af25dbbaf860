package dev.refloat.observe;

import dev.refloat.api.Kind;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Claim;
import dev.refloat.observe.snapshot.Freshness;
import dev.refloat.observe.snapshot.MigrationPlan;
import dev.refloat.observe.snapshot.Node;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.observe.snapshot.Storage;
import dev.refloat.observe.snapshot.Topology;
import dev.refloat.observe.snapshot.Volume;
import dev.refloat.render.NodeSelection;
import dev.refloat.render.PodTemplate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the nodes and volumes to read for a StatefulSet. While a pod's own node can take it
 * again, as nearly always, that node is all that is read for it.
 *
 * @param mustSee false for a user's command, which can do without the right to read nodes
 */
record TopologyObjects(
    Api api,
    Snapshot owners,
    Freshness freshness,
    boolean mustSee,
    List<Pod> pods,
    List<Claim> claims) {
  /** Trouble on a node further down the line is seen when its pod's turn comes nearer. */
  private static final int NEXT_TO_GO = 20;

  private static final int NEXT_TO_GO_WHILE_WAITING = 2;
  private static final int MOST_UNSCHEDULED = 3;

  Topology read(List<Pod> mayGo, Storage storage) {
    if (owners.kind() != Kind.STATEFUL_SET) {
      return Topology.NONE;
    }
    Nodes nodes = new Nodes(api);
    mayGo.stream().filter(pod -> !pod.ready()).forEach(pod -> nodes.read(pod.node(), mustSee));
    if (!mayGo.isEmpty()
        && owners
            .workload()
            .filter(workload -> !workload.options().rollout().zoneKey().isEmpty())
            .isPresent()) {
      pods.forEach(pod -> nodes.read(pod.node(), mustSee));
    }
    Stream.concat(
            nextToGo(mayGo, storage).filter(pod -> home(nodes, pod.node()).isEmpty()),
            unscheduled())
        .flatMap(pod -> claims.stream().filter(claim -> pod.claims().contains(claim.meta().name())))
        .forEach(claim -> tie(nodes, claim));
    storage.record().ifPresent(record -> readForMove(nodes, storage, record.plan()));
    return nodes.topology();
  }

  private Stream<Pod> nextToGo(List<Pod> mayGo, Storage storage) {
    Comparator<Pod> lowestFirst =
        Comparator.comparing(pod -> owners.ordinal(pod.name()).orElseThrow());
    List<Pod> ready =
        mayGo.stream()
            .filter(Pod::ready)
            .sorted(Comparator.comparing(this::upToDate).thenComparing(lowestFirst.reversed()))
            .toList();
    if (!freshness.atLeast(Freshness.BY_NAME)) {
      // A node may be cordoned while Kubernetes waits for a slow pod. Fast rollouts are spared
      // this.
      return ready.stream()
          .filter(pod -> freshness == Freshness.CACHED && !pod.claims().isEmpty() && !upToDate(pod))
          .limit(NEXT_TO_GO_WHILE_WAITING);
    }
    // An added claim reaches the lowest pod first, and a move names its pod.
    return Stream.of(
            ready.stream().limit(NEXT_TO_GO),
            ready.stream().filter(pod -> !upToDate(pod)).min(lowestFirst).stream(),
            ready.stream()
                .filter(
                    pod ->
                        storage
                            .record()
                            .filter(record -> record.plan().pod().equals(pod.name()))
                            .isPresent()))
        .flatMap(some -> some)
        .distinct();
  }

  private boolean upToDate(Pod pod) {
    return owners
        .child()
        .filter(
            set ->
                pod.revision().equals(set.updateRevision())
                    && pod.subdomain().equals(set.serviceName()))
        .filter(set -> set.claimTemplateNames().stream().allMatch(pod::hasClaimOf))
        .isPresent();
  }

  private Stream<Pod> unscheduled() {
    return pods.stream()
        .filter(
            pod ->
                freshness.atLeast(Freshness.CACHED) && pod.node().isEmpty() && pod.visiblyBroken())
        .limit(MOST_UNSCHEDULED);
  }

  private void readForMove(Nodes nodes, Storage storage, MigrationPlan plan) {
    storage.copies().forEach(run -> nodes.read(run.pod().node(), false));
    for (Volume volume : storage.volumes().orElse(Map.of()).values()) {
      String pod = plan.pod().isEmpty() ? podOf(volume.claim()) : plan.pod();
      nodes.tie(volume, storage.pod(pod).flatMap(found -> home(nodes, found.node())));
    }
    boolean placing = storage.copies().isEmpty() && (plan.copying() || plan.pod().isEmpty());
    if (placing && podlessTargetIsMissing(storage, plan)) {
      templates().forEach(template -> nodes.list(NodeSelection.ofPod(template)));
    }
    // A claim with no pod must not get its volume where another member has its own.
    boolean apart =
        templates()
            .anyMatch(
                template ->
                    !template.apartBy(true).isEmpty() || !template.apartBy(false).isEmpty());
    if (placing && apart && plan.generation() != 0) {
      claims.stream()
          .filter(claim -> storage.pod(podOf(claim.meta().name())).isEmpty())
          .forEach(claim -> tie(nodes, claim));
    }
  }

  private boolean podlessTargetIsMissing(Storage storage, MigrationPlan plan) {
    if (!plan.pod().isEmpty()) {
      return plan.generation() != 0
          && plan.moves().stream().anyMatch(move -> storage.claim(move.next()).isEmpty());
    }
    Set<String> filled =
        owners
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
    return owners.name() + claim.substring(Math.max(0, claim.lastIndexOf('-')));
  }

  /** The node, if it can take a pod of the set's template and one of the resource's. */
  private Optional<Node> home(Nodes nodes, String name) {
    return nodes.read(name, false).filter(node -> templates().allMatch(node::takes));
  }

  private Stream<PodTemplate> templates() {
    return Stream.concat(
        owners.child().map(Child::template).stream(),
        owners
            .workload()
            .map(workload -> new PodTemplate(workload.spec().path("template")))
            .stream());
  }

  private void tie(Nodes nodes, Claim claim) {
    if (!claim.volumeName().isEmpty()) {
      Rights.ifAllowed(() -> api.find(ApiType.VOLUME, "", claim.volumeName()))
          .flatMap(found -> found.map(Volume::of))
          .ifPresent(volume -> nodes.tie(volume, Optional.empty()));
    }
  }
}
