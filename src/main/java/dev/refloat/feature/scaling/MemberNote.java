package dev.refloat.feature.scaling;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.core.Action;
import dev.refloat.core.Writes;
import dev.refloat.json.Json;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The member that is leaving or joining. This is a stored format.
 *
 * @param id tells this time from an earlier one, whose hook's result must not count
 */
record MemberNote(String pod, boolean leaving, String id) {
  static Optional<MemberNote> on(Child set) {
    JsonNode note = Json.parseIfValid(set.meta().annotation(Keys.MEMBER).orElse(""));
    return Optional.of(
            new MemberNote(
                note.path("pod").asText(),
                note.path("leaving").asBoolean(),
                note.path("id").asText()))
        .filter(found -> found.pod().matches(Pattern.quote(set.meta().name()) + "-[0-9]{1,9}"));
  }

  /** Puts a new note on the set. */
  static Action.Write write(StatefulSet set, int index, boolean leaving) {
    MemberNote note =
        new MemberNote(
            set.meta().name() + "-" + (set.firstOrdinal() + index),
            leaving,
            set.meta().resourceVersion());
    return Writes.annotate(set, Keys.MEMBER, Optional.of(note.text()));
  }

  String text() {
    return Json.write(Json.object().put("pod", pod).put("leaving", leaving).put("id", id));
  }

  /** Its ordinal, counted from the set's first. */
  int index(StatefulSet set) {
    return Integer.parseInt(pod.substring(pod.lastIndexOf('-') + 1)) - set.firstOrdinal();
  }
}
