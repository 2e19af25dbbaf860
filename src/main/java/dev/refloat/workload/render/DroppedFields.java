package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds what was asked for and is not in the child, as happens when a feature gate is off. */
public final class DroppedFields {
  /** The server omits most zero values, but here false is not the default. */
  private static final Set<String> FALSE_MATTERS = Set.of("hostUsers");

  private DroppedFields() {}

  public static List<String> of(Manifest asked, JsonNode child) {
    List<String> dropped = new ArrayList<>();
    collect("spec", "spec", asked.spec(), child.path("spec"), dropped);
    return dropped;
  }

  private static void collect(
      String path, String name, JsonNode asked, JsonNode live, List<String> dropped) {
    if (isClaimBookkeeping(path, name)) {
      return;
    }
    if (live.isMissingNode()) {
      if (saysSomething(name, asked)) {
        dropped.add(path);
      }
    } else if (asked.isObject()) {
      asked.forEachEntry(
          (key, value) -> collect(path + "." + key, key, value, live.path(key), dropped));
    } else if (asked.isArray()) {
      Map<String, JsonNode> liveItems = ListKeys.index(name, live);
      int position = 0;
      for (Map.Entry<String, JsonNode> item : ListKeys.index(name, asked).entrySet()) {
        JsonNode liveItem = liveItems.getOrDefault(item.getKey(), MissingNode.getInstance());
        collect(path + "[" + position++ + "]", "", item.getValue(), liveItem, dropped);
      }
    }
  }

  // A claim template's labels are meant to differ: they live on the claims.
  private static boolean isClaimBookkeeping(String path, String name) {
    return path.startsWith("spec.volumeClaimTemplates[")
        && (name.equals("metadata") || name.equals("status"));
  }

  private static boolean saysSomething(String name, JsonNode value) {
    if (value.isContainerNode()) {
      return value.valueStream().anyMatch(item -> saysSomething("", item));
    }
    return FALSE_MATTERS.contains(name) || !Set.of("", "0", "false").contains(value.asText());
  }
}
