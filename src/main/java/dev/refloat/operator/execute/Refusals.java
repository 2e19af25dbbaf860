package dev.refloat.operator.execute;

import dev.refloat.api.Text;
import dev.refloat.core.Answer;
import dev.refloat.json.Quantities;
import dev.refloat.kube.ApiException;
import dev.refloat.workload.Quota;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Reads what the server says only in words, so that the planner gets it as data. */
public final class Refusals {
  private static final Pattern EXCEEDED =
      Pattern.compile("exceeded quota: (\\S+), requested: (\\S+), used: ");
  private static final Pattern MISSING =
      Pattern.compile(
          "no (PriorityClass) with name (\\S+) was found|(serviceaccount|RuntimeClass) \"([^\"]+)\""
              + " not found");

  // The server gives a pod's token volume a new name each time, which would change the message.
  private static final Pattern TOKEN_VOLUME = Pattern.compile("kube-api-access-[a-z0-9]{5}");

  private Refusals() {}

  /** The quotas are read only if one of them is the cause. */
  public static Answer.Refused of(ApiException refusal, Supplier<List<Quota>> quotas) {
    String words = refusal.words();
    return new Answer.Refused(
        TOKEN_VOLUME.matcher(Text.clause(words)).replaceAll("kube-api-access"),
        EXCEEDED
            .matcher(words)
            .results()
            .findFirst()
            .map(
                found ->
                    new Answer.ExceededQuota(
                        found.group(1), amounts(found.group(2)), quotas.get())),
        MISSING
            .matcher(words)
            .results()
            .findFirst()
            .map(
                found -> {
                  int group = found.group(1) == null ? 3 : 1;
                  return new Answer.MissingObject(found.group(group), found.group(group + 1));
                }),
        refusal.byDisruptionBudget(),
        refusal.fromWebhook(),
        words.contains("only dynamically provisioned pvc can be resized"),
        words.contains("is forbidden: User \""),
        refusal.code() == 429);
  }

  private static Map<String, BigDecimal> amounts(String list) {
    Map<String, BigDecimal> amounts = new HashMap<>();
    for (String entry : list.split(",", -1)) {
      int equals = entry.indexOf('=');
      Quantities.parse(entry.substring(equals + 1))
          .ifPresent(amount -> amounts.put(entry.substring(0, Math.max(equals, 0)), amount));
    }
    return amounts;
  }
}
