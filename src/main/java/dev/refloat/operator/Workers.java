package dev.refloat.operator;

import dev.refloat.operator.polling.Agenda;
import dev.refloat.operator.polling.Lane;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** The threads that work off the agenda. The SDK's own queue has one lane, and no order of need. */
public final class Workers implements AutoCloseable {
  private static final Duration LAST_PASSES = Duration.ofSeconds(2);

  private final long epoch = System.nanoTime();
  private final Agenda agenda = new Agenda();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<Subject, Long> runningSince = new HashMap<>();
  private int alive;
  private int wanted;
  private boolean started;
  private boolean closed;

  /** Each pass gives the next visit to its subject, if any, and must not throw. */
  public synchronized void start(int count, Function<Subject, Optional<NextPass>> pass) {
    for (int thread = 0; thread < count && !closed; thread++) {
      alive++;
      wanted++;
      threads.execute(() -> work(pass));
    }
    started = true;
  }

  synchronized boolean started() {
    return started;
  }

  /** A worker that has ended, or one whose pass has taken longer than that. */
  synchronized Optional<String> problem(Duration longestPass) {
    if (alive < wanted && !closed) {
      return Optional.of((wanted - alive) + " of " + wanted + " workers have ended");
    }
    return runningSince.entrySet().stream()
        .filter(pass -> now() - pass.getValue() > longestPass.toNanos())
        .findFirst()
        .map(
            pass ->
                "the pass over "
                    + pass.getKey().namespace()
                    + "/"
                    + pass.getKey().name()
                    + " does not end");
  }

  public synchronized void add(Subject subject, NextPass visit) {
    long before = agenda.nextAt();
    agenda.add(subject, visit.lane(), now() + visit.delay().toNanos());
    if (agenda.nextAt() < before) {
      notifyAll();
    }
  }

  public synchronized void warned(Subject subject) {
    long before = agenda.nextAt();
    agenda.warned(subject, now());
    if (agenda.nextAt() < before) {
      notifyAll();
    }
  }

  synchronized Lane laneOf(Subject running) {
    return agenda.laneOf(running);
  }

  public synchronized Duration roundOfProgress() {
    return agenda.roundOfProgress();
  }

  synchronized void slowDown(Duration pause) {
    agenda.slowDown(now(), now() + pause.toNanos());
  }

  private void work(Function<Subject, Optional<NextPass>> pass) {
    try {
      for (Optional<Subject> next = take(); next.isPresent(); next = take()) {
        Subject subject = next.get();
        try {
          pass.apply(subject).ifPresent(visit -> add(subject, visit));
        } finally {
          done(subject);
        }
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    } finally {
      synchronized (this) {
        alive--;
      }
    }
  }

  private synchronized Optional<Subject> take() throws InterruptedException {
    while (!closed) {
      Optional<Subject> next = agenda.take(now());
      if (next.isPresent()) {
        runningSince.put(next.get(), now());
        return next;
      }
      wait(Math.max(1, TimeUnit.NANOSECONDS.toMillis(agenda.nextAt() - now())));
    }
    return Optional.empty();
  }

  private synchronized void done(Subject subject) {
    long before = agenda.nextAt();
    agenda.done(subject);
    runningSince.remove(subject);
    if (agenda.nextAt() < before) {
      notifyAll();
    }
  }

  private long now() {
    return System.nanoTime() - epoch;
  }

  /** Returns once no pass is running. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    threads.shutdown();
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
