package dev.refloat.gate;

import dev.refloat.api.Message;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.Text;
import dev.refloat.core.Assessment;
import dev.refloat.core.Objection;
import dev.refloat.core.drive.Rollout;

/** A rule that objects to a candidate. */
public record Block(Candidate candidate, Rule rule, Objection objection) {
  public String ruleName() {
    return rule.name();
  }

  public RolloutStatus.Blocker blocker() {
    return new RolloutStatus.Blocker(
        rule.name(), candidate.pod().name(), Text.line(objection.words()));
  }

  /**
   * Chooses what status says. It uses the objection's reason if there is one. Otherwise, if a pod
   * is down or surplus, it describes that pod rather than the candidate that waits for it.
   */
  Assessment assess(SetRollout set, Rollout rollout) {
    boolean allAvailable = set.ordinals().down().isEmpty() && set.ordinals().surplus().isEmpty();
    Assessment waiting;
    if (objection.reason().isPresent()) {
      Message why = Message.of(Text.line(objection.words()));
      // What is wrong with the pod itself comes before the rule's cause.
      boolean inTrouble =
          (!candidate.ready() && !candidate.cause().scalesDown())
              || candidate.cause().whyNotResized(candidate.pod(), set).isPresent();
      Message words = inTrouble ? new Message(candidate.subject(set), why.wayOut()) : why;
      waiting = Assessment.waiting(objection.reason().get().saying(words));
    } else if (allAvailable) {
      waiting = Assessment.waiting(candidate.status(set));
    } else {
      waiting = rollout.progress();
    }
    return waiting
        .saying(waiting.status().blockedBy(blocker(), objection.promotable()))
        .keepingTurn(rule.keepsTurn(objection));
  }
}
