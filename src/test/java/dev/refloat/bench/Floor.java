package dev.refloat.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Options;
import dev.refloat.api.Reason;
import dev.refloat.api.Workload;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.plan.step.Notice;
import dev.refloat.render.Children;
import dev.refloat.render.Probes;
import dev.refloat.render.Renderer;
import dev.refloat.report.Metrics;
import dev.refloat.report.Reporter;
import dev.refloat.report.Statuses;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The writes and dry runs that the contract asks for when a set is created, sent by the benchmark's
 * own clients with no operator, read or watch. No operator could be faster.
 */
final class Floor {
  private static final Kind KIND = Kind.STATEFUL_SET;

  private static final Metrics METRICS = new Metrics();

  private Floor() {}

  /** What follows the apply of one resource. */
  static void serve(Api api, JsonNode resource) {
    Workload workload = Workload.of(KIND, resource);
    Meta meta = workload.meta();
    JsonNode child =
        Children.ownedBy(
            Children.fresh(meta, Renderer.render(workload, Options.DeletionPolicy.Delete), 0),
            Optional.of(Children.referenceTo(KIND, meta.name(), meta.uid())));
    Request create = Request.create(ApiType.child(KIND).in(meta.namespace()), child);
    api.send(create.dryRun());
    api.send(
        Request.create(
                ApiType.POD.in(meta.namespace()),
                Probes.pod(KIND, child, meta.name() + "-0", meta.uid()))
            .dryRun());
    api.send(create);
    new Reporter(api, METRICS)
        .report(
            workload,
            Statuses.withOnly(workload, Reason.RolledOut.saying("As if it were."), Instant.now()),
            List.of(Notice.Action.Created.saying("Created.")),
            Instant.now());
  }
}
