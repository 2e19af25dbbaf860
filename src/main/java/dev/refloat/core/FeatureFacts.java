package dev.refloat.core;

import java.util.Map;
import java.util.Optional;

/**
 * What the features have read for themselves, by its class.
 *
 * @param needFreshRead whether one of them has found something that no cached read may decide on
 */
public record FeatureFacts(Map<Class<?>, Object> byClass, boolean needFreshRead) {
  public static final FeatureFacts NONE = new FeatureFacts(Map.of(), false);

  /** Empty if it was not read. That means unknown, and not that all is well. */
  public <T> Optional<T> get(Class<T> type) {
    return Optional.ofNullable(byClass.get(type)).map(type::cast);
  }
}
