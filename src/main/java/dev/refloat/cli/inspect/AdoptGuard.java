package dev.refloat.cli.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.cli.switches.Switches;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.render.Selector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tries the chart's policy against an upgrade without {@code adopt}. An API server that once had no
 * binding for it goes on judging by an outdated list of workloads (kubernetes/kubernetes#130887).
 */
final class AdoptGuard {
  private static final ApiType BINDING =
      new ApiType("admissionregistration.k8s.io/v1", "validatingadmissionpolicybindings");
  private static final String NOT_TRIED =
      "The guard against a conversion without adopt was not tried: you may not list its bindings,"
          + " or create a resource by dry run.";
  private static final String FLUX_NAME = "kustomize.toolkit.fluxcd.io/name";

  private final Api api;
  private final Consumer<String> unchecked;
  private @Nullable List<JsonNode> bindings;

  AdoptGuard(Api api, Consumer<String> unchecked) {
    this.unchecked = unchecked;
    this.api = new DryRunApi(api);
  }

  /**
   * Whether the policy is bound for that workload and should refuse its conversion, but does not.
   */
  boolean letsThrough(Child child) {
    Meta meta = child.meta();
    boolean helmDeletes =
        meta.annotation(Keys.HELM_RELEASE).isPresent()
            && !meta.annotation("helm.sh/resource-policy").equals(Optional.of("keep"));
    boolean fluxDeletes =
        meta.labels().containsKey(FLUX_NAME)
            && Stream.of(meta.labels(), meta.annotations())
                .noneMatch(
                    keys -> "disabled".equals(keys.get("kustomize.toolkit.fluxcd.io/prune")));
    if (!(helmDeletes || fluxDeletes)
        || meta.labels().containsKey(Keys.MANAGED)
        || !isBound(child)) {
      return false;
    }
    ObjectNode resource =
        Json.copy(child.object())
            .retain("metadata", "spec")
            .put("apiVersion", Kind.API_VERSION)
            .put("kind", child.kind().managedKind());
    try {
      Switches.tryResource(api, child.kind(), meta.namespace(), Optional.empty(), resource);
      return true;
    } catch (DryRunApi.NotAllowed e) {
      unchecked.accept(NOT_TRIED);
      return false;
    } catch (ApiException refused) {
      return false;
    }
  }

  private boolean isBound(Child child) {
    String suffix = ".adopt-" + ApiType.child(child.kind()).plural();
    Map<String, String> namespace = Map.of("kubernetes.io/metadata.name", child.meta().namespace());
    return bindings().stream()
        .anyMatch(
            binding ->
                Meta.of(binding).name().endsWith(suffix)
                    && new Selector(binding.at("/spec/matchResources/namespaceSelector"))
                        .matches(namespace));
  }

  /** None on a cluster that has no such policies, or for a user who may not list them. */
  private List<JsonNode> bindings() {
    if (bindings == null) {
      try {
        bindings = api.list(BINDING, "", "app.kubernetes.io/name=refloat");
      } catch (DryRunApi.NotAllowed e) {
        unchecked.accept(NOT_TRIED);
        bindings = List.of();
      } catch (ApiException noSuchKind) {
        bindings = List.of();
      }
    }
    return bindings;
  }
}
