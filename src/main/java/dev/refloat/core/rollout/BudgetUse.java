package dev.refloat.core.rollout;

import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Budget;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.List;

/**
 * A disruption budget, counted from the pods that were read. Its own status lags, and expects fewer
 * pods while one is missing.
 *
 * @param spare how many of its pods may be down
 * @param down how many are
 */
public record BudgetUse(Budget budget, int spare, int down) {
  /** None also if budgets may not be read. */
  public static List<BudgetUse> of(RolloutContext context, Ordinals ordinals) {
    StatefulSet set = ordinals.set();
    return context.snapshot().facts().budgets().stream()
        .map(budget -> of(budget, set, ordinals))
        .toList();
  }

  private static BudgetUse of(Budget budget, StatefulSet set, Ordinals ordinals) {
    List<Pod> covered = ordinals.wanted().stream().filter(budget::covers).toList();
    // A label that the application sets, such as a role, may come back with any pod that is down.
    int unlabelled =
        budget.selector().matches(set.template().labels())
            ? set.replicas() - ordinals.wanted().size()
            : (int)
                ordinals.down().stream()
                    .filter(index -> ordinals.at(index).filter(budget::covers).isEmpty())
                    .count();
    int members = covered.size() + unlabelled + budget.neighbours().wanted();
    int scale = set.replicas() + budget.neighbours().wanted();
    int required =
        budget.maxUnavailable().isSet()
            ? scale - budget.maxUnavailable().resolve(scale, true).orElse(0)
            : budget.minAvailable().resolve(scale, true).orElse(0);
    long healthy =
        covered.stream().filter(pod -> pod.ready() && !pod.meta().deleting()).count()
            + budget.neighbours().healthy();
    // With neither amount, as charts render a 0, Kubernetes allows no eviction.
    boolean hasAmount = budget.maxUnavailable().isSet() || budget.minAvailable().isSet();
    return new BudgetUse(budget, hasAmount ? members - required : 0, (int) (members - healthy));
  }

  /** Even with all its pods healthy. Such a budget is about drains. */
  public boolean neverAllows() {
    return spare <= 0;
  }

  /**
   * Of several budgets over one pod Kubernetes keeps only one up to date, so their status says
   * nothing.
   */
  public boolean allowsNow(boolean several) {
    return down < spare && (budget.allowedNow() > 0 || budget.uncounted() || several);
  }

  public boolean shared() {
    return budget.neighbours().wanted() > 0;
  }

  public boolean neighbourIsDown() {
    return budget.neighbours().healthy() < budget.neighbours().wanted();
  }
}
