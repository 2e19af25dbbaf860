package dev.refloat.gate.rule;

import dev.refloat.api.Reason;
import dev.refloat.core.Action;
import dev.refloat.core.Objection;
import dev.refloat.core.Obstacle;
import dev.refloat.core.admission.Admission;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import java.util.Optional;

/**
 * The controller would create the pod again now, on the wanted revision, and the server would take
 * it.
 */
public final class PodComesBack implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    if (!candidate.cause().comesBack()) {
      return Optional.empty();
    }
    return behindLowerPod(candidate, rollout)
        .or(() -> onOldRevision(candidate, rollout))
        .or(() -> beyondMissingClaim(candidate, rollout))
        .or(
            () ->
                admission(candidate, rollout)
                    .flatMap(Obstacle::hold)
                    .map(Objection::successorRefused))
        .or(() -> new QuotaRoom(candidate, rollout).objection());
  }

  @Override
  public Optional<Action.DryRun> question(Candidate candidate, SetRollout rollout) {
    return admission(candidate, rollout)
        .filter(any -> candidate.cause().comesBack())
        .flatMap(Obstacle::question);
  }

  /**
   * The controller keeps to the order itself, and the server was asked before the template was
   * written. But it was asked of one pod, and a quota may have room for only so many larger ones.
   */
  @Override
  public boolean closesGate(Candidate candidate, SetRollout rollout) {
    return new QuotaRoom(candidate, rollout).tooSmallForAll();
  }

  private static Optional<Objection> behindLowerPod(Candidate candidate, SetRollout rollout) {
    Ordinals ordinals = rollout.ordinals();
    if (ordinals.wouldReturnNow(candidate.pod())) {
      return Optional.empty();
    }
    long lowest = ordinals.down().first();
    String lower = ordinals.name(lowest);
    return Optional.of(
        new Objection(
            "It would not be created again before "
                + rollout.context().snapshot().unavailable(lower)
                + ". It will be replaced once "
                + lower
                + " is available.",
            Optional.of(Reason.RecoveryWaiting).filter(any -> candidate.stuck()),
            rollout.staysDown(lowest)));
  }

  private static Optional<Objection> onOldRevision(Candidate candidate, SetRollout rollout) {
    return Objection.lasting(
            Reason.PodStuck,
            "With no spec.updateStrategy.rollingUpdate, pod "
                + candidate.pod().name()
                + " would return on revision "
                + rollout.set().currentRevision()
                + " and not the wanted one, so it is left alone. Set rollingUpdate.partition to 0,"
                + " which restarts nothing.")
        .when(!rollout.ordinals().wouldReturnUpdated(candidate.pod()));
  }

  /**
   * There only Refloat could bring it back, which it does for a broken pod if it may create pods.
   */
  private static Optional<Objection> beyondMissingClaim(Candidate candidate, SetRollout rollout) {
    Optional<Pod> leaving =
        rollout.outdated().lowestLackingClaim().filter(lower -> lower.meta().deleting());
    if (leaving.isPresent() && candidate.ready()) {
      return Objection.passing(
              "It waits for pod " + leaving.get().name() + " to return with its new PVC.")
          .when(rollout.outdated().beyondController(candidate.index()));
    }
    boolean refloatWould =
        !candidate.ready()
            && !rollout.context().snapshot().unmanaged()
            && rollout.options().checkPodAdmission()
            && rollout.policy().partition() == 0;
    return Objection.lasting(
            candidate.ready() ? Reason.PodStuck : Reason.RecoveryWaiting,
            "Pod "
                + candidate.pod().name()
                + " would not be created again while a lower pod lacks a PVC. Delete those pods,"
                + " lowest first.")
        .when(rollout.outdated().beyondController(candidate.index()) && !refloatWould);
  }

  private static Optional<Obstacle> admission(Candidate candidate, SetRollout rollout) {
    Admission admission = new Admission(rollout.context());
    return admission
        .ofPod(rollout.set(), Optional.of(candidate.pod()))
        .or(() -> admission.ofMissingClaims(rollout.set(), candidate.pod().name()));
  }

  @Override
  public boolean preventsLoss() {
    return true;
  }
}
