package dev.refloat.operator.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.PastRelease;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.Text;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds who wrote an approval. That takes a read of its own, since the cache keeps no managed
 * fields.
 */
final class Approvers {
  private Approvers() {}

  /** Reads nothing unless the status has an approval that the stored one lacks. */
  static WorkloadStatus named(Api api, Workload workload, WorkloadStatus status) {
    List<PastRelease> stored = workload.status().history();
    List<PastRelease> history = new ArrayList<>(status.history());
    for (int index = 0; index < history.size() && !stored.isEmpty(); index++) {
      PastRelease release = history.get(index);
      PastRelease before = stored.get(0);
      if (release.startedAt().equals(before.startedAt())
          && release.template().equals(before.template())
          && release.approvals().size() > before.approvals().size()) {
        List<PastRelease.Approval> approvals = new ArrayList<>(release.approvals());
        PastRelease.Approval last = approvals.remove(approvals.size() - 1);
        approvals.add(new PastRelease.Approval(last.step(), manager(api, workload), last.at()));
        history.set(index, release.with(approvals));
      }
    }
    return status.with(history, status.tracking());
  }

  private static @Nullable String manager(Api api, Workload workload) {
    Meta meta = workload.meta();
    RolloutStatus rollout = workload.status().rollout();
    // A StatefulSet's promote --full is not in the annotation, which may be an earlier step's.
    if (workload.kind() == Kind.STATEFUL_SET
        && (rollout == null
            || !meta.annotation(Keys.APPROVED).orElse("").equals(rollout.approval()))) {
      return null;
    }
    JsonNode resource =
        api.send(Request.get(ApiType.resource(workload.kind()).at(meta.namespace(), meta.name())));
    return Json.items(resource.at("/metadata/managedFields")).stream()
        .filter(entry -> entry.at("/fieldsV1/f:metadata/f:annotations").has("f:" + Keys.APPROVED))
        .map(entry -> Text.line(entry.path("manager").asText()))
        .findFirst()
        .orElse(null);
  }
}
