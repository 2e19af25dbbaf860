package dev.refloat.workload;

import static java.util.stream.Collectors.joining;

import dev.refloat.workload.render.NodeSelection;
import dev.refloat.workload.render.PodTemplate;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The nodes that were read, and the volumes that only some nodes reach. What was not read holds no
 * pod. Taints and free room are left to the scheduler.
 *
 * @param gone the nodes that a pod names and that do not exist
 * @param ties by volume, the nodes that reach it. Either all of those were read, or its pod's own
 *     node is one of them and can take that pod again.
 */
public record Topology(Map<String, Node> nodes, Set<String> gone, Map<String, NodeSelection> ties) {
  public static final Topology NONE = new Topology(Map.of(), Set.of(), Map.of());

  private static final int MOST_NAMED = 3;

  public Optional<Node> node(String name) {
    return Optional.ofNullable(nodes.get(name));
  }

  public Optional<String> label(String node, String key) {
    return node(node).map(found -> found.labels().get(key));
  }

  /** True also if it is gone. */
  public boolean notReady(String node) {
    return lostBy(node, Instant.MAX);
  }

  /** Whether it is gone, or has been unready since that time. */
  public boolean lostBy(String node, Instant time) {
    return gone.contains(node) || node(node).filter(found -> found.lostBy(time)).isPresent();
  }

  public boolean reaches(String node, String volume) {
    return node(node).map(found -> reaches(found, volume)).orElse(true);
  }

  public boolean tied(String volume) {
    return ties.containsKey(volume);
  }

  /** By name. */
  public List<Node> reaching(Collection<String> volumes) {
    return nodes.values().stream()
        .filter(node -> volumes.stream().allMatch(volume -> reaches(node, volume)))
        .sorted(Comparator.comparing(Node::name))
        .toList();
  }

  private boolean reaches(Node node, String volume) {
    NodeSelection tie = ties.get(volume);
    return tie == null || node.isAmong(tie);
  }

  public static Map<String, String> volumesOf(Collection<Claim> claims) {
    Map<String, String> volumes = new TreeMap<>();
    claims.forEach(claim -> volumes.put(claim.meta().name(), claim.volumeName()));
    return volumes;
  }

  public Optional<String> noNodeFor(Collection<Claim> claims, PodTemplate template) {
    return noNodeFor(volumesOf(claims), template, Instant.MAX);
  }

  /**
   * Why no node can take a pod with these volumes, as a clause. Empty if one can, or if no volume
   * ties the pod down: then an autoscaler may add its node.
   *
   * @param volumes by claim
   * @param lostBy a node that became unready after this still counts as Ready
   */
  public Optional<String> noNodeFor(
      Map<String, String> volumes, PodTemplate template, Instant lostBy) {
    Map<String, String> tied = new TreeMap<>(volumes);
    tied.values().removeIf(volume -> !tied(volume));
    List<Node> reaching = reaching(tied.values());
    if (tied.isEmpty()
        || reaching.stream().anyMatch(node -> node.refuses(template, lostBy).isEmpty())) {
      return Optional.empty();
    }
    String claims = (tied.size() == 1 ? "PVC " : "the PVCs ") + String.join(", ", tied.keySet());
    if (reaching.isEmpty()) {
      String places =
          tied.values().stream()
              .map(ties::get)
              .filter(Objects::nonNull)
              .map(NodeSelection::query)
              .distinct()
              .collect(joining(" and "));
      return Optional.of(
          claims
              + " can be mounted only on a node with "
              + (places.isEmpty() ? "the volume's affinity" : places)
              + ", and there is no such node");
    }
    String refusals =
        reaching.stream()
            .limit(MOST_NAMED)
            .map(
                node ->
                    "node "
                        + node.name()
                        + ", which "
                        + node.refuses(template, lostBy).orElseThrow())
            .collect(joining("; on "));
    return Optional.of(
        claims
            + " can be mounted only on "
            + refusals
            + (reaching.size() > MOST_NAMED ? "; and on more nodes like these" : ""));
  }
}
