package dev.refloat.core.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import java.util.stream.Stream;

/** Lists in one namespace. */
public record Lists(Api api, String namespace) {
  /** Page by page, for a list that may be long. */
  public Stream<JsonNode> of(ApiType type, String selector) {
    return api.paged(type, namespace, selector, Api.PAGE);
  }

  /** For a list that is expected to be short. */
  public Stream<JsonNode> ofFew(ApiType type, String selector) {
    return api.few(type, namespace, selector);
  }
}
