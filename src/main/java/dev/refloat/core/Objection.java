package dev.refloat.core;

import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import java.util.Optional;

/**
 * Why a pod may not go now.
 *
 * @param words the cause and the way out, in sentences about the pod
 * @param reason the reason that status shows. If it is empty, status takes its reason from a pod
 *     that is down, or else from the pod's cause.
 * @param lasting false for the routine waits of a rollout. By default, a lasting objection closes
 *     the gate.
 * @param inquiry whether Refloat itself works to end the objection, for example by a check or a
 *     handover. That work starts once no other rule objects.
 * @param action the next step of that work, if one is due now
 * @param sameForAllPods whether the server refuses the pod's successor, and so would refuse any
 */
public record Objection(
    String words,
    Optional<Reason> reason,
    boolean lasting,
    boolean inquiry,
    Optional<Action> action,
    boolean sameForAllPods) {
  public Objection(String words, Optional<Reason> reason, boolean lasting) {
    this(words, reason, lasting, false, Optional.empty(), false);
  }

  public static Objection passing(Reason reason, String words) {
    return new Objection(words, Optional.of(reason), false);
  }

  public static Objection passing(String words) {
    return new Objection(words, Optional.empty(), false);
  }

  public static Objection lasting(String words) {
    return new Objection(words, Optional.empty(), true);
  }

  public static Objection lasting(Reason reason, String words) {
    return new Objection(words, Optional.of(reason), true);
  }

  public static Objection lasting(StatusMessage why) {
    return lasting(why.reason(), why.message());
  }

  public static Objection successorRefused(StatusMessage refusal) {
    return new Objection(
        refusal.message(), Optional.of(refusal.reason()), true, false, Optional.empty(), true);
  }

  public Objection asking(Optional<Action> next) {
    return new Objection(words, reason, lasting, true, next, sameForAllPods);
  }

  /**
   * Makes the objection lasting, and adds {@code promote --full} to its words as the way out. Use
   * it where a rule could hold for ever.
   */
  public Objection unlessPromoted(RolloutContext context) {
    return new Objection(words + promotion(context), reason, true, inquiry, action, sameForAllPods);
  }

  public Optional<Objection> when(boolean applies) {
    return applies ? Optional.of(this) : Optional.empty();
  }

  /** For when there is no rollout to promote. */
  public String wordsAtRest(RolloutContext context) {
    return atRest(words, context);
  }

  public static String atRest(String words, RolloutContext context) {
    return words.replace(promotion(context), "").replace(", or revert.", ".");
  }

  private static String promotion(RolloutContext context) {
    return " To go on regardless: " + context.command("promote --full");
  }
}
