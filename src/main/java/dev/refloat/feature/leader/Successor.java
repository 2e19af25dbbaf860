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
import java.util.function.Predicate;

/** The pod that is to take over from the leader, and whether it passes the checks now. */
record Successor(Pod pod, SpotCheck check) {
  /** A pod that passed longer ago than this may have fallen behind since. */
  private static final Duration CURRENT = Duration.ofSeconds(30);

  /**
   * Each handover and each failed check moves on to the next pod. Empty if none could take over.
   */
  static Optional<Successor> advance(Leader leader, LeaderHandover handover) {
    StagedRollout rollout = leader.rollout();
    List<Pod> draining = rollout.draining();
    boolean anyTemplate =
        rollout.leaving().isPresent() || draining.stream().anyMatch(leader::leads);
    List<Pod> able =
        rollout.available(anyTemplate ? rollout.pods() : rollout.change().updated()).stream()
            .filter(pod -> !leader.leads(pod))
            .toList();
    List<Pod> staying =
        preferring(preferring(able, rollout::stays), pod -> !draining.contains(pod));
    // A drain should not give the lead to a release that has yet to prove itself.
    List<Pod> pods =
        preferring(
            staying,
            pod ->
                !rollout.staged()
                    || rollout.change().outdated().contains(pod)
                    || draining.stream().noneMatch(leader::leads));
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
        .map(objection -> objection.lasting() ? objection.unlessPromoted() : objection);
  }

  private static List<Pod> preferring(List<Pod> pods, Predicate<Pod> better) {
    return pods.stream().anyMatch(better) ? pods.stream().filter(better).toList() : pods;
  }
}
