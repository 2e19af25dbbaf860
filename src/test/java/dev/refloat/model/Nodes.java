package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.kube.ApiType;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Nodes in zones, their scheduler, and what Kubernetes does with the pods of a node that fails.
 * Without {@link #add} each pod is given a node of its own, which always works.
 */
record Nodes(Store store) {
  static final String HOST = "kubernetes.io/hostname";
  static final String ZONE = "zone";

  private static final String REQUIRED =
      "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";

  void add(String name, String zone) {
    store.hasNodes = true;
    store.put(
        Yaml.parse(
            "{apiVersion: v1, kind: Node, metadata: {name: %1$s, labels: {%2$s: %1$s, %3$s: %4$s}}}"
                .formatted(name, HOST, ZONE, zone)));
    report(name, "True");
  }

  void cordon(String name, boolean cordoned) {
    get(name)
        .ifPresent(
            node ->
                store.put(
                    Yaml.merge(node, Yaml.parse("spec: {unschedulable: %s}".formatted(cordoned)))));
  }

  /** As in a power loss. */
  void stop(String name) {
    if (works(name)) {
      report(name, "Unknown");
      podsOn(name).stream().filter(Fields::healthy).forEach(pod -> setReady(pod, "False"));
    }
  }

  /** It registers again if it was deleted. */
  void start(String name, String zone) {
    if (works(name)) {
      return;
    }
    add(name, zone);
    for (ObjectNode pod : podsOn(name)) {
      if (Volumes.isCopy(pod) && !pod.at("/status").has("phase")) {
        store.put(Yaml.merge(pod, Yaml.parse("status: {phase: Failed}")));
      } else if (Fields.started(pod) && !Fields.crashes(pod)) {
        setReady(pod, "True");
      }
    }
  }

  void delete(String name) {
    stop(name);
    get(name).ifPresent(store::remove);
  }

  boolean works(String name) {
    return !store.hasNodes || get(name).filter(Fields::healthy).isPresent();
  }

  /** Whether it has a kubelet that does as it is told. */
  boolean runs(JsonNode pod) {
    return works(Fields.node(pod));
  }

  List<ObjectNode> podsOn(String name) {
    return store.all(ApiType.POD).stream().filter(pod -> Fields.node(pod).equals(name)).toList();
  }

  void sync(Consumer<JsonNode> beforeLoss) {
    if (!store.hasNodes) {
      return;
    }
    for (ObjectNode pod : store.all(ApiType.POD)) {
      if (Fields.node(pod).isEmpty()) {
        if (!Fields.deleting(pod) && pod.has("spec")) {
          schedule(pod);
        }
      } else if (!runs(pod)) {
        abandon(pod, beforeLoss);
      }
    }
  }

  /**
   * On a node that is silent it stays Terminating. On one that is gone it goes, with no kubelet's
   * word.
   */
  private void abandon(ObjectNode pod, Consumer<JsonNode> beforeLoss) {
    Optional<ObjectNode> node = get(Fields.node(pod));
    boolean ended =
        pod.at("/status").has("phase") && !pod.at("/status").toString().contains("running");
    if (Fields.deleting(pod)
        && pod.at("/metadata/finalizers").isEmpty()
        && (ended || node.isEmpty())) {
      store.remove(pod);
    } else if (Fields.deleting(pod)
        && (ended || node.isEmpty())
        && pod.at("/status").has("phase")) {
      store.put(Yaml.merge(pod, Yaml.parse("metadata: {deletionGracePeriodSeconds: 0}")));
    } else if (node.isEmpty() && !ended && !pod.at("/status").has("phase")) {
      beforeLoss.accept(pod);
      store.delete(
          Cluster.path(
              store.put(
                  Yaml.merge(
                      pod,
                      Yaml.parse(
                          "status: {phase: Failed, containerStatuses: [{name: app, state: {running:"
                              + " {}}}]}")))),
          false);
    } else if (!Fields.deleting(pod)
        && node.filter(found -> since(found).plusSeconds(300).isAfter(store.now)).isEmpty()) {
      beforeLoss.accept(pod);
      store.delete(Cluster.path(pod), false);
    }
  }

  private void schedule(ObjectNode pod) {
    List<String> claims = Fields.claims(pod);
    if (!claims.stream()
        .allMatch(
            name ->
                store
                    .get(ApiType.CLAIM, name)
                    .filter(
                        claim ->
                            !Fields.deleting(claim)
                                && (claim.has("status")
                                    || (Volumes.waitsForPod(claim) && !hasReservedVolume(claim))))
                    .isPresent())) {
      return;
    }
    JsonNode wishes =
        pod.at("/spec/affinity/nodeAffinity/preferredDuringSchedulingIgnoredDuringExecution");
    Optional<ObjectNode> chosen =
        able(pod, claims)
            .filter(
                node ->
                    pod.at("/spec/affinity/podAntiAffinity").isEmpty()
                        || podsOn(Fields.name(node)).stream().noneMatch(store.pods()::contains))
            .min(
                Comparator.comparing(
                        (ObjectNode node) ->
                            wishes
                                .valueStream()
                                .noneMatch(wish -> holds(wish.path("preference"), node)))
                    .thenComparing(node -> podsOn(Fields.name(node)).size()));
    if (chosen.isEmpty()) {
      store.put(
          Yaml.merge(
              pod,
              Yaml.parse(
                  "status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False',"
                      + " reason: Unschedulable, message: no node}]}")));
      return;
    }
    String node = Fields.name(chosen.get());
    claims.stream()
        .map(name -> store.get(ApiType.CLAIM, name).orElseThrow())
        .filter(claim -> !claim.has("status"))
        .forEach(
            claim ->
                store.put(
                    Yaml.merge(
                        claim,
                        Yaml.parse(
                            "metadata: {annotations: {%s: %s}}"
                                .formatted(Volumes.SELECTED, node)))));
    store.put(Yaml.merge(pod, Yaml.parse("{status: null, spec: {nodeName: %s}}".formatted(node))));
  }

  /** The PVC gets that volume whichever node is picked, and the real scheduler then picks anew. */
  private boolean hasReservedVolume(JsonNode claim) {
    return store.volumes().stream()
        .map(volume -> volume.at("/spec/claimRef"))
        .filter(ref -> ref.path("name").asText().equals(Fields.name(claim)))
        .anyMatch(ref -> ref.path("uid").asText(Fields.uid(claim)).equals(Fields.uid(claim)));
  }

  /** Whether a pod of that template could be put on some node, or no volume ties it down. */
  boolean couldTake(JsonNode template, List<String> claims) {
    return !store.hasNodes
        || ties(claims).findAny().isEmpty()
        || able(template, claims).findAny().isPresent();
  }

  private Stream<ObjectNode> able(JsonNode pod, List<String> claims) {
    return store.nodes().stream()
        .filter(Fields::healthy)
        .filter(
            node ->
                !node.at("/spec/unschedulable").asBoolean()
                    || pod.at("/spec/tolerations").toString().contains("unschedulable"))
        .filter(
            node ->
                pod.at("/spec/nodeSelector")
                    .propertyStream()
                    .allMatch(
                        label ->
                            label
                                .getValue()
                                .equals(node.at("/metadata/labels").path(label.getKey()))))
        .filter(
            node ->
                pod.at(REQUIRED).isEmpty()
                    || pod.at(REQUIRED).valueStream().anyMatch(term -> holds(term, node)))
        .filter(node -> ties(claims).allMatch(term -> holds(term, node)));
  }

  private Stream<JsonNode> ties(List<String> claims) {
    return claims.stream()
        .flatMap(name -> store.get(ApiType.CLAIM, name).stream())
        .flatMap(claim -> store.volume(claim.at("/spec/volumeName").asText()).stream())
        .flatMap(
            volume -> volume.at("/spec/nodeAffinity/required/nodeSelectorTerms").valueStream());
  }

  private static boolean holds(JsonNode term, JsonNode node) {
    return Stream.concat(
            term.path("matchExpressions").valueStream(), term.path("matchFields").valueStream())
        .allMatch(
            expression -> {
              String key = expression.path("key").asText().replace("metadata.name", HOST);
              boolean listed =
                  expression
                      .path("values")
                      .valueStream()
                      .anyMatch(node.at("/metadata/labels").path(key)::equals);
              return listed == expression.path("operator").asText().equals("In");
            });
  }

  Optional<ObjectNode> get(String name) {
    return store.nodes().stream().filter(node -> Fields.name(node).equals(name)).findFirst();
  }

  private void report(String name, String ready) {
    setReady(get(name).orElseThrow(), ready);
  }

  private void setReady(ObjectNode object, String ready) {
    store.put(
        Yaml.merge(
            object,
            Yaml.parse(
                "status: {conditions: [{type: Ready, status: '%s', lastTransitionTime: '%s'}]}"
                    .formatted(ready, store.now))));
  }

  private static Instant since(JsonNode node) {
    return Instant.parse(node.at("/status/conditions/0/lastTransitionTime").asText());
  }
}
