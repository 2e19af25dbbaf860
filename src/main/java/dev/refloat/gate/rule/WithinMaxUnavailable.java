package dev.refloat.gate.rule;

import dev.refloat.core.Objection;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.render.Promotion;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;

/** A Ready pod goes only within the set's allowance. Any pod that is down or missing counts. */
public final class WithinMaxUnavailable implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    if (!candidate.ready()) {
      return Optional.empty();
    }
    Ordinals ordinals = rollout.ordinals();
    List<String> excused =
        rollout
            .promotion()
            .filter(any -> !candidate.cause().drains())
            .map(Promotion::down)
            .orElse(List.of());
    List<Long> down =
        ordinals.down().stream()
            .filter(index -> index != candidate.index() && !excused.contains(ordinals.name(index)))
            .toList();
    int allowance = allowance(candidate, rollout);
    if (down.size() >= allowance) {
      String words = "With it more than " + allowance + " pod(s) would be down.";
      List<Long> stuck = down.stream().filter(rollout::staysDown).toList();
      if (stuck.isEmpty()) {
        return Optional.of(Objection.passing(words));
      }
      // Status offers no promotion of a release whose own pod does not come up.
      boolean releaseFails =
          !rollout.desired().goesBackToGood(rollout.set())
              && !rollout.set().hasUpdateRevision(candidate.pod())
              && stuck.stream()
                  .flatMap(index -> ordinals.at(index).stream())
                  .anyMatch(rollout.set()::hasUpdateRevision);
      return Optional.of(
          releaseFails ? Objection.lasting(words) : Objection.lasting(words).unlessPromoted());
    }
    // The controller measures minReadySeconds by the cluster's clock, which may not be ours.
    int uncounted =
        rollout.set().replicas()
            - rollout.set().count("availableReplicas")
            - ordinals.down().size();
    return Objection.passing("Kubernetes has yet to count the other pods as available.")
        .when(rollout.underWay() && down.size() + uncounted >= allowance)
        .or(
            () ->
                Objection.passing("The scale-down comes first.")
                    .when(
                        !rollout.set().parallel()
                            && ordinals.surplus().isPresent()
                            // Then the scale-down waits for this pod.
                            && !rollout.outdated().blocksController()
                            && rollout.promotion().isEmpty()));
  }

  /**
   * A Parallel controller waits for the pods above the one that it takes, and for none below.
   * Before the rollout any pod that is down counts: the controller may replace it, and go on at
   * once.
   */
  @Override
  public boolean closesGate(Candidate candidate, SetRollout rollout) {
    NavigableSet<Long> down = rollout.ordinals().down();
    return candidate.ready()
        && rollout.set().parallel()
        && (rollout.underWay()
            ? down.headSet(candidate.index()).size() >= allowance(candidate, rollout)
            : (!down.isEmpty() && down.first() < replicasSoFar(rollout))
                || controllerIsTakingPods(rollout.context()));
  }

  /** Then one may go down between the read and the write that brings the next template. */
  private static boolean controllerIsTakingPods(RolloutContext context) {
    return context
        .snapshot()
        .statefulSet()
        .filter(live -> !live.closed() && live.strategy().replacesPods())
        .filter(
            live ->
                Ordinals.of(context, live).from(live.strategy().partition()).stream()
                    .anyMatch(pod -> !live.hasUpdateRevision(pod)))
        .isPresent();
  }

  /** A pod that a scale-up has yet to add is not down. */
  private static int replicasSoFar(SetRollout rollout) {
    Snapshot snapshot = rollout.context().snapshot();
    return snapshot
        .replicas()
        .filter(any -> snapshot.child().isPresent())
        .orElse(Integer.MAX_VALUE);
  }

  /** A promotion only excuses the pods that were down. */
  @Override
  public boolean liftedByPromotion() {
    return false;
  }

  /**
   * OrderedReady brings pods back one by one; and a change that no revision shows cannot be rolled
   * back.
   */
  private static int allowance(Candidate candidate, SetRollout rollout) {
    return rollout.set().parallel()
            && (candidate.cause().takenByController()
                || candidate.cause().scalesDown()
                || candidate.cause().drains())
        ? rollout.policy().maxUnavailable()
        : 1;
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.MAX_UNAVAILABLE);
  }
}
