package dev.refloat.core;

import dev.refloat.api.Verdict;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Quota;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the server said to an action. */
public sealed interface Answer {
  /** Yes. The child or the claim is as the server made it, or as it was sent if none came back. */
  record Accepted(Optional<Child> child, Optional<Claim> claim) implements Answer {}

  /** To a call, by each pod's UID. Empty while it is under way; its end brings the next pass. */
  record Verdicts(Map<String, Verdict> byPod) implements Answer {
    public static final Verdicts PENDING = new Verdicts(Map.of());
  }

  /**
   * No.
   *
   * @param words the server's, fit to stand in a sentence and the same from try to try
   * @param byBudget whether a disruption budget refused an eviction
   * @param cannotGrow whether a claim's class does not let it grow
   * @param lacksRight whether Refloat's role does not allow it
   */
  record Refused(
      String words,
      Optional<ExceededQuota> quota,
      Optional<MissingObject> missing,
      boolean byBudget,
      boolean byWebhook,
      boolean cannotGrow,
      boolean lacksRight)
      implements Answer {
    public boolean byQuota() {
      return quota.isPresent();
    }
  }

  /**
   * The first quota that was exceeded.
   *
   * @param requested includes what admission added, such as default requests and sidecars
   * @param all the namespace's quotas
   */
  record ExceededQuota(String name, Map<String, BigDecimal> requested, List<Quota> all) {}

  /** What a pod names, and the cluster lacks. */
  record MissingObject(String kind, String name) {}
}
