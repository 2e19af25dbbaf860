package dev.refloat.cli.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.LeaseTenure;
import dev.refloat.kube.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** Finds out whether the operator is down, since a resource then keeps its last status. */
public final class OperatorHealth {
  private static final ApiType LEASE = new ApiType("coordination.k8s.io/v1", "leases");

  /** Enough for a standby to take over, and for clocks that differ a little. */
  private static final Duration OVERDUE = LeaseTenure.LEASE.multipliedBy(2);

  private OperatorHealth() {}

  /** One for each installation that is down. None if the user's rights do not let us know. */
  public static List<String> warnings(Api api, Instant now) {
    List<JsonNode> installations =
        list(
            api,
            Request.get(ApiType.child(Kind.DEPLOYMENT).in(""))
                .with("labelSelector", "app.kubernetes.io/name=refloat"));
    if (installations.isEmpty()) {
      return ofLeases(api, now);
    }
    return installations.stream()
        .filter(deployment -> deployment.at("/status/readyReplicas").asInt() == 0)
        .map(Meta::of)
        .map(
            meta ->
                "The operator has no Ready pod, so the status of its workloads may be out of date. See why: kubectl -n %s describe deployment %s"
                    .formatted(meta.namespace(), meta.name()))
        .toList();
  }

  /**
   * For an operator that was uninstalled, or runs without the chart. Only the newest Lease counts,
   * since an earlier installation leaves its own behind.
   */
  private static List<String> ofLeases(Api api, Instant now) {
    Request all =
        Request.get(LEASE.in("")).with("fieldSelector", "metadata.namespace!=kube-node-lease");
    return list(api, all).stream()
        .filter(lease -> Meta.of(lease).name().contains("refloat"))
        .max(Comparator.comparing(OperatorHealth::renewed))
        .filter(lease -> renewed(lease).plus(OVERDUE).isBefore(now))
        .map(Meta::of)
        .map(
            meta ->
                "No operator renews its Lease, so status may be out of date. See when one last did: kubectl -n %s describe lease %s"
                    .formatted(meta.namespace(), meta.name()))
        .stream()
        .toList();
  }

  private static Instant renewed(JsonNode lease) {
    return Meta.time(lease.at("/spec/renewTime")).orElse(Instant.EPOCH);
  }

  /** From the server's cache, which is cheap. A hint must not fail the command. */
  private static List<JsonNode> list(Api api, Request request) {
    try {
      return Json.items(api.send(request.with("resourceVersion", "0")).path("items"));
    } catch (ApiException e) {
      return List.of();
    }
  }
}
