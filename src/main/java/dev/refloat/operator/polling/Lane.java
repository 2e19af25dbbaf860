package dev.refloat.operator.polling;

import java.time.Duration;

/** The queues that passes wait in, most pressing first. Each gets its turn, so none starves. */
public enum Lane {
  /** A workload in trouble, or in the middle of a recreate. */
  URGENT(Duration.ZERO),
  /** An edit, the end of a rollout, a hold. */
  USUAL(Duration.ZERO),
  /** A new resource, and the first look at a Ready one. */
  BULK(Duration.ZERO),
  /** A look at a rollout that has just had a warning Event. */
  WARNED(Duration.ofMillis(50)),
  /** A look at a rollout that Kubernetes is carrying out by itself. */
  PROGRESS(Duration.ofMillis(100)),
  /** A look at a workload at rest. */
  RESYNC(Duration.ofMillis(50));

  private final long gapNanos;

  Lane(Duration gap) {
    this.gapNanos = gap.toNanos();
  }

  /** The least time between two passes of this lane, which bounds its load on the server. */
  long gapNanos() {
    return gapNanos;
  }
}
