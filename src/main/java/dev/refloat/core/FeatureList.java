package dev.refloat.core;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The features in their order. Code finds them only here, by the interface that it needs. */
public final class FeatureList {
  private final List<Feature> entries;
  private final Map<Class<?>, List<?>> byRole = new ConcurrentHashMap<>();

  public FeatureList(Feature... entries) {
    this.entries = List.of(entries);
  }

  @SuppressWarnings("unchecked") // Each list is stored under the class of its items.
  public <T extends Feature> List<T> all(Class<T> role) {
    return (List<T>)
        byRole.computeIfAbsent(role, any -> entries.stream().filter(role::isInstance).toList());
  }

  public <T extends Feature> Optional<T> one(Class<T> role) {
    return all(role).stream().findFirst();
  }

  /** The answer of the first feature that has one. The later ones are not asked. */
  public <T extends Feature, R> Optional<R> first(Class<T> role, Function<T, Optional<R>> ask) {
    for (T feature : all(role)) {
      Optional<R> answer = ask.apply(feature);
      if (answer.isPresent()) {
        return answer;
      }
    }
    return Optional.empty();
  }
}
