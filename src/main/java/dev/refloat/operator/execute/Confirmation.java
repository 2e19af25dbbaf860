package dev.refloat.operator.execute;

import dev.refloat.api.GroupTurn;
import dev.refloat.api.Keys;
import dev.refloat.api.State;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.operator.watch.FreshReads;
import dev.refloat.task.Helper;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import dev.refloat.workload.render.ConfigReferences;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Names what must be read from the server before a write. The cache can lag by any amount, so the
 * pass reads these objects, plans again, and follows the new plan.
 *
 * <p>A write that has no case here is confirmed by reading everything.
 */
public final class Confirmation {
  private final RolloutContext context;
  private final Snapshot snapshot;

  private Confirmation(RolloutContext context) {
    this.context = context;
    this.snapshot = context.snapshot();
  }

  /**
   * The order of the reads is part of the safety of a recreate and of a move, so the cache is of no
   * use to them.
   */
  public static boolean alwaysReadsAfresh(Snapshot snapshot) {
    return snapshot.record().isPresent() || snapshot.facts().ofFeatures().needFreshRead();
  }

  public static FreshReads ofWrite(RolloutContext context, Act act) {
    Snapshot snapshot = context.snapshot();
    if (snapshot.workload().isEmpty() || snapshot.unmanaged()) {
      return FreshReads.ALL;
    }
    // A pod of a group goes only if the server shows that no other set holds the turn too.
    GroupTurn turn = context.workload().status().tracking().turn();
    if (turn != null && turn.holdsTurn() && !act.chore()) {
      return FreshReads.ALL;
    }
    Confirmation confirmation = new Confirmation(context);
    // The status that goes with the write may say that a step or a check is passed.
    return confirmation
        .of(act)
        .and(act.chore() ? FreshReads.NONE : confirmation.configMaps())
        .and(
            context.workload().hasStages() || turn != null
                ? confirmation.childAndPods()
                : FreshReads.NONE);
  }

  /**
   * Returns what to confirm in a pass that writes only status. A change to the stages, the turn or
   * the good template can let a release go on, and a new Ready or Stalled tells a pipeline that it
   * is over.
   */
  public static FreshReads ofStatus(RolloutContext context, WorkloadStatus next) {
    Workload workload = context.workload();
    WorkloadStatus last = workload.status();
    boolean hasPods =
        context.snapshot().replicas().orElse(0) > 0 || !context.snapshot().pods().isEmpty();
    boolean verdict =
        Stream.of(State.Ready, State.Stalled)
            .anyMatch(
                state ->
                    holds(next, state)
                        && (!holds(last, state)
                            || last.observedGeneration() != next.observedGeneration()));
    boolean remembers =
        !Objects.equals(last.tracking().stages(), next.tracking().stages())
            || !Objects.equals(last.tracking().turn(), next.tracking().turn())
            || !Objects.equals(last.tracking().goodTemplate(), next.tracking().goodTemplate());
    if (!hasPods || !(verdict || remembers)) {
      return FreshReads.NONE;
    }
    Confirmation confirmation = new Confirmation(context);
    FreshReads pods = confirmation.childAndPods();
    return verdict
        ? pods.and(ApiType.resource(workload.kind())).and(confirmation.configMaps())
        : pods;
  }

  private FreshReads of(Act act) {
    // The resource may have been paused, suspended, changed back or deleted.
    FreshReads resource = FreshReads.NONE.and(ApiType.resource(snapshot.kind()));
    if (act.chore()) {
      return resource;
    }
    // Its namespace may have been frozen.
    FreshReads andFreeze = resource.and(ApiType.NAMESPACE, List.of(snapshot.namespace()));
    if (act.write() instanceof Action.CreateChild create) {
      return resource.and(ofCreation(create.child()));
    }
    if (act.write() instanceof Action.UpdateChild update) {
      Child live = snapshot.child().orElseThrow();
      // A change of a closed set to a partition copies nothing from the resource and lets no
      // pod go, so the resource is not read again.
      boolean onlyCloses =
          live.closed()
              && update.child().closure().filter(Closure.Partition.class::isInstance).isPresent()
              && live.opened().spec().equals(update.child().opened().spec())
              && update.child().meta().equals(live.meta());
      return ofUpdate(live, update.child()).and(onlyCloses ? FreshReads.NONE : andFreeze);
    }
    if (act.write() instanceof Action.Evict evict && snapshot.statefulSet().isPresent()) {
      // PodDisruptionBudgets are not read again, since the server checks them on each eviction.
      return andFreeze
          .and(childAndPods())
          .and(ApiType.QUOTA)
          .and(
              whatHolds(
                  snapshot.pods().stream()
                      .filter(pod -> pod.name().equals(evict.pod().name()))
                      .toList()));
    }
    return FreshReads.ALL;
  }

