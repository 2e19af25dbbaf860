package dev.refloat.plan.apply;

import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Freshness;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Revision;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.admission.SizeLimits;
import dev.refloat.plan.disruption.GatedWrites;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.input.RestoredRollback;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.plan.storage.ClaimGrowth;
import dev.refloat.render.Fallback;
import dev.refloat.render.Manifest;
import java.util.Comparator;
import java.util.stream.Stream;

/** Creates a child where there is none. */
public final class Creation {
  private Creation() {}

  public static Decision create(PlanInput input, DesiredState desired) {
    if (RestoredRollback.mayYetShow(input, desired.workload())) {
      return Decision.await(
          Reason.Applying.saying(
              "Waiting up to 30 s for the revisions of the pods that "
                  + input.title()
                  + " is to take over."));
    }
    Manifest wanted = desired.wanted();
    int had = requireNonNullElse(desired.workload().status().tracking().replicas(), 1);
    int replicas =
        wanted.replicas().orElseGet(() -> Math.max(had, roomForOrphans(input.snapshot(), wanted)));
    Snapshot snapshot = input.snapshot();
    Child fresh =
        succeedingOrphans(snapshot, Child.fresh(desired.workload().meta(), wanted, replicas))
            .ownedBy(desired.owner())
            .annotated(desired.ownerlessMarks())
            .annotated(Keys.FALLBACK, desired.rolledBack().map(Fallback::note));
    Child child =
        GatedWrites.ofCreation(
            input, desired, ClaimGrowth.noteOnNew(snapshot, fresh), orphans(snapshot).toList());
    // Any other new child takes its count and template from the pods and revisions that it finds.
    boolean alone = replicas == 0 && snapshot.pods().isEmpty() && snapshot.history().isEmpty();
    Admission admission = new Admission(input, desired.workload());
    Step.Trial trial = new Step.TryCreateChild(child);
    Decision create =
        Decision.take(
            new Step.CreateChild(child, alone ? Freshness.CACHED_NO_EVENTS : Freshness.FRESH),
            input.applying());
    // With no pod to take over, a create that is refused is as harmless as its dry run. After any
    // refusal that is made all the same, since its words count, and admission may mend the pod.
    boolean direct =
        snapshot.pods().isEmpty()
            && snapshot.history().isEmpty()
            && input.answers().values().stream().noneMatch(Answer.Refused.class::isInstance);
    return admission
        .ofOptions()
        .or(() -> direct ? SizeLimits.ofChild(input, child) : admission.ofChild(trial))
        .or(
            () ->
                admission.ofPod(
                    direct ? child : admission.admitted(trial), orphans(snapshot).findFirst()))
        .or(() -> admission.ofClaims(child, wanted.claimTemplates()))
        // One with no pods is Ready at once, which says all.
        .orElseGet(
            () ->
                alone
                    ? create
                    : create.announcing(Notice.Action.Created, "Created " + input.title() + "."));
  }

  /**
   * The new child will take over the ownerless pods that it selects, and must not scale them away.
   */
  private static int roomForOrphans(Snapshot snapshot, Manifest wanted) {
    if (snapshot.kind() == Kind.STATEFUL_SET) {
      int first = wanted.firstOrdinal();
      int last =
          orphans(snapshot)
              .flatMapToInt(pod -> snapshot.ordinal(pod.name()).stream())
              .max()
              .orElse(first - 1);
      return last - first + 1;
    }
    int inReplicaSets =
        snapshot.history().stream()
            .filter(set -> set.meta().controller().isEmpty())
            .mapToInt(Revision::replicas)
            .sum();
    return Math.max(inReplicaSets, (int) orphans(snapshot).count());
  }

  /**
   * Revisions copy their child's annotations, so the newest one that was left tells what was asked
   * for then.
   */
  private static Child succeedingOrphans(Snapshot snapshot, Child fresh) {
    return snapshot.leftRevisions().stream()
        .max(Comparator.comparingLong(Revision::number))
        .map(
            revision ->
                fresh.succeeding(revision.template(), revision.lastApplied(snapshot.kind())))
        .orElse(fresh);
  }

  private static Stream<Pod> orphans(Snapshot snapshot) {
    return snapshot.pods().stream()
        .filter(pod -> pod.meta().controller().isEmpty() && !pod.meta().deleting())
        .filter(
            pod -> snapshot.kind() == Kind.DEPLOYMENT || snapshot.ordinal(pod.name()).isPresent());
  }
}
