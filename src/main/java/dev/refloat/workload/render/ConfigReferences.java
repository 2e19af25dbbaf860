package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.CopyName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The ConfigMaps and Secrets that a pod or a template reads: by volume, projection, env or envFrom.
 */
public record ConfigReferences(PodTemplate template) {

  /** Sorted, and each once. */
  public List<String> configMaps() {
    return names(ofConfigMaps(template.node()), "name").sorted().distinct().toList();
  }

  /** Those of {@link #configMaps} that are Refloat's copies. */
  public List<String> copies() {
    return configMaps().stream().filter(CopyName::isCopy).toList();
  }

  /** Sorted, and each once. */
  public List<String> secrets() {
    JsonNode node = template.node();
    return Stream.concat(
            names(ofVolumes(node, "secret"), "secretName"),
            names(
                Stream.concat(
                    ofProjections(node, "secret"), ofEnv(node, "secretKeyRef", "secretRef")),
                "name"))
        .sorted()
        .distinct()
        .toList();
  }

  /** Whether a pod starts without that ConfigMap. */
  public boolean isOptional(String source) {
    return ofConfigMaps(template.node())
        .filter(reference -> CopyName.sourceOf(reference.path("name").asText()).equals(source))
        .allMatch(reference -> reference.path("optional").asBoolean());
  }

  /** With these copies in the place of their sources, and of other copies of those. */
  public PodTemplate withCopies(Map<String, String> bySource) {
    return bySource.isEmpty()
        ? template
        : renamed(name -> bySource.getOrDefault(CopyName.sourceOf(name), name));
  }

  /** As its author wrote it. */
  public PodTemplate withSources() {
    return renamed(CopyName::sourceOf);
  }

  /**
   * The ConfigMaps that both templates read, and of which this one has another content: another
   * copy, or a copy in the place of the source, or the reverse.
   */
  public List<String> changedSince(PodTemplate earlier) {
    List<String> before = new ConfigReferences(earlier).configMaps();
    List<String> sources = before.stream().map(CopyName::sourceOf).toList();
    return configMaps().stream()
        .filter(name -> !before.contains(name))
        .map(CopyName::sourceOf)
        .filter(sources::contains)
        .distinct()
        .toList();
  }

  /** Such as "ConfigMap a" or "ConfigMaps a, b". */
  public static String title(String kind, Collection<String> names) {
    return kind + (names.size() == 1 ? " " : "s ") + String.join(", ", names);
  }

  private PodTemplate renamed(UnaryOperator<String> rename) {
    JsonNode node = template.node().deepCopy();
    ofConfigMaps(node)
        .forEach(
            reference ->
                ((ObjectNode) reference)
                    .put("name", rename.apply(reference.path("name").asText())));
    return new PodTemplate(node);
  }

  private static Stream<JsonNode> ofConfigMaps(JsonNode pod) {
    return Stream.of(
            ofVolumes(pod, "configMap"),
            ofProjections(pod, "configMap"),
            ofEnv(pod, "configMapKeyRef", "configMapRef"))
        .flatMap(references -> references)
        .filter(reference -> reference.path("name").isTextual());
  }

  private static Stream<JsonNode> ofVolumes(JsonNode pod, String field) {
    return pod.at("/spec/volumes").valueStream().map(volume -> volume.path(field));
  }

  private static Stream<JsonNode> ofProjections(JsonNode pod, String field) {
    return ofVolumes(pod, "projected")
        .flatMap(projected -> projected.path("sources").valueStream())
        .map(source -> source.path(field));
  }

  private static Stream<JsonNode> ofEnv(JsonNode pod, String oneKey, String allKeys) {
    return Stream.of("initContainers", "containers", "ephemeralContainers")
        .flatMap(list -> pod.path("spec").path(list).valueStream())
        .flatMap(
            container ->
                Stream.concat(
                    container
                        .path("env")
                        .valueStream()
                        .map(variable -> variable.path("valueFrom").path(oneKey)),
                    container.path("envFrom").valueStream().map(source -> source.path(allKeys))));
  }

  private static Stream<String> names(Stream<JsonNode> references, String field) {
    return references
        .map(reference -> reference.path(field).asText())
        .filter(name -> !name.isEmpty());
  }
}
