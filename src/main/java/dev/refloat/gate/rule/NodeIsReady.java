package dev.refloat.gate.rule;

import dev.refloat.api.Reason;
import dev.refloat.core.Objection;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/** On a lost node the pod may be healthy and writing, and its delete would never finish. */
public final class NodeIsReady implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    String node = candidate.pod().node();
    return Objection.lasting(
            Reason.NodeNotReady,
            "Node "
                + node
                + " is not Ready, so pod "
                + candidate.pod().name()
                + " is left alone. Repair or remove the node.")
        .when(rollout.context().snapshot().topology().notReady(node));
  }

  /** An OrderedReady controller takes no pod that is unready. */
  @Override
  public boolean closesGate(Candidate candidate, SetRollout rollout) {
    return (candidate.ready() || rollout.set().parallel()) && check(candidate, rollout).isPresent();
  }

  @Override
  public boolean preventsLoss() {
    return true;
  }
}
