package dev.refloat.cli;

/** The exit codes. Scripts depend on them. */
final class Exit {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int MISUSE = 2;

  /** The command worked, and what it found needs a person. */
  static final int NEEDS_A_PERSON = 3;

  static final int TIMED_OUT = 4;

  private Exit() {}
}
