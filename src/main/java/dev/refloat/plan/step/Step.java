package dev.refloat.plan.step;

import dev.refloat.api.Meta;
import dev.refloat.api.Probe;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Freshness;
import dev.refloat.observe.snapshot.MigrationPlan;
import dev.refloat.observe.snapshot.RecreatePlan;
import dev.refloat.render.CanarySet;
import dev.refloat.render.ClaimTemplate;
import dev.refloat.render.ClaimUpgrade;
import dev.refloat.render.CopyPod;
import dev.refloat.render.HelperPod;
import dev.refloat.render.MetadataChange;
import dev.refloat.render.NewClaim;
import dev.refloat.render.ResourceOwner;
import dev.refloat.render.Selector;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The one thing that a pass does. No step owns a claim, and only a migration's deletes one (rule
 * 1).
 */
public sealed interface Step {

  /** The least that the read behind it must be (rule 5). */
  default Freshness needs() {
    return Freshness.FRESH;
  }

  /** Nothing to do but report. */
  record None(@Override Freshness needs) implements Step {}

  /** A dry run. It changes nothing; the planner is asked again with the answer. */
  sealed interface Trial extends Step {}

  /**
   * A dry run that names no version of a pod or claim, and so cannot fail for a cache that is
   * behind.
   */
  sealed interface TrialOfSpec extends Trial {
    @Override
    default Freshness needs() {
      return Freshness.CACHED_NO_EVENTS;
    }
  }

  /** Would the server take this new child, its name aside? */
  record TryCreateChild(Child child) implements TrialOfSpec {}

  /**
   * Would the server take a pod of that name from this child's template? With no owner's UID, an
   * ownerless one.
   */
  record TryCreatePod(Child child, String name, String ownerName, String ownerUid)
      implements TrialOfSpec {}

  /** Would the server take the claim that this template gives that pod? */
  record TryCreateClaim(Child set, ClaimTemplate template, String pod) implements TrialOfSpec {}

  /** Would the server take this child in place of the live one? */
  record TryUpdate(Child child) implements TrialOfSpec {}

  /** Would the server let the pod go? */
  record TryDeletePod(Meta pod) implements Trial {}

  /** Would the server let the claim go? */
  record TryDeleteClaim(Meta claim) implements Trial {}

  /** Would the server let the child go? */
  record TryDeleteChild(Meta child) implements Trial {}

  /** Would the server take this other step? */
  record Try(Step step) implements Trial {
    @Override
    public Freshness needs() {
      return step.needs();
    }
  }

  /**
   * Asks pods or Prometheus, off the workers. A new call for a task ends the one before.
   *
   * @param targets by each pod's UID, its URL or its query
   */
  record Call(String task, String attempt, Probe probe, Map<String, String> targets)
      implements Trial {}

  /** A write that touches only trial, check and canary pods. */
  sealed interface OfHelpers extends Step {}

  /** Creates a trial or check pod. */
  record CreateHelper(HelperPod pod) implements OfHelpers {}

  /** Creates the ReplicaSet of a Deployment's extra pods. */
  record CreateCanary(CanarySet set, int replicas) implements OfHelpers {}

  /** Sets its replicas. */
  record ScaleCanary(Meta set, int replicas) implements OfHelpers {}

  /** Deletes those that have served. */
  record DeleteHelpers(List<Meta> pods, List<Meta> canarySets) implements OfHelpers {}

  /** Creates the record of a migration. */
  record CreateMigration(MigrationPlan plan, Selector selector) implements Step {}

  /** Deletes that record, with any copy pod. */
  record DropMigration(Meta record) implements Step {}

  /** Takes the finalizer from the record of a migration that holds no pod any more. */
  record ReleaseMigration(Meta record) implements Step {}

  /** Puts a migration's finalizer on a pod, or lifts it. */
  record HoldPod(Meta pod, boolean held) implements Step {}

  /** Creates a pod that copies claims. */
  record CreateCopy(CopyPod pod, CopyPod.Variant variant) implements Step {}

  /** Creates a claim for a migration. */
  record CreateClaim(NewClaim claim) implements Step {}

