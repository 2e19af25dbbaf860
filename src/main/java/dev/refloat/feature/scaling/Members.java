package dev.refloat.feature.scaling;

import dev.refloat.api.CheckSpec;
import dev.refloat.api.StageTracking;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.stage.SpotCheck;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.Comparator;
import java.util.Optional;

/**
 * A StatefulSet's pods as members: how many there are and are to be, and which one is leaving or
 * joining.
 */
record Members(StagedRollout rollout, StatefulSet set, Optional<MemberNote> note) {
  static Members of(StagedRollout rollout) {
    StatefulSet set = (StatefulSet) rollout.child();
    return new Members(rollout, set, MemberNote.on(set));
  }

  int count() {
    return set.replicas();
  }

  int asked() {
    return rollout.desired().asked().replicas().orElse(count());
  }

  boolean shrinks() {
    return 0 < asked() && asked() < count();
  }

  Ordinals ordinals() {
    return Ordinals.of(rollout.context(), set);
  }

  /** The note, if it says that the highest member is leaving. */
  Optional<MemberNote> leaving() {
    return note.filter(found -> found.leaving() && found.index(set) == count() - 1);
  }

  /** The note, if it says that a member is joining which the set has room for. */
  Optional<MemberNote> joining() {
    return note.filter(
        found -> !found.leaving() && found.index(set) >= 0 && found.index(set) < count());
  }

  /** The checks of the member that joins, as status has them. */
  SpotCheck checkAfterJoin() {
    return SpotCheck.stored(
        rollout, CheckSpec.When.After, "joined", note.map(MemberNote::text).orElse(""));
  }

  /**
   * The joining member, if a check has trouble with it. The check's answer is the one in status, so
   * that the stages before scaling see what the gate sees.
   */
  Optional<Pod> unableToJoin() {
    Optional<String> inTrouble = checkAfterJoin().task().trouble().map(StageTracking.Last::about);
    return joining()
        .flatMap(this::podOf)
        .filter(pod -> inTrouble.equals(Optional.of(StagedRollout.key(pod))));
  }

  Optional<Pod> podOf(MemberNote member) {
    return ordinals().at(member.index(set)).filter(Pod::stays);
  }

  /**
   * An available pod that stays, for a hook to talk to. If none is available, any other that has an
   * address.
   */
  Optional<Pod> peer() {
    return ordinals().wanted().stream()
        .filter(
            pod ->
                pod.stays()
                    && !pod.ip().isEmpty()
                    && note.filter(member -> member.pod().equals(pod.name())).isEmpty())
        .min(
            Comparator.comparing((Pod pod) -> !pod.ready())
                .thenComparing(pod -> !rollout.stays(pod)));
  }

  /** Whether the pod at that index is down, and is likely to be back by itself in a moment. */
  boolean isStarting(long index) {
    RolloutContext context = rollout.context();
    return ordinals().down().contains(index)
        && ordinals()
            .at(index)
            .map(
                pod ->
                    !pod.fails() && !pod.unreadyFor(context.options().stuckAfter(), context.now()))
            .orElse(context.snapshot().facts().creationFailure().isEmpty());
  }
}
