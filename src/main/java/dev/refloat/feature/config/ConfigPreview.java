package dev.refloat.feature.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.Warning;
import dev.refloat.api.Workload;
import dev.refloat.core.FeatureList;
import dev.refloat.core.Previews;
import dev.refloat.core.read.Observer;
import dev.refloat.core.read.PreviewsConfig;
import dev.refloat.core.read.Rights;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.ConfigMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What {@code kubectl refloat plan} says of {@code rollout.configMaps}. */
public final class ConfigPreview implements PreviewsConfig, Previews {

  @Override
  public Outlook outlook(Api api, Workload workload, Map<String, JsonNode> alongside) {
    String namespace = workload.meta().namespace();
    Map<String, ConfigMap> sources = new TreeMap<>();
    for (String name : WantedCopies.sourcesOf(workload)) {
      Optional<Optional<JsonNode>> source =
          alongside.containsKey(name)
              ? Optional.of(Optional.of(alongside.get(name)))
              : Rights.ifAllowed(() -> api.find(ApiType.CONFIG_MAP, namespace, name));
      if (source.isEmpty()) {
        return new Outlook(
            workload.config().copies(),
            List.of(),
            List.of(
                "You may not read ConfigMap "
                    + name
                    + ", so this plan leaves out any edit of the ConfigMaps."),
            Optional.empty());
      }
      source.get().ifPresent(found -> sources.put(name, ConfigMap.of(found)));
    }
    Optional<Child> child =
        new Observer(api, new FeatureList())
            .child(workload.kind(), namespace, workload.meta().name());
    WantedCopies wanted = new WantedCopies(workload, child, sources);
    Map<String, String> copies = wanted.bySource();
    return new Outlook(
        copies,
        wanted.changed().stream()
            .filter(copies::containsKey)
            .map(source -> "ConfigMap " + source + ": copied to " + copies.get(source))
            .toList(),
        wanted.warnings().stream().map(Warning::message).toList(),
        wanted.hold());
  }

  @Override
  public List<String> guards(RefloatSpec options) {
    return options.rollout().configMaps().stream()
        .map(name -> "rollout.configMaps[" + name + "]")
        .toList();
  }
}
