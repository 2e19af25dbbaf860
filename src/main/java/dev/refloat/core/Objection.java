package dev.refloat.core;

import dev.refloat.api.Message;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import java.util.Optional;

/**
 * Why a pod may not go now.
 *
 * @param words the cause in one sentence, and perhaps the way out in another. With a reason they
 *     open the message, and so must name the pod rather than say "it".
 * @param reason the reason that status shows. If it is empty, status takes its reason from a pod
 *     that is down, or else from the pod's cause.
 * @param lasting false for the routine waits of a rollout. By default, a lasting objection closes
 *     the gate.
 * @param inquiry whether Refloat itself works to end the objection, for example by a check or a
 *     handover. That work starts once no other rule objects.
 * @param action the next step of that work, if one is due now
 * @param sameForAllPods whether the server refuses the pod's successor, and so would refuse any
 * @param promotable whether status offers {@code promote --full} once it is Stalled
 */
public record Objection(
    String words,
    Optional<Reason> reason,
    boolean lasting,
    boolean inquiry,
    Optional<Action> action,
    boolean sameForAllPods,
    boolean promotable) {
  public Objection(String words, Optional<Reason> reason, boolean lasting) {
    this(words, reason, lasting, false, Optional.empty(), false, false);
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
    Message words = refusal.words();
    return new Objection(
        new Message(words.cause() + ".", words.wayOut()).text(),
        Optional.of(refusal.reason()),
        true,
        false,
        Optional.empty(),
        true,
        false);
  }

  public Objection asking(Optional<Action> next) {
    return new Objection(words, reason, lasting, true, next, sameForAllPods, promotable);
  }

  /** Makes the objection lasting and promotable. Use it where a rule could hold for ever. */
  public Objection unlessPromoted() {
    return new Objection(words, reason, true, inquiry, action, sameForAllPods, true);
  }

  /** For a wait that closes no gate, and yet could last for ever. */
  public Objection butPassing() {
    return new Objection(words, reason, false, inquiry, action, sameForAllPods, promotable);
  }

  public Optional<Objection> when(boolean applies) {
    return applies ? Optional.of(this) : Optional.empty();
  }

  /** For when there is no rollout to promote. */
  public String wordsAtRest() {
    return words.replace(", or revert.", ".");
  }
}
