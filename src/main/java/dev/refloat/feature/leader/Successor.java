package dev.refloat.feature.leader;

import dev.refloat.api.CheckSpec;
import dev.refloat.core.Objection;
import dev.refloat.core.stage.SpotCheck;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.workload.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The pod that is to take over from the leader, and whether it passes the checks now. */
record Successor(Pod pod, SpotCheck check) {
  /** A pod that passed longer ago than this may have fallen behind since. */
  private static final Duration CURRENT = Duration.ofSeconds(30);

  /**
   * Each handover and each failed check moves on to the next pod. Empty if none could take over.
   */
  static Optional<Successor> advance(Leader leader, LeaderHandover handover) {
    StagedRollout rollout = leader.rollout();
    List<Pod> able =
        rollout
            .available(rollout.leaving().isPresent() ? rollout.pods() : rollout.change().updated())
            .stream()
            .filter(pod -> !leader.leads(pod))
            .toList();
    List<Pod> pods =
        able.stream().anyMatch(rollout::stays)
            ? able.stream().filter(rollout::stays).toList()
            : able;
    if (pods.isEmpty()) {
      return Optional.empty();
    }
    int round = handover.task().round();
    SpotCheck stored =
        SpotCheck.stored(rollout, CheckSpec.When.After, "successor", Integer.toString(round));
    boolean rests =
        stored
            .task()
            .trouble()
            .filter(
                last ->
                    stored.checks().stream()
                        .anyMatch(check -> !last.olderThan(check.interval(), rollout.now())))
            .isPresent();
    Pod pod =
        pods.get(Math.floorMod(round + stored.task().failures() - (rests ? 1 : 0), pods.size()));
    SpotCheck check = stored.of(List.of(pod));
    boolean stale =
        check.passed()
            && check
                .task()
                .answer()
                .filter(last -> last.olderThan(CURRENT, rollout.now()))
                .isPresent();
    return Optional.of(
        new Successor(pod, stale ? check.with(check.task().withPassed(Set.of())) : check));
  }

  /**
   * Checks never fail a rollback, so that goes on once they have failed for as long as its
   * deadline.
   */
  Optional<Objection> waits() {
    StagedRollout rollout = check.rollout();
    boolean waived =
        rollout.rollsBack()
            && rollout.leaving().isEmpty()
            && check.task().failures() > 0
            && check.checks().stream()
                .anyMatch(
                    any ->
                        any.interval()
                                .multipliedBy(check.task().failures())
                                .compareTo(rollout.workload().options().progressDeadline())
                            >= 0);
    return check
        .waits()
        .filter(any -> !waived)
        .map(
            objection ->
                objection.lasting() ? objection.unlessPromoted(rollout.context()) : objection);
  }
}
