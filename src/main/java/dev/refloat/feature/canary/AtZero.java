package dev.refloat.feature.canary;

import dev.refloat.api.Kind;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Tracking;
import dev.refloat.core.DesiredState;
import dev.refloat.core.Restraint;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Manifest;
import java.time.Duration;
import java.util.Optional;

/**
 * Gives a child that has no pods the last good template, while the resource asks for one that has
 * not proved itself. Kubernetes would else take the new template for rolled out, and wake every pod
 * on it. A deleted child returns the same way.
 */
public final class AtZero implements Restraint, Reports {
  /** One that takes longer may be stuck for the very thing that the new template corrects. */
  private static final Duration FOR_A_RECREATE = Duration.ofMinutes(1);

  @Override
  public Optional<Hold> hold(RolloutContext context) {
    DesiredState desired = context.desired();
    Manifest wanted = desired.wanted();
    boolean limited =
        context.options().rollout().testsReleases()
            || (context.snapshot().kind() == Kind.STATEFUL_SET
                && wanted.strategy().rolling()
                && wanted.strategy().partition() > 0);
    if (!limited || !desired.asksForUnproven()) {
      return Optional.empty();
    }
    Tracking tracking = context.trackingIgnoringCrash();
    Optional<Child> child =
        recreateBeforeTakeover(context).map(RecreateRecord::old).or(context.snapshot()::child);
    if (child
        .filter(
            live ->
                live.lastApplied().template().equals(wanted.template())
                    && tracking.isGood(live.digests()))
        .isPresent()) {
      return Optional.empty();
    }
    return GoodTemplate.beforeRelease(context, child)
        .filter(
            good ->
                !good.equals(wanted.template())
                    && Child.fresh(context.workload().meta(), wanted, 0).misfit(good).isEmpty())
        .flatMap(
            good ->
                child.isPresent()
                    ? allowed(context, child.get(), wanted.with(good))
                    : Optional.of(forDeletedChild(context, wanted.with(good))))
        .map(
            allowed ->
                new Hold(
                    AtZero.class,
                    allowed,
                    Optional.of(context.applying()).filter(any -> !staysAtZero(context))));
  }

  /** The pods that had the new template must not wake, or be added again, on the last good one. */
  @Override
  public boolean keepsCountInHold(RolloutContext context, Child child) {
    return wouldAddUpdatedPod(context, child);
  }

  private static boolean wouldAddUpdatedPod(RolloutContext context, Child child) {
    Manifest wanted = context.desired().wanted();
    int asked = wanted.replicas().orElse(0);
    return context.desired().asksForUnproven()
        && context.trackingIgnoringCrash().isGood(child.digests())
        && CanaryStage.updated(context).stream()
            .mapToInt(ordinal -> Integer.parseInt(ordinal) - wanted.firstOrdinal())
            .anyMatch(
                index -> child.replicas() == 0 || (child.replicas() <= index && index < asked));
  }

  @Override
  public StatusMessage shown(RolloutContext context, StatusMessage status) {
    return status.ready()
            && context.ifResource().flatMap(desired -> desired.heldBy(AtZero.class)).isPresent()
        ? status.followedBy(
            "It has no pods, and keeps its last good template until it is scaled up.")
        : status;
  }

  private static Optional<Manifest> allowed(RolloutContext context, Child child, Manifest good) {
    boolean hasGood = child.lastApplied().template().equals(good.template());
    if (good.replicas().orElse(child.replicas()) == 0) {
      return Optional.of(good);
    }
    // A deleted set was created again with fewer replicas, to leave out its lost canaries. With the
    // full count they would start on the last good template.
    if (hasGood
        && child instanceof StatefulSet
        && context.snapshot().record().isEmpty()
        && !controllerHasSeenTemplate(context, child)
        && wouldAddUpdatedPod(context, child)) {
      return Optional.of(good.withReplicas(child.replicas()));
    }
    if (isBeingRecreatedWith(context, good) || (hasGood && isFillingUp(context, child))) {
      return Optional.of(good);
    }
    if (child instanceof StatefulSet set && set.replicas() == 0) {
      // Once the good revision is the current one, a single write wakes the old pods and the
      // updated ones.
      boolean knowsGood =
          hasGood
              && recreateBeforeTakeover(context).isEmpty()
              && set.observed()
              && set.hasOneRevision();
      boolean recreates = !set.immutableChanges(good).isEmpty();
      return Optional.of(good.withReplicas(0)).filter(any -> !knowsGood || recreates);
    }
    return Optional.of(good)
        .filter(
            any ->
                child.replicas() == 0
                    || (hasGood
                        && recreateBeforeTakeover(context).isEmpty()
                        && !controllerHasSeenTemplate(context, child)));
  }

