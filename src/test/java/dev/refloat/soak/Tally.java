package dev.refloat.soak;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** What happened in a soak, and how often. */
final class Tally {
  enum Section {
    EDITS,
    EDITS_OF_THE_FLEET,
    FAULTS,
    REQUESTS_STRUCK,
    OPERATOR_RESTARTS,
    WORK,
    STORIES,
    CHECKS,
    MODELS_JUDGES,
    ENDINGS
  }

  private final Map<Section, Map<String, Integer>> counts = new EnumMap<>(Section.class);
  private final Consumer<String> trace;

  Tally(Consumer<String> trace) {
    this.trace = trace;
  }

  void count(Section section, Object what, String subject) {
    trace.accept(subject + " " + section + " " + what);
    add(section, Map.of(what, 1));
  }

  synchronized void add(Section section, Map<?, Integer> more) {
    more.forEach(
        (what, count) ->
            counts
                .computeIfAbsent(section, unused -> new TreeMap<>())
                .merge(what.toString(), count, Integer::sum));
  }

  synchronized Map<String, Integer> of(Section section) {
    return new TreeMap<>(counts.getOrDefault(section, Map.of()));
  }

  int total(Section section) {
    return of(section).values().stream().mapToInt(Integer::intValue).sum();
  }

  @Override
  public synchronized String toString() {
    return counts.keySet().stream()
        .map(
            section ->
                "%s: %d\n%s"
                    .formatted(
                        section.name().toLowerCase(Locale.ROOT).replace('_', ' '),
                        total(section),
                        of(section).entrySet().stream()
                            .map(count -> "%8d %s\n".formatted(count.getValue(), count.getKey()))
                            .collect(Collectors.joining())))
        .collect(Collectors.joining());
  }
}
