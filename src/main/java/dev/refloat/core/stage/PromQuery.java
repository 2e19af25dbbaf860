package dev.refloat.core.stage;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A PromQL query with {@code $pod} and {@code $namespace}, whose values stay text. */
public record PromQuery(String text) {
  private static final Pattern VARIABLE = Pattern.compile("[$](pod|namespace)\\b");

  /** A comment, or a string with the regular-expression operator before it, if any. */
  private static final Pattern QUOTED =
      Pattern.compile(
          "#[^\\n]*+|([=!]~\\s*+)?(\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|`[^`]*+`)");

  /** Outside quotes, db-0 would be a subtraction. */
  public boolean hasVariableOutsideQuotes() {
    return VARIABLE.matcher(QUOTED.matcher(text).replaceAll(" ")).find();
  }

  /**
   * Of the characters that these names can have, only the dot means something, and only in a
   * pattern.
   */
  public String filled(String pod, String namespace) {
    return QUOTED
        .matcher(text)
        .replaceAll(
            quoted ->
                Matcher.quoteReplacement(
                    VARIABLE
                        .matcher(quoted.group())
                        .replaceAll(
                            variable -> {
                              String value = variable.group(1).equals("pod") ? pod : namespace;
                              return quoted.group(1) == null ? value : value.replace(".", "[.]");
                            })));
  }
}