  /** A new child takes its count and its template from the pods and revisions that it finds. */
  private FreshReads ofCreation(Child coming) {
    if (context.desired().wanted().replicas().isEmpty()
        || !context.desired().holds().isEmpty()
        || !snapshot.pods().isEmpty()
        || !snapshot.history().isEmpty()) {
      return FreshReads.ALL;
    }
    return coming instanceof StatefulSet set
        ? FreshReads.NONE.and(ApiType.POD, wantedPods(set).toList())
        : FreshReads.NONE.and(ApiType.REPLICA_SET);
  }

  /** The child itself is not read, since the update fails if that has changed. */
  private FreshReads ofUpdate(Child live, Child coming) {
    // An adoption, a rollback, an abort and an undo depend on the revisions.
    if (live.meta().annotation(Keys.APPLIED).isEmpty()
        || (context.desired().goesBack(coming) && !coming.hasTemplateOf(live))) {
      return FreshReads.ALL;
    }
    if (!(live instanceof StatefulSet set && coming instanceof StatefulSet next)) {
      boolean resumes = !live.spreadsTemplate() && coming.spreadsTemplate();
      return resumes
          ? FreshReads.ALL
          : FreshReads.NONE.and(ApiType.CLAIM, claimsOf(snapshot.pods()));
    }
    boolean touchesPods =
        next.reachesOtherPodsThan(set)
            || !next.strategy().equals(set.strategy())
            || next.replicas() != set.replicas();
    if (!touchesPods || (set.replicas() == 0 && snapshot.pods().isEmpty())) {
      return FreshReads.NONE;
    }
    // Kubernetes takes the pods of an open set with no further word from Refloat.
    return next.closed()
        ? pods()
        : pods().and(whatHolds(snapshot.pods())).and(ApiType.BUDGET).and(ApiType.QUOTA);
  }

  /** A ConfigMap may have been edited just before the resource, or a copy deleted. */
  private FreshReads configMaps() {
    return FreshReads.NONE
        .and(ApiType.CONFIG_MAP, context.options().rollout().configMaps())
        .and(ApiType.CONFIG_MAP, context.workload().config().copies().values())
        .and(
            ApiType.CONFIG_MAP,
            snapshot
                .child()
                .map(child -> new ConfigReferences(child.template()).copies())
                .orElse(List.of()));
  }

  private FreshReads childAndPods() {
    return pods().and(ApiType.child(snapshot.kind()), List.of(snapshot.name()));
  }

  /**
   * Pods are read by name where that will do, since a list may have the server decode the whole
   * namespace.
   */
  private FreshReads pods() {
    Stream<String> known =
        Stream.concat(
                snapshot.pods().stream(),
                snapshot.facts().helpers().pods().stream().map(Helper::pod))
            .map(Pod::name);
    if (snapshot.statefulSet().isEmpty()) {
      // Without stages, a Deployment's pod that the cache lacks only delays Ready. With stages it
      // could escape a check, so the pods are listed.
      return context.workload().hasStages()
          ? FreshReads.NONE.and(ApiType.POD).and(ApiType.REPLICA_SET)
          : FreshReads.NONE.and(ApiType.POD, known.toList());
    }
    StatefulSet set = snapshot.statefulSet().get();
    // Pods that the set counts and the cache lacks may have any ordinal, as after a scale-up that
    // was undone.
    if (set.count("replicas") > Math.max(set.replicas(), snapshot.pods().size())) {
      return FreshReads.NONE.and(ApiType.POD);
    }
    return FreshReads.NONE.and(ApiType.POD, Stream.concat(wantedPods(set), known).toList());
  }

  /** Stops at one page of names, since {@link FreshReads} turns that many into a list anyway. */
  private Stream<String> wantedPods(StatefulSet set) {
    return LongStream.range(0, Math.min(set.replicas(), Api.PAGE))
        .mapToObj(index -> snapshot.name() + "-" + (set.firstOrdinal() + index));
  }

  /** The PVCs and the nodes that must be there for these pods to return. */
  private FreshReads whatHolds(List<Pod> pods) {
    FreshReads own =
        FreshReads.NONE
            .and(ApiType.CLAIM, claimsOf(pods))
            .and(
                ApiType.NODE,
                pods.stream().map(Pod::node).filter(node -> !node.isEmpty()).toList());
    // A volume's ties are read only if its pod's node cannot take the pod again. Then other nodes
    // matter.
    return snapshot.topology().ties().isEmpty() ? own : own.and(ApiType.NODE);
  }

  private static List<String> claimsOf(List<Pod> pods) {
    return pods.stream().flatMap(pod -> pod.claims().stream()).toList();
  }

  private static boolean holds(WorkloadStatus status, State state) {
    return status
        .condition(state)
        .filter(condition -> condition.status().equals("True"))
        .isPresent();
  }
}
