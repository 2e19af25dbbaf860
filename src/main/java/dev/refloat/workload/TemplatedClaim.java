package dev.refloat.workload;

import dev.refloat.api.Meta;
import dev.refloat.workload.render.ClaimTemplate;

/** One of a child's claims, with the template and the pod that it was made for. */
public record TemplatedClaim(Claim live, ClaimTemplate template, String pod) {
  public Meta meta() {
    return live.meta();
  }

  public String templateName() {
    return template.name();
  }
}
