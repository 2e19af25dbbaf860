package dev.refloat.core.admission;

import dev.refloat.core.Answer;
import dev.refloat.workload.Footprint;
import dev.refloat.workload.Quota;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Whether what a full quota refuses now would fit once the object that it replaces is gone. */
final class QuotaFit {

  private QuotaFit() {}

  static boolean childFits(Answer.Refused refusal) {
    if (refusal.quota().isEmpty()) {
      return false;
    }
    Answer.ExceededQuota exceeded = refusal.quota().get();
    // The old child frees just what the new one takes, which is no help if the quota was lowered.
    Set<String> counted = exceeded.requested().keySet();
    return exceeded.all().stream()
        .allMatch(
            quota ->
                quota.hard().entrySet().stream()
                    .noneMatch(
                        hard ->
                            counted.contains(hard.getKey())
                                && quota.used(hard.getKey()).compareTo(hard.getValue()) > 0));
  }

  /** The server names only the first quota that is exceeded, so all of them are checked. */
  static boolean podFits(Answer.Refused refusal, Footprint pod, Optional<Footprint> old) {
    if (refusal.quota().isEmpty() || old.isEmpty()) {
      return false;
    }
    Answer.ExceededQuota exceeded = refusal.quota().get();
    Map<String, BigDecimal> usage = new HashMap<>(pod.usage());
    usage.putAll(exceeded.requested());
    Footprint admitted = new Footprint(usage, pod.priorityClass(), pod.scopes());
    return exceeded.all().stream()
        .filter(quota -> quota.name().equals(exceeded.name()) || quota.counts(admitted))
        .allMatch(quota -> fits(quota, admitted, old.filter(quota::counts)));
  }

  /**
   * Whether {@link #podFits} has the true figures for that limit. Of what admission added, a
   * refusal tells only the amounts that exceed the quota which it names.
   */
  static boolean weighs(Answer.ExceededQuota first, Footprint pod, Quota quota, String resource) {
    return first.name().equals(quota.name())
        || (first.requested().containsKey(resource) && quota.counts(pod));
  }

  private static boolean fits(Quota quota, Footprint pod, Optional<Footprint> old) {
    for (Map.Entry<String, BigDecimal> hard : quota.hard().entrySet()) {
      String resource = hard.getKey();
      BigDecimal freed = old.map(footprint -> footprint.amount(resource)).orElse(BigDecimal.ZERO);
      BigDecimal after = quota.used(resource).subtract(freed).add(pod.amount(resource));
      if (pod.amount(resource).signum() > 0 && after.compareTo(hard.getValue()) > 0) {
        return false;
      }
    }
    return true;
  }
}
