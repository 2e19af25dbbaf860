package dev.refloat.feature.config;

import dev.refloat.api.CopyName;
import dev.refloat.api.Workload;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.Reading;
import dev.refloat.core.read.Reads;
import dev.refloat.core.read.Rights;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.ConfigMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Reads the ConfigMaps of {@code rollout.configMaps} and their copies. It reads nothing for a
 * workload that has neither.
 *
 * @param forOperator false for a user's command, which goes by the copies that status names
 */
public record ConfigReads(boolean forOperator) implements Reads {

  @Override
  public void read(Reading reading) {
    Snapshot owners = reading.owners();
    if (!forOperator || owners.workload().isEmpty() || owners.unmanaged()) {
      return;
    }
    Workload workload = owners.workload().get();
    if (!workload.options().rollout().configMaps().isEmpty()
        || workload.status().tracking().config() != null
        || !CopyUsers.ofOwners(owners).isEmpty()) {
      reading.put(
          Rights.ifAllowed(() -> read(reading.api(), owners, workload))
              .orElse(ConfigObjects.FORBIDDEN));
    }
  }

  private static ConfigObjects read(Api api, Snapshot owners, Workload workload) {
    List<ConfigMap> own = Copies.of(workload).list(api);
    Map<String, ConfigMap> copies = new TreeMap<>();
    own.forEach(copy -> copies.put(copy.meta().name(), copy));
    Map<String, ConfigMap> sources = new TreeMap<>();
    for (String name : WantedCopies.sourcesOf(workload)) {
      find(api, workload, name)
          .flatMap(
              source ->
                  copies.containsKey(CopyName.of(workload, name, source.digest()))
                      ? Optional.of(source)
                      : withContent(api, source))
          .ifPresent(source -> sources.put(name, source));
    }
    Set<String> needed = new TreeSet<>(CopyUsers.ofOwners(owners));
    needed.addAll(new WantedCopies(workload, owners.child(), sources).bySource().values());
    // Somebody may have taken a copy's label away, or its name.
    for (String name : needed) {
      if (!copies.containsKey(name)) {
        find(api, workload, name).ifPresent(copy -> copies.put(name, copy));
      }
    }
    return new ConfigObjects(
        false,
        sources,
        copies,
        isCalm(owners) ? new CopyUsers(api, owners).unused(own, needed) : List.of());
  }

  /** Pruning lists the whole namespace, so it waits while passes follow each other quickly. */
  private static boolean isCalm(Snapshot owners) {
    return owners.record().isEmpty()
        && owners.child().stream()
            .allMatch(
                child -> child.observed() && child.count("availableReplicas") >= child.replicas());
  }

  private static Optional<ConfigMap> find(Api api, Workload workload, String name) {
    return api.find(ApiType.CONFIG_MAP, workload.meta().namespace(), name).map(ConfigMap::of);
  }

  /** The cache keeps no content, and passes a plain request on to the server. */
  private static Optional<ConfigMap> withContent(Api api, ConfigMap source) {
    if (source.content().isPresent()) {
      return Optional.of(source);
    }
    try {
      String path = ApiType.CONFIG_MAP.at(source.meta().namespace(), source.meta().name());
      return Optional.of(ConfigMap.of(api.send(Request.get(path))));
    } catch (ApiException e) {
      if (e.code() != 404) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