  /**
   * The new child would know no other template than the unproven one, and give that to every pod
   * that is lost.
   */
  private static boolean isBeingRecreatedWith(RolloutContext context, Manifest good) {
    return recreateBeforeTakeover(context)
        .filter(
            record ->
                record.replacement().lastApplied().template().equals(good.template())
                    && context.now().isBefore(record.meta().created().plus(FOR_A_RECREATE)))
        .isPresent();
  }

  /**
   * The record, until the new StatefulSet has taken over. After that, the set would start missing
   * canaries on the last good template.
   */
  private static Optional<RecreateRecord> recreateBeforeTakeover(RolloutContext context) {
    return context.snapshot().record().filter(any -> BetweenSets.isSo(context.snapshot()));
  }

  /**
   * Until a rollback is over, the set's current revision is the one that failed. So the pods that
   * it is about to create can get the good template only now.
   */
  private static boolean isFillingUp(RolloutContext context, Child child) {
    if (!(child instanceof StatefulSet set)
        || recreateBeforeTakeover(context).isPresent()
        || context.snapshot().facts().creationFailure().isPresent()
        || Revisions.currentIsGood(context, set)) {
      return false;
    }
    Ordinals ordinals = Ordinals.of(context, set);
    return !ordinals.complete()
        && ordinals.wanted().stream()
            .allMatch(
                pod ->
                    pod.stays()
                        && !pod.fails()
                        && !pod.unreadyFor(context.options().stuckAfter(), context.now()));
  }

  /**
   * A paused Deployment scales the ReplicaSet that has pods, so the good one must have some first.
   */
  private static boolean controllerHasSeenTemplate(RolloutContext context, Child child) {
    if (child instanceof Deployment deployment) {
      return deployment.replicaSetFailure().isPresent()
          || deployment.opened().paused()
          || context.snapshot().historyOf(child).stream().anyMatch(set -> set.replicas() > 0);
    }
    return child.object().path("status").has("currentRevision");
  }

  /**
   * A new StatefulSet wakes as from zero, unless it has running pods to take over or no count to
   * wake at.
   */
  private static Manifest forDeletedChild(RolloutContext context, Manifest good) {
    boolean orphans =
        context.snapshot().pods().stream()
            .anyMatch(
                pod ->
                    context.snapshot().ordinal(pod.name()).isPresent()
                        && pod.meta().controller().isEmpty()
                        && !pod.meta().deleting());
    if (context.snapshot().kind() != Kind.STATEFUL_SET || good.replicas().isEmpty()) {
      return good;
    }
    if (!orphans) {
      return good.withReplicas(0);
    }
    // An updated ordinal above all running pods is added later, when it can get the new template.
    int highest =
        context.snapshot().pods().stream()
            .filter(pod -> !pod.meta().deleting())
            .flatMapToInt(pod -> context.snapshot().ordinal(pod.name()).stream())
            .max()
            .orElseThrow();
    return good.withReplicas(
        CanaryStage.updated(context).stream()
            .mapToInt(Integer::parseInt)
            .filter(ordinal -> ordinal > highest)
            .map(ordinal -> ordinal - good.firstOrdinal())
            .reduce(good.replicas().getAsInt(), Math::min));
  }

  private static boolean staysAtZero(RolloutContext context) {
    return context.desired().asked().replicas().orElse(context.snapshot().replicas().orElse(1))
        == 0;
  }
}
