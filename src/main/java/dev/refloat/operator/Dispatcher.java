package dev.refloat.operator;

import dev.refloat.core.read.BeyondLimitsException;
import dev.refloat.kube.ApiException;
import dev.refloat.operator.report.Log;
import dev.refloat.operator.schedule.UnownedPasses;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.event.Level;

/**
 * Brings each wake-up to whoever runs that workload's passes, and keeps a workload from being in
 * two passes at once.
 */
final class Dispatcher implements AutoCloseable {
  /** A resource that the SDK knows, and how to have it reconciled. */
  private record Known(WatchEntry entry, Runnable reconcile) {}

  private final Function<Subject, Optional<Duration>> pass;
  private final UnownedPasses unowned = new UnownedPasses(this::runUnowned);
  private final Map<Subject, Known> resources = new ConcurrentHashMap<>();
  private final Map<Subject, Instant> runningSince = new ConcurrentHashMap<>();
  private final Outages outages = new Outages();
  private final Set<Subject> turnedAway = new HashSet<>();
  private volatile boolean leading;

  /** A pass returns when to look again, if ever. */
  Dispatcher(Function<Subject, Optional<Duration>> pass) {
    this.pass = pass;
  }

  void lead() {
    leading = true;
  }

  void saw(Subject subject, WatchEntry entry, Runnable reconcile) {
    resources.put(subject, new Known(entry, reconcile));
  }

  /** Its last pass takes it out of the metrics, and carries on a recreate. */
  void gone(Subject subject) {
    resources.remove(subject);
    wake(subject);
  }

  void wake(Subject subject) {
    Known known = resources.get(subject);
    if (known != null) {
      known.reconcile().run();
    } else {
      wakeIfUnowned(subject);
    }
  }

  void wakeIfUnowned(Subject subject) {
    if (leading && !resources.containsKey(subject)) {
      unowned.wake(subject);
    }
  }

  Instant workingSince(Subject subject) {
    return outages.workingSince(subject, Instant.now());
  }

  boolean guardsDrains(Subject subject) {
    Known known = resources.get(subject);
    return known != null && known.entry().guardsDrains();
  }

  Set<Subject> withoutReplicas() {
    return resources.entrySet().stream()
        .filter(known -> !known.getValue().entry().setsReplicas())
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  /** Returns when to look again, if ever. It logs what it throws. */
  Optional<Duration> run(Subject subject) {
    // The last pass over a resource may still be running when one of the same name is created. The
    // SDK then keeps the timer of whichever ends last, so both ask for another pass.
    synchronized (this) {
      if (runningSince.putIfAbsent(subject, Instant.now()) != null) {
        turnedAway.add(subject);
        return Optional.of(Pass.AFTER_CONFLICT);
      }
    }
    Optional<Duration> next;
    boolean again;
    try {
      next = pass.apply(subject);
      outages.passSucceeded(subject, Instant.now(), next);
    } catch (RuntimeException e) {
      log(subject, e);
      throw e;
    } catch (Error e) {
      // After an Error the SDK would count this pass as running for ever.
      log(subject, e);
      throw new IllegalStateException(e);
    } finally {
      again = end(subject);
    }
    return again ? Optional.of(Pass.AFTER_CONFLICT) : next;
  }

  /** Returns whether another pass was turned away meanwhile. */
  private synchronized boolean end(Subject subject) {
    runningSince.remove(subject);
    return turnedAway.remove(subject);
  }

  /** Names a pass that has taken longer than that. */
  Optional<String> problem(Duration longest) {
    return runningSince.entrySet().stream()
        .filter(running -> running.getValue().plus(longest).isBefore(Instant.now()))
        .findFirst()
        .map(
            running ->
                "the pass over "
                    + running.getKey().namespace()
                    + "/"
                    + running.getKey().name()
                    + " does not end");
  }

  @Override
  public void close() {
    unowned.close();
  }

  private Optional<Duration> runUnowned(Subject subject) {
    return resources.containsKey(subject) ? Optional.empty() : run(subject);
  }

  /**
   * Logs an API error or an object beyond the limits in one line, and any other failure with its
   * stack trace.
   */
  private static void log(Subject subject, Throwable failure) {
    Log log = Log.of(subject.kind(), subject.namespace(), subject.name());
    if (failure instanceof ApiException server) {
      log.write(Level.WARN, server.words());
    } else if (failure instanceof BeyondLimitsException) {
      log.write(Level.WARN, String.valueOf(failure.getMessage()));
    } else {
      log.write("the pass failed", failure);
    }
  }
}
