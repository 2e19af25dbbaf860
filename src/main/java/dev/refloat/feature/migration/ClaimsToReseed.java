package dev.refloat.feature.migration;

import dev.refloat.api.Reason;
import dev.refloat.core.rollout.ClaimRequests;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.core.rollout.Occasion;
import dev.refloat.core.stage.ReseedInRelease;
import dev.refloat.gate.Cause;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A user has asked for a pod to get empty PVCs. That brings no release further. */
public final class ClaimsToReseed implements Cause {
  @Override
  public List<Pod> pods(SetRollout rollout) {
    return requested(rollout)
        // Without a peer it gets a new template first. That may be what its peers wait for.
        .filter(
            pod ->
                rollout.onWantedRevision(pod)
                    || !new ClaimRequests(rollout.context()).lacksPeer(pod.name()))
        .filter(pod -> !pod.ready() || !waitsForOtherPods(pod, rollout))
        .toList();
  }

  /** The pod that is to be reseeded, if the release goes first. */
  static Optional<Pod> waitingForOtherPods(SetRollout rollout) {
    return requested(rollout)
        .filter(pod -> pod.ready() && waitsForOtherPods(pod, rollout))
        .findFirst();
  }

  private static Stream<Pod> requested(SetRollout rollout) {
    return rollout.ordinals().wanted().stream()
        .filter(
            pod ->
                !pod.meta().deleting()
                    && Replacement.of(rollout.context(), pod.name())
                        .filter(found -> !found.isRestore())
                        .isPresent());
  }

  /**
   * A reseed sorts first, so it would block the pods that it waits for. It is left out until they
   * have gone. A rollout that is not under way has no stages to ask yet.
   */
  private static boolean waitsForOtherPods(Pod pod, SetRollout rollout) {
    return rollout.outdated().beyondController(rollout.ordinals().index(pod))
        || anotherRunsATemplateThatWasGivenUp(pod, rollout)
        || ReseedChecks.blocksRollout(rollout)
        || (rollout.underWay()
            && ReseedInRelease.waitsForRelease(rollout.context(), rollout.set(), pod));
  }

  /** That one goes first. The reseed may wait for its checks, which only its successor can pass. */
  private static boolean anotherRunsATemplateThatWasGivenUp(Pod pod, SetRollout rollout) {
    StatefulSet set = rollout.set();
    return rollout.onOldRevision().stream()
        .filter(other -> !other.equals(pod))
        .map(Pod::revision)
        .filter(revision -> !revision.equals(set.currentRevision()))
        // After a recreate for an added PVC, the current revision is already the new one. A pod on
        // an earlier good revision is then only waiting its turn.
        .anyMatch(
            revision ->
                !set.hasOneRevision()
                    || !GoodTemplate.wasEverGood(rollout.context(), set, revision));
  }

  @Override
  public String purpose() {
    return "get empty PVCs";
  }

  @Override
  public Reason reason() {
    return Reason.Reseeding;
  }

  @Override
  public boolean movesData() {
    return true;
  }

  @Override
  public Optional<Occasion> occasion() {
    return Optional.of(Occasion.MOVE);
  }

  @Override
  public boolean isRequested() {
    return true;
  }

  @Override
  public boolean keepsTemplate() {
    return true;
  }

  /** Else it would wait behind a pod that a step holds. */
  @Override
  public boolean lowestFirst() {
    return true;
  }
}
