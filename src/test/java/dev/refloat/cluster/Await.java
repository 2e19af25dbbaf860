package dev.refloat.cluster;

import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waiting for a cluster. It needs no test library, so that the demo runs on the jar alone. */
public final class Await {
  public static final Duration PATIENCE = Duration.ofSeconds(90);

  private Await() {}

  public static void until(Supplier<String> what, BooleanSupplier condition) {
    if (!within(PATIENCE, condition)) {
      throw new AssertionError("gave up waiting for " + what.get());
    }
  }

  public static void until(String what, BooleanSupplier condition) {
    until(() -> what, condition);
  }

  /** Whether the condition came true in time. */
  public static boolean within(Duration limit, BooleanSupplier condition) {
    long end = System.nanoTime() + limit.toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() > end) {
        return false;
      }
      sleep(Duration.ofMillis(50));
    }
    return true;
  }

  /** For what is decided by the age of an object, or by a timestamp. */
  public static void untilAfter(Instant time) {
    until("the clock to pass " + time, () -> Instant.now().isAfter(time));
  }

  /** Only for the interval of a poll, the pace of load or faults, and the span of a measurement. */
  public static void sleep(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
