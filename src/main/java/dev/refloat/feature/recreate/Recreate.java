package dev.refloat.feature.recreate;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.DesiredState;
import dev.refloat.core.Obstacle;
import dev.refloat.core.Outcome;
import dev.refloat.core.Phase;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.admission.Admission;
import dev.refloat.core.admission.SizeLimits;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.core.status.RecreateProgress;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.RecreatePlan;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.Revision;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.PodTemplate;
import java.util.List;
import java.util.Optional;

/**
 * Replaces a child and keeps its pods and claims. One procedure serves recovery and immutable
 * changes:
 *
 * <ol>
 *   <li>Dry-run the replacement, and wait for the child to settle.
 *   <li>Write the record, which holds all that the later steps need.
 *   <li>Protect the claims ({@link DeleteOldChild}).
 *   <li>Make the record the controller of the pods or ReplicaSets, so that no other can adopt them,
 *       and a second owner of the revisions.
 *   <li>Orphan-delete the child, do the work of the gap, create the replacement ({@link
 *       CreateReplacement}).
 *   <li>Hand everything over to the replacement, then drop the record ({@link ReleasePods}).
 * </ol>
 *
 * <p>No phase is stored. Each pass reads it off the cluster, so it does not matter after which
 * write the operator stopped. A pod always has a living owner, so the collector never takes it.
 */
public final class Recreate implements Phase {
  static Optional<Obstacle> obstacle(RolloutContext context, Child child, Child replacement) {
    Admission admission = new Admission(context);
    return admission
        .ofReplacement(replacement)
        .or(() -> SizeLimits.ofRecord(context, child, replacement))
        .or(
            () ->
                admission.ofDeletion(
                    new Action.DryRun(RecreateWrites.orphan(child)), context.title()));
  }

  public static Outcome begin(
      RolloutContext context, Child child, Child replacement, String why, Optional<Pod> stuck) {
    RecreatePlan plan =
        RecreatePlan.of(
            context.desired().workload().meta().uid(),
            context.desired().wanted(),
            why,
            child,
            replacement.withoutAnnotation(Keys.REFUSED),
            templateInForce(context, child, replacement, stuck.isPresent()),
            stuck,
            resumesRollout(context, child, replacement));
    StatusMessage status = RecreateProgress.status(context, plan);
    return new Act(
        RecreateWrites.createRecord(child.kind(), plan, context.desired().owner()),
        status,
        EventReason.RecreateStarted.saying(status.message()));
  }

  /**
   * Empty if there is no recreate, or if it waits for nothing that should hold up edits and
   * recovery.
   */
  @Override
  public Optional<Outcome> next(RolloutContext context) {
    return context
        .snapshot()
        .record()
        .flatMap(
            record ->
                record.meta().deleting()
                    ? StuckOrphaning.end(context, record, ApiType.REVISION, record.meta())
                    : ownerOfRecord(context, record).or(() -> phase(context, record)));
  }

  /**
   * Deleting the resource must end as its policy says at that moment, and the record's owner
   * decides that.
   */
  private static Optional<Outcome> ownerOfRecord(RolloutContext context, RecreateRecord record) {
    Optional<DesiredState> author =
        context
            .ifResource()
            .filter(desired -> desired.workload().meta().uid().equals(record.plan().resourceUid()));
    if (author.isEmpty()) {
      boolean doomed = record.meta().ownedBy(record.plan().resourceUid());
      return doomed
          ? Optional.of(RecreateOutcomes.awaiting(context, record, "the garbage collector"))
          : Optional.empty();
    }
    if (author.get().ownershipHolds(record.meta())) {
      return Optional.empty();
    }
    return Optional.of(
        RecreateOutcomes.take(
            context, record, RecreateWrites.ownRecord(record.meta(), author.get().owner())));
  }

  private static Optional<Outcome> phase(RolloutContext context, RecreateRecord record) {
    Optional<Child> child = context.snapshot().child();
    if (child.isEmpty()) {
      return Optional.of(new CreateReplacement(context, record).next());
    }
    if (!child.get().uid().equals(record.plan().oldUid())) {
      return new ReleasePods(context, record, child.get()).next();
    }
    Outcome outcome = new DeleteOldChild(context, record, child.get()).next();
    // A recovery that may not recreate can still replace the pod, which then cancels this record.
    boolean yields =
        record.plan().stuckPodUid() != null
            && context.ifResource().isPresent()
            && context.refusal(outcome).isPresent();
    return yields ? Optional.empty() : Optional.of(outcome);
  }

  /**
   * The template of the old set's revision in force, for the {@link InterimChild} of a set in
   * mid-rollout. A recovery, a partition or an unproven release needs it. Otherwise it is recorded
   * in case a partition follows, but not if a missing or added pod would start on it.
   */
  private static Optional<PodTemplate> templateInForce(
      RolloutContext context, Child old, Child replacement, boolean recovery) {
    if (!(old instanceof StatefulSet set && replacement instanceof StatefulSet coming)) {
      return Optional.empty();
    }
    boolean matters =
        recovery
            || coming.strategy().partition() > 0
            || (context.options().rollout().testsReleases() && context.desired().asksForUnproven())
            || (Ordinals.of(context, set).complete() && coming.replicas() <= set.replicas());
    boolean rolling = !set.hasOneRevision() || changesTemplate(set, coming);
    String inForce = revisionInForce(context, set);
    return context.snapshot().historyOf(set).stream()
        .filter(
            revision ->
                matters
                    && rolling
                    && (coming.strategy().rolling() || context.options().gated())
                    && revision.meta().name().equals(inForce))
        .findFirst()
        .map(Revision::template)
        .filter(
            template ->
                coming.selector().matches(template.labels())
                    && !set.changesTo(coming).changesClaims());
  }

  /**
   * The current revision, unless no pod has that any more. Under OnDelete it does not advance, and
   * a new set that learnt no other would bring each lost pod back on an unproven release.
   */
  private static String revisionInForce(RolloutContext context, StatefulSet set) {
    Ordinals ordinals = Ordinals.of(context, set);
    List<String> ofPods = ordinals.wanted().stream().map(Pod::revision).toList();
    boolean outdated =
        context.options().rollout().testsReleases()
            && context.desired().asksForUnproven()
            && ordinals.complete()
            && !ofPods.contains(set.currentRevision());
    return ofPods.stream()
        .filter(
            revision ->
                outdated
                    && GoodTemplate.digestsOf(context, set, revision)
                        .filter(context.trackingIgnoringCrash()::isGood)
                        .isPresent())
        .findFirst()
        .orElse(set.currentRevision());
  }

  /**
   * Whether a change from OrderedReady to Parallel would resume a stopped rollout. OrderedReady
   * stops at any unready pod, while Parallel goes on as far as its allowance lets it.
   */
  public static boolean resumesRollout(RolloutContext context, Child old, Child coming) {
    if (!(old instanceof StatefulSet set && coming instanceof StatefulSet replacement)) {
      return false;
    }
    Ordinals ordinals = Ordinals.of(context, set);
    RolloutPolicy policy = RolloutPolicy.of(context, set);
    boolean pending =
        changesTemplate(set, replacement)
            || policy.reach(ordinals).stream().anyMatch(pod -> !set.hasUpdateRevision(pod));
    return policy.rolls()
        && !set.parallel()
        && replacement.parallel()
        && pending
        && ordinals.firstUnavailable().isPresent();
  }

  private static boolean changesTemplate(Child set, Child replacement) {
    return !replacement.template().equals(set.template());
  }
}
