package dev.refloat.core.read;

import dev.refloat.api.HelperPodsSpec;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Budget;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds out whether a helper pod would fall under a PodDisruptionBudget, as one for a whole
 * namespace.
 */
public final class HelperBudgets {
  private HelperBudgets() {}

  /** The labels are Refloat's own, to which the user's are added. */
  public static boolean cover(Lists lists, HelperPodsSpec marks, Map<String, String> labels) {
    Map<String, String> all = new HashMap<>(marks.labels());
    all.putAll(labels);
    return Rights.ifAllowed(
            () ->
                lists
                    .ofFew(ApiType.BUDGET, "")
                    .flatMap(object -> Budget.of(object).stream())
                    .anyMatch(budget -> budget.selector().matches(all)))
        .orElse(false);
  }
}
