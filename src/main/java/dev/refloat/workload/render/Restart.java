package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;

/**
 * The mark of a restart. {@code kubectl rollout restart} sets it on the child and the plugin on the
 * resource, so a new value on the child is a restart and no hand edit.
 */
final class Restart {
  static final String KEY = "kubectl.kubernetes.io/restartedAt";

  private Restart() {}

  /** The live template as if it had not been restarted since. */
  static JsonNode ignored(JsonNode live, JsonNode asked) {
    return mark(live).isEmpty() || mark(asked).isEmpty() ? live : marked(live, mark(asked));
  }

  /**
   * The merged template, with the live mark if that is the later and the resource has no new one.
   */
  static JsonNode kept(JsonNode merged, JsonNode live, JsonNode last) {
    return mark(merged).equals(mark(last)) && isLater(mark(live), mark(merged))
        ? marked(merged, mark(live))
        : merged;
  }

  private static boolean isLater(String one, String other) {
    try {
      // kubectl's has whole seconds.
      return OffsetDateTime.parse(one).toEpochSecond()
          >= OffsetDateTime.parse(other).toEpochSecond();
    } catch (DateTimeParseException noTime) {
      return false;
    }
  }

  private static String mark(JsonNode template) {
    return template.at("/metadata/annotations").path(KEY).asText();
  }

  private static JsonNode marked(JsonNode template, String mark) {
    return Children.annotated(template, KEY, mark);
  }
}
