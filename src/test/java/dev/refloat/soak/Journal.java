package dev.refloat.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.refloat.soak.watcher.Watcher;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The edits, faults, writes and violations of a run in one file, beside the operators' logs. */
final class Journal implements AutoCloseable {
  private static final String NAME = "journal.log";

  private final Instant start = Instant.now();
  private final PrintWriter file;

  Journal(Path logs) throws IOException {
    try (Stream<Path> earlier = Files.list(Files.createDirectories(logs))) {
      for (Path log : earlier.filter(path -> path.toString().endsWith(".log")).toList()) {
        Files.delete(log);
      }
    }
    file = new PrintWriter(Files.newBufferedWriter(logs.resolve(NAME), UTF_8), true);
  }

  /** The last lines about that workload, up to its first violation. CI may not keep the logs. */
  static List<String> leadingTo(Watcher.Violation violation, Path logs) throws IOException {
    List<String> lines =
        Files.readAllLines(logs.resolve(NAME)).stream()
            .filter(line -> line.contains(" " + violation.workload() + " "))
            .takeWhile(line -> !line.contains("VIOLATION"))
            .filter(line -> line.matches(".* (EDITS|WORK|pods/|statefulsets/|deployments/).*"))
            .map(line -> line.substring(0, Math.min(line.length(), 280)))
            .toList();
    return lines.subList(Math.max(0, lines.size() - 40), lines.size());
  }

  void note(String line) {
    file.println(Instant.now() + " " + line);
  }

  /** On the terminal too. */
  void say(String line) {
    note(line);
    System.out.printf("%4d s  %s%n", Duration.between(start, Instant.now()).toSeconds(), line);
  }

  @Override
  public void close() {
    file.close();
  }
}
