package dev.refloat.cli.inspect;

import dev.refloat.api.Kind;
import dev.refloat.api.Workload;
import dev.refloat.core.read.Observer;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.operator.Features;
import java.util.List;
import java.util.stream.Stream;

/** Reads resources for a command, with errors that say what to do. */
public final class Resources {
  static final String NOT_INSTALLED =
      "the cluster does not know Refloat's kinds. Install the operator, or its CRDs, first.";

  private Resources() {}

  /** With an empty namespace, those of the whole cluster. The kinds are listed side by side. */
  public static List<Workload> in(Api api, String namespace) {
    try {
      return Stream.of(Kind.values())
          .parallel()
          .flatMap(
              kind ->
                  api.list(ApiType.resource(kind), namespace, "").stream()
                      .map(resource -> Workload.of(kind, resource)))
          .toList();
    } catch (ApiException e) {
      throw e.code() == 404 ? new IllegalStateException(NOT_INSTALLED, e) : e;
    }
  }

  public static Workload named(Api api, Kind kind, String namespace, String name) {
    return new Observer(api, Features.ALL)
        .workload(kind, namespace, name)
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "namespace %s has no %s %s".formatted(namespace, kind.managedKind(), name)));
  }
}
