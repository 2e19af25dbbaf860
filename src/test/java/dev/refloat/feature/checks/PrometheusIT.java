package dev.refloat.feature.checks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.refloat.api.Probe;
import dev.refloat.api.Verdict;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.core.stage.PromQuery;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Tools;
import dev.refloat.task.http.HttpProbes;
import dev.refloat.task.http.PrometheusServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The prometheus check against a real Prometheus, which scrapes a page of this test. */
class PrometheusIT extends ClusterTest {
  private volatile String page =
      """
      errors{pod="db-1",path="a"} 0.1
      errors{pod="db-1",path="b"} 0.7
      errors{pod="webx1"} 9
      """;
  private URI url;

  private Daemon start(Path folder) throws IOException {
    HttpServer target =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    target.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(page.getBytes(UTF_8));
          }
        });
    target.start();
    closing(() -> target.stop(0));
    Path config =
        Files.writeString(
            folder.resolve("prometheus.yaml"),
            "scrape_configs: [{job_name: app, scrape_interval: 200ms, static_configs: [{targets: ['127.0.0.1:%d']}]}]"
                .formatted(target.getAddress().getPort()));
    int port = LocalCluster.freePorts(1).get(0);
    url = URI.create("http://127.0.0.1:" + port);
    Daemon server =
        closing(
            new Daemon(
                Tools.program("prometheus=2.34.0", "prometheus")
                    .and(
                        "--config.file=" + config,
                        "--storage.tsdb.path=" + folder.resolve("data"),
                        "--web.listen-address=127.0.0.1:" + port),
                folder.resolve("log")));
    Await.until(server::log, () -> ask("errors", "", "").passed());
    return server;
  }

  private Verdict ask(String query, String min, String max) {
    Function<String, Optional<BigDecimal>> bound =
        text -> Optional.of(text).filter(any -> !text.isEmpty()).map(BigDecimal::new);
    return new HttpProbes(Optional.of(new PrometheusServer(url)))
        .ask(new Probe.Prometheus(query, bound.apply(min), bound.apply(max), 60), query, "prod")
        .join();
  }

  @Test
  void eachKindOfAnswerFromPrometheusHoldsOrPassesARollout(@TempDir Path folder)
      throws IOException {
    Daemon server = start(folder);
    assertThat(ask("errors{pod='db-1'}", "0.1", "0.7")).isEqualTo(Verdict.PASSED);
    assertThat(ask("errors{pod='db-1'}", "0.2", ""))
        .isEqualTo(Verdict.Result.Failed.saying("a sample is below min 0.2"));
    assertThat(ask("errors{pod='db-1'}[1m]", "", "0.5").result()).isEqualTo(Verdict.Result.Failed);
    assertThat(ask("1/0", "", "1").result()).isEqualTo(Verdict.Result.Failed);
    assertThat(ask("0", "0", "0")).isEqualTo(Verdict.PASSED);
    assertThat(ask("sum(", "", "").words()).contains("refuses the query", "parse error");
    assertThat(ask("errors + on() errors", "", "").words())
        .contains("status 422")
        .doesNotContain("db-1");
    assertThat(ask(new PromQuery("errors{pod=~'$pod'}").filled("web.1", ""), "", "").words())
        .isEqualTo("the query gives no data");

    operator.restartWithPrometheus(url);
    App db =
        stage.running(
            Spec.statefulSet("db")
                .replicas(2)
                .rollout(
                    "checks: [{name: errors, intervalSeconds: 1, prometheus: {query:"
                        + " 'errors{pod=\"$pod\"}', max: 0.5}}]"));
    Consumer<String> says =
        words ->
            db.await(
                "to say " + words,
                () -> db.ready().filter(ready -> ready.message().contains(words)).isPresent());

    db.setImage(Spec.NEXT);
    says.accept("fails on pod db-1: a sample is above max 0.5");
    page = "errors{pod=\"db-1\",path=\"a\"} 0.1\nerrors{pod=\"db-1\",path=\"b\"} NaN\n";
    says.accept("has no answer for pod db-1: a sample is NaN");
    assertThat(db.replacedPods()).containsExactly("db-1");

    page = "errors{pod=\"db-1\",path=\"a\"} 0.1\n";
    says.accept("has no answer for pod db-0: the query gives no data");
    server.close();
    says.accept("Prometheus cannot be reached");

    page = "errors{pod=\"db-0\"} 0\n";
    server.restart();
    db.awaitReady();
  }
}
