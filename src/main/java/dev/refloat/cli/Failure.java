package dev.refloat.cli;

import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.Text;

/** Ends a command with one line on standard error. */
final class Failure extends RuntimeException {
  private final int exitCode;

  Failure(String problem) {
    this(problem, Exit.FAILED);
  }

  Failure(String problem, int exitCode) {
    this(exitCode, Text.line(problem));
  }

  private Failure(int exitCode, String line) {
    super(line);
    this.exitCode = exitCode;
  }

  /** For a list that the user needs in full, however long it is. */
  static Failure uncut(String problem) {
    return new Failure(Exit.FAILED, Text.line(problem, Integer.MAX_VALUE));
  }

  static Failure misuse(String problem) {
    return new Failure(problem + ". See --help.", Exit.MISUSE);
  }

  static String rootCause(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null
        ? requireNonNullElse(failure.getMessage(), failure.toString())
        : rootCause(cause);
  }

  int exitCode() {
    return exitCode;
  }
}
