package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Judges the data that each pod starts on, with none of the planner's code. That is what the pod
 * wrote last, with three exceptions:
 *
 * <ul>
 *   <li>Nothing, if a user asked to reseed the very PVC that it wrote to.
 *   <li>An earlier word of its own, if a user has asked for a restore since that word.
 *   <li>An earlier word of its own, if no pod of its name has written while Ready since.
 * </ul>
 */
public final class DataJudge {
  /** This image converts the data, on which every other image then crashes. */
  public static final String CONVERTS = "app:converts";

  /** The same, but it then crashes itself. */
  public static final String CONVERTS_AND_CRASHES = "app:converts-crash";

  private static final String CONVERTED = " converted";

  /** The last words of the volumes that were replaced. Each must stay on some volume. */
  public final List<String> replaced = new ArrayList<>();

  /** Each start on other data than the pod had left, as "reseed db-1" or "restore db-1". */
  public final List<String> drops = new ArrayList<>();

  /** Each start of a pod on data that it cannot read. */
  public final List<String> startsOnConvertedData = new ArrayList<>();

  private final Store store;
  private final Set<String> reseedRequests = new HashSet<>();
  private final Map<String, String> lastClaim = new HashMap<>();
  private final Map<String, Integer> lastWriteWhileReady = new HashMap<>();
  private int writes;
  private int lastRestoreRequest = -1;

  DataJudge(Store store) {
    this.store = store;
  }

  static boolean cannotRead(JsonNode pod, String data) {
    return data != null && data.endsWith(CONVERTED) && !converts(pod);
  }

  private static boolean converts(JsonNode podOrTemplate) {
    return Fields.image(podOrTemplate).startsWith(CONVERTS);
  }

  void seeRequests() {
    store
        .get(Store.SET, "db")
        .ifPresent(
            set -> {
              reseedRequests.add(
                  set.at("/metadata/annotations").path("refloat.dev/reseed").asText());
              lastRestoreRequest = Fields.annotated(set, "restore") ? writes : lastRestoreRequest;
            });
  }

  void starts(JsonNode pod, String found, String left) {
    String name = Fields.name(pod);
    if (cannotRead(pod, found)) {
      startsOnConvertedData.add(name);
    }
    if (left.equals(found)) {
      return;
    }
    String what = "%s starts on %s, and had left %s".formatted(name, found, left);
    replaced.add(left);
    if (found == null) {
      assertThat(reseedRequests)
          .as(what)
          .anyMatch(request -> request.contains('"' + lastClaim.get(name) + '"'));
      drops.add("reseed " + name);
      return;
    }
    assertThat(found).as(what).startsWith(name + " ");
    int word = Integer.parseInt(found.split(" ", -1)[1]);
    assertThat(lastRestoreRequest >= word || lastWriteWhileReady.getOrDefault(name, 0) <= word)
        .as("%s, with writes of a Ready pod in between", what)
        .isTrue();
    assertThat(
            converts(pod)
                && !converts(store.get(Store.SET, "db").orElse(Json.object()).at("/spec/template")))
        .as("%s, with the template that was given up", what)
        .isFalse();
    drops.add("restore " + name);
  }

  /** Returns the pod's next word. */
  String writes(JsonNode pod, JsonNode claim, String before) {
    String name = Fields.name(pod);
    writes++;
    lastClaim.put(name, Fields.uid(claim));
    if (pod.at("/status/conditions/0/status").asText().equals("True")) {
      lastWriteWhileReady.put(name, writes);
    }
    return name + " " + writes + (converts(pod) || cannotRead(pod, before) ? CONVERTED : "");
  }
}
