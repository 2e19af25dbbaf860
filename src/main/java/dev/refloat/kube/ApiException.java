package dev.refloat.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import java.time.Duration;
import java.util.Set;

/** A request that failed, in the server's words. */
public final class ApiException extends RuntimeException {
  /** The code of a request that got no answer. It may have been carried out all the same. */
  public static final int NO_ANSWER = 0;

  private final int code;
  private final String reason;
  private final String words;

  private final Duration retryAfter;

  public ApiException(int code, String reason, String words) {
    this(code, reason, words, Duration.ZERO);
  }

  ApiException(int code, String reason, String words, Duration retryAfter) {
    super(words);
    this.retryAfter = retryAfter;
    this.code = code;
    this.reason = reason;
    this.words = words;
  }

  /** From a reply that is no success. */
  public static ApiException ofReply(int code, String body, Duration retryAfter) {
    String plain = "HTTP " + code + " " + body.strip();
    try {
      JsonNode status = Json.parse(body);
      return new ApiException(
          code, status.path("reason").asText(), status.path("message").asText(plain), retryAfter);
    } catch (IllegalArgumentException fromAProxy) {
      return new ApiException(code, "", plain, retryAfter);
    }
  }

  public int code() {
    return code;
  }

  public String words() {
    return words;
  }

  /** How long the server asks to be left alone; zero if it does not. */
  public Duration retryAfter() {
    return retryAfter;
  }

  public boolean alreadyExists() {
    return reason.equals("AlreadyExists");
  }

  /** The object changed, came or went since it was read: look again. */
  public boolean outdated() {
    return (code == 409 || code == 404) && !fromWebhook();
  }

  /** The server said no, and would say so again. */
  public boolean refused() {
    return code >= 400
        && code < 500
        && !outdated()
        && (fromWebhook() || !Set.of(401, 408, 429).contains(code));
  }

  /** An eviction's way of saying no: 429 for a budget that is used up, 500 for two budgets. */
  public boolean byDisruptionBudget() {
    return (code == 429 && words.contains("disruption budget") && !fromWebhook())
        || (code == 500 && words.contains("more than one PodDisruptionBudget"));
  }

  /** A webhook chooses the code of its denial freely. */
  public boolean fromWebhook() {
    return words.startsWith("admission webhook");
  }
}
