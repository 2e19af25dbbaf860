package dev.refloat.operator;

import dev.refloat.api.Kind;
import dev.refloat.api.Text;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds out before the start, by reading only, whether the operator can work at all. */
public final class Preflight {
  private Preflight() {}

  /** What is wrong and what to do, in one line; empty if all is well. */
  public static Optional<String> problem(Api api, Set<String> namespaces) {
    for (String namespace : namespaces.isEmpty() ? Set.of("") : namespaces) {
      for (ApiType type : needed()) {
        try {
          api.send(Request.get(type.in(namespace)).with("limit", "1"));
        } catch (ApiException e) {
          return Optional.of(Text.line(explain(type, e)));
        }
      }
    }
    return Optional.empty();
  }

  /** The server is the judge of a selector. */
  public static Optional<String> problemOfSelector(Api api, Settings settings) {
    String namespace = settings.namespaces().stream().findFirst().orElse("");
    try {
      settings
          .selector()
          .ifPresent(
              selector ->
                  api.send(
                      Request.get(ApiType.resource(Kind.STATEFUL_SET).in(namespace))
                          .with("limit", "1")
                          .with("labelSelector", selector)));
      return Optional.empty();
    } catch (ApiException e) {
      return Optional.of("cannot use --selector: " + e.words());
    }
  }

  private static List<ApiType> needed() {
    List<ApiType> types = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      types.addAll(List.of(ApiType.resource(kind), ApiType.child(kind), ApiType.history(kind)));
    }
    types.addAll(List.of(ApiType.POD, ApiType.CLAIM));
    return types;
  }

  private static String explain(ApiType type, ApiException failure) {
    String words = Text.clause(failure.words());
    return switch (failure.code()) {
      case ApiException.NO_ANSWER ->
          "cannot reach the cluster: "
              + words
              + ". Check that it runs and that the kubeconfig names it.";
      case 401 -> "the cluster does not accept these credentials: " + words + ". Log in again.";
      case 403 -> "a right is missing: " + words + ". Grant the rights listed in docs/security.md.";
      case 404 ->
          "the cluster has no CRD for "
              + type.plural()
              + ". Install them: java -jar refloat.jar crds | kubectl apply -f -";
      default -> "the cluster could not list " + type.plural() + ": " + words + ".";
    };
  }
}
