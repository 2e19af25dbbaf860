package dev.refloat.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an unquoted value means to kubectl and Helm. Their dialect is neither YAML 1.1 nor 1.2:
 * {@code y} is true, {@code 0644} and {@code 0o644} are octal, and {@code 1:30} and dates are text.
 */
final class Scalars {
  private static final Pattern TRUE = Pattern.compile("y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE");
  private static final Pattern FALSE =
      Pattern.compile("n|N|no|No|NO|off|Off|OFF|false|False|FALSE");
  private static final Pattern NULL = Pattern.compile("|~|null|Null|NULL");
  private static final Pattern NOT_FINITE =
      Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");
  private static final Pattern NUMERIC_START = Pattern.compile("[-+0-9]|\\.[0-9]");
  private static final Pattern INTEGER = Pattern.compile("([-+]?)(0x|0o|0b|0|)([0-9a-f]+)");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\.[0-9]++|[0-9]++(\\.[0-9]*+)?)(e[-+]?[0-9]++)?");

  private Scalars() {}

  /** Infinity and NaN, which JSON cannot hold, come back as NaN. */
  static JsonNode resolve(String plain) {
    if (NULL.matcher(plain).matches()) {
      return NullNode.getInstance();
    }
    if (TRUE.matcher(plain).matches() || FALSE.matcher(plain).matches()) {
      return BooleanNode.valueOf(TRUE.matcher(plain).matches());
    }
    if (NOT_FINITE.matcher(plain).matches()) {
      return DoubleNode.valueOf(Double.NaN);
    }
    if (!NUMERIC_START.matcher(plain).lookingAt()) {
      return new TextNode(plain);
    }
    String digits = plain.replace("_", "").toLowerCase(Locale.ROOT);
    return integer(digits).or(() -> decimal(digits)).orElseGet(() -> new TextNode(plain));
  }

  /** A whole number is an integer however it was written, as it is once kubectl has sent it. */
  static JsonNode number(double value) {
    boolean whole = value == Math.rint(value) && Math.abs(value) < 0x1p63;
    return whole ? whole((long) value) : DoubleNode.valueOf(value);
  }

  static JsonNode whole(long value) {
    return value == (int) value ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
  }

  private static Optional<JsonNode> integer(String digits) {
    Matcher parts = INTEGER.matcher(digits);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int radix =
        switch (parts.group(2)) {
          case "0x" -> 16;
          case "0o", "0" -> 8;
          case "0b" -> 2;
          default -> 10;
        };
    try {
      return Optional.of(whole(Long.parseLong(parts.group(1) + parts.group(3), radix)));
    } catch (NumberFormatException tooLargeOrNotOfThatRadix) {
      return Optional.empty();
    }
  }

  private static Optional<JsonNode> decimal(String digits) {
    return Optional.of(digits)
        .filter(DECIMAL.asMatchPredicate())
        .map(Double::valueOf)
        .filter(Double::isFinite)
        .map(Scalars::number);
  }
}
