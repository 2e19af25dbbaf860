package dev.refloat.observe.snapshot;

import dev.refloat.api.Meta;
import dev.refloat.render.ClaimTemplate;

/** One of a child's claims, with the template and the pod that it was made for. */
public record TemplatedClaim(Claim live, ClaimTemplate template, String pod) {
  public Meta meta() {
    return live.meta();
  }

  public String templateName() {
    return template.name();
  }
}
