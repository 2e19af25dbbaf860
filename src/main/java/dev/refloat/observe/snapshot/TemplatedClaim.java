package dev.refloat.observe.snapshot;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.render.ClaimTemplates;

/** One of a child's claims, with the template and the pod that it was made for. */
public record TemplatedClaim(Claim live, JsonNode template, String pod) {
  public Meta meta() {
    return live.meta();
  }

  public String templateName() {
    return ClaimTemplates.name(template);
  }
}
