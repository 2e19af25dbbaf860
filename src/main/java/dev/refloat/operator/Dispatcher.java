package dev.refloat.operator;

import dev.refloat.core.read.BeyondLimitsException;
import dev.refloat.kube.ApiException;
import dev.refloat.operator.polling.Lane;
import dev.refloat.operator.polling.Triage;
import dev.refloat.operator.report.Log;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.event.Level;

/** Turns what the watches see into visits, and each visit into a pass and the visit after it. */
final class Dispatcher {
  private static final Duration FIRST_RETRY = Duration.ofMillis(250);
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(10);

  private final Workers workers;
  private final Pass pass;
  private final LabelPass labelPass;
  private final Predicate<Subject> labelled;
  private final Map<Subject, WatchEntry> lastSeen = new ConcurrentHashMap<>();
  private final Map<Subject, Duration> backOffs = new ConcurrentHashMap<>();

  Dispatcher(Workers workers, Pass pass, LabelPass labelPass, Predicate<Subject> labelled) {
    this.workers = workers;
    this.pass = pass;
    this.labelPass = labelPass;
    this.labelled = labelled;
  }

  void changed(Subject subject, WatchEntry resource, Optional<WatchEntry> child) {
    Optional<WatchEntry> before = Optional.ofNullable(lastSeen.put(subject, resource));
    workers.add(subject, Triage.afterEvent(before, resource, child));
  }

  /** Its last pass takes it out of the metrics, and carries on a recreate. */
  void gone(Subject subject) {
    if (workers.started()) {
      workers.add(subject, NextPass.now(Lane.BULK));
    }
  }

  /** For a closed child that has no resource. */
  void leftClosed(Subject subject) {
    workers.add(subject, NextPass.now(Lane.BULK));
  }

  Set<Subject> withoutReplicas() {
    return lastSeen.entrySet().stream()
        .filter(seen -> !seen.getValue().setsReplicas())
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  Optional<NextPass> visit(Subject subject) {
    try {
      Optional<NextPass> next = pass.visit(subject);
      if (next.isEmpty()) {
        lastSeen.remove(subject);
      }
      if (next.isEmpty() && labelled.test(subject)) {
        next = labelPass.run(subject);
      } else {
        labelPass.forget(subject);
      }
      backOffs.remove(subject);
      return next;
    } catch (RuntimeException | Error e) {
      log(subject, e);
      Duration delay =
          backOffs.merge(
              subject,
              FIRST_RETRY,
              (last, first) -> Collections.min(List.of(last.multipliedBy(2), LONGEST_RETRY)));
      Duration asked = e instanceof ApiException server ? server.retryAfter() : Duration.ZERO;
      // It keeps its lane: else overload would put all work into one queue.
      return Optional.of(
          new NextPass(workers.laneOf(subject), Collections.max(List.of(delay, asked))));
    }
  }

  /** Others' trouble in one line, Refloat's own with its stack. */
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
