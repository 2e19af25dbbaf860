package dev.refloat.e2e;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * The scheduler can retry a pod before its own cache has the claim as bound, and then leaves that
 * pod alone for five minutes. Any change to the claim makes it try again.
 */
public final class SchedulerNudge implements AutoCloseable {
  private final Api api;
  private final Set<String> namespaces = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  public SchedulerNudge(Api api) {
    this.api = api;
    var unused =
        timer.scheduleWithFixedDelay(
            () -> namespaces.forEach(this::nudge), 10, 10, TimeUnit.SECONDS);
  }

  public void cover(String namespace) {
    namespaces.add(namespace);
  }

  private void nudge(String namespace) {
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/annotations").put("e2e/nudged", Instant.now().toString());
    try {
      api.list(ApiType.POD, namespace, "").stream()
          .filter(
              pod ->
                  Pod.condition(pod, "PodScheduled").path("message").asText().contains("unbound"))
          .flatMap(pod -> Pod.of(pod).claims().stream())
          .filter(
              claim ->
                  api.find(ApiType.CLAIM, namespace, claim)
                      .map(Claim::of)
                      .filter(Claim::bound)
                      .isPresent())
          .forEach(
              claim ->
                  api.send(
                      Request.mergePatch(ApiType.CLAIM.at(namespace, claim), patch)
                          .with("fieldManager", "e2e")));
    } catch (RuntimeException e) {
      System.err.println("Could not nudge the scheduler in " + namespace + ": " + e);
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
