package dev.refloat.operator;

import java.time.Duration;

/** When to look at a workload, and how pressing that is. */
record Visit(Lane lane, Duration delay) {
  static Visit now(Lane lane) {
    return new Visit(lane, Duration.ZERO);
  }
}
