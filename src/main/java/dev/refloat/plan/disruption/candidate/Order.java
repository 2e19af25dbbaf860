package dev.refloat.plan.disruption.candidate;

import java.util.Comparator;

/** Which pod goes first. */
final class Order {
  /**
   * Broken before merely unready before Ready; then the highest ordinal, as the controller has it.
   */
  static final Comparator<Candidate> FIRST_TO_LAST =
      Comparator.comparing(Candidate::ready)
          .thenComparing(candidate -> !candidate.ready() && !candidate.pod().visiblyBroken())
          .thenComparing(candidate -> !ascends(candidate))
          .thenComparingLong(
              candidate -> ascends(candidate) ? candidate.index() : -candidate.index());

  private Order() {}

  private static boolean ascends(Candidate candidate) {
    return candidate.ready() && candidate.cause().lowestFirst();
  }
}
