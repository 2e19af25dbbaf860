package dev.refloat.gate;

import dev.refloat.api.Reason;
import dev.refloat.core.Action;
import dev.refloat.core.Feature;
import dev.refloat.core.rollout.Occasion;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;

/**
 * Why a pod must go. A pod that has several causes goes once, for the first in the list of
 * features.
 */
public interface Cause extends Feature {
  List<Pod> pods(SetRollout rollout);

  /** Completes "Pod db-2 must go to". */
  String purpose();

  /** The reason that status shows while a pod must go for this cause. */
  default Reason reason() {
    return Reason.ReplacingPods;
  }

  /** Whether the controller of an open set takes these pods itself. */
  default boolean takenByController() {
    return false;
  }

  default boolean comesBack() {
    return true;
  }

  /** Whether the pod is changed while it runs, as by a resize in place. */
  default boolean keepsPod() {
    return false;
  }

  /** Why the pod goes, although the resource asks to resize it in place. */
  default Optional<String> whyNotResized(Pod pod, SetRollout rollout) {
    return Optional.empty();
  }

  /** A dry run whose answer may show that its pods have another cause. */
  default Optional<Action.DryRun> question(SetRollout rollout) {
    return Optional.empty();
  }

  /** Whether the pod must be kept from returning until its data is copied. */
  default boolean movesData() {
    return false;
  }

  /** The occasion, if it does not follow from the rollout. */
  default Optional<Occasion> occasion() {
    return Optional.empty();
  }

  /** Whether a user has asked for this very pod to go. It waits for no step, and is no recovery. */
  default boolean isRequested() {
    return false;
  }

  /** Whether the pod is to return as a lost one would, and not for the wanted template. */
  default boolean keepsTemplate() {
    return false;
  }

  default boolean lowestFirst() {
    return false;
  }

  /**
   * Whether the pod goes by a lower count, which Refloat has kept from the set. It may be missing.
   */
  default boolean scalesDown() {
    return false;
  }

  /** Whether somebody else is to evict the pod, and Refloat only says when. */
  default boolean drains() {
    return false;
  }

  /**
   * Whether what is being done to the pod cannot be called off, so that it is no use to ask the
   * rules again.
   */
  default boolean isUnderWay(SetRollout rollout) {
    return false;
  }
}
