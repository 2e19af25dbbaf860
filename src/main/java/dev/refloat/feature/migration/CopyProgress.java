package dev.refloat.feature.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.refloat.api.StorageStatus;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.TransferProgress;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How far each claim's data is. The bytes come from the copy pod's log, so that they cost status no
 * writes.
 */
final class CopyProgress {
  private CopyProgress() {}

  static List<TransferProgress.Line> of(Api api, Snapshot snapshot) {
    return Optional.ofNullable(snapshot.workload().orElseThrow().status().storage())
        .map(StorageStatus::claims)
        .orElse(List.of())
        .stream()
        .map(
            claim -> {
              JsonNode line = lastLine(api, snapshot, claim.name());
              long total = line.path("totalKiB").asLong() << 10;
              return new TransferProgress.Line(
                  claim.name(),
                  claim.phase(),
                  Math.min(total, line.path("copiedKiB").asLong() << 10),
                  total);
            })
        .toList();
  }

  private static JsonNode lastLine(Api api, Snapshot snapshot, String claim) {
    for (CopyRun run : Storage.of(snapshot).copies()) {
      for (String container : run.containers()) {
        if (run.pod().claims().contains(claim)
            && claim.matches(Pattern.quote(container + "-" + snapshot.name()) + "-[0-9]+")) {
          try {
            JsonNode line =
                api.send(
                    Request.get(ApiType.POD.at(snapshot.namespace(), run.meta().name()) + "/log")
                        .with("container", container)
                        .with("tailLines", "1"));
            // A line comes only every few seconds, and none at the end.
            return run.succeeded(container)
                ? Json.copy(line).set("copiedKiB", line.path("totalKiB"))
                : line;
          } catch (ApiException | IllegalArgumentException notStartedOrAnError) {
            return MissingNode.getInstance();
          }
        }
      }
    }
    return MissingNode.getInstance();
  }
}
