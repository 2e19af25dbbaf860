package dev.refloat.gate;

import dev.refloat.api.RefloatSpec;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import dev.refloat.workload.render.Replacing;
import java.util.List;

/**
 * Chooses the strategy of a closed set. Under it the controller replaces no pod, and a pod that is
 * lost never returns on an older template than it had.
 *
 * <p>A partition is preferred, since it also spares lost pods a template that is not proven. But a
 * pod can be taken in any order only under OnDelete.
 */
final class Closures {
  private Closures() {}

  /** The closure that the set needs before this pod is taken. */
  static Closure taking(Candidate candidate, SetRollout rollout) {
    if (candidate.cause().keepsTemplate()) {
      return waiting(rollout, true);
    }
    boolean needsNewRevision =
        candidate.cause().comesBack() && !rollout.onWantedRevision(candidate.pod());
    return needsNewRevision && !rollout.set().hasOneRevision()
        ? Closure.ON_DELETE
        : waiting(rollout, false);
  }

  /** The closure that the set needs while no pod is being taken. */
  static Closure waiting(SetRollout rollout, boolean held) {
    return sparingSurplus(rollout, betweenPods(rollout, held));
  }

  private static Closure betweenPods(SetRollout rollout, boolean held) {
    StatefulSet set = rollout.set();
    if (set.hasOneRevision()) {
      return Closure.ALL;
    }
    List<Pod> old = rollout.onOldRevision();
    if (old.isEmpty() && !rollout.awaitsLostPod()) {
      // currentRevision advances only under RollingUpdate, with all pods Ready.
      int floor = rollout.policy().partition();
      boolean advances =
          rollout.ordinals().down().isEmpty()
              && rollout.ordinals().wanted().stream().allMatch(rollout::onWantedRevision);
      boolean keepsOld =
          floor > 0
              && divides(rollout, floor)
              && (!mayHaveHadEither(rollout, floor)
                  || set.closure().filter(Closure.Partition.class::isInstance).isPresent());
      return advances || keepsOld ? new Closure.Partition(floor) : Closure.ON_DELETE;
    }
    if (awaitsNewTemplate(rollout, old)) {
      return Closure.ON_DELETE;
    }
    if (set.closure().orElse(Closure.ON_DELETE) instanceof Closure.Partition kept
        && divides(rollout, kept.at())) {
      return kept;
    }
    int above = old.isEmpty() ? 0 : (int) rollout.ordinals().index(old.get(old.size() - 1)) + 1;
    return above > 0
            && (held || lostPodMustReturnOld(rollout))
            && !mayHaveHadEither(rollout, above)
            && divides(rollout, above)
        ? new Closure.Partition(above)
        : Closure.ON_DELETE;
  }

  /**
   * Whether the partition is to return as soon as a pod has been taken. If not, OnDelete stays
   * while the rollout moves, which spares two writes for each pod.
   */
  private static boolean lostPodMustReturnOld(SetRollout rollout) {
    boolean unproven =
        rollout.stages().filter(CanaryProgress::unproven).isPresent()
            || rollout.updated().stream().noneMatch(Pod::ready);
    return !rollout.ordinals().down().isEmpty() && (unproven || rollout.policy().partition() > 0);
  }

  /** For the write that starts a rollout, when the controller has yet to name the new revision. */
  static Closure starting(SetRollout ahead, StatefulSet live) {
    return sparingSurplus(ahead, atStart(ahead, live));
  }

  /** For a write that moves the first ordinal, and with it the pods that a partition covers. */
  static StatefulSet renumbered(StatefulSet live, StatefulSet coming) {
    boolean divided =
        live.closure()
            .filter(closure -> closure instanceof Closure.Partition && !closure.equals(Closure.ALL))
            .isPresent();
    return divided && coming.firstOrdinal() != live.firstOrdinal()
        ? coming.closedWith(Closure.ON_DELETE)
        : coming;
  }

