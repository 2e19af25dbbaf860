package dev.refloat.gate;

import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Ask;
import dev.refloat.core.Objection;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.drive.Rollout;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The gate for a set that is not Refloat's to close: only its stuck pods are taken. */
public final class StuckPods {
  private StuckPods() {}

  /** Empty if no pod is stuck. */
  static Optional<Outcome> free(Rollout rollout) {
    return rollout(rollout.context(), rollout.child())
        .flatMap(
            set -> {
              NextPod next = NextPod.of(stuck(set).toList(), set);
              if (next instanceof NextPod.MayGo mayGo) {
                return Optional.of(Gate.take(mayGo.candidate(), set, rollout));
              }
              return next instanceof NextPod.Unasked unasked
                  ? Optional.of(new Ask(unasked.dryRun()))
                  : ((NextPod.None) next)
                      .block()
                      .map(block -> rollout.waitFor(block.assess(set, rollout)));
            });
  }

  /** Names the lowest stuck pod and how to free it, for a caller that changes nothing. */
  public static Optional<StatusMessage> describe(RolloutContext context, Child set) {
    return rollout(context, set)
        .flatMap(
            rollout ->
                stuck(rollout)
                    .min(Comparator.comparingLong(Candidate::index))
                    .map(candidate -> cure(candidate, rollout)));
  }

  /** Whether the pod can go without loss in the gap of a recreate, given the set that is coming. */
  public static boolean safeToDelete(
      RolloutContext context, StatefulSet coming, List<Pod> pods, Pod pod) {
    SetRollout ahead =
        SetRollout.ahead(context.orStandIn(coming), coming, pods, other -> !other.equals(pod));
    return Candidates.of(ahead).stream()
        .anyMatch(
            candidate -> candidate.pod().equals(pod) && Rules.loss(candidate, ahead).isEmpty());
  }

  private static Optional<SetRollout> rollout(RolloutContext context, Child child) {
    return child instanceof StatefulSet set && set.observed()
        ? Optional.of(SetRollout.of(context, set))
        : Optional.empty();
  }

  private static Stream<Candidate> stuck(SetRollout rollout) {
    return Candidates.of(rollout).stream().filter(Candidate::stuck);
  }

  private static StatusMessage cure(Candidate candidate, SetRollout rollout) {
    Meta set = rollout.set().meta();
    String byHand =
        "Refloat frees such pods of a StatefulSet with the label %s=true; to free this one: kubectl -n %s delete pod %s"
            .formatted(Keys.RECOVER, set.namespace(), candidate.pod().name());
    Optional<Objection> loss = Rules.loss(candidate, rollout).map(Block::objection);
    return loss.flatMap(Objection::reason)
        .orElse(Reason.PodStuck)
        .saying(candidate.subject(rollout) + " " + loss.map(Objection::words).orElse(byHand));
  }
}
