package dev.refloat.cli;

import java.util.List;

/**
 * Takes credentials out of picocli's errors. Those quote any argument that is out of place, such as
 * a misspelt {@code --prometheus-url=…}, and the operator's go to its pod's log.
 */
final class UsageErrors {
  private static final String HIDDEN = "***";

  private UsageErrors() {}

  static String withoutValues(String message, List<String> arguments) {
    // A header that lacks its quotes falls into several words.
    boolean anyWordMayBeSecret =
        arguments.indexOf("run") == 0
            || arguments.stream().anyMatch(argument -> argument.startsWith("--prom"));
    String clean = message;
    for (String argument : arguments) {
      if (argument.matches("(?s)--?[-a-z]+=.*")) {
        clean = replace(clean, argument, argument.replaceFirst("(?s)=.*", "=" + HIDDEN));
      } else if (anyWordMayBeSecret && !argument.matches("--?[-a-z]+")) {
        clean = replace(clean, argument, HIDDEN);
      }
    }
    return clean;
  }

  private static String replace(String message, String argument, String shown) {
    return message.replace("'" + argument + "'", "'" + shown + "'");
  }
}
