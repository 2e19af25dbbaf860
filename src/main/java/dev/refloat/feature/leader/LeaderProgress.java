package dev.refloat.feature.leader;

import dev.refloat.api.StageTracking;
import dev.refloat.core.Objection;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StageReport;
import dev.refloat.gate.Candidate;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Who leads, and how far that pod has come with its handover. */
record LeaderProgress(
    Leader leader, Optional<LeaderHandover> handover, Optional<Successor> successor)
    implements StageProgress {
  private static final int MOST_IN_STATUS = 20;

  /** Present until it is known who leads, and that pod has handed over if it does. */
  Optional<Objection> before(Pod pod) {
    return handover
        .flatMap(LeaderHandover::whileRunning)
        .or(leader::waits)
        .or(
            () ->
                handover
                    .filter(any -> leader.leads(pod))
                    .flatMap(found -> successor.map(next -> found.from(pod, next))));
  }

  /**
   * A pod that steps down may be unready for a moment, and still counts as one that must hand over.
   */
  boolean concerns(Candidate candidate) {
    return candidate.ready()
        || handover
            .filter(
                found -> found.attempt().helpersFor(List.of(candidate.pod())).findAny().isPresent())
            .isPresent();
  }

  boolean lacksSuccessor() {
    return handover.isPresent() && successor.isEmpty();
  }

  @Override
  public Stream<String> helpers() {
    return Stream.of(
            leader.helpers(),
            handover.stream().flatMap(LeaderHandover::helpers),
            successor.stream().flatMap(next -> next.check().helpers()))
        .flatMap(names -> names);
  }

  @Override
  public List<StageTracking.Task> tasks(boolean proven) {
    return proven
            && leader.rollout().leaving().isEmpty()
            && leader.rollout().draining().isEmpty()
            && leader.rollout().requested().isEmpty()
        ? List.of()
        : Stream.of(
                Optional.of(leader.task()),
                handover.map(LeaderHandover::task),
                successor.map(next -> next.check().task()))
            .flatMap(Optional::stream)
            .toList();
  }

  @Override
  public void report(StageReport report) {
    List<String> names =
        leader.rollout().pods().stream()
            .filter(leader::leads)
            .map(Pod::name)
            .sorted()
            .limit(MOST_IN_STATUS)
            .toList();
    if (!names.isEmpty() && !leader.rollout().awaitingWord().isEmpty()) {
      report.leader = String.join(", ", names);
    }
  }
}
