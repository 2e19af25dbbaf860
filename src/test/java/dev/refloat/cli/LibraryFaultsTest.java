package dev.refloat.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.refloat.kube.Clients;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.text.ParseException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/**
 * Shows why the commands keep some code that a library seems to have. Once one of these tests
 * fails, the library has changed, and the code that names the test can go.
 */
class LibraryFaultsTest {
  @ParameterizedTest
  @ValueSource(ints = {500, 429})
  void fabric8RepeatsAWriteThatFailedOrWasRefused(int code) throws IOException {
    AtomicInteger received = new AtomicInteger();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(received.incrementAndGet() == 1 ? code : 409, -1);
          }
        });
    server.start();
    Config config = Config.empty();
    config.setMasterUrl("http://127.0.0.1:" + server.getAddress().getPort());
    try (KubernetesClient client = Clients.connect(config, "test")) {
      assertThatThrownBy(() -> client.raw("/api/v1/namespaces/a/pods/db-0/eviction", "POST", "{}"))
          .isInstanceOf(KubernetesClientException.class);
    } finally {
      server.stop(0);
    }

    assertThat(received).hasValue(2);
  }

  @Test
  void fabric8MisreadsTimesThatKubectlTakes() throws ParseException {
    assertThat(byFabric8("1.5s")).isEqualTo(Duration.ofSeconds(5));
    assertThatThrownBy(() -> byFabric8("0")).isInstanceOf(ParseException.class);

    assertThat(new Timeouts().convert("1.5s")).isEqualTo(Duration.ofMillis(1500));
    assertThat(new Timeouts().convert("0")).isZero();
  }

  private static Duration byFabric8(String time) throws ParseException {
    return io.fabric8.kubernetes.api.model.Duration.parse(time).getDuration();
  }

  @Test
  void picocliReadsMarkupInAMessage() {
    String message = "the value must match a|@b";

    assertThat(CommandLine.Help.Ansi.OFF.string("@|red " + message + "|@")).doesNotContain(message);
    assertThat(new Colours(true).bad(message)).isEqualTo("\033[31m" + message + "\033[0m");
  }

  /** A test cannot set its own environment, and picocli looks up a property in the same way. */
  @Test
  void picocliTakesAnEmptyVariableForAValue() {
    System.setProperty("refloat.test.empty", "");
    CommandLine.Model.CommandSpec run = CommandLine.Model.CommandSpec.create();
    run.addOption(
        CommandLine.Model.OptionSpec.builder("--workers")
            .type(int.class)
            .defaultValue("${sys:refloat.test.empty:-8}")
            .build());

    assertThatThrownBy(() -> new CommandLine(run).parseArgs())
        .hasMessageContaining("is not an int");
  }
}
