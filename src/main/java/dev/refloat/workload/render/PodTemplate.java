package dev.refloat.workload.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The template of a child's pods. Two are equal only if they are so to the letter. */
public record PodTemplate(JsonNode node) {
  public String digest() {
    return Json.digest(node);
  }

  /** Of this template as one revision of it. Stored in status. */
  public String digestAt(String revision) {
    return Json.digest(Json.object().put("revision", revision).set("template", node));
  }

  /** As JSON. */
  public long bytes() {
    return Json.write(node).getBytes(UTF_8).length;
  }

  public Map<String, String> labels() {
    return Json.strings(node.at("/metadata/labels"));
  }

  public List<String> images() {
    return node.at("/spec/containers").findValuesAsText("image");
  }

  public String priorityClassName() {
    return node.at("/spec/priorityClassName").asText();
  }

  /** The claims that it names itself, which all its pods share. */
  public List<String> claimNames() {
    return node.at("/spec/volumes").findValuesAsText("claimName");
  }

  /** What its containers mount and its own volumes do not provide. */
  public List<String> mountsWithoutVolume() {
    List<String> volumes =
        Json.items(node.at("/spec/volumes")).stream()
            .map(volume -> volume.path("name").asText())
            .toList();
    return Stream.of("volumeMounts", "volumeDevices")
        .flatMap(list -> node.findValues(list).stream())
        .flatMap(uses -> Json.items(uses).stream())
        .map(use -> use.path("name").asText())
        .filter(name -> !volumes.contains(name))
        .toList();
  }

  /** The first that mounts the volume, or else the first of all. */
  public JsonNode containerMounting(String volume) {
    return Json.items(node.at("/spec/containers")).stream()
        .filter(
            container -> container.path("volumeMounts").findValuesAsText("name").contains(volume))
        .findFirst()
        .orElse(node.at("/spec/containers/0"));
  }

  /** By name. */
  public Map<String, Integer> ports() {
    Map<String, Integer> ports = new HashMap<>();
    Stream.of("/spec/containers", "/spec/initContainers")
        .flatMap(list -> Json.items(node.at(list)).stream())
        .flatMap(container -> Json.items(container.path("ports")).stream())
        .filter(port -> port.has("name"))
        .forEach(
            port ->
                ports.putIfAbsent(port.path("name").asText(), port.path("containerPort").asInt()));
    return Map.copyOf(ports);
  }

  /** Whether both ask for the same nodes. */
  public boolean placedLike(PodTemplate other) {
    return Stream.of("nodeSelector", "affinity/nodeAffinity", "tolerations", "runtimeClassName")
        .allMatch(field -> node.at("/spec/" + field).equals(other.node.at("/spec/" + field)));
  }

  public Optional<String> hostPort() {
    boolean hostNetwork = node.at("/spec/hostNetwork").asBoolean();
    return node
        .at("/spec/containers")
        .findValues(hostNetwork ? "containerPort" : "hostPort")
        .stream()
        .findFirst()
        .map(JsonNode::asText);
  }

  /** The topology key by which pods of different revisions must keep apart, if any. */
  public Optional<String> antiAffinityKey() {
    return Json.items(
            node.at(
                "/spec/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution"))
        .stream()
        .filter(
            term ->
                term.has("labelSelector")
                    && new Selector(term.path("labelSelector")).matches(labels()))
        // That key is the known cure: it keeps only the pods of one revision apart.
        .filter(term -> !term.path("matchLabelKeys").toString().contains("pod-template-hash"))
        .findFirst()
        .map(term -> term.path("topologyKey").asText());
  }

  /** The topology keys by which its pods must keep apart, or else would like to. */
  public Set<String> apartBy(boolean required) {
    JsonNode anti = node.at("/spec/affinity/podAntiAffinity");
    Stream<JsonNode> terms =
        required
            ? anti.path("requiredDuringSchedulingIgnoredDuringExecution").valueStream()
            : Stream.concat(
                anti.findValues("podAffinityTerm").stream(),
                node.at("/spec/topologySpreadConstraints").valueStream());
    return terms
        .filter(term -> term.has("labelSelector"))
        .filter(term -> new Selector(term.path("labelSelector")).matches(labels()))
        .map(term -> term.path("topologyKey").asText())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * The topology key of a hard spread that so many pods may have filled. That takes a domain which
   * stays empty: one that minDomains asks for, or a node whose taint is not looked at.
   */
  public Optional<String> spreadLimit(int replicas) {
    return Json.items(node.at("/spec/topologySpreadConstraints")).stream()
        .filter(
            spread ->
                spread.path("whenUnsatisfiable").asText().equals("DoNotSchedule")
                    && spread.has("labelSelector")
                    && new Selector(spread.path("labelSelector")).matches(labels())
                    && !spread.path("matchLabelKeys").toString().contains("pod-template-hash"))
        .filter(
            spread -> {
              int skew = Math.max(1, spread.path("maxSkew").asInt());
              boolean countsTainted =
                  spread.path("topologyKey").asText().equals("kubernetes.io/hostname")
                      && !spread.path("nodeTaintsPolicy").asText().equals("Honor");
              int domains = replicas / skew;
              return replicas % skew == 0
                  && (domains < spread.path("minDomains").asInt(1)
                      || (countsTainted && domains > 1));
            })
        .findFirst()
        .map(spread -> spread.path("topologyKey").asText());
  }

  public String serviceAccountName() {
    return node.at("/spec/serviceAccountName").asText();
  }

  /**
   * Whether both give the same pods. A revision keeps nulls and empty maps that its child drops.
   */
  public boolean sameAs(PodTemplate other) {
    return comparable().equals(other.comparable());
  }

  /** Less what {@code kubectl rollout restart} adds. */
  public PodTemplate withoutRestart() {
    ObjectNode plain = Json.copy(node);
    if (plain.at("/metadata/annotations") instanceof ObjectNode annotations) {
      annotations.remove(Restart.KEY);
    }
    return new PodTemplate(plain);
  }

  /** The same for a child's template and its revision's, with or without a restart's mark. */
  public String storedDigest() {
    return Json.digest(withoutRestart().comparable());
  }

  private JsonNode comparable() {
    ObjectNode plain = Json.copy(Json.withoutNulls(node));
    plain.withObjectProperty("metadata").removeIf(value -> value.isObject() && value.isEmpty());
    return plain;
  }
}
