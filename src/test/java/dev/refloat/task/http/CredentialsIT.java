package dev.refloat.task.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Http;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** The jar, given its credentials as the chart gives them, and a server that echoes them. */
class CredentialsIT extends ClusterTest {
  private static final String PASSWORD = "hush$$x@1";
  private static final String KEY = "hush${key}$$ 2";
  private static final String BASIC = base64("me:" + PASSWORD);

  /** In the fields, ECHO stands for the credentials in several encodings. */
  private record Reply(int status, String fields, String wordsInStatus) {}

  private static final List<Reply> REPLIES =
      List.of(
          new Reply(401, "'error': 'ECHO'", "status 401"),
          new Reply(307, "'error': 'ECHO'", "redirects"),
          new Reply(400, "'errorType': 'bad_data', 'error': 'ECHO'", "refuses the query"),
          new Reply(200, "'status': 'success', 'warnings': ['ECHO']", "partial"));

  private final Set<String> received = ConcurrentHashMap.newKeySet();
  private volatile Reply reply = REPLIES.get(0);

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private String serve(HttpHandler handler) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", handler);
    server.start();
    closing(() -> server.stop(0));
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  @Test
  void noCredentialShowsInTheLogAnEventStatusOrAMetricOrFollowsARedirect() throws IOException {
    String elsewhere =
        serve(
            exchange -> {
              received.add("a request that followed the redirect");
              exchange.close();
            });
    String echo =
        String.join(" ", PASSWORD, BASIC, KEY, base64(KEY), URLEncoder.encode(KEY, UTF_8));
    String prometheus =
        serve(
            exchange -> {
              try (exchange) {
                Reply now = reply;
                received.add(exchange.getRequestHeaders().getFirst("Authorization"));
                received.add(exchange.getRequestHeaders().getFirst("X-Key"));
                exchange.getResponseHeaders().set("Location", "http://" + elsewhere + "/" + BASIC);
                exchange.getResponseHeaders().set("X-Echo", echo);
                exchange.sendResponseHeaders(now.status(), 0);
                String body = "{" + now.fields().replace('\'', '"').replace("ECHO", echo) + "}";
                exchange.getResponseBody().write(body.getBytes(UTF_8));
              }
            });
    int port = LocalCluster.freePorts(1).get(0);
    Daemon refloat =
        closing(
            localCluster()
                .background(
                    "credentials",
                    jar()
                        .and("--log-level=debug", "--http-host=127.0.0.1", "--http-port=" + port)
                        .with("REFLOAT_PROMETHEUS_URL", "http://me:hush$$x%401@" + prometheus)
                        .with("REFLOAT_PROMETHEUS_HEADER", "X-Key: " + KEY)));
    App db =
        stage.running(
            Spec.statefulSet("db")
                .replicas(1)
                .rollout("checks: [{name: up, intervalSeconds: 1, prometheus: {query: up}}]"));
    db.setImage(Spec.NEXT);

    StringBuilder shown = new StringBuilder();
    for (Reply next : REPLIES) {
      reply = next;
      db.await(
          "to say " + next.wordsInStatus(),
          () ->
              db.ready()
                  .filter(ready -> ready.message().contains(next.wordsInStatus()))
                  .isPresent());
      shown.append(db.resource()).append(Http.get(port, "/metrics"));
    }
    shown.append(stage.list(ApiType.EVENT, "")).append(refloat.log());

    assertThat(received).containsExactlyInAnyOrder("Basic " + BASIC, KEY);
    assertThat(shown).doesNotContain("hush", BASIC, base64(KEY));
  }
}
