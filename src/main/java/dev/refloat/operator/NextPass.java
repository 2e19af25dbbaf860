package dev.refloat.operator;

import dev.refloat.operator.polling.Lane;
import java.time.Duration;

/** When to look at a workload, and how pressing that is. */
public record NextPass(Lane lane, Duration delay) {
  public static NextPass now(Lane lane) {
    return new NextPass(lane, Duration.ZERO);
  }
}
