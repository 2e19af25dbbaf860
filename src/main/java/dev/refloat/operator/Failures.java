package dev.refloat.operator;

import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Text;
import dev.refloat.api.Workload;
import dev.refloat.core.read.BeyondLimitsException;
import dev.refloat.kube.ApiException;
import dev.refloat.workload.RecreateRecord;
import java.time.Duration;

/** What status says of a pass that failed. */
final class Failures {
  private static final Duration PASSING = Duration.ofSeconds(10);

  private Failures() {}

  /**
   * A failed look is no news of a Ready workload, and a server that asks for a pause wants no
   * write, until either has lasted. One refusal may be a role that is being replaced.
   */
  static boolean worthReporting(Workload workload, RuntimeException cause, Duration lasted) {
    if (!(cause instanceof ApiException failure) || lasted.compareTo(PASSING) >= 0) {
      return true;
    }
    return failure.retryAfter().isZero()
        && (!workload.isReady() || (failure.refused() && !lasted.isZero()));
  }

  static StatusMessage status(
      Workload workload, RuntimeException cause, Duration lasted, boolean inGap) {
    String words = Text.clause(requireNonNullElse(cause.getMessage(), cause.toString()));
    String title = workload.kind().nativeKind() + " " + workload.meta().name();
    if (cause instanceof BeyondLimitsException) {
      return Reason.SpecRefused.saying(words + ". Nothing was changed. Make it smaller.");
    }
    if (cause instanceof ApiException failure && failure.code() == 403) {
      return Reason.Forbidden.saying(
          "Refloat may not read what it needs for " + title + ": " + words + ". Grant that right.");
    }
    if (lasted.compareTo(RecreateRecord.LONGEST_GAP) > 0 && inGap) {
      return Reason.ReplacementRefused.saying(
          "Could not create "
              + title
              + " again: "
              + words
              + ". Its pods run on, but none is replaced. Remove the cause; Refloat keeps trying.");
    }
    if (lasted.compareTo(RecreateRecord.LONGEST_GAP) > 0
        && lasted.compareTo(workload.options().progressDeadline()) > 0) {
      return Reason.ProgressDeadlineExceeded.saying(
          "Could not reconcile "
              + title
              + " within its deadline: "
              + words
              + ". Remove the cause; Refloat keeps trying.");
    }
    return Reason.Retrying.saying(
        "Could not reconcile " + title + ": " + words + ". Refloat keeps trying.");
  }
}
