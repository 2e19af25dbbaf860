package dev.refloat.model;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Judges each Ready pod that the operator takes by the true state of the group's other sets. */
final class GroupJudge {
  /** The names of the pods whose successors must pass the checks. A lost pod's need not. */
  final Set<String> replaced = new HashSet<>();

  /** The sets whose releases skip the checks. */
  final Set<String> promoted = new HashSet<>();

  private final GroupWorld world;
  private final Store store;
  private final Map<String, Spec> specs;

  GroupJudge(GroupWorld world, Map<String, Spec> specs) {
    this.world = world;
    this.store = world.store;
    this.specs = specs;
  }

  Map<String, Integer> counts() {
    return store.all(Store.SET).stream().collect(toMap(Fields::name, Fields::replicas));
  }

  /**
   * @param counts of the sets when the pass began. A scale-up needs no turn, so one may come
   *     between a pass's read and its write.
   */
  JsonNode send(Request request, Map<String, Integer> counts) {
    if (request.method().equals("GET")) {
      return store.send(request);
    }
    Optional<ObjectNode> taken = readyPodTakenBy(request);
    Set<String> leaving = members(true);
    Set<String> joining = members(false);
    JsonNode reply = store.send(request);

    // A member counts as taken once it is told to leave, and is then removed whatever happens.
    Stream.concat(
            members(true).stream()
                .flatMap(name -> store.get(ApiType.POD, name).filter(Fields::healthy).stream()),
            taken.stream())
        .filter(pod -> !leaving.contains(Fields.name(pod)))
        .forEach(pod -> judge(pod, joining.contains(Fields.name(pod)), counts));
    taken.ifPresent(this::note);
    if (request.path().contains("/statefulsets/")) {
      // A pod that is scaled away has no successor. One that is added later takes no turn.
      taken.map(Fields::name).ifPresent(replaced::remove);
    }
    return reply;
  }

  void evicted(String name) {
    Optional<ObjectNode> healthy = store.get(ApiType.POD, name).filter(Fields::healthy);
    healthy.ifPresent(pod -> judge(pod, false, counts()));
    healthy.ifPresent(this::note);
  }

  private void note(ObjectNode pod) {
    world.taken.add(Fields.name(pod));
    replaced.add(Fields.name(pod));
  }

  private Set<String> members(boolean leaving) {
    return store.all(Store.SET).stream()
        .map(set -> Json.parseIfValid(set.at("/metadata/annotations").path(Keys.MEMBER).asText()))
        .filter(note -> note.has("pod") && note.path("leaving").asBoolean() == leaving)
        .map(note -> note.path("pod").asText())
        .collect(toSet());
  }

  private Optional<ObjectNode> readyPodTakenBy(Request request) {
    String name = request.path().replace("/eviction", "").replaceFirst(".*/", "");
    if (request.query().containsKey("dryRun")) {
      return Optional.empty();
    }
    if (request.method().equals("PUT") && request.path().contains("/statefulsets/")) {
      int count = Fields.replicas(request.body());
      return count > 0 && count < Fields.replicas(store.get(Store.SET, name).orElseThrow())
          ? store.get(ApiType.POD, name + "-" + count).filter(Fields::healthy)
          : Optional.empty();
    }
    return request.path().endsWith("/eviction") || request.method().equals("DELETE")
        ? store.get(ApiType.POD, name).filter(Fields::healthy)
        : Optional.empty();
  }

  private void judge(ObjectNode pod, boolean joining, Map<String, Integer> counts) {
    String name = Fields.name(pod);
    String own = setOf(name);
    // Such a pod is of no use to its set yet, and waits only for the pods that are really down.
    boolean countsAsDown = joining || lacksChecks(own, pod) || !world.app.isWell(pod);
    List<String> down =
        specs.keySet().stream()
            .filter(other -> !other.equals(own) && groupOf(other).equals(groupOf(own)))
            .flatMap(other -> (countsAsDown ? podsDown(store, other) : down(other)).stream())
            .filter(other -> !world.excused.contains(other) && !wasAddedSince(other, counts))
            .toList();
    assertThat(down)
        .as("pods of other sets that were down when %s went: %s %s", name, world.taken, world)
        .isEmpty();
  }

  private boolean wasAddedSince(String pod, Map<String, Integer> counts) {
    String set = setOf(pod);
    int ordinal = Integer.parseInt(pod.substring(set.length() + 1));
    return counts.getOrDefault(set, Integer.MAX_VALUE) <= ordinal
        && ordinal < counts().getOrDefault(set, 0);
  }

  private static String setOf(String pod) {
    return pod.substring(0, pod.lastIndexOf('-'));
  }

  private List<String> down(String name) {
    return Stream.concat(
            podsDown(store, name).stream(),
            store.podsOf(name).stream().filter(pod -> lacksChecks(name, pod)).map(Fields::name))
        .toList();
  }

  /** Those that are missing, not Ready, or being scaled away. */
  static List<String> podsDown(Store store, String name) {
    List<String> down = new ArrayList<>();
    int wanted = store.get(Store.SET, name).map(Fields::replicas).orElse(0);
    // In a recreate the pods run on, with no set or with an interim one that leaves them out.
    boolean scales =
        store.get(Store.SET, name).filter(set -> !Fields.annotated(set, "interim")).isPresent();
    for (int index = 0; index < wanted; index++) {
      if (store.get(ApiType.POD, name + "-" + index).isEmpty()) {
        down.add(name + "-" + index);
      }
    }
    store.podsOf(name).stream()
        .filter(pod -> !Fields.healthy(pod) || (scales && Fields.ordinal(pod) >= wanted))
        .forEach(pod -> down.add(Fields.name(pod)));
    return down;
  }

  private boolean lacksChecks(String set, ObjectNode pod) {
    return specs.get(set).object().at("/spec/rollout").has("checks")
        && !Fields.image(pod).equals(Spec.GOOD)
        && !promoted.contains(set)
        && replaced.contains(Fields.name(pod))
        && !world.app.passed.contains(Fields.uid(pod));
  }

  private String groupOf(String set) {
    return specs.get(set).object().at("/spec/rollout/group").asText(set);
  }
}
