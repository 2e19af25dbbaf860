package dev.refloat.operator.watch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One workload's reads of Events. They are not watched, since a cluster has far too many. So they
 * are asked for less and less often while they say the same.
 */
final class EventReads {
  /**
   * The first read waits this long. By then most pods are Ready or show their fault in their
   * status, and their Events are never read.
   */
  private static final Duration FIRST = Duration.ofMillis(900);

  private static final Duration LONGEST = Duration.ofSeconds(5);
  private static final Duration KEPT = Duration.ofMinutes(1);

  private record Answer(JsonNode items, Instant at, Duration lasts) {}

  private final Map<String, Answer> answers = new HashMap<>();

  /**
   * The list of Events, as it was a short time ago.
   *
   * @param mayWait whether a new request is answered with no Events until {@link #FIRST} has
   *     passed. It is false in a workload's first pass, or status would lose a cause that it
   *     already shows.
   */
  JsonNode recent(Api server, Request request, Instant now, boolean mayWait) {
    if (mayWait) {
      answers.putIfAbsent(request.uri(), new Answer(Json.array(List.of()), now, FIRST));
    }
    Answer last = answers.get(request.uri());
    return last != null && now.isBefore(last.at().plus(last.lasts()))
        ? Json.object().set("items", last.items())
        : afresh(server, request, now);
  }

  JsonNode afresh(Api server, Request request, Instant now) {
    JsonNode list = server.send(request);
    Answer last = answers.get(request.uri());
    boolean same = last != null && last.items().size() == list.path("items").size();
    Duration lasts =
        last != null && same
            ? Collections.min(List.of(last.lasts().multipliedBy(3).dividedBy(2), LONGEST))
            : FIRST;
    answers.put(request.uri(), new Answer(Json.array(Json.items(list.path("items"))), now, lasts));
    return list;
  }

  void dropUnused(Instant now) {
    answers.values().removeIf(answer -> now.isAfter(answer.at().plus(KEPT)));
  }
}
