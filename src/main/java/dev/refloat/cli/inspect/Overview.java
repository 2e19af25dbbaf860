package dev.refloat.cli.inspect;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.refloat.api.DrainStatus;
import dev.refloat.api.Kind;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.State;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.read.Observer;
import dev.refloat.core.read.TransferProgress;
import dev.refloat.gate.Unmanaged;
import dev.refloat.kube.Api;
import dev.refloat.operator.Features;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A workload at one moment: where it stands, and its revisions, pods and claims.
 *
 * @param updated the pods that are available on the wanted revision
 */
public record Overview(
    String kind,
    String namespace,
    String name,
    State state,
    String reason,
    String message,
    int replicas,
    int updated,
    List<String> warnings,
    List<RevisionLine> revisions,
    List<ClaimLine> unusedClaims,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable RolloutStatus rollout,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<TransferProgress.Line> moves,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<DrainStatus> drains,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<SnapshotLine> snapshots) {

  /**
   * A ControllerRevision or ReplicaSet that has pods or is the wanted one.
   *
   * @param newConfig the ConfigMaps of which it has other content than the revision before it
   */
  public record RevisionLine(
      String name,
      boolean wanted,
      List<String> images,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> newConfig,
      List<PodLine> pods) {}

  /** The state is Ready, Terminating, or why it is not Ready. */
  public record PodLine(String name, boolean ready, String state, List<ClaimLine> claims) {}

  /** The capacity is empty until the claim is bound. */
  public record ClaimLine(String name, String phase, String capacity, String requested) {}

  /** Of the resource of that name, or else of the native object. Empty if there is neither. */
  public static Optional<Overview> read(Api api, Kind kind, String namespace, String name) {
    Observer observer = Observer.forReport(api, Features.ALL);
    Optional<Workload> workload = observer.workload(kind, namespace, name);
    if (workload.isPresent()) {
      return Optional.of(observer.supposing(workload.get()))
          .map(
              snapshot ->
                  Overviews.ofManaged(
                      snapshot,
                      Features.ALL.all(TransferProgress.class).stream()
                          .flatMap(feature -> feature.read(api, snapshot).stream())
                          .toList(),
                      Instant.now()));
    }
    return observer
        .child(kind, namespace, name)
        .map(child -> observer.unmanaged(child, child.standIn(WorkloadStatus.NONE)))
        .map(
            snapshot -> Overviews.ofNative(Unmanaged.rememberingRevision(snapshot), Instant.now()));
  }
}
