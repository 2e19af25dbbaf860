package dev.refloat.feature.scaling;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.core.Action;
import dev.refloat.core.Outcome;
import dev.refloat.core.drive.Rollout;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Method;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import java.util.Optional;

/** Lowers the count by one, and Kubernetes removes the pod. */
public final class LowerReplicas implements Method {
  @Override
  public Optional<Outcome> take(Candidate candidate, SetRollout set, Rollout rollout) {
    if (!candidate.cause().scalesDown()) {
      return Optional.empty();
    }
    StatefulSet live = set.set();
    int replicas = live.replicas() - 1;
    Child smaller =
        live.updated(live.lastApplied().withReplicas(replicas), false)
            .withoutAnnotation(Keys.MEMBER);
    return Optional.of(
        rollout.act(
            new Action.UpdateChild(smaller, set.desired().drift(live).template()),
            candidate.status(set),
            EventReason.ScaledDown.saying(
                "Scaled "
                    + set.context().title()
                    + " down to "
                    + replicas
                    + ", which removes pod "
                    + candidate.pod().name()
                    + ".")));
  }
}
