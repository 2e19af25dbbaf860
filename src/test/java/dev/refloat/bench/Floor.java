package dev.refloat.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.EventReason;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Notice;
import dev.refloat.api.Reason;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.Workload;
import dev.refloat.cluster.Cluster;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.operator.report.Metrics;
import dev.refloat.operator.report.Reporter;
import dev.refloat.operator.report.Statuses;
import dev.refloat.workload.render.Children;
import dev.refloat.workload.render.DryRunObjects;
import dev.refloat.workload.render.Renderer;
import dev.refloat.workload.render.ResourceOwner;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;

/**
 * The writes and dry runs that Refloat's guarantees take, sent by the benchmark's own clients with
 * no operator and no read.
 */
final class Floor {
  private static final Kind KIND = Kind.STATEFUL_SET;
  private static final ApiType CHILD = ApiType.child(KIND);

  private final Cluster cluster;
  private final Reporter reporter;

  Floor(Cluster cluster) {
    this.cluster = cluster;
    this.reporter = new Reporter(cluster.api(), new Metrics());
  }

  /** Returns the seconds until a new fleet without pods is Ready. */
  double create(Fleet fleet) throws Exception {
    return fleet.apply(
        Spec.GOOD,
        resource -> {
          Workload workload = Workload.of(KIND, resource);
          Meta meta = workload.meta();
          JsonNode child =
              Children.ownedBy(
                  Children.fresh(
                      meta, Renderer.render(workload, RefloatSpec.DeletionPolicy.Delete), 0),
                  Optional.of(new ResourceOwner(KIND, meta.name(), meta.uid())));
          tryPod(meta, child);
          cluster.api().send(Request.create(CHILD.in(meta.namespace()), child));
          report(workload, Reason.RolledOut, List.of());
        });
  }

  /** Returns the seconds until a fleet in one namespace, whose children exist, is Ready again. */
  double roll(Fleet fleet, String image) throws Exception {
    Map<String, JsonNode> children =
        cluster.api().list(CHILD, fleet.namespaces().get(0), "").stream()
            .collect(Collectors.toMap(child -> Meta.of(child).name(), child -> child));
    Map<String, CompletableFuture<Void>> rolled = new ConcurrentHashMap<>();
    children
        .values()
        .forEach(child -> rolled.put(nextGeneration(child), new CompletableFuture<>()));
    ExecutorService clients = Executors.newFixedThreadPool(Fleet.CLIENTS);
    try (Watch unused =
        new Watch(
            cluster,
            CHILD,
            child -> {
              if (Fleet.countsAllUpdated(child)) {
                Optional.ofNullable(
                        rolled.get(
                            Meta.of(child).uid()
                                + " "
                                + child.at("/status/observedGeneration").asLong()))
                    .ifPresent(end -> end.complete(null));
              }
            })) {
      return fleet.apply(
          image,
          resource -> {
            Workload workload = Workload.of(KIND, resource);
            JsonNode child = children.get(workload.meta().name());
            update(workload, child);
            var unusedEnd =
                rolled
                    .get(nextGeneration(child))
                    // Not thenRunAsync, which would keep a failure to itself.
                    .thenRun(
                        () -> clients.execute(() -> report(workload, Reason.RolledOut, List.of())));
          });
    } finally {
      clients.shutdown();
    }
  }

  private static String nextGeneration(JsonNode child) {
    return Meta.of(child).uid() + " " + (Meta.of(child).generation() + 1);
  }

  private void update(Workload workload, JsonNode child) {
    Meta meta = workload.meta();
    ObjectNode updated =
        Children.updated(
            child, Renderer.render(workload, RefloatSpec.DeletionPolicy.Delete), false);
    updated.withObjectProperty("metadata").remove("resourceVersion");
    tryAndSend(meta, Request.update(CHILD.at(meta.namespace(), meta.name()), updated));
    report(workload, Reason.RollingOut, List.of(EventReason.Updated.saying("Updated.")));
  }

  private void tryAndSend(Meta resource, Request write) {
    cluster.api().send(write.dryRun());
    tryPod(resource, write.body());
    cluster.api().send(write);
  }

  private void tryPod(Meta resource, JsonNode child) {
    // A name that no pod has, since the server would refuse one that is taken.
    JsonNode pod =
        DryRunObjects.pod(KIND, child, resource.name() + "-probe", resource.name(), resource.uid());
    cluster.api().send(Request.create(ApiType.POD.in(resource.namespace()), pod).dryRun());
  }

  private void report(Workload workload, Reason reason, List<Notice> events) {
    reporter.report(
        workload,
        Statuses.withOnly(workload, reason.saying("As if it were."), Instant.now()),
        events,
        Instant.now());
  }
}