  /** If a scale-down is undone in time, the controller takes an old pod above the partition. */
  private static Closure sparingSurplus(SetRollout rollout, Closure closure) {
    boolean exposed =
        closure instanceof Closure.Partition partition
            && rollout.ordinals().allSurplus().stream()
                .anyMatch(
                    pod ->
                        rollout.ordinals().index(pod) >= partition.at()
                            && !rollout.onWantedRevision(pod)
                            && !pod.meta().deleting());
    return exposed ? Closure.ON_DELETE : closure;
  }

  private static Closure atStart(SetRollout ahead, StatefulSet live) {
    int floor = ahead.policy().partition();
    // A pod that was lost just before this write must not be the first to try the new template.
    boolean lostPod =
        live.observed()
            && live.hasOneRevision()
            && !ahead.set().hasTemplateOf(live)
            && ahead.ordinals().anyAway(floor, live.replicas());
    if (ahead.onOldRevision().isEmpty() && !lostPod) {
      boolean newerBelow =
          !live.currentRevision().isEmpty()
              && ahead.ordinals().wanted().stream()
                  .anyMatch(
                      pod ->
                          ahead.ordinals().index(pod) < floor
                              && !pod.revision().equals(live.currentRevision()));
      // A missing pod may return on the template before this one, and the controller would take it.
      boolean mayReturnOld =
          !ahead.set().hasTemplateOf(live)
              && ahead.ordinals().anyAway(floor, live.replicas())
              && !ahead.ordinals().anyAway(0, floor);
      return newerBelow || mayReturnOld ? Closure.ON_DELETE : new Closure.Partition(floor);
    }
    boolean allCurrent =
        live.observed()
            && live.hasOneRevision()
            && ahead.ordinals().wanted().stream()
                .allMatch(pod -> pod.revision().equals(live.currentRevision()));
    boolean sameOrdinals =
        live.firstOrdinal() == ahead.set().firstOrdinal()
            && ahead.ordinals().wanted().stream()
                .allMatch(pod -> ahead.ordinals().index(pod) < live.replicas());
    return allCurrent && sameOrdinals && !changesClaims(ahead.set())
        ? new Closure.Partition(Math.max(floor, live.replicas()))
        : Closure.ON_DELETE;
  }

  /**
   * A pod that the old template cannot create, or that the user is told to delete, must come on the
   * new one.
   */
  private static boolean awaitsNewTemplate(SetRollout rollout, List<Pod> old) {
    boolean byHand =
        rollout.options().recoveryStrategy() == RefloatSpec.RecoveryStrategy.None
            && old.stream().anyMatch(pod -> rollout.staysDown(rollout.ordinals().index(pod)));
    return byHand
        || rollout
            .ordinals()
            .down()
            .subSet((long) rollout.policy().partition(), true, Long.MAX_VALUE, true)
            .stream()
            .anyMatch(index -> rollout.ordinals().at(index).isEmpty() && rollout.staysDown(index));
  }

  /**
   * Whether a pod below that partition is gone, or may be going for the new template. Below the
   * user's own partition Refloat takes none.
   */
  private static boolean mayHaveHadEither(SetRollout rollout, int partition) {
    Ordinals ordinals = rollout.ordinals();
    int floor = Math.min(partition, rollout.policy().partition());
    return ordinals.anyAway(floor, partition)
        || ordinals.down().headSet((long) floor).stream()
            .anyMatch(index -> ordinals.at(index).isEmpty());
  }

  private static boolean divides(SetRollout rollout, int partition) {
    String current = rollout.set().currentRevision();
    return !changesClaims(rollout.set())
        && rollout.ordinals().wanted().stream()
            .allMatch(
                pod ->
                    rollout.ordinals().index(pod) < partition
                        ? pod.revision().equals(current)
                        : rollout.onWantedRevision(pod) || pod.meta().deleting());
  }

  /** The old template may mount a claim that the set no longer has. */
  private static boolean changesClaims(StatefulSet set) {
    return Replacing.notedOn(set.meta()).changesClaims();
  }
}
