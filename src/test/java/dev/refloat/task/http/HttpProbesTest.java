package dev.refloat.task.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.refloat.api.Probe;
import dev.refloat.api.Verdict;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Command;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** httpGet against a server of this test that answers in every bad way. */
class HttpProbesTest {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CountDownLatch hungUp = new CountDownLatch(1);
  private HttpServer server;

  @AfterEach
  void stop() {
    server.stop(0);
    threads.shutdownNow();
  }

  private Verdict ask(String contains, int seconds, HttpHandler handler) throws IOException {
    if (server == null) {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    }
    server.createContext("/", handler);
    server.setExecutor(threads);
    server.start();
    return askAgain(contains, seconds);
  }

  private Verdict askAgain(String contains, int seconds) {
    boolean https = server instanceof HttpsServer;
    return new HttpProbes(Optional.empty())
        .ask(
            new Probe.HttpGet(
                "",
                "",
                https ? Probe.HttpGet.Scheme.HTTPS : Probe.HttpGet.Scheme.HTTP,
                contains,
                seconds,
                ""),
            (https ? "https" : "http") + "://127.0.0.1:" + server.getAddress().getPort() + "/",
            "prod")
        .join();
  }

  private static HttpHandler saying(int status, String body) {
    return exchange -> {
      try (exchange) {
        exchange.getResponseHeaders().set("Location", "/elsewhere");
        exchange.sendResponseHeaders(
            exchange.getRequestURI().getPath().equals("/") ? status : 200, 0);
        for (byte each : body.getBytes(UTF_8)) {
          exchange.getResponseBody().write(each);
          exchange.getResponseBody().flush();
        }
      }
    };
  }

  private HttpHandler endless(int bytesAtOnce) {
    return exchange -> {
      try (exchange) {
        exchange.sendResponseHeaders(200, 0);
        while (!Thread.currentThread().isInterrupted()) {
          exchange.getResponseBody().write(new byte[bytesAtOnce]);
          exchange.getResponseBody().flush();
          Await.sleep(Duration.ofMillis(5));
        }
      } catch (IOException closed) {
        hungUp.countDown();
      }
    };
  }

  @ParameterizedTest
  @CsvSource({
    "200, a schön b, schön, Passed, ''",
    "200, secret, leader, Failed, the answer lacks the text of contains",
    "500, secret leader, leader, Failed, the answer has status 500",
    "302, secret, '', Failed, the answer has status 302"
  })
  void theStatusAndTheTextDecideAndNoRedirectIsFollowed(
      int status, String body, String contains, Verdict.Result result, String words)
      throws IOException {
    assertThat(ask(contains, 60, saying(status, body))).isEqualTo(result.saying(words));
  }

  @ParameterizedTest
  @CsvSource({
    "65536, x, 60, the answer is longer than 1024 KiB",
    "1, x, 1, no answer within 1 s",
    "1, '', 60, ''"
  })
  void anEndlessAnswerIsCutOff(int bytesAtOnce, String contains, int seconds, String words)
      throws Exception {
    Verdict verdict = ask(contains, seconds, endless(bytesAtOnce));

    assertThat(verdict)
        .isEqualTo(words.isEmpty() ? Verdict.PASSED : Verdict.Result.NoAnswer.saying(words));
    assertThat(hungUp.await(60, TimeUnit.SECONDS)).as("the connection is closed").isTrue();
  }

  @Test
  void silenceIsNoAnswerAndAClosedPortIsAFailure() throws IOException {
    assertThat(ask("", 1, exchange -> {}).result()).isEqualTo(Verdict.Result.NoAnswer);

    server.stop(0);

    assertThat(askAgain("", 60).result()).isEqualTo(Verdict.Result.Failed);
  }

  @Test
  void aPodsCertificateNeedNotNameItsAddress(@TempDir Path folder) throws Exception {
    Path keys = folder.resolve("keys.p12");
    Command.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString())
        .and(
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=db",
            "-storepass",
            "secret",
            "-keystore",
            keys.toString())
        .run()
        .orThrow();
    KeyManagerFactory managers =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(
        KeyStore.getInstance(keys.toFile(), "secret".toCharArray()), "secret".toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);
    HttpsServer secure =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    secure.setHttpsConfigurator(new HttpsConfigurator(tls));
    server = secure;

    assertThat(ask("ok", 60, saying(200, "ok"))).isEqualTo(Verdict.PASSED);
  }
}
