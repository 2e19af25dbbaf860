package dev.refloat.cli;

import static java.util.Objects.requireNonNullElse;

/** Ends a command with one line on standard error. */
final class Failure extends RuntimeException {
  private final int exitCode;

  Failure(String problem) {
    this(problem, Exit.FAILED);
  }

  Failure(String problem, int exitCode) {
    super(problem);
    this.exitCode = exitCode;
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
