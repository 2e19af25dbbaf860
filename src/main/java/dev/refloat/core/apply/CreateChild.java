package dev.refloat.core.apply;

import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Assessment;
import dev.refloat.core.ChildNotes;
import dev.refloat.core.Outcome;
import dev.refloat.core.Phase;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Wait;
import dev.refloat.core.Writes;
import dev.refloat.core.admission.Admission;
import dev.refloat.core.admission.SizeLimits;
import dev.refloat.core.drive.RolloutDriver;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Revision;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.Manifest;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Creates a child where there is none. */
public final class CreateChild implements Phase {
  @Override
  public Optional<Outcome> next(RolloutContext context) {
    if (context.ifResource().isEmpty() || context.snapshot().child().isPresent()) {
      return Optional.empty();
    }
    if (context.desired().suspended()) {
      return Optional.of(OutOfReach.suspended(context));
    }
    return context
        .features()
        .first(ChildNotes.class, notes -> notes.beforeCreation(context))
        .map(status -> Assessment.waiting(status).keepingTurn(true).outcome())
        .or(() -> Optional.of(create(context)));
  }

  private static Outcome create(RolloutContext context) {
    Manifest wanted = context.desired().wanted();
    int had = requireNonNullElse(context.workload().status().tracking().replicas(), 1);
    int replicas =
        wanted
            .replicas()
            .orElseGet(() -> Math.max(had, roomForOrphans(context.snapshot(), wanted)));
    Snapshot snapshot = context.snapshot();
    Child fresh =
        succeedingOrphans(snapshot, Child.fresh(context.workload().meta(), wanted, replicas))
            .ownedBy(context.desired().owner())
            .annotated(context.desired().ownerlessMarks())
            .annotated(Keys.FALLBACK, context.desired().rolledBack().map(Fallback::note));
    for (ChildNotes notes : context.features().all(ChildNotes.class)) {
      fresh = notes.onCreation(context, fresh);
    }
    Child child =
        RolloutDriver.of(context).guardCreation(context, fresh, orphans(snapshot).toList());
    boolean alone = replicas == 0 && snapshot.pods().isEmpty() && snapshot.history().isEmpty();
    Admission admission = new Admission(context);
    Action.DryRun dryRun = Writes.tryCreate(child);
    Action.Write create = new Action.CreateChild(child);
    // With no pod to take over, a create that is refused is as harmless as its dry run. After any
    // refusal that is made all the same, since its words count, and admission may mend the pod.
    boolean direct =
        snapshot.pods().isEmpty()
            && snapshot.history().isEmpty()
            && context.answers().values().stream().noneMatch(Answer.Refused.class::isInstance);
    return admission
        .ofOptions()
        .or(() -> direct ? SizeLimits.ofChild(context, child) : admission.ofChild(dryRun))
        .or(
            () ->
                admission.ofPod(
                    direct ? child : admission.admitted(dryRun), orphans(snapshot).findFirst()))
        .or(() -> admission.ofClaims(child, wanted.claimTemplates()))
        .map(obstacle -> obstacle.outcome(Wait::new))
        // A child with no pods is Ready at once, so it needs no Event.
        .orElseGet(
            () ->
                alone
                    ? new Act(create, context.applying())
                    : new Act(
                        create,
                        context.applying(),
                        EventReason.Created.saying("Created " + context.title() + ".")));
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
