package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import java.util.List;

/** Reads the model's objects, with none of the operator's code. */
public final class Fields {
  private Fields() {}

  public static String name(JsonNode object) {
    return object.path("metadata").path("name").asText();
  }

  public static String uid(JsonNode object) {
    return object.path("metadata").path("uid").asText();
  }

  public static boolean deleting(JsonNode object) {
    return object.path("metadata").has("deletionTimestamp");
  }

  public static boolean annotated(JsonNode object, String key) {
    return object.path("metadata").path("annotations").has("refloat.dev/" + key);
  }

  public static List<String> owners(JsonNode object) {
    return object.path("metadata").path("ownerReferences").findValuesAsText("uid");
  }

  /** The UID; empty for none. */
  static String controller(JsonNode object) {
    return object
        .path("metadata")
        .path("ownerReferences")
        .valueStream()
        .filter(owner -> owner.path("controller").asBoolean())
        .map(owner -> owner.path("uid").asText())
        .findFirst()
        .orElse("");
  }

  static String image(JsonNode podOrTemplate) {
    return podOrTemplate.at("/spec/containers/0/image").asText();
  }

  static int ordinal(JsonNode pod) {
    return Integer.parseInt(name(pod).substring(name(pod).lastIndexOf('-') + 1));
  }

  static int firstOrdinal(JsonNode set) {
    return set.path("spec").path("ordinals").path("start").asInt();
  }

  /** Counted from the set's first ordinal, as a partition is. */
  static int index(JsonNode pod, JsonNode set) {
    return ordinal(pod) - firstOrdinal(set);
  }

  static String podAt(int index, JsonNode set) {
    return name(set) + "-" + (firstOrdinal(set) + index);
  }

  static boolean surplus(JsonNode pod, JsonNode set) {
    return index(pod, set) < 0 || index(pod, set) >= replicas(set);
  }

  public static String revision(JsonNode pod) {
    return pod.path("metadata").path("labels").path("controller-revision-hash").asText();
  }

  public static boolean healthy(JsonNode pod) {
    return pod.path("status").path("conditions").path(0).path("status").asText().equals("True")
        && !deleting(pod);
  }

  static String node(JsonNode pod) {
    return pod.path("spec").path("nodeName").asText();
  }

  /** Only where claims have volumes. */
  static boolean started(JsonNode pod) {
    return pod.path("status").has("startedAt");
  }

  static boolean crashes(JsonNode pod) {
    return pod.at("/status/containerStatuses/0/state").has("waiting") && !deleting(pod);
  }

  public static List<String> claims(JsonNode pod) {
    return pod.path("spec").path("volumes").findValuesAsText("claimName");
  }

  public static int replicas(JsonNode set) {
    return set.path("spec").path("replicas").asInt();
  }

  public static boolean parallel(JsonNode set) {
    return set.path("spec").path("podManagementPolicy").asText().equals("Parallel");
  }

  static boolean onDelete(JsonNode set) {
    return set.path("spec").path("updateStrategy").path("type").asText().equals("OnDelete");
  }

  static JsonNode rolling(JsonNode set) {
    return set.path("spec").path("updateStrategy").path("rollingUpdate");
  }

  public static int partition(JsonNode set) {
    return rolling(set).path("partition").asInt();
  }

  static String revisionOf(JsonNode set) {
    return name(set) + "-" + Json.digest(set.path("spec").path("template"));
  }

  /** What the resource last asked of the set, whatever strategy the gate has given that. */
  static JsonNode asked(JsonNode set) {
    return Json.parse(
        set.path("metadata").path("annotations").path("refloat.dev/applied").asText("{}"));
  }

  public static boolean hasFinalizer(JsonNode object, String key) {
    return object
        .at("/metadata/finalizers")
        .valueStream()
        .anyMatch(name -> name.asText().equals("refloat.dev/" + key));
  }

  static boolean isToBeReseeded(JsonNode pod, JsonNode set) {
    return hasFinalizer(pod, "migration")
        && set.at("/metadata/annotations")
            .path("refloat.dev/reseed")
            .asText()
            .contains('"' + name(pod) + '"');
  }
}
