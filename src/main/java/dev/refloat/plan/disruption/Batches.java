package dev.refloat.plan.disruption;

import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.OutdatedPods;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;

/**
 * Honours a Parallel set's maxUnavailable where the server drops that field.
 *
 * <p>The controller goes on rolling one pod at a time, highest first, and only once all higher pods
 * are available. Taking the same order, the two never add up to more than is allowed (rule 7).
 */
public final class Batches {
  public static final String FIELD = "/updateStrategy/rollingUpdate/maxUnavailable";

  private Batches() {}

  /** How many pods may be down, if it falls to Refloat to use that. */
  public static OptionalInt allowance(Child set) {
    return set.parallel() && set.rollsByItself() && !set.strategy().maxUnavailable().isSet()
        ? set.lastApplied().strategy().maxUnavailable().resolve(set.replicas(), false)
        : OptionalInt.empty();
  }

  static Optional<Decision> next(PlanInput input, DesiredState desired, Child set) {
    int allowed = allowance(set).orElse(1);
    if (allowed <= 1
        || !set.observed()
        || desired.suspended()
        || input.snapshot().record().isPresent()
        || new OutdatedPods(input, set).blocksController()) {
      return Optional.empty();
    }
    Ordinals ordinals = Ordinals.of(input, set);
    Predicate<Pod> available = pod -> pod.available(set.minReady(), input.now());
    Predicate<Pod> updated = pod -> pod.revision().equals(set.updateRevision());
    long down = set.replicas() - ordinals.wanted().stream().filter(available).count();
    if (down >= allowed
        || ordinals.wanted().stream()
            .anyMatch(updated.and(pod -> !pod.ready() && pod.visiblyBroken()))) {
      return Optional.empty();
    }
    return ordinals.fromPartition().stream()
        .filter(available.and(updated.negate()))
        .reduce((lower, higher) -> higher)
        .filter(pod -> Restraint.claimThatWouldGo(input.snapshot(), set, pod).isEmpty())
        .map(pod -> evict(input, desired, set, pod, allowed))
        // A failing pod that has used up the budget is the better explanation.
        .filter(
            decision ->
                !decision.step().equals(Step.NONE)
                    || decision.stalls()
                    || ordinals.wanted().stream().noneMatch(Pod::failing));
  }

  private static Decision evict(
      PlanInput input, DesiredState desired, Child set, Pod pod, int allowed) {
    String rolling = input.title() + " is rolling with up to " + allowed + " pods down";
    return new Admission(input, desired.workload())
        .ofPod(set, Optional.of(pod))
        .orElseGet(
            () ->
                new Eviction(pod, Reason.RollingOut, rolling, "update it")
                    .next(
                        input,
                        words ->
                            ", but pod " + pod.name() + " could not be evicted: " + words + "."));
  }
}
