package dev.refloat.core;

import java.time.Duration;

/**
 * How soon a wait is looked at again.
 *
 * @param slowsDown whether the delay grows once the wait has lasted
 */
public record Pace(Duration delay, boolean slowsDown) {
  public static final Pace USUAL = slowing(Duration.ofSeconds(1));

  public static Pace slowing(Duration first) {
    return new Pace(first, true);
  }

  /** For a wait that adds to a pod's downtime. */
  public static Pace steady(Duration delay) {
    return new Pace(delay, false);
  }
}
