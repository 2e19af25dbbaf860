package dev.refloat.feature.migration;

import dev.refloat.api.Reason;
import dev.refloat.core.Objection;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.ClaimRequests;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/** A pod is reseeded only while another is Ready, from which it can refill. */
public final class PeerIsReady implements Rule {
  static final String NO_PEER = "no other pod is Ready, so it could not refill";

  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    RolloutContext context = rollout.context();
    return Replacement.of(context, candidate.pod().name())
        .filter(
            any ->
                candidate.cause() instanceof ClaimsToReseed
                    && new ClaimRequests(context).lacksPeer(candidate.pod().name()))
        .map(
            reseed ->
                Objection.lasting(
                    Reason.ReseedHeld,
                    reseed.withWayOut(
                        context,
                        "Pod " + candidate.pod().name() + " keeps its data, since " + NO_PEER)));
  }

  @Override
  public boolean closesGate(Candidate candidate, SetRollout rollout) {
    return false;
  }

  @Override
  public boolean preventsLoss() {
    return true;
  }
}
