package dev.refloat.operator.schedule;

import dev.refloat.kube.ApiException;
import dev.refloat.operator.Subject;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Runs the passes over what has no resource. The SDK cannot, since it reconciles only objects that
 * it watches.
 */
public final class UnownedPasses implements AutoCloseable {
  public static final Duration FIRST_RETRY = Duration.ofMillis(250);
  public static final Duration LONGEST_RETRY = Duration.ofSeconds(10);
  private static final Duration LAST_PASSES = Duration.ofSeconds(2);

  private record Due(ScheduledFuture<?> timer) {}

  private final Function<Subject, Optional<Duration>> pass;
  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);
  private final Map<Subject, Due> due = new HashMap<>();

  /** A pass returns when to look again, if ever. One that throws is tried again with a back-off. */
  public UnownedPasses(Function<Subject, Optional<Duration>> pass) {
    this.pass = pass;
  }

  public void wake(Subject subject) {
    schedule(subject, Duration.ZERO, FIRST_RETRY);
  }

  /** A subject waits at most once, and keeps the earlier time. */
  private synchronized void schedule(Subject subject, Duration delay, Duration retry) {
    Due known = due.get(subject);
    if (threads.isShutdown()
        || (known != null
            && (known.timer().getDelay(TimeUnit.MILLISECONDS) <= delay.toMillis()
                || !known.timer().cancel(false)))) {
      return;
    }
    due.put(
        subject,
        new Due(
            threads.schedule(() -> run(subject, retry), delay.toMillis(), TimeUnit.MILLISECONDS)));
  }

  private void run(Subject subject, Duration retry) {
    synchronized (this) {
      due.remove(subject);
    }
    try {
      pass.apply(subject).ifPresent(delay -> schedule(subject, delay, FIRST_RETRY));
    } catch (RuntimeException e) {
      Duration asked = e instanceof ApiException server ? server.retryAfter() : Duration.ZERO;
      schedule(
          subject,
          Collections.max(List.of(retry, asked)),
          Collections.min(List.of(retry.multipliedBy(2), LONGEST_RETRY)));
    }
  }

  /** Returns once no pass is running. */
  @Override
  public void close() {
    synchronized (this) {
      due.values().forEach(waiting -> waiting.timer().cancel(false));
      threads.shutdown();
    }
    try {
      if (!threads.awaitTermination(LAST_PASSES.toMillis(), TimeUnit.MILLISECONDS)) {
        threads.shutdownNow();
        threads.awaitTermination(LAST_PASSES.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
