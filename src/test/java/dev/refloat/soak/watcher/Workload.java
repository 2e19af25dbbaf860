package dev.refloat.soak.watcher;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A resource and all that belongs to it, as of one write. */
final class Workload {
  final String name;
  final Map<String, Pod> pods = new TreeMap<>();
  final Map<String, JsonNode> claims = new TreeMap<>();

  /**
   * The latest spec, and the earlier ones on which Refloat or a controller may still act. Oldest
   * first.
   */
  final List<Wish> inPlay = new ArrayList<>();

  JsonNode resource = MissingNode.getInstance();
  JsonNode child = MissingNode.getInstance();

  /** The child as it last was, also in the gap. */
  private JsonNode lastChild = MissingNode.getInstance();

  /** The pods that the user deleted in a gap and that have yet to return, by name. */
  final Map<String, Pod> lostInGap = new TreeMap<>();

  boolean hasRecord;
  int childrenCreated;

  Workload(String name) {
    this.name = name;
  }

  static JsonNode condition(JsonNode object, String type) {
    return object
        .at("/status/conditions")
        .valueStream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  void setResource(JsonNode stored) {
    resource = stored;
    Wish wish = Wish.of(stored, inPlay.isEmpty() ? 1 : latest().replicas());
    if (inPlay.isEmpty() || wish.generation() != latest().generation()) {
      inPlay.add(wish);
    }
  }

  void setChild(JsonNode stored) {
    if (!stored.at("/metadata/uid").equals(child.at("/metadata/uid"))) {
      childrenCreated++;
    }
    child = stored;
    lastChild = stored;
  }

  boolean inGap() {
    return hasRecord && child.isMissingNode();
  }

  /**
   * A set's controller has left a spec behind once it has observed a later one. A Deployment's acts
   * through ReplicaSets that lag, so there only Ready says as much.
   */
  void forgetSupersededWishes() {
    if (is("Ready")) {
      inPlay.subList(0, inPlay.size() - 1).clear();
    } else if (inGap() && Wish.of(lastChild, 1).essence().equals(inPlay.get(0).essence())) {
      // No child ever had these, and Refloat has seen them withdrawn.
      inPlay.subList(1, inPlay.size()).removeIf(wish -> wish.generation() < observedGeneration());
    } else if (isSet()
        && child.at("/status/observedGeneration").asLong(-1)
            == child.at("/metadata/generation").asLong()) {
      inPlay.stream()
          .filter(wish -> wish.generation() <= observedGeneration() && childServes(wish))
          .findFirst()
          .ifPresent(served -> inPlay.subList(0, inPlay.indexOf(served)).clear());
    }
  }

  boolean childServes(Wish wish) {
    return !child.isMissingNode() && Wish.of(child, 1).essence().equals(wish.essence());
  }

  boolean isSet() {
    return resource.path("kind").asText().equals("ManagedStatefulSet");
  }

  Wish latest() {
    return inPlay.get(inPlay.size() - 1);
  }

  long observedGeneration() {
    return resource.at("/status/observedGeneration").asLong(-1);
  }

  /** As Helm and Flux read it: the condition is True, in a status of the latest generation. */
  boolean is(String state) {
    return condition(resource, state).path("status").asText().equals("True")
        && observedGeneration() == latest().generation();
  }

  String reason() {
    return condition(resource, "Ready").path("reason").asText();
  }

  Optional<Pod> pod(int ordinal) {
    return Optional.ofNullable(pods.get(name + "-" + ordinal));
  }

  Stream<Pod> healthyPods() {
    return pods.values().stream().filter(Pod::healthy);
  }
}
