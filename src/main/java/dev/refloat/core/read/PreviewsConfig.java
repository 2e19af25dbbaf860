package dev.refloat.core.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Workload;
import dev.refloat.core.Feature;
import dev.refloat.kube.Api;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells {@code kubectl refloat plan} which copies of ConfigMaps a resource would get. */
public interface PreviewsConfig extends Feature {

  /**
   * What the operator would make of the ConfigMaps.
   *
   * @param copies by source, those that the template would name
   * @param lines what would be copied, in words
   */
  record Outlook(
      Map<String, String> copies,
      List<String> lines,
      List<String> warnings,
      Optional<StatusMessage> hold) {}

  /** The map has, by name, the ConfigMaps that will be applied together with the resource. */
  Outlook outlook(Api api, Workload workload, Map<String, JsonNode> alongside);
}
