package dev.refloat.feature.canary;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Restraint;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.Replacing;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Keeps a scale-up from spreading an unproven template. One strategy gives all added pods the same
 * template, so the count rises only over ordinals that need the same one, and that write brings the
 * strategy for them.
 */
public final class HeldScaleUp implements Restraint, Reports {
  @Override
  public Optional<Hold> hold(RolloutContext context) {
    Manifest wanted = context.desired().wanted();
    int asked = wanted.replicas().orElse(0);
    if (context.snapshot().kind() != Kind.STATEFUL_SET || !context.workload().hasStages()) {
      return Optional.empty();
    }
    // A recreate is for one count, and the rest follows after it.
    Optional<Integer> ofRecreate =
        context
            .snapshot()
            .record()
            .filter(any -> context.options().rollout().testsReleases())
            .map(record -> Math.max(record.old().replicas(), record.replacement().replicas()));
    int most = Math.min(asked, ofRecreate.orElse(asked));
    int allowed =
        context
            .snapshot()
            .statefulSet()
            .filter(set -> ofRecreate.isEmpty() || !BetweenSets.isSo(context.snapshot()))
            .filter(set -> most > set.replicas())
            .map(set -> allowed(context, set, most))
            .orElse(most);
    return Optional.of(
            new Hold(
                HeldScaleUp.class,
                wanted.withReplicas(allowed),
                Optional.of(
                    Reason.Scaling.saying(
                        context.title() + " has yet to be scaled up to " + asked + "."))))
        .filter(any -> allowed < asked);
  }

  @Override
  public StatefulSet guard(RolloutContext context, StatefulSet live, StatefulSet coming) {
    boolean sameTemplate = coming.hasTemplateOf(live);
    boolean limited =
        sameTemplate
            ? coming.replicas() > live.replicas() && Revisions.isLimited(context, live)
            : bringsUnproven(context, live, coming);
    if (limited
        && coming.closed()
        && !live.observed()
        && live.closure().equals(Optional.of(Closure.ALL))) {
      // Its status cannot be trusted yet, so the pods that it has yet to create still come old.
      return coming.closedWith(Closure.ALL);
    }
    if (!limited && sameTemplate && wouldAddPodOnWrongTemplate(context, live, coming)) {
      return coming.closedWith(Closure.ON_DELETE);
    }
    if (!limited
        || !coming.closed()
        || !live.observed()
        || coming.firstOrdinal() != live.firstOrdinal()
        || Replacing.notedOn(coming.meta()).changesClaims()
        || !Revisions.currentIsGood(context, live)) {
      return coming;
    }
    ReturnTemplates returns =
        new ReturnTemplates(
            context,
            live,
            coming.replicas(),
            pod ->
                sameTemplate
                    ? live.hasUpdateRevision(pod)
                    : context.snapshot().hasTemplate(pod, coming));
    int partition = returns.partition().orElse(coming.replicas());
    if (partition < coming.replicas()) {
      return coming.closedWith(
          partition == 0 ? Closure.ON_DELETE : new Closure.Partition(partition));
    }
    // With one revision, a pod on another is left from a rollback, and may return old.
    return returns.unpinned().isEmpty() || live.hasOneRevision()
        ? coming.closedWith(returns.closure())
        : coming;
  }

  @Override
  public StatusMessage shown(RolloutContext context, StatusMessage status) {
    boolean waits =
        context.ifResource().flatMap(desired -> desired.heldBy(HeldScaleUp.class)).isPresent()
            && context
                .snapshot()
                .statefulSet()
                .filter(set -> set.observed() && !hasOldTemplate(context, set))
                .isPresent();
    return waits
        ? status.followedBy(
            "The scale-up to "
                + context.workload().replicas().orElse(0)
                + " waits until the release has proved itself, since every pod that is added now"
                + " would run it.")
        : status;
  }

  private static int allowed(RolloutContext context, StatefulSet set, int asked) {
    Manifest wanted = context.desired().wanted();
    int count = set.replicas();
    boolean newTemplate = !wanted.template().equals(set.lastApplied().template());
    boolean limited =
        (newTemplate && isUnprovenRelease(context))
            || (count > 0 && Revisions.isLimited(context, set));
    if (!limited
        || !context.desired().owns(set)
        || (count == 0 && !Revisions.currentIsGood(context, set))) {
      return asked;
    }
    if (count > 0
        && (!set.observed()
            || !hasOldTemplate(context, set)
            || !set.immutableChanges(wanted).isEmpty()
            || set.firstOrdinal() != wanted.firstOrdinal()
            || mayHaveLostACanary(context, set))) {
      return count;
    }
    ReturnTemplates returns =
        new ReturnTemplates(context, set, asked, pod -> !newTemplate && set.hasUpdateRevision(pod));
    if (returns.partition().isPresent()) {
      return asked;
    }
    boolean addsNew = returns.needsNew(count);
    // At zero no pod gets a pin, and AtZero would take back a template that came with no count.
    boolean mayAdd =
        (count == 0 || returns.unpinned().isEmpty())
            && (addsNew
                ? returns.away().noneMatch(index -> index < count)
                    && (set.parallel() || IntStream.range(0, count).allMatch(returns::isAvailable))
                : returns.away().noneMatch(index -> index < count && returns.needsNew(index)));
    return mayAdd
        ? IntStream.range(count, asked)
            .filter(index -> returns.needsNew(index) != addsNew)
            .findFirst()
            .orElse(asked)
        : count;
  }

  /**
   * After a promotion or the last approval, the set may still have the partition above all pods.
   * That gives the current revision to a pod that has left it, or spreads one that was never good.
   */
  private static boolean wouldAddPodOnWrongTemplate(
      RolloutContext context, StatefulSet live, StatefulSet coming) {
    if (!coming.closed() || !coming.strategy().rolling() || live.hasOneRevision()) {
      return false;
    }
    return IntStream.range(
            Math.max(live.replicas(), coming.lastApplied().strategy().partition()),
            Math.min(coming.replicas(), coming.strategy().partition()))
        .anyMatch(
            index ->
                !Revisions.currentIsGood(context, live)
                    || CanaryStage.updated(context)
                        .contains(Integer.toString(live.firstOrdinal() + index)));
  }

  private static boolean isUnprovenRelease(RolloutContext context) {
    return context.options().rollout().testsReleases() && context.desired().asksForUnproven();
  }

  /**
   * Kubernetes forgets the old revision once all pods are updated and Ready. And the old template
   * may mount a claim that is gone.
   */
  private static boolean hasOldTemplate(RolloutContext context, StatefulSet set) {
    return Revisions.currentIsGood(context, set) && !Replacing.notedOn(set.meta()).changesClaims();
  }

  /**
   * The pod may have come and gone on the new template unseen, and the scale-up's partition would
   * bring it back old.
   */
  private static boolean mayHaveLostACanary(RolloutContext context, StatefulSet set) {
    return !set.strategy().rolling()
        && !set.hasOneRevision()
        && !Ordinals.of(context, set).complete()
        && set.closed();
  }

  /**
   * The interim set of a recreate first gets the template that the old set had, whatever has been
   * asked for since.
   */
  private static boolean bringsUnproven(
      RolloutContext context, StatefulSet live, StatefulSet coming) {
    if (live.meta().annotation(Keys.INTERIM).isPresent()) {
      return context.options().rollout().testsReleases()
          && !context.trackingIgnoringCrash().isGood(coming.digests());
    }
    return isUnprovenRelease(context)
        && coming.lastApplied().template().equals(context.desired().asked().template());
  }
}
