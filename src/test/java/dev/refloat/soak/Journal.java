package dev.refloat.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** The edits, faults, writes and violations of a run in one file, beside the operators' logs. */
final class Journal implements AutoCloseable {
  private final Instant start = Instant.now();
  private final PrintWriter file;

  Journal(Path logs) throws IOException {
    try (Stream<Path> earlier = Files.list(Files.createDirectories(logs))) {
      for (Path log : earlier.filter(path -> path.toString().endsWith(".log")).toList()) {
        Files.delete(log);
      }
    }
    file = new PrintWriter(Files.newBufferedWriter(logs.resolve("journal.log"), UTF_8), true);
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
