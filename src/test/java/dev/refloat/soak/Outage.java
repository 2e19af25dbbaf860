package dev.refloat.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Cluster;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.soak.watcher.Check;
import dev.refloat.soak.watcher.Watcher;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Ends both copies of the operator, deletes pods, and lets the copies start once those are back.
 */
record Outage(
    Cluster cluster,
    Installation installation,
    Tenants tenants,
    Tally tally,
    Consumer<Watcher.Violation> violations) {
  private record Loss(Tenant tenant, JsonNode pod) {}

  void cause() {
    installation.pods().forEach(OperatorPod::freeze);
    installation.pods().forEach(OperatorPod::kill);
    try {
      List<Loss> losses =
          tenants.all.stream()
              .flatMap(
                  tenant ->
                      tenant.pods().stream()
                          .filter(pod -> mustReturn(tenant, pod))
                          .map(pod -> new Loss(tenant, pod)))
              .toList();
      losses.forEach(loss -> loss.tenant().lose(loss.pod()));
      losses.forEach(this::awaitReturn);
    } finally {
      installation.pods().forEach(OperatorPod::resume);
    }
    Patience.until("the operator to be back", () -> installation.leader().isPresent());
  }

  /** The first pod waits for no other. The docs list the holds: a finalizer, and a recreate. */
  private static boolean mustReturn(Tenant tenant, JsonNode pod) {
    return Fields.name(pod).equals(tenant.name + "-0") && pod.at("/metadata/finalizers").isEmpty();
  }

  private void awaitReturn(Loss loss) {
    tally.add(Tally.Section.CHECKS, Map.of(Check.RETURNS_ALONE, 1));
    if (!Patience.suffices(() -> isBackOrNotWanted(loss))) {
      violations.accept(
          new Watcher.Violation(
              Check.RETURNS_ALONE, loss.tenant().toString(), "its first pod does not return"));
    }
  }

  private boolean isBackOrNotWanted(Loss loss) {
    Tenant tenant = loss.tenant();
    try {
      Optional<JsonNode> pod =
          cluster.api().find(ApiType.POD, tenant.namespace, Fields.name(loss.pod()));
      return pod.filter(found -> !Fields.uid(found).equals(Fields.uid(loss.pod()))).isPresent()
          || cluster
              .api()
              .find(ApiType.child(Kind.STATEFUL_SET), tenant.namespace, tenant.name)
              .filter(set -> !Fields.deleting(set) && Fields.replicas(set) > 0)
              .isEmpty();
    } catch (ApiException away) {
      return false;
    }
  }
}
