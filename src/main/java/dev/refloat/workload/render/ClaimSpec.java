package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import dev.refloat.json.Quantities;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The spec of a claim or of its template. */
public record ClaimSpec(JsonNode node) {
  public static final String ATTRIBUTES = "volumeAttributesClassName";

  /** The request, as it is written. */
  public String size() {
    return node.at("/resources/requests/storage").asText();
  }

  public BigDecimal bytes() {
    return Quantities.parse(size()).orElse(BigDecimal.ZERO);
  }

  /** That many bytes as a quantity; as the request is written, if it is the same. */
  public String asSize(BigDecimal amount) {
    return amount.compareTo(bytes()) == 0 ? size() : Quantities.ofBytes(amount);
  }

  public String storageClassName() {
    return node.path("storageClassName").asText();
  }

  public String attributesClass() {
    return node.path(ATTRIBUTES).asText();
  }

  public List<String> accessModes() {
    return Json.items(node.path("accessModes")).stream()
        .map(JsonNode::asText)
        .distinct()
        .sorted()
        .toList();
  }

  public boolean block() {
    return node.path("volumeMode").asText().equals("Block");
  }

  /**
   * Whether somebody has given it a source of data, or a choice of volumes, that the other lacks.
   */
  public boolean hasSourceUnlike(ClaimSpec template) {
    return Stream.of("dataSource", "dataSourceRef", "selector")
        .anyMatch(field -> node.has(field) && !template.node.has(field));
  }

  /** The same for specs that mean the same. */
  public String digest() {
    return Json.digest(canonical());
  }

  /** Whether only one node can mount it. */
  public boolean exclusive() {
    return node.path("accessModes")
        .valueStream()
        .allMatch(mode -> mode.asText().startsWith("ReadWriteOnce"));
  }

  /**
   * {@link ClaimUpgrade#NONE} if there is nothing to change, as in a claim that is large enough.
   */
  public ClaimUpgrade upgradeTo(ClaimSpec wanted) {
    return new ClaimUpgrade(
        Optional.of(wanted.size()).filter(size -> wanted.bytes().compareTo(bytes()) > 0),
        Optional.of(wanted.attributesClass())
            .filter(name -> !name.isEmpty() && !name.equals(attributesClass())));
  }

  /** The fields in which a claim is not what the template would make today. */
  public List<String> differencesFrom(ClaimSpec wanted) {
    List<String> fields = new ArrayList<>();
    if (wanted.bytes().compareTo(bytes()) != 0) {
      fields.add("size");
    }
    JsonNode have = canonical();
    // What a template leaves open, such as its class, the cluster fills in on the claim.
    wanted
        .canonical()
        .forEachEntry(
            (field, value) -> {
              boolean set =
                  !field.equals("resources") && !(value.isTextual() && value.asText().isEmpty());
              if (set && !value.equals(have.path(field)) && !field.startsWith("dataSource")) {
                fields.add(field);
              }
            });
    return fields;
  }

  /** The same tree for specs that mean the same. */
  ObjectNode canonical() {
    ObjectNode spec = Json.copy(node);
    spec.put("volumeMode", spec.path("volumeMode").asText("Filesystem"));
    spec.set(
        "accessModes",
        Json.array(
            Json.items(spec.path("accessModes")).stream()
                .distinct()
                .sorted(Comparator.comparing(JsonNode::asText))
                .toList()));
    spec.put("selector", new Selector(spec.path("selector")).toString());
    spec.put("volumeName", spec.path("volumeName").asText());
    for (String bound : List.of("requests", "limits")) {
      ObjectNode amounts = spec.withObject("/resources/" + bound);
      Quantities.of(amounts).forEach((name, amount) -> amounts.put(name, amount.toString()));
    }
    return spec;
  }
}
