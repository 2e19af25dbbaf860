package dev.refloat.soak.watcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;

/**
 * Hands on each write of the cluster, but those of Events. It reads etcd, because watches on the
 * API server have no order between kinds, and skip writes when it restarts.
 */
public final class Feed implements AutoCloseable {
  /** Without it the API server stores protocol buffers. */
  public static final String API_SERVER_FLAG = "--storage-media-type=application/json";

  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * One write.
   *
   * @param namespace meaningless for an object that has none
   * @param json empty for a removal
   */
  public record Write(long revision, String plural, String namespace, String name, String json) {}

  private final String prefix;
  private final Consumer<Write> others;
  private final Watcher watcher;
  private final HttpURLConnection connection;
  private volatile boolean closed;

  /** The watcher gets the writes in the namespaces that have the prefix, and others the rest. */
  public Feed(String etcdUrl, String prefix, Watcher watcher, Consumer<Write> others)
      throws IOException {
    this.others = others;
    this.prefix = prefix;
    this.watcher = watcher;
    connection =
        (HttpURLConnection)
            URI.create(etcdUrl + "/v3/watch").toURL().openConnection(Proxy.NO_PROXY);
    connection.setDoOutput(true);
    var request = JSON.createObjectNode();
    request
        .putObject("create_request")
        .put("key", "/registry/".getBytes(UTF_8))
        .put("range_end", "/registry0".getBytes(UTF_8));
    JSON.writeValue(connection.getOutputStream(), request);
    var lines = new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8));
    String first = lines.readLine();
    if (!JSON.readTree(first).at("/result/created").asBoolean()) {
      throw new IOException("etcd refused the watch: " + first);
    }
    Thread reader = new Thread(() -> read(lines), "feed");
    reader.setDaemon(true);
    reader.start();
  }

  private void read(BufferedReader lines) {
    String end = "etcd ended the watch";
    try (lines) {
      for (String line = lines.readLine(); line != null && !closed; line = lines.readLine()) {
        JsonNode result = JSON.readTree(line).required("result");
        if (result.path("canceled").asBoolean()) {
          break;
        }
        for (JsonNode event : result.path("events")) {
          deliver(event);
        }
      }
    } catch (IOException | RuntimeException e) {
      end = e + " at " + List.of(e.getStackTrace()).subList(0, 5);
    }
    if (!closed) {
      watcher.wentBlind(end);
    }
  }

  private void deliver(JsonNode event) throws IOException {
    String[] key = decode(event.at("/kv/key")).split("/", -1);
    String plural = key[Math.max(0, key.length - 3)];
    if (plural.equals("events")) {
      return;
    }
    if (!key[key.length - 2].startsWith(prefix)) {
      others.accept(
          new Write(
              event.at("/kv/mod_revision").asLong(),
              key.length == 4 ? key[2] : plural,
              key[key.length - 2],
              key[key.length - 1],
              decode(event.at("/kv/value"))));
    } else if (event.path("type").asText().equals("DELETE")) {
      watcher.removed(plural, key[key.length - 1]);
    } else {
      watcher.stored(plural, JSON.readTree(decode(event.at("/kv/value"))));
    }
  }

  private static String decode(JsonNode base64) {
    return new String(Base64.getDecoder().decode(base64.asText()), UTF_8);
  }

  /** The reader ends with etcd's next line, or with etcd. */
  @Override
  public void close() {
    closed = true;
  }
}
