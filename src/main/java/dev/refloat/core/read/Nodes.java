package dev.refloat.core.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Node;
import dev.refloat.workload.Topology;
import dev.refloat.workload.Volume;
import dev.refloat.workload.render.NodeSelection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Reads nodes, each once, and keeps only what a {@link Topology} needs of them. */
public final class Nodes {
  private static final int PAGE = 100;

  private final Api api;
  private final Map<String, Node> nodes = new HashMap<>();
  private final Set<String> gone = new HashSet<>();
  private final Set<String> listed = new HashSet<>();
  private final Map<String, NodeSelection> ties = new HashMap<>();

  Nodes(Api api) {
    this.api = api;
  }

  /** Unless it must be known, a node that may not be read stays unknown. */
  public Optional<Node> read(String name, boolean mustKnow) {
    if (!name.isEmpty() && !nodes.containsKey(name) && !gone.contains(name)) {
      Supplier<Optional<JsonNode>> get = () -> api.find(ApiType.NODE, "", name);
      (mustKnow ? Optional.of(get.get()) : Rights.ifAllowed(get))
          .ifPresent(
              found ->
                  found.ifPresentOrElse(
                      node -> nodes.put(name, Node.of(node)), () -> gone.add(name)));
    }
    return Optional.ofNullable(nodes.get(name));
  }

  /** Returns whether that was allowed. */
  public boolean list(NodeSelection selection) {
    String query = selection.query();
    if (!listed.contains(query) && !listed.contains("")) {
      Rights.ifAllowed(() -> api.paged(ApiType.NODE, "", query, PAGE).map(Node::of).toList())
          .ifPresent(
              all -> {
                all.forEach(node -> nodes.put(node.name(), node));
                listed.add(query);
              });
    }
    return listed.contains(query) || listed.contains("");
  }

  /**
   * Notes which nodes reach the volume.
   *
   * @param home its pod's node, if that can take the pod again. If it reaches the volume too, no
   *     other node matters.
   */
  public void tie(Volume volume, Optional<Node> home) {
    NodeSelection reach = volume.nodes();
    if (!reach.takesAny()
        && (home.filter(node -> node.isAmong(reach)).isPresent() || list(reach))) {
      ties.put(volume.meta().name(), reach);
    }
  }

  Topology topology() {
    return new Topology(Map.copyOf(nodes), Set.copyOf(gone), Map.copyOf(ties));
  }
}
