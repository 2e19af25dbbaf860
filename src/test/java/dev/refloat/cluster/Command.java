package dev.refloat.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A program that is run to its end. It never sees the user's own kubeconfig. */
public record Command(
    List<String> words, Map<String, String> environment, String input, Duration limit) {

  /** How it ended, with standard output and error in one. */
  public record Result(int exitCode, String output) {
    public boolean succeeded() {
      return exitCode == 0;
    }

    public String orThrow() {
      if (!succeeded()) {
        throw new IllegalStateException("exit code " + exitCode + ": " + output);
      }
      return output;
    }
  }

  public static Command of(String... words) {
    return new Command(
        List.of(words), Map.of("KUBECONFIG", "/dev/null"), "", Duration.ofMinutes(2));
  }

  public Command and(String... more) {
    return new Command(
        Stream.concat(words.stream(), Stream.of(more)).toList(), environment, input, limit);
  }

  public Command with(String variable, Object value) {
    Map<String, String> extended = new HashMap<>(environment);
    extended.put(variable, value.toString());
    return new Command(words, extended, input, limit);
  }

  /** For a Go program: spends memory to save the processor, which a test run is short of. */
  public Command withLazyGoCollector() {
    return with("GOGC", 800).with("GOMEMLIMIT", "3GiB");
  }

  public Command reading(String text) {
    return new Command(words, environment, text, limit);
  }

  public Command within(Duration time) {
    return new Command(words, environment, input, time);
  }

  ProcessBuilder builder(List<String> wrapper, Path log) {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(wrapper.stream(), words.stream()).toList());
    builder.environment().keySet().removeIf(name -> name.startsWith("KUBERNETES_"));
    builder.environment().putAll(environment);
    return builder.redirectErrorStream(true).redirectOutput(log.toFile());
  }

  public Result run() {
    try {
      Path log = Files.createTempFile("refloat-command", ".log");
      Process process = builder(List.of(), log).start();
      try {
        try (var in = process.getOutputStream()) {
          in.write(input.getBytes(UTF_8));
        }
        if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
          throw new IllegalStateException(
              words + " did not end within " + limit + ": " + Files.readString(log));
        }
        return new Result(process.exitValue(), Files.readString(log));
      } finally {
        process.destroyForcibly();
        Files.delete(log);
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(words + " could not be run", e);
    }
  }
}
