package dev.refloat.task.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.refloat.api.Probe;
import dev.refloat.api.Verdict;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Credentials, and the replies of servers that speak Prometheus' protocol in their own way. */
class PrometheusServerTest {
  private static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  private static final String ZERO =
      "'status': 'success', 'data': {'resultType': 'vector', 'result': [{'value': [1, '0']}]}";

  private final List<Headers> requests = new CopyOnWriteArrayList<>();
  @TempDir Path folder;
  private HttpServer server;

  @AfterEach
  void stop() {
    if (server != null) {
      server.stop(0);
    }
  }

  /** Returns its host and port. In the fields, ECHO stands for the request's headers. */
  private String serve(HttpServer created, int status, String fields) {
    server = created;
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            requests.add(exchange.getRequestHeaders());
            exchange.getResponseHeaders().set("Location", "/login");
            exchange.sendResponseHeaders(status, 0);
            exchange
                .getResponseBody()
                .write(
                    ("{" + fields + "}")
                        .replace('\'', '"')
                        .replace("ECHO", exchange.getRequestHeaders().values().toString())
                        .getBytes(UTF_8));
          }
        });
    server.start();
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  private String serve(int status, String fields) throws IOException {
    return serve(HttpServer.create(LOOPBACK, 0), status, fields);
  }

  private static PrometheusServer at(String url, String... headers) {
    return new PrometheusServer(url, Optional.empty(), Optional.empty(), List.of(headers));
  }

  private static Verdict ask(PrometheusServer prometheus) {
    return new HttpProbes(Optional.of(prometheus))
        .ask(
            new Probe.Prometheus("up", Optional.empty(), Optional.of(BigDecimal.ONE), 60),
            "up",
            "prod")
        .join();
  }

  @Test
  void thePasswordInTheUrlAndTheHeadersAreSentWithTheNamespaceFilledIn() throws IOException {
    assertThat(
            ask(
                at(
                    "http://me:p%40ss+@" + serve(200, ZERO) + "/",
                    "X-Scope-OrgID: team-$namespace",
                    "")))
        .isEqualTo(Verdict.PASSED);

    assertThat(requests.get(0).get("Authorization")).containsExactly("Basic bWU6cEBzcys=");
    assertThat(requests.get(0).get("X-Scope-OrgID")).containsExactly("team-prod");
  }

  @Test
  void aTokenIsReadAnewForEachQuery() throws IOException {
    Path file = Files.writeString(folder.resolve("token"), "\uFEFFfirst\r\n");
    PrometheusServer prometheus =
        new PrometheusServer(
            "http://" + serve(200, ZERO), Optional.of(file), Optional.empty(), List.of());

    ask(prometheus);
    Files.writeString(file, "second");
    ask(prometheus);
    Files.delete(file);

    assertThat(ask(prometheus))
        .isEqualTo(
            Verdict.Result.CannotRun.saying(
                "the operator's --prometheus-token-file cannot be read as text"));
    assertThat(requests)
        .extracting(headers -> headers.getFirst("Authorization"))
        .containsExactly("Bearer first", "Bearer second");
  }

  @Test
  void credentialsGoOnlyToAServerThatTheAuthorityVouchesFor() throws IOException {
    HeldCertificate own =
        new HeldCertificate.Builder().addSubjectAlternativeName("127.0.0.1").build();
    HttpsServer secure = HttpsServer.create(LOOPBACK, 0);
    secure.setHttpsConfigurator(
        new HttpsConfigurator(
            new HandshakeCertificates.Builder().heldCertificate(own).build().sslContext()));
    String url = "https://me:secret@" + serve(secure, 200, ZERO);

    assertThat(ask(at(url)).result()).isEqualTo(Verdict.Result.CannotRun);
    assertThat(requests).isEmpty();

    Path authority = Files.writeString(folder.resolve("ca.crt"), own.certificatePem());
    assertThat(ask(new PrometheusServer(url, Optional.empty(), Optional.of(authority), List.of())))
        .isEqualTo(Verdict.PASSED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          401 | 'error': 'ECHO' | CannotRun | does not take the operator's credentials
          302 | 'error': 'ECHO' | CannotRun | redirects
          400 | 'errorType': 'bad_data', 'error': 'ECHO, or aGlkZGVu in base64' | CannotRun | refuses the query
          400 | 'errorType': 'bad_data', 'error': '1:5: parse error: ECHO' | CannotRun | parse error at 1:5
          403 | 'error': 'ECHO' | CannotRun | does not take the operator's credentials
          503 | 'errorType': 'ECHO', 'error': 'ECHO' | NoAnswer | status 503
          422 | 'errorType': '422', 'error': 'ECHO' | CannotRun | refuses the query
          200 | ZERO, 'warnings': ['store ECHO is down'] | NoAnswer | partial
          200 | ZERO, 'isPartial': true | NoAnswer | partial
          200 | ZERO, 'isPartial': false, 'warnings': ['PromQL info: metric might not be a counter'] | Passed | ``
          """)
  void onlyAWholeAnswerPassesAndNoVerdictHasACredential(
      int status, String fields, Verdict.Result result, String words) throws IOException {
    Verdict verdict =
        ask(at("http://me:secret@" + serve(status, fields.replace("ZERO", ZERO)), "X-Key: hidden"));

    assertThat(verdict.result()).isEqualTo(result);
    assertThat(verdict.words())
        .contains(words)
        .doesNotContain("secret", "bWU6c2VjcmV0", "hidden", "aGlkZGVu");
    assertThat(requests).as("requests, with any that a redirect led to").hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          http://me:secret word@host | A: b | --prometheus-url
          http://me:12/secret@host | A: b | --prometheus-url
          http://host?key=secret | A: b | --prometheus-url
          http://host | secret | --prometheus-header
          http://host | Bearer secret: x | --prometheus-header
          http://host | Host: secret | --prometheus-header
          http://me:secret@host | authorization: secret | only one of
          """)
  void aMistakeNamesItsFlagAndNoCredential(String url, String header, String words) {
    assertThatThrownBy(() -> at(url, header))
        .hasMessageContaining(words)
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }
}
