package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The three-way merge: sets what is wanted, removes what was asked for last time and no longer is,
 * and leaves what others and the server added.
 *
 * <p>Server-side apply cannot do this job: it refuses a repeated env name, cannot leave a defaulted
 * strategy, and does not carry who wrote what across a recreate.
 */
final class Merge {
  private static final JsonNode ABSENT = MissingNode.getInstance();

  /** Maps that others add keys to, and that outlive the last key of ours. */
  private static final Set<String> STRING_MAPS = Set.of("labels", "annotations", "nodeSelector");

  /**
   * Fields of which an object may have only one. serviceAccount is an alias that the server fills.
   */
  private static final List<Set<String>> ALTERNATIVES =
      List.of(
          Set.of("exec", "httpGet", "tcpSocket", "grpc", "sleep"),
          Set.of("value", "valueFrom"),
          Set.of("serviceAccount", "serviceAccountName"));

  private Merge() {}

  static JsonNode of(JsonNode live, JsonNode last, JsonNode wanted) {
    return object(live, last, wanted);
  }

  private static JsonNode field(String name, JsonNode live, JsonNode last, JsonNode wanted) {
    JsonNode ours = wanted.isMissingNode() ? last : wanted;
    if (ours.isArray() && ListKeys.keyed(name)) {
      JsonNode merged = list(name, live, last, wanted);
      return merged.isEmpty() ? ABSENT : merged;
    }
    if (ours.isObject() && STRING_MAPS.contains(name)) {
      return Json.copy(live).remove(Json.keys(last)).setAll(Json.copy(wanted));
    }
    return wanted.isObject() || name.equals("metadata") ? object(live, last, wanted) : wanted;
  }

  private static ObjectNode object(JsonNode live, JsonNode last, JsonNode wanted) {
    Set<String> ours = new LinkedHashSet<>(Json.keys(last));
    ours.addAll(Json.keys(wanted));
    ObjectNode merged = Json.copy(live);
    for (Set<String> alternatives : ALTERNATIVES) {
      if (!Collections.disjoint(alternatives, ours)) {
        merged.remove(alternatives);
      }
    }
    for (String name : ours) {
      Json.assign(merged, name, field(name, live.path(name), last.path(name), wanted.path(name)));
    }
    return merged;
  }

  private static JsonNode list(String name, JsonNode live, JsonNode last, JsonNode wanted) {
    Map<String, JsonNode> liveItems = ListKeys.index(name, live);
    Map<String, JsonNode> lastItems = ListKeys.index(name, last);
    Map<String, JsonNode> wantedItems = ListKeys.index(name, wanted);
    Deque<JsonNode> ours = new ArrayDeque<>();
    wantedItems.forEach(
        (id, item) ->
            ours.add(
                // A volume has one source out of dozens, so two of them never mix.
                name.equals("volumes")
                    ? item
                    : object(
                        liveItems.getOrDefault(id, ABSENT),
                        lastItems.getOrDefault(id, ABSENT),
                        item)));
    // Others' items keep their places: a changed order would be a new revision.
    List<JsonNode> merged = new ArrayList<>();
    int afterOurs = 0;
    for (Map.Entry<String, JsonNode> item : liveItems.entrySet()) {
      if (wantedItems.containsKey(item.getKey())) {
        merged.add(ours.remove());
        afterOurs = merged.size();
      } else if (!lastItems.containsKey(item.getKey())) {
        merged.add(item.getValue());
      }
    }
    merged.addAll(afterOurs, ours);
    return Json.array(merged);
  }
}
