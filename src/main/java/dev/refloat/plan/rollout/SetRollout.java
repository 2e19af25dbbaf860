package dev.refloat.plan.rollout;

import dev.refloat.api.Probe;
import dev.refloat.api.RefloatSpec;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Claim;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.input.BudgetUse;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.OutdatedPods;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.stage.Stages;
import dev.refloat.render.Closure;
import dev.refloat.render.Promotion;
import dev.refloat.render.Selector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A StatefulSet's rollout at one moment: all that the gate's candidates and rules look at. */
public final class SetRollout {
  private final PlanInput input;
  private final DesiredState desired;
  private final RefloatSpec options;
  private final Child set;
  private final RolloutPolicy policy;
  private final Ordinals ordinals;
  private final OutdatedPods outdated;
  private final Predicate<Pod> onWantedRevision;
  private final Optional<Promotion> promotion;
  private final boolean underWay;
  private final List<Pod> updated;
  private final List<Pod> onOldRevision;
  private final List<BudgetUse> budgets;
  private final Optional<Stages> stages;
  private final Map<String, Claim> claims = new HashMap<>();

  private SetRollout(
      PlanInput input,
      DesiredState desired,
      Child set,
      List<Pod> pods,
      Predicate<Pod> onWantedRevision,
      boolean underWay) {
    this.input = input;
    this.desired = desired;
    this.options = desired.workload().options();
    this.set = set;
    this.policy = RolloutPolicy.of(input, set);
    this.ordinals = new Ordinals(input, set, pods);
    this.outdated = new OutdatedPods(set, ordinals);
    this.onWantedRevision = onWantedRevision;
    this.promotion = set.promotion().filter(any -> !input.snapshot().unmanaged());
    this.underWay = underWay;
    this.updated =
        ordinals.wanted().stream()
            .filter(onWantedRevision.and(pod -> !outdated.isOutdated(pod)))
            .toList();
    this.onOldRevision = inReach().filter(onWantedRevision.negate()).toList();
    this.budgets = BudgetUse.of(input, set, ordinals);
    this.stages = underWay ? CurrentStages.of(input, desired, set) : Optional.empty();
    input.snapshot().claims().forEach(claim -> claims.put(claim.meta().name(), claim));
  }

  /** Of a live set whose controller has seen its spec. */
  public static SetRollout of(PlanInput input, DesiredState desired, Child set) {
    String wanted = set.updateRevision();
    return new SetRollout(
        input,
        desired,
        set,
        input.snapshot().podsOf(set),
        pod -> pod.revision().equals(wanted),
        true);
  }

  /** The one that would start on these pods if the set were written so. */
  public static SetRollout ahead(
      PlanInput input,
      DesiredState desired,
      Child coming,
      List<Pod> pods,
      Predicate<Pod> onWantedRevision) {
    return new SetRollout(input, desired, coming, pods, onWantedRevision, false);
  }

  public PlanInput input() {
    return input;
  }

  public DesiredState desired() {
    return desired;
  }

  public RefloatSpec options() {
    return options;
  }

  public Child set() {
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

  /** Empty also before it has started. */
  public Optional<Stages> stages() {
    return stages;
  }

  /** As far as is known. Before the rollout only a selector tells. */
  public boolean leads(Pod pod) {
    return stages
        .map(known -> known.leads(pod))
        .or(
            () ->
                options
                    .rollout()
                    .leader()
                    .map(
                        leader ->
                            leader.probe() instanceof Probe.Labels labels
                                && Selector.of(labels).matches(pod.meta().labels())))
        .orElse(false);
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

  /** Those of them that the controller would take if it were let. */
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
        .map(pod -> pod.fails() || pod.unreadyFor(options.stuckAfter(), input.now()))
        .orElse(input.snapshot().surroundings().creationFailure().isPresent());
  }

  /**
   * Whether a pod that the gate's partition keeps on the old template is gone or going. Refloat
   * takes no pod under such a partition, so this one was lost, and must return as it was.
   */
  public boolean awaitsLostPod() {
    return !set.currentRevision().equals(set.updateRevision())
        && set.closure().orElse(Closure.ON_DELETE) instanceof Closure.Partition partition
        && ordinals.anyAway(policy.partition(), partition.at());
  }

  /** A command of the plugin for this workload. */
  public String command(String words) {
    return "kubectl refloat %s -n %s msts/%s"
        .formatted(words, set.meta().namespace(), set.meta().name());
  }
}
