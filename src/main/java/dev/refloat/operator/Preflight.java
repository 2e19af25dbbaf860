package dev.refloat.operator;

import dev.refloat.api.Kind;
import dev.refloat.api.Text;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.util.Optional;

/** Finds out before the start, and with no change to the cluster, whether the operator can work. */
public final class Preflight {
  private Preflight() {}

  /** What is wrong and what to do, in one line; empty if all is well. */
  public static Optional<String> problem(Api api, Settings settings) {
    try {
      return new MissingRights(api, settings)
          .words()
          .or(() -> missingCrd(api, settings))
          .or(() -> problemOfSelector(api, settings));
    } catch (ApiException e) {
      return Optional.of(Text.line(explain(e)));
    }
  }

  private static Optional<String> missingCrd(Api api, Settings settings) {
    for (Kind kind : Kind.values()) {
      try {
        api.send(listOfOne(kind, settings));
      } catch (ApiException e) {
        if (e.code() != 404) {
          throw e;
        }
        return Optional.of(
            "the cluster has no CRD for "
                + kind.plural()
                + ". Install them: java -jar refloat.jar crds | kubectl apply -f -");
      }
    }
    return Optional.empty();
  }

  /** The server is the judge of a selector. */
  private static Optional<String> problemOfSelector(Api api, Settings settings) {
    try {
      settings
          .selector()
          .map(selector -> listOfOne(Kind.STATEFUL_SET, settings).with("labelSelector", selector))
          .ifPresent(api::send);
      return Optional.empty();
    } catch (ApiException e) {
      return Optional.of(Text.line("cannot use --selector: " + e.words()));
    }
  }

  private static Request listOfOne(Kind kind, Settings settings) {
    String namespace = settings.namespaces().stream().findFirst().orElse("");
    return Request.get(ApiType.resource(kind).in(namespace)).with("limit", "1");
  }

  private static String explain(ApiException failure) {
    String words = Text.clause(failure.words());
    return switch (failure.code()) {
      case ApiException.NO_ANSWER ->
          "cannot reach the cluster: "
              + words
              + ". Check that it runs and that the kubeconfig names it.";
      case 401 -> "the cluster does not accept these credentials: " + words + ". Log in again.";
      case 403 -> "a right is missing: " + words + ". Grant the rights listed in docs/security.md.";
      default -> "the cluster failed a check at the start: " + words + ".";
    };
  }
}
