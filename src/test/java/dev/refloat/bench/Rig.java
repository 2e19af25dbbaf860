package dev.refloat.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Binaries;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A local cluster whose audit log has every request, and the account of what a task cost it. */
final class Rig implements AutoCloseable {
  private static final String POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [RequestReceived]
      rules: [{level: Metadata}]
      """;

  final LocalCluster local;
  final Cluster cluster;
  private final Path policy;

  Rig() throws Exception {
    policy = Files.writeString(Files.createTempFile("refloat-audit", ".yaml"), POLICY);
    local =
        LocalCluster.start(
            Binaries.obtain(), "", "--audit-policy-file=" + policy, "--audit-log-maxsize=10000");
    cluster = local.cluster();
  }

  long mark() throws IOException {
    return Files.size(local.audit().file());
  }

  /**
   * The operator's requests since the mark, by what they are. Leader election, the check of its
   * rights and watches are left out.
   */
  Map<String, Long> requestsSince(long mark) throws IOException {
    try (InputStream log = Files.newInputStream(local.audit().file())) {
      log.skipNBytes(mark);
      return new BufferedReader(new InputStreamReader(log, UTF_8))
          .lines()
          .filter(
              line ->
                  line.contains("\"userAgent\":\"refloat/")
                      || line.contains("\"userAgent\":\"rollout-operator"))
          .map(Json::parseIfValid)
          .filter(event -> event.has("verb") && !event.path("verb").asText().equals("watch"))
          .filter(
              event -> !event.at("/objectRef/resource").asText().matches("leases|selfsubject.*"))
          .collect(Collectors.groupingBy(Rig::describe, TreeMap::new, Collectors.counting()));
    }
  }

  private static String describe(JsonNode event) {
    String verb = event.path("verb").asText();
    String sort =
        Set.of("get", "list").contains(verb)
            ? "read"
            : event.path("requestURI").asText().contains("dryRun") ? "dry run" : "write";
    return sort + ": " + verb + " " + event.at("/objectRef/resource").asText();
  }

  /** Processor seconds so far, by program. This one is the clients and the stand-in node. */
  static Map<String, Double> processorSeconds() {
    Map<String, Double> seconds = new TreeMap<>();
    Stream.concat(Stream.of(ProcessHandle.current()), ProcessHandle.current().descendants())
        .forEach(
            process -> {
              String program = process.info().command().orElse("sh").replaceAll(".*/", "");
              String name =
                  process.equals(ProcessHandle.current())
                      ? "benchmark"
                      : program.equals("java") ? "refloat" : program;
              if (!program.matches("(da|ba)?sh")) {
                seconds.merge(
                    name,
                    process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1000.0,
                    Double::sum);
              }
            });
    return seconds;
  }

  /** Returns the task's seconds, and adds what it cost per set to the figures. */
  double profile(Figures figures, String name, int sets, Callable<Double> task) throws Exception {
    long mark = mark();
    Map<String, Double> before = processorSeconds();
    double seconds = task.call();
    figures.add(name + ", s", seconds);
    processorSeconds()
        .forEach(
            (program, after) ->
                figures.add(
                    name + ", processor ms a set, " + program,
                    (after - before.getOrDefault(program, 0.0)) * 1000 / sets));
    requestsSince(mark)
        .forEach(
            (request, count) -> {
              if (count * 20 >= sets) {
                figures.add(name + ", requests a set, " + request, (double) count / sets);
              }
            });
    return seconds;
  }

  @Override
  public void close() throws IOException {
    local.close();
    Files.delete(policy);
  }
}
