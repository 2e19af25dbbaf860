package dev.refloat.plan.rollout.stage;

import dev.refloat.api.Reason;
import dev.refloat.plan.step.Step;
import java.util.Optional;

/**
 * What a rollout waits for.
 *
 * @param words the cause and the way out
 * @param reason for status; empty for a routine wait
 * @param inquiry whether Refloat itself is finding out, as soon as nothing else is in the way
 * @param step what it must do for that now
 */
public record Wait(String words, Optional<Reason> reason, boolean inquiry, Optional<Step> step) {
  static Wait routine(String words) {
    return new Wait(words, Optional.empty(), false, Optional.empty());
  }

  public static Wait held(Reason reason, String words) {
    return new Wait(words, Optional.of(reason), false, Optional.empty());
  }

  Wait asking(Optional<Step> next) {
    return new Wait(words, reason, true, next);
  }
}
