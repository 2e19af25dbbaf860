package dev.refloat.core.read;

import dev.refloat.api.Kind;
import dev.refloat.core.Snapshot;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Node;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Topology;
import dev.refloat.workload.Volume;
import dev.refloat.workload.render.PodTemplate;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the nodes and volumes to read for a StatefulSet. While a pod's own node can take it
 * again, as nearly always, that node is all that is read for it.
 */
public final class TopologyObjects {
  /**
   * For a user's command, each node is a request. The operator has them in its cache, and reads
   * all.
   */
  private static final int NEXT_TO_GO = 20;

  private static final int MOST_UNSCHEDULED = 3;

  private final Api api;
  private final Snapshot owners;

  private final boolean mustSee;
  private final List<Pod> pods;
  private final List<Claim> claims;
  private final Nodes nodes;
  private final Set<String> alsoNext = new HashSet<>();

  /**
   * A user's command can do without the right to read nodes, and passes false for {@code mustSee}.
   */
  TopologyObjects(Api api, Snapshot owners, boolean mustSee, List<Pod> pods, List<Claim> claims) {

    this.api = api;
    this.owners = owners;

    this.mustSee = mustSee;
    this.pods = pods;
    this.claims = claims;
    this.nodes = new Nodes(api);
  }

  public Nodes nodes() {
    return nodes;
  }

  /** Names a pod that is about to go, whatever its place in the usual order. */
  public void expectNext(String pod) {
    alsoNext.add(pod);
  }

  Topology read(List<Pod> mayGo) {
    if (owners.kind() != Kind.STATEFUL_SET) {
      return Topology.NONE;
    }
    mayGo.stream().filter(pod -> !pod.ready()).forEach(pod -> nodes.read(pod.node(), mustSee));
    if (!mayGo.isEmpty()
        && owners
            .workload()
            .filter(workload -> !workload.options().rollout().zoneKey().isEmpty())
            .isPresent()) {
      pods.forEach(pod -> nodes.read(pod.node(), mustSee));
    }
    Stream.concat(nextToGo(mayGo).filter(pod -> home(pod.node()).isEmpty()), unscheduled())
        .flatMap(pod -> claims.stream().filter(claim -> pod.claims().contains(claim.meta().name())))
        .forEach(claim -> tie(claim));

    return nodes.topology();
  }

  private Stream<Pod> nextToGo(List<Pod> mayGo) {
    Comparator<Pod> lowestFirst =
        Comparator.comparing(pod -> owners.ordinal(pod.name()).orElseThrow());
    List<Pod> ready =
        mayGo.stream()
            .filter(Pod::ready)
            .sorted(Comparator.comparing(this::upToDate).thenComparing(lowestFirst.reversed()))
            .toList();
    // An added claim reaches the lowest pod first.
    return Stream.of(
            ready.stream().limit(mustSee ? ready.size() : NEXT_TO_GO),
            ready.stream().filter(pod -> !upToDate(pod)).min(lowestFirst).stream(),
            ready.stream().filter(pod -> alsoNext.contains(pod.name())))
        .flatMap(some -> some)
        .distinct();
  }

  private boolean upToDate(Pod pod) {
    return owners
        .statefulSet()
        .filter(set -> set.hasUpdateRevision(pod) && pod.subdomain().equals(set.serviceName()))
        .filter(set -> set.claimTemplateNames().stream().allMatch(pod::hasClaimOf))
        .isPresent();
  }

  private Stream<Pod> unscheduled() {
    return pods.stream()
        .filter(pod -> pod.node().isEmpty() && pod.visiblyBroken())
        .limit(MOST_UNSCHEDULED);
  }

  /** The node, if it can take a pod of the set's template and one of the resource's. */
  public Optional<Node> home(String name) {
    return nodes.read(name, false).filter(node -> templates().allMatch(node::takes));
  }

  public Stream<PodTemplate> templates() {
    return Stream.concat(
        owners.child().map(Child::template).stream(),
        owners
            .workload()
            .map(workload -> new PodTemplate(workload.spec().path("template")))
            .stream());
  }

  public void tie(Claim claim) {
    if (!claim.volumeName().isEmpty()) {
      Rights.ifAllowed(() -> api.find(ApiType.VOLUME, "", claim.volumeName()))
          .flatMap(found -> found.map(Volume::of))
          .ifPresent(volume -> nodes.tie(volume, Optional.empty()));
    }
  }
}
