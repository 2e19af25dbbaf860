package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A strategy's number or percentage, as it is written; empty if it is unset. */
public record Amount(String text, boolean number) {
  private static final Pattern PERCENT = Pattern.compile("([0-9]{1,6})%");

  public static Amount of(JsonNode value) {
    return new Amount(value.asText(), value.isInt());
  }

  public boolean isSet() {
    return !text.isEmpty();
  }

  /** As Kubernetes' controllers do it. Empty if it is neither a number nor a percentage. */
  public OptionalInt resolve(int replicas, boolean roundUp) {
    if (number) {
      return OptionalInt.of(Integer.parseInt(text));
    }
    Matcher percent = PERCENT.matcher(text);
    return percent.matches()
        ? OptionalInt.of(
            (int)
                Math.min(
                    Integer.MAX_VALUE,
                    (Long.parseLong(percent.group(1)) * replicas + (roundUp ? 99 : 0)) / 100))
        : OptionalInt.empty();
  }
}
