package dev.refloat.cluster;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The web servers of simulated pods, each on a loopback address of its own. {@code /leader} answers
 * 200 if the pod's script has {@code leads}. Any other path answers 200, or with {@code sick} 503,
 * or with {@code hangs} never.
 */
final class StandInServers implements AutoCloseable {
  private final Map<String, HttpServer> servers = new ConcurrentHashMap<>();
  private final Map<String, Replies> replies = new ConcurrentHashMap<>();

  interface Replies {
    /** Whether all is well; empty for no answer. */
    Optional<Boolean> to(String path);
  }

  static Replies following(String script) {
    return path ->
        Optional.of(path.equals("/leader") ? script.contains("leads") : !script.contains("sick"))
            .filter(any -> !script.contains("hangs"));
  }

  /** Returns the pod's IP. */
  String serve(String uid, int port, Replies own) {
    replies.put(uid, own);
    return servers
        .computeIfAbsent(uid, any -> start(uid, port))
        .getAddress()
        .getAddress()
        .getHostAddress();
  }

  private HttpServer start(String uid, int port) {
    int address = uid.hashCode();
    String ip =
        "127.%d.%d.%d"
            .formatted(1 + (address & 127), (address >> 8) & 255, 1 + ((address >> 16) & 127));
    try {
      HttpServer server = HttpServer.create(new InetSocketAddress(ip, port), 0);
      server.createContext(
          "/",
          exchange -> {
            Optional<Boolean> well =
                replies.getOrDefault(uid, following("")).to(exchange.getRequestURI().getPath());
            if (well.isPresent()) {
              exchange.sendResponseHeaders(well.get() ? 200 : 503, -1);
              exchange.close();
            }
          });
      server.start();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void stop(String uid) {
    replies.remove(uid);
    // Before Java 21 that takes a moment.
    Optional.ofNullable(servers.remove(uid))
        .ifPresent(server -> new Thread(() -> server.stop(0)).start());
  }

  @Override
  public void close() {
    servers.keySet().forEach(this::stop);
  }
}
