package dev.refloat.gate;

import dev.refloat.api.StatusMessage;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.Occasion;
import dev.refloat.core.status.TrackingUpdate;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * A pod that must go.
 *
 * @param index its ordinal, counted from the set's first
 * @param stuck whether it is visibly broken, or has been unready for too long since the template
 *     changed
 * @param due whether it is unready, and a Parallel controller would take it now but for the closed
 *     gate
 */
public record Candidate(Pod pod, Cause cause, long index, boolean stuck, boolean due) {
  static Candidate of(Pod pod, Cause cause, SetRollout rollout) {
    StatefulSet set = rollout.set();
    RolloutContext context = rollout.context();
    long index = rollout.ordinals().index(pod);
    boolean stuck = pod.visiblyBroken() || waitedOut(pod, rollout);
    boolean due =
        set.closed()
            && set.parallel()
            && !context.snapshot().unmanaged()
            && cause.takenByController()
            && !pod.ready()
            && isNextInLine(index, rollout);
    return new Candidate(pod, cause, index, !pod.ready() && stuck, due);
  }

  /**
   * Whether {@code stuckAfterSeconds} have passed since it became unready and the template changed.
   */
  public boolean unreadyForStuckAfter(SetRollout rollout) {
    return !ready() && waitedOut(pod, rollout);
  }

  private static boolean waitedOut(Pod pod, SetRollout rollout) {
    RolloutContext context = rollout.context();
    Instant since =
        Collections.max(
            List.of(
                pod.since(),
                TrackingUpdate.rolloutStart(context, rollout.workload(), rollout.set())));
    return !context.now().isBefore(since.plus(rollout.options().stuckAfter()));
  }

  /** Whether all pods above that index are updated and available. */
  public static boolean isNextInLine(long index, SetRollout rollout) {
    return rollout.ordinals().down().higher(index) == null
        && rollout.ordinals().from((int) index + 1).stream().allMatch(rollout::onWantedRevision);
  }

  /** Whether it is stuck on an old revision, so that its successor may well work. */
  public boolean stuckOnOldRevision(SetRollout rollout) {
    return stuck && cause.comesBack() && !cause.movesData() && !rollout.updated().contains(pod);
  }

  public Occasion occasion(SetRollout rollout) {
    if (cause.occasion().isPresent()) {
      return cause.occasion().get();
    }
    if (cause.drains()) {
      return Occasion.DRAIN;
    }
    if (cause.scalesDown()) {
      return Occasion.SCALE_DOWN;
    }
    return cause.movesData() && rollout.onWantedRevision(pod)
        ? Occasion.MOVE
        : rollout.rollsBack() ? Occasion.ROLLBACK : Occasion.RELEASE;
  }

  /**
   * Whether it may go while a later edit is held. Beside a scale-down's, only those pods do that
   * the controller would have gone on taking.
   *
   * @param stopped whether that edit asks for another template or strategy
   */
  public boolean goesDuringHold(boolean stopped) {
    return cause.scalesDown()
        || (cause.takenByController() && !recovery() && !(stopped && ready()));
  }

  public boolean ready() {
    return pod.ready();
  }

  /**
   * Whether taking this pod is a recovery: it is unready, and Kubernetes would not replace it by
   * itself.
   */
  public boolean recovery() {
    return !ready() && !due && !cause.isRequested();
  }

  public StatusMessage status(SetRollout rollout) {
    return cause.reason().saying(subject(rollout));
  }

  /** The sentence of status that names it. */
  public String subject(SetRollout rollout) {
    String name = "Pod " + pod.name() + " of " + rollout.context().title();
    if (stuckOnOldRevision(rollout)) {
      return name + " is stuck on old revision " + pod.revision() + ": it " + pod.trouble() + ".";
    }
    if (cause.keepsPod()) {
      return name + " is to be resized in place.";
    }
    return name
        + (ready() || cause.scalesDown() ? "" : " " + pod.trouble() + ", and")
        + " must go to "
        + purpose(rollout)
        + ".";
  }

  /** Completes "Pod db-2 must go to". */
  public String purpose(SetRollout rollout) {
    return cause.purpose()
        + cause
            .whyNotResized(pod, rollout)
            .map(why -> ", and cannot be resized: " + why)
            .orElse("");
  }
}
