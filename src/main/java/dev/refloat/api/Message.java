package dev.refloat.api;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Words for a user: what is wrong now, and then the way out. Messages are joined only here, so that
 * there is one way out, and nothing follows a command that somebody will copy.
 *
 * @param problem a sentence or two
 * @param wayOut one sentence, which may end with a command; empty if there is none
 */
public record Message(String problem, String wayOut) {
  private static final String BEFORE_COMMAND = ": kubectl ";
  private static final Pattern BETWEEN_SENTENCES = Pattern.compile("(?<=\\.) (?=[A-Z])");
  private static final Pattern ORDINARY_WORD =
      Pattern.compile("(?!Kubernetes|Refloat|Deployment)[A-Z][a-z]*\\b");

  /**
   * Reads a message as it is written or stored. Of several sentences the last is the way out. A
   * single one is that only if it has a command, or starts with "To".
   */
  public static Message of(String text) {
    List<String> sentences = sentences(text.strip());
    String last = sentences.get(sentences.size() - 1);
    if (sentences.size() == 1 && !endsWithCommand(last) && !last.startsWith("To ")) {
      return new Message(last, "");
    }
    return new Message(String.join(" ", sentences.subList(0, sentences.size() - 1)), last);
  }

  /** One bounded line. */
  public String text() {
    return Text.line(problem + " " + wayOut);
  }

  /** The first sentence with no full stop, for another message to quote. */
  public String cause() {
    return Text.clause(sentences(problem).get(0));
  }

  public boolean quotes(Message other) {
    return !other.problem.isEmpty() && problem.contains(other.cause());
  }

  public boolean hasCommand() {
    return endsWithCommand(wayOut);
  }

  public boolean hasRoomForASentence() {
    return sentences(problem).size() < 2;
  }

  /** Adds the other's problem. If the other has a way out, that replaces this one's. */
  public Message and(Message other) {
    String both =
        hasRoomForASentence() || other.problem.isEmpty()
            ? (problem + " " + other.problem).strip()
            : problem.replaceFirst("\\.$", "") + ", and " + inLowerCase(other.problem);
    return new Message(both, other.wayOut.isEmpty() ? wayOut : other.wayOut);
  }

  public Message withWayOut(String other) {
    return new Message(problem, other);
  }

  /** Offers the command that lifts a rule, unless there is a command already. */
  public Message orRegardless(String command) {
    if (hasCommand()) {
      return this;
    }
    return withWayOut(
        (wayOut.isEmpty() ? "To" : Text.clause(wayOut) + "; or, to")
            + " go on regardless: "
            + command);
  }

  /** Others' words are always followed by a full stop of ours, so they never count as a command. */
  private static boolean endsWithCommand(String sentence) {
    return sentence.contains(BEFORE_COMMAND) && !sentence.endsWith(".");
  }

  private static List<String> sentences(String text) {
    return List.of(BETWEEN_SENTENCES.split(text, -1));
  }

  private static String inLowerCase(String sentence) {
    return ORDINARY_WORD.matcher(sentence).lookingAt()
        ? Character.toLowerCase(sentence.charAt(0)) + sentence.substring(1)
        : sentence;
  }
}
