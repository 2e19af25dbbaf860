package dev.refloat.operator;

import dev.refloat.core.Feature;
import dev.refloat.core.FeatureList;
import dev.refloat.core.apply.ApplyEdit;
import dev.refloat.core.apply.CreateChild;
import dev.refloat.core.apply.OrphanFirst;
import dev.refloat.core.apply.OutOfReach;
import dev.refloat.core.apply.RetainClaims;
import dev.refloat.core.apply.ScaleForAutoscaler;
import dev.refloat.core.drive.AskStages;
import dev.refloat.core.drive.DeploymentRollout;
import dev.refloat.core.drive.MissedDeadline;
import dev.refloat.core.drive.ReplacePods;
import dev.refloat.core.drive.RunHelperPods;
import dev.refloat.core.read.FreezeReads;
import dev.refloat.core.status.StageWarnings;
import dev.refloat.feature.canary.AtZero;
import dev.refloat.feature.canary.CanaryStage;
import dev.refloat.feature.canary.GuardCanaries;
import dev.refloat.feature.canary.HeldScaleUp;
import dev.refloat.feature.canary.OverwrittenDeployment;
import dev.refloat.feature.canary.Pins;
import dev.refloat.feature.canary.ScalingInAPause;
import dev.refloat.feature.checks.BeforeChecks;
import dev.refloat.feature.checks.ChecksPass;
import dev.refloat.feature.checks.ChecksStage;
import dev.refloat.feature.checks.FailsCheck;
import dev.refloat.feature.checks.RollbackChecksStage;
import dev.refloat.feature.claims.ClaimSync;
import dev.refloat.feature.claims.ClaimTemplates;
import dev.refloat.feature.claims.ClaimWarnings;
import dev.refloat.feature.claims.PendingResize;
import dev.refloat.feature.config.ConfigExists;
import dev.refloat.feature.config.ConfigPreview;
import dev.refloat.feature.config.ConfigReads;
import dev.refloat.feature.config.ConfigStatus;
import dev.refloat.feature.config.CopyConfig;
import dev.refloat.feature.config.LeftoverCopies;
import dev.refloat.feature.config.TendCopies;
import dev.refloat.feature.drains.AnswerDrains;
import dev.refloat.feature.drains.DrainGoesFirst;
import dev.refloat.feature.drains.DrainStage;
import dev.refloat.feature.drains.DrainWarning;
import dev.refloat.feature.drains.DrainedPodsStage;
import dev.refloat.feature.drains.OthersChecked;
import dev.refloat.feature.groups.GroupHasRoom;
import dev.refloat.feature.groups.GroupReads;
import dev.refloat.feature.groups.GroupStage;
import dev.refloat.feature.groups.GroupWait;
import dev.refloat.feature.groups.Turns;
import dev.refloat.feature.leader.LeaderLast;
import dev.refloat.feature.leader.LeaderStage;
import dev.refloat.feature.leader.LeaderWarning;
import dev.refloat.feature.leader.StepDown;
import dev.refloat.feature.migration.ClaimMoves;
import dev.refloat.feature.migration.ClaimsToReseed;
import dev.refloat.feature.migration.ClaimsToRestore;
import dev.refloat.feature.migration.CopyIsReady;
import dev.refloat.feature.migration.FirstPods;
import dev.refloat.feature.migration.Migration;
import dev.refloat.feature.migration.MoveReads;
import dev.refloat.feature.migration.MovedClaims;
import dev.refloat.feature.migration.NamespaceDeletion;
import dev.refloat.feature.migration.PeerIsReady;
import dev.refloat.feature.migration.ReseedChecks;
import dev.refloat.feature.migration.ReseedReport;
import dev.refloat.feature.migration.RestoreAdvice;
import dev.refloat.feature.migration.RestoreHold;
import dev.refloat.feature.migration.StartMove;
import dev.refloat.feature.migration.StorageReport;
import dev.refloat.feature.migration.TendReplacements;
import dev.refloat.feature.recovery.RecoveryBacksOff;
import dev.refloat.feature.recovery.RecoveryIsOn;
import dev.refloat.feature.recovery.SlowPodsOneAtATime;
import dev.refloat.feature.recovery.SuccessorHasAChance;
import dev.refloat.feature.recovery.UnreadyLongEnough;
import dev.refloat.feature.recovery.UnreadySurplus;
import dev.refloat.feature.recreate.RecoveryByRecreate;
import dev.refloat.feature.recreate.Recreate;
import dev.refloat.feature.recreate.RecreateForEdit;
import dev.refloat.feature.recreate.SoleDependents;
import dev.refloat.feature.resize.FinishResize;
import dev.refloat.feature.resize.NewResources;
import dev.refloat.feature.resize.NotResizable;
import dev.refloat.feature.resize.ResizeEnds;
import dev.refloat.feature.resize.ResizePod;
import dev.refloat.feature.resize.ResizeWarning;
import dev.refloat.feature.rollback.Abort;
import dev.refloat.feature.rollback.FallbackNotes;
import dev.refloat.feature.rollback.Rollback;
import dev.refloat.feature.rollback.RolledBackStatus;
import dev.refloat.feature.scaling.HeldCount;
import dev.refloat.feature.scaling.LowerReplicas;
import dev.refloat.feature.scaling.MemberChecked;
import dev.refloat.feature.scaling.MemberJoins;
import dev.refloat.feature.scaling.MemberLeaves;
import dev.refloat.feature.scaling.NoHookToRejoin;
import dev.refloat.feature.scaling.ScalingDeadline;
import dev.refloat.feature.scaling.ScalingStage;
import dev.refloat.feature.scaling.SurplusMember;
import dev.refloat.feature.snapshots.HoldExposedPods;
import dev.refloat.feature.snapshots.MarkOutdated;
import dev.refloat.feature.snapshots.ReleaseBeforeMove;
import dev.refloat.feature.snapshots.Retention;
import dev.refloat.feature.snapshots.ReturnAsItWas;
import dev.refloat.feature.snapshots.SnapshotCanBeTaken;
import dev.refloat.feature.snapshots.SnapshotFreesClaim;
import dev.refloat.feature.snapshots.SnapshotHold;
import dev.refloat.feature.snapshots.SnapshotReads;
import dev.refloat.feature.snapshots.SnapshotReport;
import dev.refloat.feature.snapshots.SnapshotsReady;
import dev.refloat.feature.snapshots.TakeSnapshots;
import dev.refloat.feature.snapshots.WakeBeforeRelease;
import dev.refloat.feature.steps.StepOpen;
import dev.refloat.feature.steps.StepsStage;
import dev.refloat.feature.trialpod.TrialPassed;
import dev.refloat.feature.trialpod.TrialPodStage;
import dev.refloat.gate.Gate;
import dev.refloat.gate.GateWarnings;
import dev.refloat.gate.LackingClaims;
import dev.refloat.gate.UnsafeRestart;
import dev.refloat.gate.ZoneWarning;
import dev.refloat.gate.cause.LacksClaim;
import dev.refloat.gate.cause.OldRevision;
import dev.refloat.gate.cause.OldServiceOrClaim;
import dev.refloat.gate.method.DeletePod;
import dev.refloat.gate.method.EvictPod;
import dev.refloat.gate.rule.BudgetAllows;
import dev.refloat.gate.rule.ClaimSurvives;
import dev.refloat.gate.rule.EvictionAccepted;
import dev.refloat.gate.rule.NewPodsWork;
import dev.refloat.gate.rule.NodeIsReady;
import dev.refloat.gate.rule.NodeToReturnTo;
import dev.refloat.gate.rule.NotPaused;
import dev.refloat.gate.rule.NotSuspended;
import dev.refloat.gate.rule.OneZone;
import dev.refloat.gate.rule.PodComesBack;
import dev.refloat.gate.rule.WithinMaxUnavailable;
import java.util.Optional;

