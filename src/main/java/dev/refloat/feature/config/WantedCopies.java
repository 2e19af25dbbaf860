package dev.refloat.feature.config;

import dev.refloat.api.CopyName;
import dev.refloat.api.Reason;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Warning;
import dev.refloat.api.Workload;
import dev.refloat.workload.Child;
import dev.refloat.workload.ConfigMap;
import dev.refloat.workload.render.ConfigReferences;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.Renderer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The copies that the ConfigMaps call for as they are now.
 *
 * @param sources by name, those that exist
 */
record WantedCopies(Workload workload, Optional<Child> child, Map<String, ConfigMap> sources) {

  /** The listed ConfigMaps that the template reads. No other is copied. */
  static List<String> sourcesOf(Workload workload) {
    List<String> listed = workload.options().rollout().configMaps();
    return referencesOf(workload).configMaps().stream()
        .map(CopyName::sourceOf)
        .distinct()
        .filter(listed::contains)
        .toList();
  }

  /** Those that status names, and so the rendered template. */
  Map<String, String> inForce() {
    Map<String, String> copies = new TreeMap<>(workload.config().copies());
    copies.keySet().retainAll(sourcesOf(workload));
    return copies;
  }

  /**
   * A missing source keeps its last copy. An optional one that has none gets an empty copy: if the
   * pods named the source, they would read it unchecked as soon as it appeared.
   */
  Map<String, String> bySource() {
    Map<String, String> copies = new TreeMap<>();
    for (String source : sourcesOf(workload)) {
      Optional<String> last = sources.containsKey(source) ? Optional.empty() : lastCopyOf(source);
      last.or(
              () ->
                  contentOf(source).map(content -> CopyName.of(workload, source, content.digest())))
          .ifPresent(copy -> copies.put(source, copy));
    }
    return copies;
  }

  /** What a new copy would hold; empty if the source is missing, and the pods need it. */
  Optional<ConfigMap> contentOf(String source) {
    return Optional.ofNullable(sources.get(source))
        .or(
            () ->
                Optional.of(ConfigMap.EMPTY)
                    .filter(any -> referencesOf(workload).isOptional(source)));
  }

  /** The sources whose copy in force is not the wanted one, or that have none. */
  List<String> changed() {
    Map<String, String> inForce = inForce();
    Map<String, String> wanted = bySource();
    return sourcesOf(workload).stream()
        .filter(
            source ->
                !inForce.containsKey(source) || !inForce.get(source).equals(wanted.get(source)))
        .toList();
  }

  /** The resource's template with the wanted copies. */
  PodTemplate template() {
    return new ConfigReferences(
            Renderer.render(workload, RefloatSpec.DeletionPolicy.Delete).template())
        .withCopies(bySource());
  }

  /** Whether the child has that template already, or it is the last good one. */
  boolean isNoRelease(PodTemplate template) {
    return child.filter(live -> live.lastApplied().template().equals(template)).isPresent()
        || workload
            .status()
            .tracking()
            .wayBack()
            .filter(good -> good.asked().equals(template.digest()))
            .isPresent();
  }

  /** Why the sources allow no release. */
  Optional<StatusMessage> hold() {
    List<String> missing =
        sourcesOf(workload).stream().filter(source -> contentOf(source).isEmpty()).toList();
    boolean allHaveCopies = bySource().keySet().containsAll(missing);
    if (!missing.isEmpty() && !(allHaveCopies && isNoRelease(template()))) {
      return Optional.of(
          Reason.ConfigHeld.saying(
              title()
                  + " needs "
                  + ConfigReferences.title("ConfigMap", missing)
                  + ", which namespace "
                  + workload.meta().namespace()
                  + " does not have. Nothing was changed. Create it, or correct its name in"
                  + " spec.template and spec.rollout.configMaps."));
    }
    return sources.values().stream()
        .flatMap(
            source ->
                source.beyondLimits().stream()
                    .map(
                        why ->
                            Reason.ConfigHeld.saying(
                                "ConfigMap "
                                    + source.meta().name()
                                    + " "
                                    + why
                                    + ", so it cannot be copied for "
                                    + title()
                                    + ". Nothing was changed. Give it fewer keys.")))
        .findFirst();
  }

  /** What is amiss with the sources, and holds nothing. */
  List<Warning> warnings() {
    List<Warning> warnings = new ArrayList<>();
    List<String> read = sourcesOf(workload);
    workload.options().rollout().configMaps().stream()
        .distinct()
        .filter(name -> !read.contains(name))
        .forEach(
            name ->
                warnings.add(
                    Warning.Cause.ConfigNotCopied.saying(
                        "The template of "
                            + title()
                            + " does not read ConfigMap "
                            + name
                            + ", so it is not copied. Correct its name in spec.rollout.configMaps,"
                            + " or remove it.")));
    referencesOf(workload).copies().stream()
        .filter(copy -> !read.contains(CopyName.sourceOf(copy)))
        .forEach(
            copy ->
                warnings.add(
                    Warning.Cause.ConfigNotCopied.saying(
                        "The template of "
                            + title()
                            + " names the copy "
                            + copy
                            + ", so no edit of ConfigMap "
                            + CopyName.sourceOf(copy)
                            + " reaches its pods. Add "
                            + CopyName.sourceOf(copy)
                            + " to spec.rollout.configMaps.")));
    bySource()
        .forEach(
            (source, copy) -> {
              if (!sources.containsKey(source)
                  && !copy.equals(CopyName.of(workload, source, ConfigMap.EMPTY.digest()))) {
                warnings.add(
                    Warning.Cause.ConfigMissing.saying(
                        "ConfigMap "
                            + source
                            + " does not exist, so "
                            + title()
                            + " keeps its last copy, "
                            + copy
                            + ". Create it again, or take it out of spec.template."));
              }
            });
    return warnings;
  }

  /** After a restore from backup status may be gone, and then only the child remembers. */
  private Optional<String> lastCopyOf(String source) {
    return Optional.ofNullable(workload.config().copies().get(source))
        .or(
            () ->
                child.stream()
                    .flatMap(live -> new ConfigReferences(live.template()).copies().stream())
                    .filter(copy -> CopyName.sourceOf(copy).equals(source))
                    .findFirst());
  }

  private String title() {
    return workload.kind().nativeKind() + " " + workload.meta().name();
  }

  private static ConfigReferences referencesOf(Workload workload) {
    return new ConfigReferences(new PodTemplate(workload.spec().path("template")));
  }
}
