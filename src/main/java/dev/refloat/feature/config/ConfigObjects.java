package dev.refloat.feature.config;

import dev.refloat.api.Meta;
import dev.refloat.workload.ConfigMap;
import java.util.List;
import java.util.Map;

/**
 * The ConfigMaps that a pass has read.
 *
 * @param forbidden whether the operator may not read them. The rest is then empty.
 * @param sources by name, those that exist. One whose copy is missing has its content.
 * @param copies by name, the workload's own, and any other that its templates name
 * @param unused the workload's own that nothing names
 */
record ConfigObjects(
    boolean forbidden,
    Map<String, ConfigMap> sources,
    Map<String, ConfigMap> copies,
    List<Meta> unused) {
  static final ConfigObjects FORBIDDEN = new ConfigObjects(true, Map.of(), Map.of(), List.of());
}
