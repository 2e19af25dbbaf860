package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Tracking;
import dev.refloat.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells a hand edit from what the server did to Refloat's own write.
 *
 * <p>Defaulting and admission make the live child differ from the manifest for good, so it is
 * compared with the server's answer to the last write instead. Every write sets a new baseline,
 * which is why no admission policy can cause a loop.
 */
public record Drift(boolean template, boolean settings) {

  public static Tracking.Baseline baseline(Manifest last, JsonNode child) {
    return new Tracking.Baseline(
        Json.digest(TextNode.valueOf(child.at("/metadata/uid").asText() + last.digest())),
        Json.digest(
            project(
                "",
                Restart.ignored(child.at("/spec/template"), last.template().node()),
                last.template().node())),
        settings(last, ClosedChild.isClosed(child) ? ClosedChild.opened(child, last) : child));
  }

  private static String settings(Manifest last, JsonNode child) {
    return Json.digest(project("", child, last.settings()));
  }

  /**
   * A closed child counts as having the strategy that was asked for, of which the server may drop a
   * part. Closing and opening must not look like an edit if the baseline after them was never
   * stored.
   */
  private static boolean differOnlyByGate(Manifest last, JsonNode child, String one, String other) {
    ObjectNode asked = ClosedChild.opened(child, last);
    ObjectNode dropped = asked.deepCopy();
    if (dropped.at("/spec/updateStrategy/rollingUpdate") instanceof ObjectNode rolling) {
      rolling.remove("maxUnavailable");
    }
    if (!dropped.at("/spec/paused").asBoolean()) {
      dropped.withObjectProperty("spec").remove("paused");
    }
    return List.of(settings(last, asked), settings(last, dropped)).containsAll(List.of(one, other));
  }

  /**
   * With no baseline, as after a restore, the template counts as edited only if someone else has
   * written to it. Else what admission did to it could be undone, which restarts pods.
   */
  public static Drift of(
      Manifest last, JsonNode child, Tracking.Baseline now, Tracking.@Nullable Baseline known) {
    if (known == null || !now.write().equals(known.write())) {
      return new Drift(othersWroteTemplate(child), false);
    }
    return new Drift(
        !now.template().equals(known.template()),
        !now.settings().equals(known.settings())
            && !differOnlyByGate(last, child, now.settings(), known.settings()));
  }

  private static boolean othersWroteTemplate(JsonNode child) {
    return Json.items(child.at("/metadata/managedFields")).stream()
        .anyMatch(
            entry ->
                !entry.path("manager").asText().equals(Keys.FIELD_MANAGER)
                    && entry.at("/fieldsV1/f:spec").has("f:template"));
  }

  public boolean any() {
    return template || settings;
  }

  /** The live values at the places that were asked for. */
  private static JsonNode project(String name, JsonNode live, JsonNode asked) {
    if (asked.isObject()) {
      ObjectNode values = Json.object();
      asked.forEachEntry(
          (key, value) -> Json.assign(values, key, project(key, live.path(key), value)));
      return values;
    }
    if (asked.isArray() && ListKeys.keyed(name)) {
      Map<String, JsonNode> askedItems = ListKeys.index(name, asked);
      List<JsonNode> values = new ArrayList<>();
      ListKeys.index(name, live)
          .forEach(
              (id, item) -> {
                JsonNode askedItem = askedItems.get(id);
                if (askedItem != null) {
                  values.add(project("", item, askedItem));
                }
              });
      return Json.array(values);
    }
    return live;
  }
}
