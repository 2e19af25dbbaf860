package dev.refloat.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.workload.render.Children;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.ResourceOwner;
import dev.refloat.workload.render.Selector;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;

/** A recreate under way, as stored in a ControllerRevision. */
public record RecreateRecord(Meta meta, RecreatePlan plan) {
  /** From the record's creation. A child that is still refused by then needs a person. */
  public static final Duration LONGEST_GAP = Duration.ofSeconds(20);

  private static final int FORMAT = 1;
  private static final int MAX_NAME = 253;

  /** One name for each child, so that there are never two recreates at once. */
  public static String name(Kind kind, String child) {
    String suffix = "." + kind.shortName() + ".refloat";
    return child.length() + suffix.length() <= MAX_NAME
        ? child + suffix
        : Json.digest(TextNode.valueOf(child)) + suffix;
  }

  public static RecreateRecord of(JsonNode revision) {
    StoredRecord.format(revision, FORMAT);
    String plan = new String(Base64.getDecoder().decode(revision.at("/data/plan").asText()), UTF_8);
    JsonNode stored = Json.parseIfValid(plan);
    if (!stored.at("/old/metadata/name").isTextual() || !stored.path("replacement").isObject()) {
      throw StoredRecord.unreadable(revision, "is no whole record of a recreate");
    }
    return new RecreateRecord(Meta.of(revision), Json.read(stored, RecreatePlan.class));
  }

  /** For another workload's record, which must not fail this one's pass. */
  public static Optional<RecreateRecord> ifReadable(JsonNode revision) {
    try {
      return Optional.of(of(revision));
    } catch (IllegalArgumentException unreadable) {
      return Optional.empty();
    }
  }

  public static ObjectNode object(Kind kind, RecreatePlan plan, Optional<ResourceOwner> owner) {
    Meta child = Meta.of(plan.old());
    ObjectNode revision =
        StoredRecord.object(
            name(kind, child.name()),
            kind.name(),
            FORMAT,
            new Selector(plan.replacement().at("/spec/selector")));
    revision.withObject("/metadata").put("namespace", child.namespace());
    // It is encoded, because a patch makes the server rewrite the JSON in data, and refuse if a
    // byte differs.
    revision
        .withObject("/data")
        .put(
            "plan",
            Base64.getEncoder().encodeToString(Json.write(Json.tree(plan)).getBytes(UTF_8)));
    return Children.ownedBy(revision, owner);
  }

  public String uid() {
    return meta.uid();
  }

  public Kind kind() {
    return Kind.valueOf(meta.labels().getOrDefault(Keys.RECORD, ""));
  }

  public String childName() {
    return plan.old().at("/metadata/name").asText();
  }

  public Child old() {
    return Child.of(kind(), plan.old());
  }

  public Child replacement() {
    return Child.of(kind(), plan.replacement());
  }

  public Optional<PodTemplate> templateInForce() {
    return Optional.ofNullable(plan.templateInForce()).map(PodTemplate::new);
  }
}
