package dev.refloat.plan.disruption;

import dev.refloat.api.Keys;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.disruption.candidate.Candidate;
import dev.refloat.plan.input.MovingClaims;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Replacing;
import java.util.List;
import java.util.Optional;

/** Takes from a set the notes of what is over. */
final class FinishedNotes {
  private FinishedNotes() {}

  static Optional<Decision> drop(SetRollout rollout, List<Candidate> candidates) {
    Child set = rollout.set();
    if (rollout.desired().suspended() || rollout.input().snapshot().record().isPresent()) {
      return Optional.empty();
    }
    Replacing remaining = rollout.outdated().remaining();
    if (rollout.ordinals().down().isEmpty() && !remaining.equals(Replacing.notedOn(set.meta()))) {
      return note(rollout, Keys.REPLACING, remaining.note());
    }
    if (set.meta().annotation(Keys.EDITED_CLAIMS).isPresent()
        && rollout.input().snapshot().storage().record().isEmpty()
        && MovingClaims.behind(rollout.input().snapshot(), set).isEmpty()) {
      return note(rollout, Keys.EDITED_CLAIMS, Optional.empty());
    }
    boolean over = candidates.isEmpty() || rollout.promotion().isEmpty();
    return over && set.meta().annotation(Keys.PROMOTED).isPresent()
        ? note(rollout, Keys.PROMOTED, Optional.empty())
        : Optional.empty();
  }

  private static Optional<Decision> note(SetRollout rollout, String key, Optional<String> value) {
    return Optional.of(
        Decision.take(
            new Step.AnnotateChild(rollout.set().meta(), key, value), rollout.input().applying()));
  }
}
