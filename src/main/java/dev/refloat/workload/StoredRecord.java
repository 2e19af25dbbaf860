package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.workload.render.Selector;

/**
 * How work that outlasts a pass is kept in the cluster: as a ControllerRevision that no controller
 * adopts.
 */
public final class StoredRecord {
  private StoredRecord() {}

  /**
   * A new record. The caller adds what it has to keep.
   *
   * @param label tells the kinds of record apart
   * @param selector the workload's, which must not match the record, or its controller would take
   *     that for a revision
   */
  public static ObjectNode object(String name, String label, int format, Selector selector) {
    ObjectNode revision =
        Json.object()
            .put("apiVersion", "apps/v1")
            .put("kind", "ControllerRevision")
            .put("revision", 0);
    ObjectNode labels =
        revision
            .putObject("metadata")
            .put("name", name)
            .putObject("labels")
            .put(Keys.RECORD, label);
    selector.evadingLabels().forEach(labels::put);
    revision.putObject("data").put("format", format);
    return revision;
  }

  /**
   * Its format. Throws for one that a later release wrote, since a guess could cost a pod or a
   * volume.
   */
  public static int format(JsonNode revision, int latest) {
    int format = revision.at("/data/format").asInt();
    if (format < 1 || format > latest) {
      throw unreadable(
          revision, "is a record in a format that this version of Refloat cannot read");
    }
    return format;
  }

  public static IllegalArgumentException unreadable(JsonNode revision, String why) {
    return new IllegalArgumentException(
        "ControllerRevision " + Meta.of(revision).name() + " " + why);
  }
}
