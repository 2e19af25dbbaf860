package dev.refloat.core.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import java.util.stream.Stream;

/** Lists in one namespace: from the server's cache, or afresh and by pages. */
public record Lists(Api api, String namespace, boolean cached) {
  private static final int PAGE = 250;

  public Stream<JsonNode> of(ApiType type, String selector) {
    return cached
        ? api.listCached(type, namespace, selector).stream()
        : api.paged(type, namespace, selector, PAGE);
  }
}
