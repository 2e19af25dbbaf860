package dev.refloat.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Answers every query with one sample of 1, on loopback. */
final class StandInPrometheus implements AutoCloseable {
  private static final byte[] REPLY =
      """
      {"status": "success", "data": {"resultType": "vector", "result": [{"value": [0, "1"]}]}}
      """
          .getBytes(UTF_8);

  private final HttpServer server;

  StandInPrometheus() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, REPLY.length);
            exchange.getResponseBody().write(REPLY);
          }
        });
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
