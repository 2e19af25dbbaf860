package dev.refloat.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.refloat.cluster.Await;
import dev.refloat.cluster.LocalCluster;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/**
 * Stands between one client and the local API server. It speaks plain HTTP, and signs the requests.
 */
final class FaultyProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket entrance = new ServerSocket(0, 50, LOOPBACK);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private final int serverPort;
  private final SSLSocketFactory tls;
  private final String token;
  private final Function<Message, Optional<Fault>> tampering;
  private final ObjIntConsumer<Message> answered;
  private volatile boolean podWatchHeld;

  /** The consumer gets each write that the server has answered, with the status code. */
  FaultyProxy(
      LocalCluster local,
      String token,
      Function<Message, Optional<Fault>> tampering,
      ObjIntConsumer<Message> answered)
      throws IOException {
    this.serverPort = local.port();
    this.tls = trusting(local);
    this.token = token;
    this.tampering = tampering;
    this.answered = answered;
    threads.execute(this::accept);
  }

  private static SSLSocketFactory trusting(LocalCluster local) throws IOException {
    try (InputStream pem = Files.newInputStream(local.file("apiserver.crt"))) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      store.setCertificateEntry(
          "server", CertificateFactory.getInstance("X.509").generateCertificate(pem));
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  Path writeKubeconfig(Path file) throws IOException {
    return Files.writeString(
        file,
        """
        apiVersion: v1
        kind: Config
        current-context: proxy
        contexts: [{name: proxy, context: {cluster: proxy, user: proxy, namespace: default}}]
        clusters: [{name: proxy, cluster: {server: "http://127.0.0.1:%d"}}]
        users: [{name: proxy, user: {}}]
        """
            .formatted(entrance.getLocalPort()));
  }

  /** What is held back arrives later, complete and in order. */
  void holdPodWatch(boolean held) {
    podWatchHeld = held;
  }

  /** Returns whether there was any. */
  boolean dropWatches() {
    List<Link> watches = watches();
    watches.forEach(Link::close);
    return !watches.isEmpty();
  }

  /** They stay open but carry nothing, not even their end. Returns whether there was any. */
  boolean stallWatches() {
    List<Link> watches = watches();
    watches.forEach(link -> link.stalled = true);
    return !watches.isEmpty();
  }

  boolean hasStalledWatches() {
    return links.stream().anyMatch(link -> link.stalled);
  }

  private List<Link> watches() {
    return links.stream().filter(link -> link.watch && !link.stalled).toList();
  }

  private void accept() {
    try {
      while (true) {
        Link link = new Link(entrance.accept());
        links.add(link);
        threads.execute(link::forwardRequests);
      }
    } catch (IOException closed) {
      links.forEach(Link::close);
      threads.shutdown();
    }
  }

  @Override
  public void close() throws IOException {
    entrance.close();
  }

  /** One connection. Its client sends the next request only once it has the last reply. */
  private final class Link {
    private final Socket client;
    private final Socket wire = new Socket();
    private volatile boolean watch;
    private volatile boolean onPods;
    private volatile boolean stalled;
    private volatile boolean loseReply;
    private volatile Optional<Message> write = Optional.empty();

    Link(Socket client) {
      this.client = client;
    }

    void forwardRequests() {
      try {
        wire.connect(new InetSocketAddress(LOOPBACK, serverPort));
        wire.setTcpNoDelay(true);
        client.setTcpNoDelay(true);
        Socket server = tls.createSocket(wire, LOOPBACK.getHostAddress(), serverPort, true);
        threads.execute(() -> forwardReplies(server));
        InputStream in = new BufferedInputStream(client.getInputStream());
        boolean webSocket = false;
        while (!webSocket) {
          Message request = Message.read(in);
          webSocket = forward(request, server) && request.has("upgrade");
        }
        byte[] buffer = new byte[1024];
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
          if (!stalled) {
            server.getOutputStream().write(buffer, 0, count);
          }
        }
      } catch (IOException ended) {
        // One side has hung up, and so must the other.
      } finally {
        close();
      }
    }

    /** Returns whether the request reached the server. */
    private boolean forward(Message request, Socket server) throws IOException {
      Fault fault = tampering.apply(request).orElse(null);
      if (fault == null || fault == Fault.REPLIES_LOST) {
        loseReply = fault != null;
        watch = request.opensWatch();
        onPods = request.firstLine().contains("/pods?");
        write = Optional.of(request).filter(Message::changesSomething);
        request.with("Authorization: Bearer " + token).writeTo(server.getOutputStream());
        return true;
      }
      failure(fault).writeTo(client.getOutputStream());
      return false;
    }

    private void forwardReplies(Socket server) {
      byte[] buffer = new byte[16384];
      try {
        InputStream in = server.getInputStream();
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
          String head = new String(buffer, 0, Math.min(count, 12), ISO_8859_1);
          if (head.matches("HTTP/1.1 [0-9]{3}")) {
            write.ifPresent(
                request -> answered.accept(request, Integer.parseInt(head.substring(9))));
          }
          while (podWatchHeld && watch && onPods) {
            Await.sleep(Duration.ofMillis(50));
          }
          if (loseReply) {
            break;
          }
          if (!stalled) {
            client.getOutputStream().write(buffer, 0, count);
          }
        }
      } catch (IOException ended) {
        // As for the end of the stream.
      }
      if (!stalled) {
        close();
      }
    }

    void close() {
      links.remove(this);
      try (client;
          wire) {
        watch = false;
      } catch (IOException alreadyBroken) {
        // Nothing is left to release.
      }
    }
  }

  private static Message failure(Fault fault) {
    return switch (fault) {
      case REPLIES_409 -> Message.failure(409, "Conflict");
      case REPLIES_429 -> Message.failure(429, "TooManyRequests");
      case REPLIES_500 -> Message.failure(500, "InternalError");
      default -> throw new IllegalArgumentException(fault + " is no reply");
    };
  }
}
