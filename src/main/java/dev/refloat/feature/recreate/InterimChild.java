package dev.refloat.feature.recreate;

import dev.refloat.api.Keys;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Workload;
import dev.refloat.core.DesiredState;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.drive.RolloutDriver;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Pod;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.ResourceOwner;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A child as it is first created in the gap, before it is given its pods. */
record InterimChild(RolloutContext context, RecreateRecord record) {
  static final String REPLACEMENT = "replacement";
  static final String OLD = "old";
  static final String EDITED = "edited";

  /** Of a Deployment that has no replicas for now. */
  static final String SCALED_AWAY = "scaled-away";

  /**
   * Returns what to create for this child: an interim one where that is needed, and otherwise the
   * child itself. {@link ReleasePods} later updates an interim child to the real one.
   */
  Child staged(Child child, String which) {
    if (owned(child) instanceof Deployment owned) {
      // With no ReplicaSet of its own yet, it would make another.
      Child paused = owned.closedWith(Closure.PAUSED).annotated(Keys.INTERIM, which);
      // And with none that has pods, it would scale up whichever it is given first.
      return owned.paused()
          ? owned
          : record.old().replicas() == 0
              ? paused.withReplicas(0).annotated(Keys.INTERIM, SCALED_AWAY)
              : paused;
    }
    StatefulSet owned = (StatefulSet) owned(child);
    StatefulSet old = (StatefulSet) record.old();
    return record
        .templateInForce()
        .or(() -> beforeLateRelease(old, owned))
        .filter(
            inForce ->
                RolloutPolicy.of(context, owned).rolls()
                    && owned.firstOrdinal() == old.firstOrdinal()
                    && owned.selector().matches(inForce.labels()))
        .flatMap(inForce -> interim(old, owned, inForce))
        .map(interim -> interim.annotated(Keys.INTERIM, which))
        .orElseGet(() -> direct(child));
  }

  /**
   * The old set's template, if the record has none in force and an edit since has made one needed.
   * Usually that edit is a release.
   */
  private Optional<PodTemplate> beforeLateRelease(StatefulSet old, StatefulSet coming) {
    boolean fits = !coming.hasTemplateOf(old) && !old.changesTo(coming).changesClaims();
    return context
        .ifResource()
        .filter(desired -> fits && desired.asksForUnproven())
        .filter(
            any ->
                context.options().rollout().testsReleases()
                    || context.options().storage().snapshots().isPresent()
                    || coming.strategy().partition() > 0)
        .filter(any -> context.trackingIgnoringCrash().isGood(old.digests()))
        .map(any -> old.template());
  }

  /**
   * Returns the child to create with no interim step. Such a set knows no revision but its own, so
   * every lost pod returns on that.
   */
  Child direct(Child child) {
    Snapshot snapshot = context.snapshot();
    Child owned = owned(child);
    return snapshot
        .workload()
        .map(
            workload -> {
              DesiredState desired = context.desired();
              List<Pod> pods = snapshot.podsOf(owned);
              // It must not roll to a template that the resource has left behind.
              boolean behind =
                  !owned.lastApplied().template().equals(desired.wanted().template())
                      && EditInGap.of(context, record).isPresent()
                      && owned instanceof StatefulSet set
                      && set.strategy().replacesPods();
              return behind
                  ? owned.closedWith(Closure.ALL)
                  : RolloutDriver.of(context).guardCreation(context, owned, pods);
            })
        .orElseGet(() -> InterimChild.closedLike(record.old(), owned));
  }

  /**
   * It has only the lowest pods that are known to have had the revision in force, so no other
   * returns on that. The pod that a recovery is for is not among them.
   */
  private Optional<Child> interim(StatefulSet old, StatefulSet set, PodTemplate inForce) {
    Ordinals ordinals = Ordinals.of(context, old);
    Set<String> revisions =
        context.snapshot().history().stream()
            .filter(revision -> revision.template().sameAs(inForce))
            .map(revision -> revision.meta().name())
            .collect(Collectors.toSet());
    int kept =
        old.template().sameAs(inForce)
            ? old.replicas()
            : Math.max(old.strategy().partition(), old.opened().strategy().partition());
    int most = Math.min(set.replicas(), old.replicas());
    int replicas =
        IntStream.range(0, most)
            .filter(
                index ->
                    !ordinals
                        .at(index)
                        .map(
                            pod ->
                                revisions.contains(pod.revision())
                                    && !pod.meta().uid().equals(record.plan().stuckPodUid()))
                        .orElse(index < kept && record.plan().stuckPodUid() == null))
            .findFirst()
            .orElse(most);
    // With no pod at all it still learns the revision, which a staged rollout needs for its higher
    // old pods, and for those that are missing.
    boolean staged =
        record.plan().stuckPodUid() == null
            && context
                .snapshot()
                .workload()
                .filter(workload -> hasUnproven(workload, set, inForce))
                .isPresent()
            && (!ordinals.complete()
                || ordinals.wanted().stream().anyMatch(pod -> revisions.contains(pod.revision())));
    return replicas == 0 && !staged
        ? Optional.empty()
        : Optional.of(set.interim(inForce, replicas));
  }

  /** A release that comes with the recreate is not in status yet. */
  private static boolean hasUnproven(Workload workload, StatefulSet coming, PodTemplate inForce) {
    StageTracking stages = workload.status().tracking().stages();
    return (stages != null && stages.staged())
        || (workload.options().rollout().testsReleases() && !coming.template().sameAs(inForce));
  }

  /**
   * Makes the resource the child's owner only if it owns the record. The record's owner follows the
   * latest deletion policy, and is gone if the resource was deleted with orphaning.
   */
  private Child owned(Child child) {
    String resource = record.plan().resourceUid();
    return child
        .opened()
        .ownedBy(
            Optional.of(new ResourceOwner(child.kind(), record.childName(), resource))
                .filter(owner -> record.meta().ownedBy(resource)));
  }

  /** For a new child whose resource is gone: it is as closed as the one that it replaces. */
  static Child closedLike(Child old, Child coming) {
    Child open = coming.opened();
    return old.closed()
        ? open.closedWith(open instanceof Deployment ? Closure.PAUSED : Closure.ALL)
        : open;
  }
}
