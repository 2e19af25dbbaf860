package dev.refloat.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The samples of each figure, printed as they come and as medians at the end. */
final class Figures {
  private final Map<String, List<Double>> samples = new LinkedHashMap<>();

  void add(String figure, double value) {
    samples.computeIfAbsent(figure, any -> new ArrayList<>()).add(value);
    System.out.printf("  %-72s %8.2f%n", figure, value);
  }

  double median(String figure) {
    List<Double> sorted = samples.get(figure).stream().sorted().toList();
    return sorted.get(sorted.size() / 2);
  }

  void print() {
    System.out.println("\nMedian, least, most, samples");
    samples.forEach(
        (figure, values) ->
            System.out.printf(
                "%-74s %8.2f %8.2f %8.2f %2d%n",
                figure,
                median(figure),
                Collections.min(values),
                Collections.max(values),
                values.size()));
  }
}
