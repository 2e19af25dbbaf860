package dev.refloat.cli;

import java.time.Duration;
import picocli.CommandLine;

/**
 * Reads a time as kubectl does: 90s, 5m, 1h30m, or 0 for none. The parser of fabric8 takes 1.5s for
 * five seconds and refuses 0 ({@code LibraryFaultsTest.fabric8MisreadsTimesThatKubectlTakes}).
 */
final class Timeouts implements CommandLine.ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    if (text.equals("0")) {
      return Duration.ZERO;
    }
    if (text.isEmpty()
        || !text.matches("([0-9]{1,6}h)?([0-9]{1,6}m)?([0-9]{1,9}(\\.[0-9]{1,9})?s)?")) {
      throw new CommandLine.TypeConversionException(
          "\"" + text + "\" is no time such as 90s, 5m or 1h30m");
    }
    return Duration.parse("PT" + text);
  }
}
