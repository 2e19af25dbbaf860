package dev.refloat.soak;

import dev.refloat.cluster.Await;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waiting in a soak. It only bounds a run that hangs, and says nothing about speed. */
final class Patience {
  /** A disruption budget may stay used up for two minutes after an eviction. */
  private static final Duration LIMIT = Duration.ofMinutes(4);

  private Patience() {}

  static boolean suffices(BooleanSupplier condition) {
    return Await.within(
        LIMIT,
        () -> {
          if (condition.getAsBoolean()) {
            return true;
          }
          Await.sleep(Duration.ofMillis(200));
          return false;
        });
  }

  static void until(String what, BooleanSupplier condition) {
    if (!suffices(condition)) {
      throw new IllegalStateException("gave up waiting for " + what);
    }
  }
}
