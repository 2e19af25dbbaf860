package dev.refloat.core;

import dev.refloat.api.Verdict;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Quota;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the server said to an action. */
public sealed interface Answer {
  /**
   * The server took it. The child, the claim or the pod is as the server made it, or as it was sent
   * if none came back.
   */
  record Accepted(Optional<Child> child, Optional<Claim> claim, Optional<Pod> pod)
      implements Answer {}

  /**
   * The results of an {@link Action.Call}, by each pod's UID. The map is empty while the call runs,
   * and the end of the call triggers the next pass.
   */
  record Verdicts(Map<String, Verdict> byPod) implements Answer {
    public static final Verdicts PENDING = new Verdicts(Map.of());
  }

  /**
   * The server refused it.
   *
   * @param words the server's message, fit to stand in a sentence and the same from try to try
   * @param byBudget whether a disruption budget refused an eviction
   * @param cannotGrow whether a claim's class does not let it grow
   * @param lacksRight whether Refloat's role does not allow it
   * @param forNow whether it asks to be tried again later, by the code 429
   */
  record Refused(
      String words,
      Optional<ExceededQuota> quota,
      Optional<MissingObject> missing,
      boolean byBudget,
      boolean byWebhook,
      boolean cannotGrow,
      boolean lacksRight,
      boolean forNow)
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
