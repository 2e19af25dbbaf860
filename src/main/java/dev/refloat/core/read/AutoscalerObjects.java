package dev.refloat.core.read;

import dev.refloat.core.Snapshot;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Autoscaler;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Reads autoscalers from the server's cache. In a pass, HorizontalPodAutoscalers come from the
 * operator's cache instead.
 *
 * @param namespace empty for all
 */
public record AutoscalerObjects(Api api, String namespace) {
  public List<Autoscaler> all() {
    return Stream.of(Autoscaler.Type.values()).flatMap(this::list).toList();
  }

  /** Where the resource sets replicas, only one that scales the native object matters. */
  List<Autoscaler> of(Snapshot owners) {
    if (owners.unmanaged() || owners.workload().isEmpty() || owners.child().isEmpty()) {
      return List.of();
    }
    Stream<Autoscaler> found =
        owners.workload().get().replicas().isEmpty()
            ? all().stream()
            : owners.child().get().replicas() > 0
                ? list(Autoscaler.Type.HorizontalPodAutoscaler)
                : Stream.empty();
    return found
        .filter(
            autoscaler ->
                autoscaler.kind() == owners.kind() && autoscaler.workload().equals(owners.name()))
        .toList();
  }

  /** A cluster need not have that kind, and a user's command may not be allowed to list it. */
  private Stream<Autoscaler> list(Autoscaler.Type type) {
    ApiType listed = new ApiType(type.apiVersion(), type.name().toLowerCase(Locale.ROOT) + "s");
    try {
      return api.listCached(listed, namespace, "").stream()
          .flatMap(object -> Autoscaler.of(type, object).stream());
    } catch (ApiException e) {
      if (e.code() != 404 && e.code() != 403) {
        throw e;
      }
      return Stream.empty();
    }
  }
}