/**
 * The one list of features. Within each section the order matters, and is the only place that says
 * what comes before what. To add a feature, give it a folder and put its lines here.
 */
public final class Features {
  /** For code that does not know the operator's flags, as a user's command does not. */
  public static final FeatureList ALL = of(Optional.empty(), Optional.empty());

  private Features() {}

  /** The image is that of {@code --copy-image}, and empty if that is not given. */
  public static FeatureList forOperator(String copyImage, Optional<String> shard) {
    return of(Optional.of(copyImage), shard);
  }

  private static FeatureList of(Optional<String> copyImage, Optional<String> shard) {
    Feature[] inOrder = {
      // Reads: what is read besides the workload's own objects.
      new MoveReads(copyImage),
      new SoleDependents(),
      new Pins(),
      new RestoreHold(),
      new SnapshotReads(copyImage.isPresent()),
      new FreezeReads(copyImage.isPresent()),
      new GroupReads(shard),
      new ConfigReads(copyImage.isPresent()),

      // Restraint: each keeps a part of an edit from the child for now, and is given what those
      // before it have left.
      new HeldCount(),
      new AtZero(),
      new HeldScaleUp(),
      new ScalingInAPause(),
      new WakeBeforeRelease(),

      // Phase: the first that has an outcome decides the pass. A recreate that has begun is
      // finished before a move, and a move before the next edit.
      new OrphanFirst(),
      new ReturnAsItWas(),
      new GuardCanaries(),
      new FirstPods(),
      new TakeSnapshots(),
      new HoldExposedPods(),
      new SnapshotHold(),
      new FinishResize(),
      new NamespaceDeletion(),
      new CopyConfig(),
      new Recreate(),
      new RetainClaims(),
      new ScaleForAutoscaler(),
      new Migration(),
      new TendReplacements(),
      new CreateChild(),
      new OutOfReach(),
      new OverwrittenDeployment(),
      new Abort(),
      new NoHookToRejoin(),
      new LackingClaims(),
      new ApplyEdit(),
      new ReplacePods(),

      // WhenIdle: it gets a pass in which no phase has anything to do.
      new AnswerDrains(),
      new Retention(),
      new TendCopies(),
      new MarkOutdated(),

      // What ApplyEdit and CreateChild call on.
      new RecreateForEdit(),
      new ClaimTemplates(),
      new MovedClaims(),
      new FallbackNotes(),

      // RolloutDriver: what ReplacePods calls on, for each kind.
      new Gate(),
      new DeploymentRollout(),

      // Stage: each is told how far those before it have come.
      new TrialPodStage(),
      new ChecksStage(),
      new StepsStage(),
      new RollbackChecksStage(),
      new CanaryStage(),
      new LeaderStage(),
      new ScalingStage(),
      new GroupStage(),
      new DrainStage(),
      new DrainedPodsStage(),

      // Cause: a pod that has several goes once, for the first.
      new SurplusMember(),
      new UnreadySurplus(),
      new ClaimsToRestore(true),
      new ClaimsToRestore(false),
      new ClaimsToReseed(),
      new LacksClaim(),
      new ReleaseBeforeMove(),
      new ClaimMoves(),
      new NewResources(),
      new NotResizable(),
      new OldRevision(),
      new OldServiceOrClaim(),
      new PendingResize(),
      new FailsCheck(),

      // Rule, Afterwards and Preparation: the first that objects is the one in status.
      new ClaimSurvives(),
      new PeerIsReady(),
      new NodeIsReady(),
      new PodComesBack(),
      new NotPaused(),
      new ResizeEnds(),
      new SnapshotCanBeTaken(),
      new NodeToReturnTo(),
      new ConfigExists(),
      new NewPodsWork(),
      new TrialPassed(),
      new SnapshotFreesClaim(),
      new CopyIsReady(),
      new ChecksPass(),
      new BeforeChecks(),
      new ReseedChecks(),
      new MemberChecked(),
      new MemberJoins(),
      new StepOpen(),
      new WithinMaxUnavailable(),
      new SnapshotsReady(),
      new DrainGoesFirst(),
      new BudgetAllows(),
      new EvictionAccepted(),
      new OneZone(),
      new GroupHasRoom(),
      new OthersChecked(),
      new LeaderLast(),
      new StepDown(),
      new MemberLeaves(),
      new UnreadyLongEnough(),
      new SuccessorHasAChance(),
      new SlowPodsOneAtATime(),
      new NotSuspended(),
      new RecoveryIsOn(),
      new RecoveryBacksOff(),

      // Method: the first that fits takes the pod.
      new LowerReplicas(),
      new ResizePod(),
      new EvictPod(),
      new RecoveryByRecreate(),
      new DeletePod(),

      // WhileWaiting: if no pod can go, the first that has work gets the pass.
      new AskStages(),
      new StartMove(),
      new Rollback(),
      new MissedDeadline(),
      new ScalingDeadline(),
      new RunHelperPods(),
      new ClaimSync(),
      new GroupWait(),

      // Grouping: what a set tells the other sets of its group.
      new Turns(),

      // Reports: status is rendered last.
      new RolledBackStatus(),
      new RestoreAdvice(),
      new ConfigStatus(),
      new StageWarnings(),
      new ClaimWarnings(),
      new GateWarnings(),
      new UnsafeRestart(),
      new LeaderWarning(),
      new ZoneWarning(),
      new DrainWarning(),
      new ResizeWarning(),
      new StorageReport(),
      new ReseedReport(),
      new SnapshotReport(),

      // For plan, and for what outlives a resource.
      new ConfigPreview(),
      new LeftoverCopies(),
    };
    return new FeatureList(inOrder);
  }
}
