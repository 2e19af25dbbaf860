package dev.refloat.operator.polling;

import dev.refloat.api.Reason;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.operator.PassResult;
import dev.refloat.operator.Subject;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Merges two writes of status into one. Just after an edit has reached the child there is nothing
 * to say but that its controller has yet to see it, which takes a moment; the status stays that of
 * the earlier generation until then. What it would have remembered waits here.
 *
 * <p>The start of a rollout is written at once: in a busy fleet it may be the only report before
 * the end.
 */
public final class Postponements {
  public static final Duration LONGEST = Duration.ofSeconds(1);

  private record Postponed(String uid, Tracking tracking, Instant until) {}

  private final Map<Subject, Postponed> postponed = new ConcurrentHashMap<>();

  /** The resource with what its status would remember by now. */
  public Workload restore(Subject subject, Workload stored) {
    return of(subject, stored)
        .map(waiting -> stored.with(stored.status().with(waiting.tracking())))
        .orElse(stored);
  }

  /** Whether the status can wait. If not, call {@link #drop} once it is written. */
  public boolean postpone(
      Subject subject, Workload workload, PassResult result, WorkloadStatus status) {
    Instant now = result.context().now();
    Optional<Instant> until =
        of(subject, workload)
            .map(Postponed::until)
            .or(
                () ->
                    result.wroteChild() && !result.startsRollout()
                        ? Optional.of(now.plus(LONGEST))
                        : Optional.empty())
            .filter(now::isBefore)
            .filter(any -> result.shown().reason() == Reason.Applying)
            .filter(any -> workload.status().observedGeneration() < workload.meta().generation())
            .filter(any -> result.context().snapshot().record().isEmpty())
            // The planner takes what it is given of the stages as stored.
            .filter(
                any ->
                    Objects.equals(
                        status.tracking().stages(), workload.status().tracking().stages()));
    until.ifPresent(
        end ->
            postponed.put(subject, new Postponed(workload.meta().uid(), status.tracking(), end)));
    return until.isPresent();
  }

  public void drop(Subject subject) {
    postponed.remove(subject);
  }

  private Optional<Postponed> of(Subject subject, Workload workload) {
    return Optional.ofNullable(postponed.get(subject))
        .filter(waiting -> waiting.uid().equals(workload.meta().uid()));
  }
}
