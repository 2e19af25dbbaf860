package dev.refloat.api;

/** The reasons of conditions, spelt as users see them. Each belongs to one state. */
public enum Reason {
  RolledOut(State.Ready),

  Applying(State.Reconciling),
  RollingOut(State.Reconciling),
  PodNotReady(State.Reconciling),
  PodTerminating(State.Reconciling),
  NodeNotReady(State.Reconciling),
  Paused(State.Reconciling),
  AwaitingApproval(State.Reconciling),
  StepPaused(State.Reconciling),
  CheckFailing(State.Reconciling),
  AwaitingLeader(State.Reconciling),
  Recreating(State.Reconciling),
  ReplacingPods(State.Reconciling),
  Migrating(State.Reconciling),
  Recovering(State.Reconciling),
  RecoveryWaiting(State.Reconciling),
  RecoveryBackOff(State.Reconciling),
  ChildTerminating(State.Reconciling),
  Retrying(State.Reconciling),

  SpecRefused(State.Stalled),
  PodRefused(State.Stalled),
  ClaimRefused(State.Stalled),
  ClaimRemovalNotAllowed(State.Stalled),
  ClaimNeverBound(State.Stalled),
  ImmutableChange(State.Stalled),
  ReplacementRefused(State.Stalled),
  WriteRefused(State.Stalled),
  ChildProtected(State.Stalled),
  Forbidden(State.Stalled),
  NameTaken(State.Stalled),
  PodStuck(State.Stalled),
  NoNodeToReturnTo(State.Stalled),
  MigrationHeld(State.Stalled),
  TrialFailed(State.Stalled),
  CheckCannotRun(State.Stalled),
  CheckFailed(State.Stalled),
  Suspended(State.Stalled),
  RolledBack(State.Stalled),
  ProgressDeadlineExceeded(State.Stalled);

  private final State state;

  Reason(State state) {
    this.state = state;
  }

  public State state() {
    return state;
  }

  public Standing saying(String message) {
    return new Standing(this, Text.line(message));
  }
}
