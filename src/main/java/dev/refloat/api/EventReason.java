package dev.refloat.api;

/** The reasons of the Events that announce actions. */
public enum EventReason {
  Created,
  Updated,
  Adopted,
  EditReverted,
  ReplicasSet,
  ConfigCopied,
  ClaimsLabelled,
  ClaimsUpgraded,
  Relabelled,
  TemplateRestored,
  GateClosed,
  GateOpened,
  PodEvicted,
  PodDeleted,
  PodCreated,
  EvictionGranted,
  PodResized,
  RecreateStarted,
  ClaimsProtected,
  ChildOrphaned,
  OrphaningFinished,
  ChildRecreated,
  ChildRestored,
  RecreateCancelled,
  RecreateFinished,
  StuckPodDeleted,
  TrialPassed,
  StepReached,
  StepPassed,
  CheckFailure,
  HandoverEnded,
  HandoverFailure,
  MemberLeft,
  MemberJoined,
  MemberMayBeOut,
  HookFailure,
  ScaledDown,
  SnapshotTaken,
  MigrationStarted,
  CopyVerified,
  ClaimSwapped,
  ClaimFilled,
  VolumeKept,
  MigrationFinished,
  MigrationUndone,
  RestoreStarted,
  RestoreFinished,
  RestoreUndone,
  ReseedStarted,
  ReseedFinished,
  ReseedUndone;

  public Notice saying(String message) {
    return new Notice(name(), Text.line(message), false);
  }

  public Notice warning(String message) {
    return new Notice(name(), Text.line(message), true);
  }
}
