package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Message;
import dev.refloat.api.Meta;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.Text;
import dev.refloat.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/**
 * The leader's answer to a {@link DrainRequest}: a grant, or the rule that holds the pod. This is a
 * stored format.
 *
 * @param rule empty in a grant
 * @param granted when the pod last got a grant. It outlasts a grant that is withdrawn, since an
 *     eviction may be on its way.
 */
public record DrainAnswer(Instant at, String rule, String message, Optional<Instant> granted) {
  /** For so long after a grant the pod counts as down. */
  public static final Duration GRANT = Duration.ofSeconds(30);

  /** The rest of a grant is for an eviction that is on its way, and for clocks that differ. */
  private static final Duration ADMITS = Duration.ofSeconds(20);

  public static DrainAnswer grant(Instant now) {
    return new DrainAnswer(now, "", "It may be evicted now.", Optional.of(now));
  }

  /** Empty also if it cannot be read. */
  public static Optional<DrainAnswer> on(Pod pod) {
    return pod.meta().annotation(Keys.DRAIN_ANSWER).flatMap(DrainAnswer::parse);
  }

  /** Whether a grant has that pod count as down, because it may be evicted at any moment. */
  public static boolean countsAsDown(Pod pod, Instant now) {
    return pod.stays() && on(pod).filter(answer -> answer.grantedWithin(GRANT, now)).isPresent();
  }

  public boolean isGrant() {
    return rule.isEmpty();
  }

  /** Whether the webhook lets an eviction pass. */
  public boolean admits(Instant now) {
    return isGrant() && grantedWithin(ADMITS, now);
  }

  public Message words(String pod) {
    return new RolloutStatus.Blocker(rule, pod, message).words();
  }

  public String text() {
    ObjectNode note =
        Json.object().put("at", at.toString()).put("rule", rule).put("message", message);
    granted.ifPresent(time -> note.put("granted", time.toString()));
    return Json.write(note);
  }

  /** A time in the far future must not hold the set for good. */
  private boolean grantedWithin(Duration time, Instant now) {
    return granted
        .filter(then -> Duration.between(then, now).abs().compareTo(time) < 0)
        .isPresent();
  }

  private static Optional<DrainAnswer> parse(String text) {
    JsonNode note = Json.parseIfValid(text);
    try {
      return Optional.of(
          new DrainAnswer(
              Instant.parse(note.path("at").asText()),
              Text.line(note.path("rule").asText(), 63),
              Text.line(note.path("message").asText()),
              Meta.time(note.path("granted"))));
    } catch (DateTimeParseException editedByHand) {
      return Optional.empty();
    }
  }
}
