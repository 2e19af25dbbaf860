package dev.refloat.plan.admission;

import dev.refloat.json.Quantities;
import dev.refloat.observe.snapshot.Footprint;
import dev.refloat.observe.snapshot.Quota;
import dev.refloat.plan.step.Answer;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether what a full quota refuses now would fit once the object that it replaces is gone. */
final class QuotaFit {
  private static final Pattern EXCEEDED =
      Pattern.compile("exceeded quota: (\\S+), requested: (\\S+), used: ");

  private QuotaFit() {}

  static boolean childFits(Answer.Refused refusal) {
    Matcher exceeded = EXCEEDED.matcher(refusal.words());
    if (!exceeded.find()) {
      return false;
    }
    // The old child frees just what the new one takes, which is no help if the quota was lowered.
    Set<String> counted = requested(exceeded).keySet();
    return refusal.quotas().stream()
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
    Matcher exceeded = EXCEEDED.matcher(refusal.words());
    if (!exceeded.find() || old.isEmpty()) {
      return false;
    }
    // The server's figures include what admission added, such as default requests and sidecars.
    Map<String, BigDecimal> usage = new HashMap<>(pod.usage());
    usage.putAll(requested(exceeded));
    Footprint admitted = new Footprint(usage, pod.priorityClass(), pod.hasDeadline());
    return refusal.quotas().stream()
        .filter(quota -> quota.name().equals(exceeded.group(1)) || quota.counts(admitted))
        .allMatch(quota -> fits(quota, admitted, old.filter(quota::counts)));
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

  private static Map<String, BigDecimal> requested(Matcher exceeded) {
    Map<String, BigDecimal> amounts = new HashMap<>();
    for (String entry : exceeded.group(2).split(",", -1)) {
      int equals = entry.indexOf('=');
      Quantities.parse(entry.substring(equals + 1))
          .ifPresent(amount -> amounts.put(entry.substring(0, Math.max(equals, 0)), amount));
    }
    return amounts;
  }
}
