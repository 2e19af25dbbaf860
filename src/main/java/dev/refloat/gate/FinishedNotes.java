package dev.refloat.gate;

import dev.refloat.api.Keys;
import dev.refloat.core.Action;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.Writes;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Replacing;
import java.util.List;
import java.util.Optional;

/** Removes a StatefulSet's annotations about work that is finished, such as a promotion. */
final class FinishedNotes {
  private FinishedNotes() {}

  static Optional<Action.Write> drop(SetRollout rollout, List<Candidate> candidates) {
    StatefulSet set = rollout.set();
    if (rollout.desired().suspended() || rollout.context().snapshot().record().isPresent()) {
      return Optional.empty();
    }
    Replacing remaining = rollout.outdated().remaining();
    if (rollout.ordinals().down().isEmpty() && !remaining.equals(Replacing.notedOn(set.meta()))) {
      return note(rollout, Keys.REPLACING, remaining.note());
    }
    Optional<String> ofClaims =
        ClaimReplacement.of(rollout.context()).finishedNote(rollout.context(), set);
    if (ofClaims.isPresent()) {
      return note(rollout, ofClaims.get(), Optional.empty());
    }
    boolean over = candidates.isEmpty() || rollout.promotion().isEmpty();
    return over && set.meta().annotation(Keys.PROMOTED).isPresent()
        ? note(rollout, Keys.PROMOTED, Optional.empty())
        : Optional.empty();
  }

  private static Optional<Action.Write> note(
      SetRollout rollout, String key, Optional<String> value) {
    return Optional.of(Writes.annotate(rollout.set(), key, value));
  }
}
