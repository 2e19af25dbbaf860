package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Identifies the items of those lists in a pod template that several parties add to. */
final class ListKeys {
  private static final Map<String, String> KEY_OF_LIST =
      Map.of(
          "containers", "name",
          "initContainers", "name",
          "env", "name",
          "volumes", "name",
          "imagePullSecrets", "name",
          "volumeClaimTemplates", "metadata/name",
          "volumeMounts", "mountPath",
          "volumeDevices", "devicePath",
          "ports", "containerPort",
          "hostAliases", "ip");

  private ListKeys() {}

  static boolean keyed(String list) {
    return KEY_OF_LIST.containsKey(list);
  }

  /**
   * The items by identity, in order. The server allows an env name or a port twice, so the identity
   * is the key and its occurrence. In a list without keys that comes down to the position.
   */
  static Map<String, JsonNode> index(String list, JsonNode items) {
    Map<String, JsonNode> index = new LinkedHashMap<>();
    Map<String, Integer> seen = new HashMap<>();
    for (JsonNode item : Json.items(items)) {
      String key = keyed(list) ? item.at("/" + KEY_OF_LIST.get(list)).asText() : "";
      index.put(seen.merge(key, 1, Integer::sum) + ":" + key, item);
    }
    return index;
  }
}