  /**
   * Deletes a claim whose volume is retained and on record, or one of Refloat's own that is not
   * complete.
   */
  record DeleteClaim(Meta claim) implements Step {}

  /** Takes a pod from among a claim's owners. */
  record DisownClaim(Meta claim, String podUid) implements Step {}

  /** Sets a volume's reclaim policy, and notes the one to return to. */
  record SetReclaimPolicy(Meta volume, String policy, Optional<String> former) implements Step {}

  /** Sets a volume's claimRef. With no UID that reserves it for the name. */
  record ReserveVolume(Meta volume, String claim, Optional<String> uid) implements Step {}

  /** Would the server let Refloat change that volume? */
  record TryChangeVolume(String volume) implements Trial {}

  /** Creates the child, and fails if there is one. */
  record CreateChild(Child child, @Override Freshness needs) implements Step {}

  /**
   * Replaces the child, and fails if it changed since it was read.
   *
   * @param keepsEditedTemplate whether a hand edit of the template is still to be put back later
   */
  record UpdateChild(Child child, boolean keepsEditedTemplate, @Override Freshness needs)
      implements Step {
    public UpdateChild(Child child, boolean keepsEditedTemplate) {
      this(child, keepsEditedTemplate, Freshness.FRESH);
    }
  }

  /** Sets or removes an annotation that is no part of the child's manifest. */
  record AnnotateChild(Meta child, String key, Optional<String> value) implements Step {}

  /** Sets whether a set's claims go when it is deleted. */
  record SetWhenDeleted(Meta set, String policy) implements Step {}

  /**
   * Takes the resource from among the child's owners, and sets the annotations that stand in for
   * that.
   */
  record Disown(Child child, Map<String, String> annotations) implements Step {}

  /** Deletes the child and leaves all that it owns. */
  record OrphanChild(Meta child) implements Step {}

  /** Ends that delete, which the garbage collector has not. */
  record FinishOrphaning(Meta child) implements Step {}

  /** Sets the resource's replicas, through its scale. */
  record ScaleResource(Meta resource, int replicas) implements Step {}

  /** Deletes a pod, with its own grace period. A Ready one only where it cannot be evicted. */
  record DeletePod(Meta pod) implements Step {}

  /** Changes labels and annotations of claims. */
  record LabelClaims(Map<Meta, MetadataChange> changes) implements Step {}

  /** Raises the size or changes the attributes class of claims. */
  record UpgradeClaims(Map<Meta, ClaimUpgrade> upgrades) implements Step {}

  /** Takes a Ready pod down, unless a disruption budget objects (rule 7). */
  record Evict(Meta pod) implements Step {
    @Override
    public Freshness needs() {
      return Freshness.BY_NAME;
    }
  }

  /** Creates a set's pod on its update revision, and first the claims of these templates. */
  record CreatePod(Child set, String name, List<ClaimTemplate> claims) implements Step {}

  /** Changes labels so that a new selector matches. */
  record Relabel(Dependents dependents, MetadataChange change) implements Step {}

  /** Creates the record of a recreate. */
  record CreateRecord(RecreatePlan plan, Optional<ResourceOwner> owner) implements Step {}

  /** Sets an annotation of a record, or of another ControllerRevision. */
  record AnnotateRecord(Meta record, String key, String value) implements Step {}

  /** Makes the resource the record's only owner, or leaves it none. */
  record OwnRecord(Meta record, Optional<ResourceOwner> owner) implements Step {}

  /** Deletes the record and leaves whatever it may still own. */
  record DropRecord(Meta record) implements Step {}

  /** Pauses a Deployment and marks it closed, or undoes both. */
  record PauseDeployment(Meta deployment, boolean paused) implements Step {}

  /** Makes the record the controller of pods and ReplicaSets, and a second owner of revisions. */
  record Guard(Meta record, Dependents dependents) implements Step {}

  /** Puts the child in the record's place as their controller, with no moment between. */
  record HandOver(Meta record, Meta child, Dependents dependents) implements Step {}

  /** Takes the controller from among their owners. */
  record DropControllers(Dependents dependents) implements Step {}
}
