package dev.refloat.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Yaml;
import dev.refloat.json.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManagerFactory;

/**
 * A server and a proxy on loopback. The server refuses every request, in words that say who sent it
 * and by which route. The proxy leads to that server whatever it is asked for.
 */
final class WhoAmI implements AutoCloseable {
  private static final String PASSWORD = "secret";

  final HttpsServer secure;
  final HttpServer plain;
  final ServerSocket proxy = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final Map<Integer, String> tunnels = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** Leaves NAME.crt and NAME.key in the folder, for rsa, ec and ed25519. The server's is rsa. */
  WhoAmI(Path folder) throws IOException, GeneralSecurityException {
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    // PKIX would decrypt the key anew for each handshake.
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    for (String name : List.of("ec", "ed25519", "rsa")) {
      KeyStore store = generate(folder, name);
      Certificate certificate = store.getCertificate(name);
      trusted.setCertificateEntry(name, certificate);
      pem(folder.resolve(name + ".crt"), "CERTIFICATE", certificate.getEncoded());
      pem(
          folder.resolve(name + ".key"),
          "PRIVATE KEY",
          store.getKey(name, PASSWORD.toCharArray()).getEncoded());
      keys.init(store, PASSWORD.toCharArray());
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    secure = HttpsServer.create(loopback, 0);
    secure.setHttpsConfigurator(
        new HttpsConfigurator(tls) {
          @Override
          public void configure(HttpsParameters parameters) {
            SSLParameters asking = tls.getDefaultSSLParameters();
            asking.setWantClientAuth(true);
            parameters.setSSLParameters(asking);
          }
        });
    plain = HttpServer.create(loopback, 0);
    for (HttpServer server : List.of(secure, plain)) {
      server.createContext("/", this::answer);
      server.setExecutor(threads);
      server.start();
    }
    threads.execute(this::acceptTunnels);
  }

  private static KeyStore generate(Path folder, String name)
      throws IOException, GeneralSecurityException {
    Path file = folder.resolve(name + ".p12");
    Command.of(
            Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
            "-J-XX:TieredStopAtLevel=1",
            "-genkeypair")
        .and(
            "-alias",
            name,
            "-keyalg",
            name,
            "-dname",
            "CN=" + name,
            "-keystore",
            file.toString(),
            "-storepass",
            PASSWORD)
        .and("-ext", "san=ip:127.0.0.1,ip:0.0.0.0,dns:cluster.test,dns:localhost")
        .run()
        .orThrow();
    return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
  }

  private static void pem(Path file, String type, byte[] der) throws IOException {
    Files.writeString(
        file,
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(type, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der)));
  }

  private void answer(HttpExchange exchange) throws IOException {
    Set<String> seen = new TreeSet<>();
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> {
              if (name.matches("(?i)authorization|impersonate-.*")) {
                seen.add(name.toLowerCase(Locale.ROOT) + "=" + String.join("+", values));
              }
            });
    seen.add(tunnels.getOrDefault(exchange.getRemoteAddress().getPort(), "direct"));
    if (exchange instanceof HttpsExchange tls) {
      try {
        seen.add(tls.getSSLSession().getPeerPrincipal().getName());
      } catch (SSLPeerUnverifiedException noCertificate) {
        seen.add("no certificate");
      }
    }
    byte[] body =
        Json.write(
                Yaml.parse(
                        "{apiVersion: v1, kind: Status, status: Failure, code: 403, reason:"
                            + " Forbidden}")
                    .put("message", "<<" + String.join(", ", seen) + ">>"))
            .getBytes(UTF_8);
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    exchange.sendResponseHeaders(403, body.length);
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body);
    }
  }

  private void acceptTunnels() {
    try {
      while (true) {
        Socket client = proxy.accept();
        threads.execute(() -> tunnel(client));
      }
    } catch (IOException closed) {
      threads.shutdownNow();
    }
  }

  private void tunnel(Socket client) {
    try (client;
        Socket server =
            new Socket(InetAddress.getLoopbackAddress(), secure.getAddress().getPort())) {
      List<String> head =
          new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
              .lines()
              .takeWhile(line -> !line.isEmpty())
              .toList();
      tunnels.put(
          server.getLocalPort(),
          "proxy"
              + head.stream()
                  .filter(line -> line.matches("(?i)proxy-authorization.*"))
                  .map(line -> line.substring(line.lastIndexOf(' ')))
                  .collect(joining()));
      client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
      threads.execute(() -> pipe(server, client));
      pipe(client, server);
      tunnels.remove(server.getLocalPort());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void pipe(Socket from, Socket to) {
    try {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException ended) {
      // Either side may hang up.
    }
  }

  @Override
  public void close() throws IOException {
    secure.stop(0);
    plain.stop(0);
    proxy.close();
  }
}
