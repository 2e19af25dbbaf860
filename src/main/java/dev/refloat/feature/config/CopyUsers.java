package dev.refloat.feature.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.core.Snapshot;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.ConfigMap;
import dev.refloat.workload.Revision;
import dev.refloat.workload.render.ConfigReferences;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.Renderer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds out which copies are still named, and so must stay. */
record CopyUsers(Api api, Snapshot owners) {
  /** These lists are of a whole namespace, and a page is parsed at once. */
  private static final int PAGE = 50;

  /** Those that the resource, the child, the last good template or a recreate's record names. */
  static Set<String> ofOwners(Snapshot owners) {
    List<PodTemplate> templates = new ArrayList<>();
    List<Child> children = new ArrayList<>(owners.child().stream().toList());
    owners
        .record()
        .ifPresent(
            record -> {
              children.addAll(List.of(record.old(), record.replacement()));
              record.templateInForce().ifPresent(templates::add);
            });
    for (Child child : children) {
      templates.add(child.template());
      Fallback.notedOn(child.meta()).ifPresent(note -> templates.add(note.template()));
    }
    owners
        .workload()
        .ifPresent(
            workload -> {
              templates.add(
                  Renderer.withCopies(workload, new PodTemplate(workload.spec().path("template"))));
              Fallback.rememberedBy(workload.status().tracking())
                  .ifPresent(note -> templates.add(note.template()));
            });
    return templates.stream()
        .flatMap(CopyUsers::copiesIn)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * The copies that are not among the needed ones, and that nothing in the namespace names. A pod
   * may have lost its labels, or be somebody's clone, so no selector narrows that search. It is
   * spared while the workload's own revisions account for every copy.
   */
  List<Meta> unused(List<ConfigMap> copies, Set<String> needed) {
    Map<String, Meta> left = new TreeMap<>();
    copies.stream()
        .map(ConfigMap::meta)
        .filter(copy -> !copy.deleting() && !needed.contains(copy.name()))
        .forEach(copy -> left.put(copy.name(), copy));
    // Pods come last, since a revision that goes meanwhile may have made one.
    List<Supplier<Stream<PodTemplate>>> searches =
        List.of(
            this::ownHistory,
            () -> all(ApiType.REVISION).map(revision -> Revision.of(revision).template()),
            () -> all(ApiType.REPLICA_SET).map(set -> Revision.of(set).template()),
            () -> all(ApiType.POD).map(PodTemplate::new));
    for (Supplier<Stream<PodTemplate>> search : searches) {
      if (!left.isEmpty()) {
        search.get().flatMap(CopyUsers::copiesIn).forEach(left::remove);
      }
    }
    return List.copyOf(left.values());
  }

  private Stream<PodTemplate> ownHistory() {
    return owners.child().flatMap(child -> child.selector().query()).stream()
        .flatMap(selector -> api.few(ApiType.history(owners.kind()), owners.namespace(), selector))
        .map(revision -> Revision.of(revision).template());
  }

  /** A list with no selector always comes from the server. */
  private Stream<JsonNode> all(ApiType type) {
    return api.paged(type, owners.namespace(), "", PAGE);
  }

  private static Stream<String> copiesIn(PodTemplate template) {
    return new ConfigReferences(template).copies().stream();
  }
}
