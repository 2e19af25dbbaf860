package dev.refloat.feature.snapshots;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Text;
import dev.refloat.core.Action;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Writes;
import dev.refloat.json.Json;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.Optional;

/**
 * The note on a StatefulSet that its release has stopped at a snapshot. This is a stored format.
 *
 * @param attempt a digest of the template, the class and {@code recovery.retry}. The note counts
 *     until one of them changes.
 * @param cause a clause
 */
record FailedSnapshot(String attempt, String pod, String podUid, String cause) {
  static final String KEY = Keys.PREFIX + "snapshot-failed";

  static Optional<FailedSnapshot> inForce(RolloutContext context, StatefulSet set) {
    JsonNode note = Json.parseIfValid(set.meta().annotation(KEY).orElse(""));
    return attempt(context, set)
        .filter(note.path("attempt").asText()::equals)
        .map(
            attempt ->
                new FailedSnapshot(
                    attempt,
                    note.path("pod").asText(),
                    note.path("podUid").asText(),
                    note.path("cause").asText()));
  }

  static FailedSnapshot of(RolloutContext context, StatefulSet set, Pod pod, String cause) {
    return new FailedSnapshot(
        attempt(context, set).orElseThrow(), pod.name(), pod.meta().uid(), Text.line(cause, 500));
  }

  private static Optional<String> attempt(RolloutContext context, StatefulSet set) {
    return Due.spec(context)
        .map(
            spec ->
                Text.digest(set.template().digest(), spec.className(), context.options().retry()));
  }

  Action.Write noteOn(StatefulSet set) {
    JsonNode note =
        Json.object()
            .put("attempt", attempt)
            .put("pod", pod)
            .put("podUid", podUid)
            .put("cause", cause);
    return Writes.annotate(set, KEY, Optional.of(Json.write(note)));
  }

  /** A pod that ends after the failure is spared a try of its own, if it can return as it was. */
  boolean givesUp(HeldPod held, StatefulSet set) {
    return podUid.equals(held.pod().meta().uid())
        || (held.snapshots().isEmpty() && ReturnAsItWas.isPossible(held, set));
  }

  String words(RolloutContext context) {
    return "The snapshot of pod "
        + pod
        + " has failed: "
        + cause
        + ". Once that is cured: "
        + context.command("retry");
  }

  StatusMessage status(RolloutContext context) {
    return Reason.SnapshotFailed.saying(words(context));
  }
}
