package dev.refloat.feature.migration;

import dev.refloat.api.Keys;
import dev.refloat.core.Act;
import dev.refloat.core.Assessment;
import dev.refloat.core.Outcome;
import dev.refloat.core.Phase;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.core.Writes;
import dev.refloat.core.admission.ReplicasDuringHold;
import dev.refloat.core.rollout.ClaimRequests;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What restores and reseeds need besides the swap itself. It comes before the edit that brings the
 * old template, so that each pod to restore has its {@link RestoreHold} by then.
 */
public final class TendReplacements implements Phase {
  @Override
  public Optional<Outcome> next(RolloutContext context) {
    DataMover mover = new DataMover(context).from(ClaimSource.Snapshot);
    Optional<MoveStep> freeing =
        context.snapshot().pods().stream()
            .filter(
                pod ->
                    RestoreHold.isOn(pod)
                        && !MoveWrites.isHeld(pod)
                        && Replacement.of(context, pod.name())
                            .filter(Replacement::isRestore)
                            .isEmpty())
            .findFirst()
            .map(pod -> mover.lift(pod, mover.claimsOf(pod)));
    Optional<StatefulSet> set =
        mover
            .set()
            .filter(live -> mover.desired().filter(desired -> desired.owns(live)).isPresent());
    if (freeing.isPresent() || set.isEmpty()) {
      return freeing.map(MoveStep::outcome);
    }
    List<Replacement> restores =
        Replacement.all(context).stream().filter(Replacement::isRestore).toList();
    boolean working = !context.desired().suspended();
    Optional<Outcome> impossible =
        working ? cannotBegin(mover, set.get(), restores) : Optional.empty();
    if (impossible.isPresent()) {
      return impossible;
    }
    Optional<MoveStep> step = working ? hold(mover, restores) : Optional.empty();
    if (mover.hasAskedTemplate()) {
      step =
          step.or(
              () ->
                  restores.stream()
                      .filter(
                          restore ->
                              mover.isDownFor(restore)
                                  && (working || mover.pod(restore.pod()).isPresent()))
                      // A missing pod has no hold, so it must be restored before the controller
                      // gets to it.
                      .min(Comparator.comparing(restore -> mover.pod(restore.pod()).isPresent()))
                      .flatMap(restore -> new SwapStart(mover, set.get()).of(restore.pod())));
    } else if (working) {
      step = step.or(() -> awaitUnheld(mover, set.get(), restores));
    }
    return step.map(MoveStep::outcome)
        .or(() -> working ? dropRequest(context, set.get()) : Optional.empty());
  }

  @Override
  public Optional<Outcome> whenLaterPhasesWait(RolloutContext context, Assessment theirs) {
    DataMover mover = new DataMover(context).from(ClaimSource.Snapshot);
    if (mover.set().isEmpty() || mover.desired().isEmpty()) {
      return Optional.empty();
    }
    // While the old template is kept from the set, a lost pod may return as it was.
    if (theirs.status().stalls() && !mover.hasAskedTemplate() && mover.set().get().observed()) {
      return context.snapshot().pods().stream()
          .filter(pod -> RestoreHold.isOn(pod) && pod.meta().deleting() && !MoveWrites.isHeld(pod))
          .findFirst()
          .map(pod -> mover.lift(pod, mover.claimsOf(pod)).outcome());
    }
    // A missing right shows at once, and not only when the pod's turn has come.
    return Replacement.all(context).stream()
        .filter(any -> mover.storage().record().isEmpty() && !context.desired().suspended())
        .findFirst()
        .flatMap(
            replacement ->
                MigrationRights.obstacle(
                    mover.from(replacement.source()), mover.set().get(), replacement))
        .map(obstacle -> obstacle.outcome(Wait::new));
  }

  /**
   * A command cannot know the operator's rights. If a restore that it has asked for is impossible,
   * the StatefulSet keeps its template and no pod is held, so that a lost pod returns as it was.
   */
  private static Optional<Outcome> cannotBegin(
      DataMover mover, StatefulSet set, List<Replacement> restores) {
    RolloutContext context = mover.context();
    if (set.lastApplied().template().equals(context.desired().asked().template())
        || mover.storage().record().isPresent()
        || context.snapshot().record().isPresent()
        || context.snapshot().pods().stream().anyMatch(RestoreHold::isOn)) {
      return Optional.empty();
    }
    return restores.stream()
        .filter(Replacement::isRequested)
        .findFirst()
        .flatMap(restore -> MigrationRights.obstacle(mover, set, restore))
        .map(
            obstacle ->
                obstacle.outcome(held -> ReplicasDuringHold.followOrWait(context, set, held)));
  }

  private static Optional<MoveStep> hold(DataMover mover, List<Replacement> restores) {
    return restores.stream()
        .flatMap(restore -> mover.pod(restore.pod()).stream())
        .filter(pod -> !RestoreHold.isOn(pod) && !pod.meta().deleting())
        .findFirst()
        .map(
            pod ->
                mover.take(
                    RestoreHold.set(pod, true),
                    "keeping pod " + pod.name() + " from returning before its restore"));
  }

  /** A pod that is terminating or about to be created takes no finalizer, so its successor must. */
  private static Optional<MoveStep> awaitUnheld(
      DataMover mover, StatefulSet set, List<Replacement> restores) {
    Ordinals ordinals = Ordinals.of(mover.context(), set);
    for (Replacement restore : restores) {
      Optional<Pod> pod = mover.pod(restore.pod());
      // Behind a lower pod that is down it does not return, and that one may need the old template.
      boolean isNext =
          set.parallel() || ordinals.firstUnavailable().equals(Optional.of(restore.pod()));
      if (pod.filter(found -> !RestoreHold.isOn(found) && isNext).isPresent()) {
        return Optional.of(mover.awaitStop(pod.get()));
      }
      if (pod.isEmpty()
          && mover.wants(restore.pod())
          && isNext
          && mover.context().snapshot().facts().creationFailure().isEmpty()) {
        return Optional.of(mover.await("waiting for pod " + restore.pod() + " to be created"));
      }
    }
    return Optional.empty();
  }

  /** Removes a request that is carried out, or that counts no more. */
  private static Optional<Outcome> dropRequest(RolloutContext context, StatefulSet set) {
    if (context.snapshot().record().isPresent()) {
      return Optional.empty();
    }
    ClaimRequests requests = new ClaimRequests(context);
    boolean restoring =
        requests.awaitsUndo()
            || Replacement.all(context).stream()
                .anyMatch(each -> each.isRestore() && each.isRequested());
    return Stream.of(Keys.RESTORE, Keys.RESEED)
        .filter(key -> set.meta().annotation(key).isPresent())
        .filter(key -> key.equals(Keys.RESTORE) ? !restoring : requests.reseed().isEmpty())
        .map(key -> Writes.annotate(set, key, Optional.empty()))
        .filter(write -> context.refusal(write).isEmpty())
        .findFirst()
        .map(write -> new Act(write, context.applying()));
  }
}
