package dev.refloat.feature.steps;

import dev.refloat.api.StepSpec;
import dev.refloat.core.Objection;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.SetRollout;
import dev.refloat.gate.StageRule;
import java.util.Optional;

/** No more pods get the new template than the current step asks for. */
public final class StepOpen implements StageRule {
  @Override
  public Optional<Objection> hold(Candidate candidate, SetRollout rollout, CanaryProgress stages) {
    if (candidate.cause().isRequested()) {
      return Optional.empty();
    }
    StepsProgress progress = stages.stage(StepsProgress.class).orElseThrow();
    // It lasts from the moment that the step's last pod goes, so that a lost pod returns on the old
    // template.
    boolean willWait = progress.steps().current().filter(StepSpec::waits).isPresent();
    // A pod that has the template and lacks only its move is not done, but it does run the release.
    int withoutTemplate =
        (int)
            rollout.ordinals().wanted().stream()
                .filter(pod -> !pod.meta().deleting() && !rollout.onWantedRevision(pod))
                .count();
    Optional<Objection> full =
        rollout.onWantedRevision(candidate.pod())
            ? progress.onceFull()
            : progress.onceFullWithout(withoutTemplate);
    return full.map(wait -> new Objection(wait.words(), wait.reason(), willWait));
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.STEPS);
  }
}
