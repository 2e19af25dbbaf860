package dev.refloat.core.admission;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Answer;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;

/** The outcome of a pass whose only write the server has refused. */
public final class RefusedWrite {
  private RefusedWrite() {}

  public static Outcome after(RolloutContext context, Answer.Refused refusal) {
    StatusMessage hold =
        Reason.WriteRefused.saying(
            "A write for "
                + context.title()
                + " was refused: "
                + refusal.words()
                + ". Allow it; Refloat keeps trying.");
    return context
        .snapshot()
        .child()
        .filter(any -> context.ifResource().isPresent() && !context.snapshot().unmanaged())
        // An interim set would give its new pods the old template.
        .filter(child -> child.meta().annotation(Keys.INTERIM).isEmpty())
        .map(child -> ReplicasDuringHold.followOrWait(context, child, hold))
        .orElseGet(() -> new Wait(hold));
  }
}
