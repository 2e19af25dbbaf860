package dev.refloat.feature.recreate;

import dev.refloat.api.RefloatSpec;
import dev.refloat.api.StageTracking;
import dev.refloat.core.Ask;
import dev.refloat.core.Obstacle;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.drive.Rollout;
import dev.refloat.core.rollout.OutdatedPods;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Method;
import dev.refloat.gate.SetRollout;
import dev.refloat.gate.method.DeletePod;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.Optional;

/** Frees a stuck pod by recreating its set, or by a plain delete where that would be a risk. */
public final class RecoveryByRecreate implements Method {
  @Override
  public Optional<Outcome> take(Candidate candidate, SetRollout set, Rollout rollout) {
    if (!candidate.stuckOnOldRevision(set)
        || set.options().recoveryStrategy() != RefloatSpec.RecoveryStrategy.RecreateSet) {
      return Optional.empty();
    }
    Optional<String> risk = risk(set.context(), set.set());
    Optional<Outcome> recreate =
        risk.isEmpty() ? recreate(candidate.pod(), rollout) : Optional.empty();
    return recreate.or(
        () ->
            Optional.of(
                DeletePod.stuck(
                    candidate.pod(),
                    rollout,
                    " The StatefulSet was not recreated, because "
                        + risk.orElse("the server would refuse that")
                        + ".")));
  }

  /** Empty if the server would refuse it. */
  private static Optional<Outcome> recreate(Pod pod, Rollout rollout) {
    RolloutContext context = rollout.context();
    Child same = rollout.child().opened().reborn();
    Optional<Obstacle> obstacle = Recreate.obstacle(context, rollout.child(), same);
    if (obstacle.isPresent()) {
      return obstacle.get().question().map(Ask::new);
    }
    Outcome begin =
        Recreate.begin(
            context,
            rollout.child(),
            same,
            "free pod " + pod.name() + ", which " + pod.trouble(),
            Optional.of(pod));
    return context.refusal(begin).isPresent()
        ? Optional.empty()
        : Optional.of(rollout.persistFirst().orElse(begin));
  }

  private static Optional<String> risk(RolloutContext context, StatefulSet set) {
    if (set.parallel()) {
      return Optional.of("it is Parallel");
    }
    // A new set could not bring the pod back as it was, should its snapshot fail.
    if (context.options().storage().snapshots().isPresent()) {
      return Optional.of("it has spec.storage.snapshots");
    }
    if (set.deletesClaims() || Settling.ownsClaims(context.snapshot(), set)) {
      return Optional.of("it owns its PVCs");
    }
    if (RolloutPolicy.of(context, set).partition() > 0 && !set.hasOneRevision()) {
      return Optional.of("its partition holds a rollout half-way");
    }
    // A new set would bring every lost pod back on a template that has passed no stage.
    StageTracking stages =
        context
            .snapshot()
            .workload()
            .map(workload -> workload.status().tracking().stages())
            .orElse(null);
    if (stages != null && stages.staged()) {
      return Optional.of("its rollout is in stages");
    }
    OutdatedPods outdated = new OutdatedPods(context, set);
    if (!outdated.outdated().isEmpty() || outdated.blocksController()) {
      return Optional.of("its pods are being replaced");
    }
    if (!set.meta().finalizers().isEmpty()) {
      return Optional.of("it has finalizers");
    }
    return Settling.beforeRecord(context, set)
        .map(obstacle -> "it cannot be until " + obstacle.until());
  }
}
