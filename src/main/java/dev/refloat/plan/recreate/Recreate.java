package dev.refloat.plan.recreate;

import dev.refloat.api.Keys;
import dev.refloat.api.Standing;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.RecreatePlan;
import dev.refloat.observe.snapshot.RecreateRecord;
import dev.refloat.observe.snapshot.Revision;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.admission.SizeLimits;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.RolloutPolicy;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.PodTemplate;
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
 * write the operator stopped (rule 8). A pod always has a living owner, so the collector never
 * takes it.
 */
public final class Recreate {

  private Recreate() {}

  public static Optional<Decision> obstacle(
      PlanInput input, DesiredState desired, Child child, Child replacement) {
    Admission admission = new Admission(input, desired.workload());
    return admission
        .ofReplacement(replacement)
        .or(() -> SizeLimits.ofRecord(input, child, replacement))
        .or(() -> admission.ofDeletion(new Step.TryDeleteChild(child.meta()), input.title()));
  }

  public static Decision begin(
      PlanInput input,
      DesiredState desired,
      Child child,
      Child replacement,
      String why,
      Optional<Pod> stuck) {
    RecreatePlan plan =
        RecreatePlan.of(
            desired.workload().meta().uid(),
            desired.wanted(),
            why,
            child,
            replacement.withoutAnnotation(Keys.REFUSED),
            templateInForce(input, child, replacement, stuck.isPresent()),
            stuck,
            resumesRollout(input, child, replacement));
    Standing standing = RecreateDecisions.standing(input, plan);
    return Decision.take(new Step.CreateRecord(plan, desired.owner()), standing)
        .announcing(Notice.Action.RecreateStarted, standing.message());
  }

  /**
   * Empty if there is no recreate, or if it waits for nothing that should hold up edits and
   * recovery.
   */
  public static Optional<Decision> resume(PlanInput input, Optional<DesiredState> desired) {
    return input
        .snapshot()
        .record()
        .filter(record -> !record.meta().deleting())
        .flatMap(
            record ->
                ownerOfRecord(input, desired, record).or(() -> phase(input, desired, record)));
  }

  /**
   * Deleting the resource must end as its policy says at that moment, and the record's owner
   * decides that.
   */
  private static Optional<Decision> ownerOfRecord(
      PlanInput input, Optional<DesiredState> desired, RecreateRecord record) {
    Optional<DesiredState> author =
        desired.filter(i -> i.workload().meta().uid().equals(record.plan().resourceUid()));
    if (author.isEmpty()) {
      boolean doomed = record.meta().ownedBy(record.plan().resourceUid());
      return doomed
          ? Optional.of(RecreateDecisions.awaiting(input, record, "the garbage collector"))
          : Optional.empty();
    }
    if (author.get().ownershipHolds(record.meta())) {
      return Optional.empty();
    }
    return Optional.of(
        RecreateDecisions.take(
            input, record, new Step.OwnRecord(record.meta(), author.get().owner())));
  }

  private static Optional<Decision> phase(
      PlanInput input, Optional<DesiredState> desired, RecreateRecord record) {
    Optional<Child> child = input.snapshot().child();
    if (child.isEmpty()) {
      return Optional.of(new CreateReplacement(input, record).next());
    }
    if (!child.get().uid().equals(record.plan().oldUid())) {
      return new ReleasePods(input, record, child.get()).next();
    }
    Decision decision = new DeleteOldChild(input, desired, record, child.get()).next();
    // A recovery that may not recreate can still replace the pod, which then cancels this record.
    boolean yields =
        record.plan().stuckPodUid() != null
            && desired.isPresent()
            && input.refusal(decision.step()).isPresent();
    return yields ? Optional.empty() : Optional.of(decision);
  }

  /** Also with no partition, as one may follow; but then not if a missing pod would start on it. */
  private static Optional<PodTemplate> templateInForce(
      PlanInput input, Child set, Child coming, boolean recovery) {
    boolean matters =
        recovery
            || coming.strategy().partition() > 0
            || (Ordinals.of(input, set).complete() && coming.replicas() <= set.replicas());
    boolean rolling =
        !set.currentRevision().equals(set.updateRevision()) || changesTemplate(set, coming);
    return input.snapshot().historyOf(set).stream()
        .filter(
            revision ->
                matters
                    && rolling
                    && coming.strategy().rolling()
                    && revision.meta().name().equals(set.currentRevision()))
        .findFirst()
        .map(Revision::template)
        .filter(
            template ->
                coming.selector().matches(template.labels())
                    && !set.changesTo(coming).changesClaims());
  }

  /**
   * OrderedReady stops a rollout at any unready pod; Parallel goes on as far as its allowance lets
   * it.
   */
  public static boolean resumesRollout(PlanInput input, Child set, Child replacement) {
    Ordinals ordinals = Ordinals.of(input, set);
    RolloutPolicy policy = RolloutPolicy.of(input, set);
    boolean pending =
        changesTemplate(set, replacement)
            || policy.reach(ordinals).stream()
                .anyMatch(pod -> !pod.revision().equals(set.updateRevision()));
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
