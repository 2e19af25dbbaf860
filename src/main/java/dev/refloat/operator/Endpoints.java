package dev.refloat.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.refloat.operator.report.Metrics;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Serves the probes and the metrics. */
public final class Endpoints {
  private Endpoints() {}

  /** Serves until the program ends. Each probe gives what is wrong, or nothing. */
  public static void serve(
      InetSocketAddress address,
      Supplier<Optional<String>> dead,
      Supplier<Optional<String>> unready,
      Metrics metrics)
      throws IOException {
    HttpServer server = HttpServer.create(address, 0);
    server.createContext("/healthz", exchange -> probe(exchange, dead.get()));
    server.createContext("/readyz", exchange -> probe(exchange, unready.get()));
    server.createContext(
        "/metrics",
        exchange -> reply(exchange, 200, "text/plain; version=0.0.4", metrics.scrape()));
    // A slow scrape must not fail a probe.
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
  }

  private static void probe(HttpExchange exchange, Optional<String> problem) throws IOException {
    reply(exchange, problem.isEmpty() ? 200 : 503, "text/plain", problem.orElse("ok") + "\n");
  }

  private static void reply(HttpExchange exchange, int code, String type, String text)
      throws IOException {
    try (exchange) {
      byte[] body = text.getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
      exchange.sendResponseHeaders(code, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
