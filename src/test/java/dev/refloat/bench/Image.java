package dev.refloat.bench;

import dev.refloat.cluster.Await;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.ChartAccount;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Http;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The operator as the image and the chart would run it: their Java, flags, memory limit and
 * account.
 */
final class Image implements AutoCloseable {
  private final Daemon daemon;
  private final int port;

  Image(LocalCluster local) throws IOException {
    this.port = LocalCluster.freePorts(1).get(0);
    Command command =
        Command.of(System.getProperty("image.java"))
            .and(flags().toArray(String[]::new))
            .and("-jar", "target/refloat.jar", "run", "--leader-elect")
            .and("--http-host=127.0.0.1", "--http-port=" + port)
            .with(
                "KUBECONFIG",
                local.kubeconfig("refloat", ChartAccount.token(local.cluster(), "default")));
    this.daemon = local.background("refloat", command);
    Await.until(daemon::log, () -> daemon.log().contains("is now the leader"));
  }

  static List<String> flags() throws IOException {
    String limit =
        Yaml.read(Path.of(Helm.CHART, "values.yaml")).at("/resources/limits/memory").asText();
    Stream<String> image =
        Pattern.compile("<jvmFlag>(.*)</jvmFlag>")
            .matcher(Files.readString(Path.of("pom.xml")))
            .results()
            .map(flag -> flag.group(1));
    Stream<String> more =
        Stream.of(System.getProperty("image.flags", "").split(" ", -1))
            .filter(flag -> !flag.isEmpty());
    return Stream.of(Stream.of("-XX:MaxRAM=" + limit.replace("i", "")), image, more)
        .flatMap(flags -> flags)
        .toList();
  }

  double peakMebibytes() throws IOException {
    return peakMebibytes(daemon);
  }

  static double peakMebibytes(Daemon daemon) throws IOException {
    String status =
        Files.readString(Path.of("/proc", Long.toString(daemon.program().pid()), "status"));
    return Double.parseDouble(status.replaceFirst("(?s).*VmHWM:\\s*([0-9]+).*", "$1")) / 1024;
  }

  /** Scraping is part of its life, and of its peak memory. */
  long passes() {
    return Http.get(port, "/metrics")
        .lines()
        .filter(line -> line.startsWith("refloat_reconcile_duration_seconds_count"))
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  @Override
  public void close() {
    daemon.terminate();
    daemon.close();
  }
}
