package dev.refloat.api;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.json.Json;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes text from users and servers fit for a message, a log line or a terminal. */
public final class Text {
  // An Event's message may have 1024 characters.
  private static final int LIMIT = 1000;
  private static final String CUT = " ... ";
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");

  private static final Pattern END_OF_SENTENCE = Pattern.compile("\\.\\s+(?=[A-Z])");

  private Text() {}

  /** One bounded line. The middle is cut, since a message ends with what to do. */
  public static String line(String text) {
    return line(text, LIMIT);
  }

  public static String line(String text, int limit) {
    String flat = CONTROL.matcher(text).replaceAll(" ").strip();
    if (flat.codePointCount(0, flat.length()) <= limit) {
      return flat;
    }
    int tail = limit / 3;
    return flat.substring(0, flat.offsetByCodePoints(0, limit - tail - CUT.length()))
        + CUT
        + flat.substring(flat.offsetByCodePoints(flat.length(), -tail));
  }

  /** Short, and fit for a name or a label. */
  public static String digest(String... parts) {
    return Json.digest(Json.array(Stream.of(parts).map(TextNode::valueOf).toList()))
        .substring(0, 10);
  }

  /** Someone else's words as a part of one sentence, ready to stand before a full stop of ours. */
  public static String clause(String text) {
    String stripped = END_OF_SENTENCE.matcher(text.strip()).replaceAll("; ");
    return stripped.endsWith(".") ? stripped.substring(0, stripped.length() - 1) : stripped;
  }
}
