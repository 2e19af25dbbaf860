package dev.refloat.gate;

import dev.refloat.api.RefloatSpec;
import dev.refloat.api.Workload;
import dev.refloat.core.DesiredState;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.BudgetUse;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.OutdatedPods;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import dev.refloat.workload.render.Promotion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A StatefulSet's rollout at one moment: all that the gate's candidates and rules look at. */
public final class SetRollout {
  private final RolloutContext context;
  private final RefloatSpec options;
  private final StatefulSet set;
  private final RolloutPolicy policy;
  private final Ordinals ordinals;
  private final OutdatedPods outdated;
  private final Predicate<Pod> onWantedRevision;
  private final Optional<Promotion> promotion;
  private final boolean underWay;
  private final List<Pod> updated;
  private final List<Pod> onOldRevision;
  private final List<BudgetUse> budgets;
  private final Optional<CanaryProgress> stages;
  private final Map<String, Claim> claims = new HashMap<>();

  private SetRollout(
      RolloutContext context,
      StatefulSet set,
      List<Pod> pods,
      Predicate<Pod> onWantedRevision,
      boolean underWay) {
    this.context = context;

    this.options = context.workload().options();
    this.set = set;
    this.policy = RolloutPolicy.of(context, set);
    this.ordinals = new Ordinals(context, set, pods);
    this.outdated = new OutdatedPods(set, ordinals);
    this.onWantedRevision = onWantedRevision;
    this.promotion = set.promotion().filter(any -> !context.snapshot().unmanaged());
    this.underWay = underWay;
    this.updated = ordinals.wanted().stream().filter(outdated.upToDate(onWantedRevision)).toList();
    this.onOldRevision = inReach().filter(onWantedRevision.negate()).toList();
    this.budgets = BudgetUse.of(context, ordinals);
    this.stages = underWay ? CurrentStages.of(context, set) : Optional.empty();
    context.snapshot().claims().forEach(claim -> claims.put(claim.meta().name(), claim));
  }

  /** The rollout of a live set whose controller has seen its spec. */
  public static SetRollout of(RolloutContext context, StatefulSet set) {

    return new SetRollout(
        context, set, context.snapshot().podsOf(set), set::hasUpdateRevision, true);
  }

  /** The rollout that would start on these pods if {@code coming} were written. */
  public static SetRollout ahead(
      RolloutContext context, StatefulSet coming, List<Pod> pods, Predicate<Pod> onWantedRevision) {
    return new SetRollout(context, coming, pods, onWantedRevision, false);
  }

  public RolloutContext context() {
    return context;
  }

  public DesiredState desired() {
    return context.desired();
  }

  public RefloatSpec options() {
    return options;
  }

  public StatefulSet set() {
    return set;
  }

  public RolloutPolicy policy() {
    return policy;
  }

  public Ordinals ordinals() {
    return ordinals;
  }

  public OutdatedPods outdated() {
    return outdated;
  }

  public Optional<Promotion> promotion() {
    return promotion;
  }

  /** False if it has yet to start, so that no pod is down on its account. */
  public boolean underWay() {
    return underWay;
  }

  /**
   * The progress of the stages. It is empty if there are none, or if the rollout has yet to start.
   */
  public Optional<CanaryProgress> stages() {
    return stages;
  }

  /** Whether the pods return to a good template. An undo to any other is a release. */
  public boolean rollsBack() {
    return !desired().isReleasing(set)
        && stages.map(progress -> !progress.unproven()).orElseGet(() -> desired().goesBack(set));
  }

  public boolean keepsOthersWaiting(Pod pod) {
    return context.features().all(PodOrder.class).stream()
        .anyMatch(order -> order.keepsOthersWaiting(pod, this));
  }

  public boolean goesFirst(Pod pod) {
    return context.features().all(PodOrder.class).stream()
        .anyMatch(order -> order.goesFirst(pod, this));
  }

  /** Whether some feature keeps that pod for the end. */
  public boolean goesLast(Pod pod) {
    return context.features().all(PodOrder.class).stream()
        .anyMatch(order -> order.goesLast(pod, this));
  }

  /** Whether it has yet to be found out which pod is next. */
  public boolean orderUndecided() {
    return context.features().all(PodOrder.class).stream().anyMatch(order -> order.undecided(this));
  }

  /** A feature's own stage. Empty if the resource does not ask for it. */
  public <T extends StageProgress> Optional<T> stage(Class<T> type) {
    return stages.flatMap(progress -> progress.stage(type));
  }

  /** Whether a pod that was taken has yet to come back and be Ready. */
  public boolean replacing() {
    // Under OrderedReady a higher pod that is gone cannot return before a lower one is Ready.
    boolean away =
        set.parallel()
            && (!ordinals.complete()
                || ordinals.wanted().stream().anyMatch(pod -> pod.meta().deleting()));
    return away || !updated.stream().allMatch(Pod::ready);
  }

  public boolean onWantedRevision(Pod pod) {
    return onWantedRevision.test(pod);
  }

  /** The pods that have all that is asked for. */
  public List<Pod> updated() {
    return updated;
  }

  /** The pods that it may still take. */
  public Stream<Pod> inReach() {
    return policy.reach(ordinals).stream().filter(pod -> !pod.meta().deleting());
  }

  /**
   * The pods {@linkplain #inReach in reach} that are not on the wanted revision. The controller of
   * an open set would take them.
   */
  public List<Pod> onOldRevision() {
    return onOldRevision;
  }

  public List<BudgetUse> budgetsOf(Pod pod) {
    return budgets.stream().filter(use -> use.budget().covers(pod)).toList();
  }

  /** The claims that the pod mounts, or would when it returns. */
  public List<Claim> claimsOf(Pod pod) {
    return Stream.concat(pod.claims().stream(), templatedClaimsOf(pod).stream())
        .distinct()
        .sorted()
        .map(claims::get)
        .filter(Objects::nonNull)
        .toList();
  }

  public List<String> templatedClaimsOf(Pod pod) {
    return set.claimTemplates().stream().map(template -> template.claimOf(pod.name())).toList();
  }

  /** Whether the pod at that index is down, and not merely for a start or a stop. */
  public boolean staysDown(long index) {
    return ordinals
        .at(index)
        .map(pod -> pod.fails() || pod.unreadyFor(options.stuckAfter(), context.now()))
        .orElse(context.snapshot().facts().creationFailure().isPresent());
  }

  /**
   * Whether a pod that the gate's partition keeps on the old template is gone or going. Refloat
   * takes no pod under such a partition, so this one was lost, and must return as it was.
   */
  public boolean awaitsLostPod() {
    return !set.hasOneRevision()
        && set.closure().orElse(Closure.ON_DELETE) instanceof Closure.Partition partition
        && ordinals.anyAway(policy.partition(), partition.at());
  }

  public Workload workload() {
    return context.workload();
  }
}
