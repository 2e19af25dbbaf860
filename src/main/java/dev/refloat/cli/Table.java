package dev.refloat.cli;

import dev.refloat.api.Text;
import dev.refloat.cli.inspect.Summary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lines up columns, as kubectl get does. */
final class Table {
  private static final int GAP = 3;

  private Table() {}

  /** A heading, and a line for each workload. Trouble comes first. */
  static List<String> ofWorkloads(List<Summary> workloads, Instant now, Colours colours) {
    List<Summary> sorted = workloads.stream().sorted(Summary.TROUBLE_FIRST).toList();
    List<String> lines =
        new ArrayList<>(
            of(
                List.of("NAMESPACE", "NAME", "READY", "STATE", "STEP", "WAITS FOR", "SINCE"),
                sorted.stream().map(row -> cells(row, now)).toList()));
    for (int index = 0; index < sorted.size(); index++) {
      String line = lines.get(index + 1);
      lines.set(
          index + 1,
          switch (sorted.get(index).state()) {
            case Ready -> line;
            case Reconciling -> colours.pending(line);
            case Stalled -> colours.bad(line);
          });
    }
    return lines;
  }

  static List<String> of(List<String> heading, List<List<String>> rows) {
    List<List<String>> all =
        Stream.concat(Stream.of(heading), rows.stream())
            .map(
                row ->
                    row.stream().map(Text::line).map(cell -> cell.isEmpty() ? "-" : cell).toList())
            .toList();
    int[] widths =
        IntStream.range(0, heading.size())
            .map(
                column ->
                    all.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow()
                        + GAP)
            .toArray();
    return all.stream().map(row -> line(row, widths)).toList();
  }

  private static String line(List<String> row, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < row.size(); column++) {
      line.append(row.get(column)).append(" ".repeat(widths[column] - row.get(column).length()));
    }
    return line.toString().stripTrailing();
  }

  private static List<String> cells(Summary row, Instant now) {
    return List.of(
        row.namespace(),
        new Target(row.kind(), row.name()).toString(),
        row.ready(),
        row.state().name(),
        row.step(),
        row.waitsFor(),
        row.since().map(since -> age(Duration.between(since, now))).orElse(""));
  }

  static String age(Duration time) {
    if (time.toDays() >= 2) {
      return time.toDays() + "d";
    }
    if (time.toHours() >= 2) {
      return time.toHours() + "h";
    }
    return time.toMinutes() >= 2 ? time.toMinutes() + "m" : Math.max(0, time.toSeconds()) + "s";
  }
}
