package dev.refloat.gate.rule;

import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Objection;
import dev.refloat.core.rollout.BudgetUse;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.StatefulSet;
import java.util.List;
import java.util.Optional;

/** A Ready pod goes only as its disruption budgets allow. One that never allows is about drains. */
public final class BudgetAllows implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    if (!candidate.ready()) {
      return Optional.empty();
    }
    return rollout.budgetsOf(candidate.pod()).stream()
        .flatMap(
            use ->
                (use.neverAllows()
                        ? ofDrainBudget(use, candidate, rollout)
                        : ofBudget(use, candidate, rollout))
                    .stream())
        .findFirst()
        .or(
            () ->
                refusal(candidate, rollout)
                    .filter(Answer.Refused::byBudget)
                    .map(BudgetAllows::ofRefusal));
  }

  /** Else a set would leave its partition for an eviction that is refused. */
  @Override
  public Optional<Action.DryRun> question(Candidate candidate, SetRollout rollout) {
    Action.DryRun dryRun = new Action.DryRun(new Action.Evict(candidate.pod().meta()));
    boolean atPartition = rollout.set().closed() && rollout.set().strategy().rolling();
    return Optional.of(dryRun)
        .filter(
            any ->
                candidate.ready()
                    && atPartition
                    && !needsDelete(candidate, rollout)
                    && !rollout.context().answers().containsKey(dryRun));
  }

  @Override
  public boolean closesGate(Candidate candidate, SetRollout rollout) {
    StatefulSet set = rollout.set();
    int atOnce =
        Math.max(1, set.strategy().maxUnavailable().resolve(set.replicas(), false).orElse(1));
    int downBelow =
        set.parallel() ? rollout.ordinals().down().headSet(candidate.index()).size() : 0;
    return candidate.ready()
        && rollout.budgetsOf(candidate.pod()).stream()
            .anyMatch(
                use ->
                    !use.neverAllows()
                        && (use.shared() || use.spare() < Math.max(atOnce, downBelow + 1)));
  }

  /** Whether the server would refuse to evict the pod although this rule lets it go. */
  public static boolean needsDelete(Candidate candidate, SetRollout rollout) {
    List<BudgetUse> budgets = rollout.budgetsOf(candidate.pod());
    return budgets.size() > 1
        || budgets.stream().anyMatch(use -> use.neverAllows() || use.budget().uncounted());
  }

  private static Optional<Objection> ofBudget(
      BudgetUse use, Candidate candidate, SetRollout rollout) {
    Objection objection =
        Objection.passing(
            "PodDisruptionBudget " + use.budget().name() + " allows no disruption now.");
    boolean lasts =
        use.neighbourIsDown() || rollout.ordinals().down().stream().anyMatch(rollout::staysDown);
    return (lasts ? objection.unlessPromoted() : objection)
        .when(!use.allowsNow(rollout.budgetsOf(candidate.pod()).size() > 1));
  }

  private static Optional<Objection> ofDrainBudget(
      BudgetUse use, Candidate candidate, SetRollout rollout) {
    String never = "PodDisruptionBudget " + use.budget().name() + " never allows a disruption";
    return candidate.cause().takenByController()
        ? Objection.passing(never + ", so pods go one at a time.")
            .when(!kubernetesWouldTake(candidate, rollout))
        : Optional.of(Objection.lasting(never + ". Allow one disruption.").unlessPromoted());
  }

  /**
   * A dry run may pass where the eviction does not, so this must not send the set back to a
   * partition.
   */
  private static Objection ofRefusal(Answer.Refused refusal) {
    return Objection.passing(
            "It could not be evicted: " + refusal.words() + ". Allow one disruption.")
        .unlessPromoted()
        .butPassing();
  }

  private static boolean kubernetesWouldTake(Candidate candidate, SetRollout rollout) {
    return rollout.set().closed()
        && candidate.cause().takenByController()
        && rollout.ordinals().down().stream().allMatch(index -> index == candidate.index());
  }

  /** The server's refusal to evict the pod, if an eviction is how it would go. */
  static Optional<Answer.Refused> refusal(Candidate candidate, SetRollout rollout) {
    if (!candidate.ready() || needsDelete(candidate, rollout)) {
      return Optional.empty();
    }
    Action.Write evict = new Action.Evict(candidate.pod().meta());
    return rollout
        .context()
        .refusal(evict)
        .or(() -> rollout.context().refusal(new Action.DryRun(evict)));
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.DISRUPTION_BUDGET);
  }
}
