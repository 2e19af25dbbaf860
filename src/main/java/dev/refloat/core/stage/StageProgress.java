package dev.refloat.core.stage;

import dev.refloat.api.ScalingState;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Warning;
import dev.refloat.core.Action;
import dev.refloat.core.Objection;
import dev.refloat.workload.Pod;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How far a change has come in one stage. The defaults are those of a stage that holds nothing. */
public interface StageProgress {
  /** Why the whole rollout waits, under the name of the rule that users see. */
  record Hold(String rule, Objection objection, boolean pending) {
    public Hold(String rule, Objection objection) {
      this(rule, objection, false);
    }
  }

  // What the other stages and the gate ask.

  /** Whether the template may count as proven, as far as this stage goes. */
  default boolean passed() {
    return true;
  }

  /** Whether extra pods may be started on the new template. */
  default boolean admitsExtraPods() {
    return true;
  }

  /** Whether the pause of a step must start again. */
  default boolean interruptsSteps() {
    return false;
  }

  /** When the check that answered in this pass was due. Empty in other passes. */
  default Optional<Instant> checkDueAt() {
    return Optional.empty();
  }

  /** Whether this stage holds the rollout, and not merely a pod that is on its way. */
  default boolean holds() {
    return false;
  }

  /** Whether the new template must not reach more pods than Refloat has given it. */
  default boolean limitsRelease() {
    return false;
  }

  /** Whether a missed deadline counts for nothing at this moment, although its clock runs. */
  default boolean excusesDeadline() {
    return false;
  }

  default boolean stopsDeadline() {
    return false;
  }

  default boolean awaitsApproval() {
    return false;
  }

  /** Whether one of its commands runs against that pod, which may be unready meanwhile. */
  default boolean runsAgainst(Pod pod) {
    return false;
  }

  /** The pods that are back, and have yet to pass its checks. */
  default Stream<Pod> unchecked() {
    return Stream.empty();
  }

  /** The names of the pods that may be Ready, and yet no members of their program. */
  default Stream<String> leavingOrJoining() {
    return Stream.empty();
  }

  /** The pods that must start anew, although they are up to date. */
  default List<Pod> toRestart() {
    return List.of();
  }

  /** What keeps the workload from being Ready once no pod is left to go. */
  default Optional<Hold> beforeReady() {
    return Optional.empty();
  }

  /** What keeps a Deployment paused before its own rollout has begun. */
  default Optional<Hold> beforeOwnRollout() {
    return Optional.empty();
  }

  /** What pauses a Deployment again. */
  default Optional<Hold> duringOwnRollout() {
    return Optional.empty();
  }

  // Its work.

  /** The next question or helper pod. It is given the pod that is to go next. */
  default Optional<Action> ask(Optional<Pod> next) {
    return Optional.empty();
  }

  /** Work that no release has asked for. It goes on in a pause, and after a release has failed. */
  default Optional<Action> ownWork() {
    return Optional.empty();
  }

  /** The names of its helper pods that are at work. Any that no stage names is deleted. */
  default Stream<String> helpers() {
    return Stream.empty();
  }

  /** The names of other helper objects that it still needs. */
  default Stream<String> kept(CanaryProgress all) {
    return Stream.empty();
  }

  // What status remembers and shows.

  default List<StageTracking.Task> tasks(boolean proven) {
    return List.of();
  }

  default Optional<StageTracking.StepState> stepState() {
    return Optional.empty();
  }

  default Optional<ScalingState> scaling() {
    return Optional.empty();
  }

  /** Whether it needs status to remember the stages even if the resource asks for none. */
  default boolean needsState() {
    return false;
  }

  /** Whether that state has all that this stage must remember before the next write. */
  default boolean isSavedIn(StageTracking stored) {
    return true;
  }

  /** Why it has failed the rollout, if it has. */
  default Optional<String> failure() {
    return Optional.empty();
  }

  /** What is wrong now, with no advice. It goes into the cause of a rollback. */
  default Optional<String> trouble() {
    return Optional.empty();
  }

  default Stream<Warning> warnings() {
    return Stream.empty();
  }

  default void report(StageReport report) {}
}
