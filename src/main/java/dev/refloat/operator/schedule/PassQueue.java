package dev.refloat.operator.schedule;

import java.time.Duration;
import java.util.Comparator;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The threads on which the SDK runs passes. The SDK's own queue has no priorities, and does not
 * slow down for a server that is overloaded.
 */
public final class PassQueue extends ThreadPoolExecutor {
  /** After a slowdown, the pool grows by one thread once this many passes per thread have ended. */
  private static final int PASSES_TO_GROW = 20;

  /** This long after the last pause, the next pass to end restores all threads. */
  private static final Duration CALM_AGAIN = Duration.ofSeconds(30);

  /**
   * The SDK submits a pass without saying which resource it is for. It names the resource to its
   * metrics hook just before, on the same thread.
   */
  private static final ThreadLocal<Priority> NEXT = ThreadLocal.withInitial(() -> Priority.USUAL);

  private record Waiting(long turn, Runnable pass) implements Runnable {
    @Override
    public void run() {
      pass.run();
    }
  }

  private final long epoch = System.nanoTime();
  private final int workers;
  private long pausedUntil;
  private double room;

  public PassQueue(int workers) {
    super(
        workers,
        workers,
        0,
        TimeUnit.SECONDS,
        new PriorityBlockingQueue<>(
            workers, Comparator.comparingLong(pass -> ((Waiting) pass).turn())));
    this.workers = workers;
    this.room = workers;
  }

  /** Gives the priority of the pass that this thread hands over next. */
  public static void announce(Priority priority) {
    NEXT.set(priority);
  }

  @Override
  public void execute(Runnable pass) {
    long turn = now() + NEXT.get().handicapNanos();
    NEXT.remove();
    super.execute(new Waiting(turn, pass));
  }

  /** Whether passes are waiting for a thread. */
  public boolean busy() {
    return !getQueue().isEmpty();
  }

  /** No pass starts for that long, and then half as many at once. */
  public synchronized void slowDown(Duration pause) {
    if (now() >= pausedUntil) {
      resize(Math.max(1, Math.min(room, getActiveCount()) / 2));
    }
    pausedUntil = Math.max(pausedUntil, now() + pause.toNanos());
  }

  @Override
  protected synchronized void beforeExecute(Thread thread, Runnable pass) {
    try {
      while (now() < pausedUntil) {
        TimeUnit.NANOSECONDS.timedWait(this, pausedUntil - now());
      }
    } catch (InterruptedException stopped) {
      thread.interrupt();
    }
  }

  @Override
  protected synchronized void afterExecute(Runnable pass, @Nullable Throwable failure) {
    if (room < workers) {
      resize(
          now() > pausedUntil + CALM_AGAIN.toNanos()
              ? workers
              : Math.min(workers, room + 1 / (PASSES_TO_GROW * room)));
    }
  }

  private void resize(double threads) {
    room = threads;
    // The core size must never be above the largest.
    setCorePoolSize(Math.min((int) threads, getMaximumPoolSize()));
    setMaximumPoolSize((int) threads);
    setCorePoolSize((int) threads);
  }

  private long now() {
    return System.nanoTime() - epoch;
  }
}
