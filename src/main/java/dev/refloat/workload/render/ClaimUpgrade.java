package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import java.util.Optional;

/** All that can change in a claim's spec: a larger size, and the attributes class. */
public record ClaimUpgrade(Optional<String> size, Optional<String> attributesClass) {
  public static final ClaimUpgrade NONE = new ClaimUpgrade(Optional.empty(), Optional.empty());

  /** A spec that holds nothing but this. */
  public ClaimSpec asSpec() {
    ObjectNode spec = Json.object();
    size.ifPresent(amount -> spec.withObject("/resources/requests").put("storage", amount));
    attributesClass.ifPresent(name -> spec.put(ClaimSpec.ATTRIBUTES, name));
    return new ClaimSpec(spec);
  }
}
