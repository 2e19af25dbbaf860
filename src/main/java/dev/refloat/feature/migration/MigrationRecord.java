package dev.refloat.feature.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.workload.StoredRecord;
import dev.refloat.workload.render.Selector;
import java.util.Optional;

/**
 * A migration under way, as stored in a ControllerRevision. It has no owner, so that it outlives
 * the resource.
 *
 * @param namespace the one that it was made in; a restore may have put it into another
 */
public record MigrationRecord(Meta meta, int format, String namespace, MigrationPlan plan) {
  /** The value of the label that all records have. */
  public static final String LABEL = "MIGRATION";

  private static final int FORMAT_OF_A_COPY = 2;

  /** A release that knows only copies must refuse the record of a restore or a reseed. */
  private static final int FORMAT = 3;

  private static final String SUFFIX = ".migration.refloat";

  /** One for each set, so that one pod moves at a time. */
  public static String name(String set) {
    return set + SUFFIX;
  }

  /** Empty for any other object. */
  public static Optional<String> setOf(String recordName) {
    return Optional.of(recordName)
        .filter(name -> name.endsWith(SUFFIX))
        .map(name -> name.substring(0, name.length() - SUFFIX.length()));
  }

  public boolean hasFinalizer() {
    return meta.finalizers().contains(MoveKeys.MIGRATION);
  }

  public static MigrationRecord of(JsonNode revision) {
    Meta meta = Meta.of(revision);
    JsonNode plan = Json.parseIfValid(meta.annotation(MoveKeys.MIGRATION).orElse(""));
    int format = StoredRecord.format(revision, FORMAT);
    if (!plan.path("moves").isArray()) {
      throw StoredRecord.unreadable(revision, "is no whole record of a migration");
    }
    String namespace =
        format == 1
            ? plan.at("/moves/0/wanted/metadata/namespace").asText(meta.namespace())
            : revision.at("/data/namespace").asText();
    return new MigrationRecord(meta, format, namespace, Json.read(plan, MigrationPlan.class));
  }

  /** The plan is an annotation, since a revision's data cannot change. */
  public static ObjectNode object(String namespace, MigrationPlan plan, Selector selector) {
    ObjectNode revision =
        StoredRecord.object(
            name(plan.set()),
            LABEL,
            plan.from() == ClaimSource.Copy ? FORMAT_OF_A_COPY : FORMAT,
            selector);
    revision.withObject("/metadata/annotations").put(MoveKeys.MIGRATION, plan.note());
    // Without it a namespace's delete would take the record, and nothing would let a held pod go.
    revision.withArray("/metadata/finalizers").add(MoveKeys.MIGRATION);
    revision.withObject("/data").put("namespace", namespace);
    return revision;
  }
}
