package dev.refloat.plan.disruption;

import dev.refloat.api.Reason;
import dev.refloat.api.RefloatSpec;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.disruption.rule.BudgetAllows;
import dev.refloat.plan.input.BudgetUse;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import java.util.List;

/** How a pod goes once no rule objects: a Ready one by eviction, a broken one by delete. */
public final class TakeDown {
  private TakeDown() {}

  static Decision of(Candidate candidate, SetRollout rollout, RecreateSet recreate) {
    if (candidate.cause().movesData() && !candidate.pod().held()) {
      return take(new Step.HoldPod(candidate.pod().meta(), true), candidate, rollout);
    }
    if (candidate.ready()) {
      return rollout.promotion().isPresent()
          ? delete(candidate, rollout, " It was not evicted, because the rollout is promoted.")
          : BudgetAllows.needsDelete(candidate, rollout)
              ? delete(
                  candidate,
                  rollout,
                  " It was not evicted, because " + budgets(candidate, rollout) + ".")
              : evict(candidate, rollout);
    }
    Pod pod = candidate.pod();
    PlanInput input = rollout.input();
    boolean frees =
        candidate.stuck()
            && candidate.cause().comesBack()
            && !candidate.cause().movesData()
            && !rollout.updated().contains(pod);
    boolean recreates =
        frees && rollout.options().recoveryStrategy() == RefloatSpec.RecoveryStrategy.RecreateSet;
    return new Admission(input, rollout.desired().workload())
        .ofDeletion(new Step.TryDeletePod(pod.meta()), "Stuck pod " + pod.name())
        .orElseGet(
            () ->
                recreates
                    ? recreate.free(input, rollout.desired(), rollout.set(), pod)
                    : frees ? deleteStuck(input, pod, "") : delete(candidate, rollout, ""));
  }

  public static Decision deleteStuck(PlanInput input, Pod pod, String note) {
    String message =
        "Deleted pod "
            + pod.name()
            + " of "
            + input.title()
            + ", which "
            + pod.trouble()
            + " on old revision "
            + pod.revision()
            + "."
            + note;
    return Decision.take(new Step.DeletePod(pod.meta()), Reason.Recovering.saying(message))
        .announcing(Notice.Action.StuckPodDeleted, message);
  }

  private static Decision evict(Candidate candidate, SetRollout rollout) {
    return take(new Step.Evict(candidate.pod().meta()), candidate, rollout)
        .announcing(Notice.Action.PodEvicted, "Evicted " + what(candidate, rollout));
  }

  private static Decision delete(Candidate candidate, SetRollout rollout, String note) {
    return take(new Step.DeletePod(candidate.pod().meta()), candidate, rollout)
        .announcing(Notice.Action.PodDeleted, "Deleted " + what(candidate, rollout) + note);
  }

  private static Decision take(Step step, Candidate candidate, SetRollout rollout) {
    return Decision.take(step, candidate.cause().reason().saying(candidate.subject(rollout)));
  }

  private static String what(Candidate candidate, SetRollout rollout) {
    return "pod "
        + candidate.pod().name()
        + " of "
        + rollout.input().title()
        + " to "
        + candidate.cause().purpose()
        + ".";
  }

  private static String budgets(Candidate candidate, SetRollout rollout) {
    List<BudgetUse> budgets = rollout.budgetsOf(candidate.pod());
    return budgets.stream()
        .filter(BudgetUse::neverAllows)
        .findFirst()
        .map(use -> "the disruption budget " + use.budget().name() + " never allows that")
        .orElse(
            budgets.isEmpty()
                ? "a disruption budget that Refloat may not read refused that"
                : budgets.size() > 1
                    ? "it has several disruption budgets, each of which allows it"
                    : "its disruption budget has room, but Kubernetes cannot count its pods");
  }
}
