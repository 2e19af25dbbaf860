package dev.refloat.workload.render;

/** The strategy of a closed child: one under which its controller replaces no pod. */
public sealed interface Closure {
  Closure ON_DELETE = new OnDelete();
  Closure PAUSED = new Paused();

  /** Above every pod that there is or will be. */
  Closure ALL = new Partition(Integer.MAX_VALUE);

  /** A pod that is lost returns on the update revision. */
  record OnDelete() implements Closure {}

  /** A pod that is lost below it returns on the current revision. */
  record Partition(int at) implements Closure {}

  /** For a Deployment. */
  record Paused() implements Closure {}
}
