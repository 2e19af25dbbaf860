package dev.refloat.operator;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Knows since when this operator has worked on each workload without a break. Each pass says when
 * the next is due, so a break shows as a pass that succeeds late. That holds whether requests
 * failed or hung, or the process was frozen. Before its first pass, the operator was not at work.
 */
final class Outages {
  private static final Duration LATE = Duration.ofSeconds(10);

  private record Work(Instant since, Instant nextPassDue) {}

  private final Map<Subject, Work> work = new ConcurrentHashMap<>();

  Instant workingSince(Subject subject, Instant now) {
    Work last = work.get(subject);
    return last == null || now.isAfter(last.nextPassDue().plus(LATE)) ? now : last.since();
  }

  /** A pass that asks for no other was the workload's last. */
  void passSucceeded(Subject subject, Instant now, Optional<Duration> next) {
    next.ifPresentOrElse(
        delay -> work.put(subject, new Work(workingSince(subject, now), now.plus(delay))),
        () -> work.remove(subject));
  }
}
