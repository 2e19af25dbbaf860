package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.json.Json;
import dev.refloat.kube.Request;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Judges the form of all that the operator tells users in status, Events and answers to drains: a
 * sentence or two on what is wrong, and one way out, in Kubernetes' own words.
 */
final class MessageJudge {
  private static final int MOST_SENTENCES = 3;
  private static final Pattern END_OF_SENTENCE = Pattern.compile("\\. ");

  /** In "kubectl changed" and "kubectl and" it is only named. */
  private static final Pattern COMMAND = Pattern.compile("kubectl (?!changed|and )");

  private static final Pattern AFTER_COMMAND = Pattern.compile("[.,;:)]( |$)| (and|or|to) ");

  /** The API server itself says "the pod's disruption budget". */
  private static final Pattern JARGON =
      Pattern.compile(
          "(?i)(?<![\\w/.-])(child(ren)?|claims?(?! template)|(?<!pod's )disruption"
              + " budgets?)(?![\\w-])");

  private MessageJudge() {}

  static void judge(Request request) {
    if (request.method().equals("PATCH") && request.path().endsWith("/status")) {
      request.body().findValues("value").forEach(MessageJudge::judgeStatus);
    } else if (request.method().equals("POST") && request.path().endsWith("/events")) {
      // Of the Events, only that of a stall may offer promote --full, and that is judged in status.
      judge(request.body().path("message").asText(), true);
    } else if (request.method().equals("PATCH")) {
      JsonNode answer = request.body().at("/metadata/annotations").path(Keys.DRAIN_ANSWER);
      if (answer.isTextual()) {
        judge(Json.parseIfValid(answer.asText()).path("message").asText(), false);
      }
    }
  }

  private static void judgeStatus(JsonNode status) {
    List<JsonNode> conditions = Json.items(status.path("conditions"));
    boolean stalled =
        conditions.stream()
            .anyMatch(
                condition ->
                    condition.path("type").asText().equals("Stalled")
                        && condition.path("status").asText().equals("True"));
    conditions.forEach(condition -> judge(condition.path("message").asText(), stalled));
    judge(status.at("/rollout/blockedBy/message").asText(), stalled);
    for (String list : List.of("warnings", "drains")) {
      status.path(list).forEach(item -> judge(item.path("message").asText(), false));
    }
  }

  private static void judge(String message, boolean stalled) {
    fault(message, stalled)
        .ifPresent(
            fault -> {
              throw new AssertionError("This message " + fault + ": " + message);
            });
  }

  static Optional<String> fault(String message, boolean stalled) {
    String[] aroundCommands = COMMAND.split(message, -1);
    if (aroundCommands.length > 2) {
      return Optional.of("has more than one command");
    }
    if (aroundCommands.length == 2 && AFTER_COMMAND.matcher(aroundCommands[1]).find()) {
      return Optional.of("goes on after its command");
    }
    if (END_OF_SENTENCE.split(message, -1).length > MOST_SENTENCES) {
      return Optional.of("has more than two sentences before its way out");
    }
    if (JARGON.matcher(aroundCommands[0]).find()) {
      return Optional.of("does not say StatefulSet, PVC or PodDisruptionBudget");
    }
    if (!stalled && message.contains("promote --full")) {
      return Optional.of("offers promote --full in a normal wait");
    }
    return Optional.empty();
  }
}
