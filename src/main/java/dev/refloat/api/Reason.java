package dev.refloat.api;

import java.util.Optional;
import java.util.stream.Stream;

/** The reasons of conditions, spelt as users see them. Each belongs to one state. */
public enum Reason {
  RolledOut(State.Ready, Topic.ROUTINE),

  Applying(State.Reconciling, Topic.ROUTINE),
  RollingOut(State.Reconciling, Topic.ROUTINE),
  PodNotReady(State.Reconciling, Topic.FAILING_POD),
  PodTerminating(State.Reconciling, Topic.STUCK_POD),
  NodeNotReady(State.Reconciling, Topic.STUCK_POD),
  Paused(State.Reconciling),
  ConfigChanged(State.Reconciling),
  AwaitingApproval(State.Reconciling),
  StepPaused(State.Reconciling),
  AwaitingGroup(State.Reconciling),
  CheckFailing(State.Reconciling),
  AwaitingLeader(State.Reconciling, Topic.HELD_POD),
  Recreating(State.Reconciling),
  ReplacingPods(State.Reconciling),
  Scaling(State.Reconciling),
  HookFailing(State.Reconciling),
  Migrating(State.Reconciling),
  Restoring(State.Reconciling, Topic.HELD_POD),
  Reseeding(State.Reconciling, Topic.HELD_POD),
  Snapshotting(State.Reconciling),
  Recovering(State.Reconciling, Topic.ROUTINE),
  RecoveryWaiting(State.Reconciling, Topic.STUCK_POD),
  RecoveryBackOff(State.Reconciling, Topic.HELD_POD),
  ChildTerminating(State.Reconciling),
  Retrying(State.Reconciling),

  SpecRefused(State.Stalled),
  PodRefused(State.Stalled),
  ClaimRefused(State.Stalled),
  ClaimRemovalNotAllowed(State.Stalled),
  ClaimNeverBound(State.Stalled, Topic.HELD_POD),
  ConfigHeld(State.Stalled),
  ImmutableChange(State.Stalled),
  ReplacementRefused(State.Stalled),
  WriteRefused(State.Stalled),
  ChildProtected(State.Stalled),
  Forbidden(State.Stalled),
  NameTaken(State.Stalled),
  PodStuck(State.Stalled, Topic.STUCK_POD),
  NoNodeToReturnTo(State.Stalled, Topic.HELD_POD),
  MigrationHeld(State.Stalled, Topic.AWAITS_RETRY),
  RestoreHeld(State.Stalled),
  ReseedHeld(State.Stalled),
  SnapshotImpossible(State.Stalled),
  SnapshotFailed(State.Stalled, Topic.AWAITS_RETRY),
  TrialFailed(State.Stalled, Topic.TRIAL_POD),
  CheckCannotRun(State.Stalled),
  CheckFailed(State.Stalled, Topic.AWAITS_RETRY),
  GroupSpansShards(State.Stalled),
  Suspended(State.Stalled),
  RolledBack(State.Stalled),
  ProgressDeadlineExceeded(State.Stalled);

  /** What a reason is about. Only words for users depend on it, never what the operator does. */
  public enum Topic {
    ROUTINE,
    FAILING_POD,
    STUCK_POD,
    HELD_POD,
    TRIAL_POD,
    AWAITS_RETRY,
    OTHER;

    public boolean isAPod() {
      return this == FAILING_POD || this == STUCK_POD || this == HELD_POD || this == TRIAL_POD;
    }
  }

  private final State state;
  private final Topic topic;

  Reason(State state) {
    this(state, Topic.OTHER);
  }

  Reason(State state, Topic topic) {
    this.state = state;
    this.topic = topic;
  }

  /** The topic of a reason as status has stored it. Another release may have written that. */
  public static Topic topicOf(String stored) {
    return Stream.of(values())
        .filter(reason -> reason.name().equals(stored))
        .findFirst()
        .map(Reason::topic)
        .orElse(Topic.OTHER);
  }

  public Topic topic() {
    return topic;
  }

  public State state() {
    return state;
  }

  public StatusMessage saying(String message) {
    return saying(Message.of(Text.line(message)));
  }

  public StatusMessage saying(Message words) {
    return new StatusMessage(this, words, Optional.empty(), false);
  }
}
