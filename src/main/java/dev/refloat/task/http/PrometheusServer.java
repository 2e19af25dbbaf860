package dev.refloat.task.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import okhttp3.tls.HandshakeCertificates;

/**
 * The server that checks ask, and the credentials for it. It is no record, so that nothing prints
 * them, and no error of it quotes one.
 */
public final class PrometheusServer {
  private static final String AUTHORIZATION = "Authorization";

  private final URI queries;
  private final Optional<String> userInfo;
  private final Optional<Path> tokenFile;
  private final Optional<SSLContext> tls;
  private final List<Map.Entry<String, String>> headers;

  /**
   * Throws {@link IllegalArgumentException}, with a message that names the flag.
   *
   * @param headers each as {@code NAME: VALUE}
   */
  public PrometheusServer(
      String url, Optional<Path> tokenFile, Optional<Path> caFile, List<String> headers) {
    URI address = address(url.strip());
    this.userInfo = Optional.ofNullable(address.getUserInfo());
    this.queries =
        URI.create(
            address.toString().replaceFirst("//[^/]*@", "//").replaceAll("/+$", "")
                + "/api/v1/query");
    this.tokenFile = tokenFile;
    this.tls = caFile.map(PrometheusServer::trusting);
    this.headers =
        headers.stream().filter(line -> !line.isBlank()).map(PrometheusServer::header).toList();
    if (credentials().stream()
            .filter(header -> header.getKey().equalsIgnoreCase(AUTHORIZATION))
            .count()
        > 1) {
      throw new IllegalArgumentException(
          "give only one of a user in --prometheus-url, --prometheus-token-file, and the header"
              + " Authorization");
    }
  }

  public PrometheusServer(URI url) {
    this(url.toString(), Optional.empty(), Optional.empty(), List.of());
  }

  /** Empty if Java's own authorities are trusted. */
  Optional<SSLContext> tls() {
    return tls;
  }

  /** Throws {@link IllegalArgumentException} if the token cannot be read any more. */
  HttpRequest.Builder request(String namespace) {
    HttpRequest.Builder request = HttpRequest.newBuilder(queries);
    credentials()
        .forEach(
            header ->
                request.header(
                    header.getKey(), header.getValue().replace("$namespace", namespace)));
    return request;
  }

  /** A header counts, since nobody can tell a key from a tenant's name. */
  boolean hasCredentials() {
    return userInfo.isPresent() || tokenFile.isPresent() || !headers.isEmpty();
  }

  private List<Map.Entry<String, String>> credentials() {
    List<Map.Entry<String, String>> all = new ArrayList<>(headers);
    userInfo
        .map(both -> both.contains(":") ? both : both + ":")
        .ifPresent(
            both ->
                all.add(
                    Map.entry(
                        AUTHORIZATION,
                        "Basic " + Base64.getEncoder().encodeToString(both.getBytes(UTF_8)))));
    tokenFile.ifPresent(file -> all.add(Map.entry(AUTHORIZATION, "Bearer " + token(file))));
    return all;
  }

  /** It is read for each query, since a token is rotated. */
  private static String token(Path file) {
    try {
      String token = Files.readString(file).replace("\uFEFF", "").strip();
      if (!token.matches("[!-~]+")) {
        throw new IllegalArgumentException("--prometheus-token-file must hold one word of ASCII");
      }
      return token;
    } catch (IOException e) {
      throw new IllegalArgumentException("--prometheus-token-file cannot be read as text");
    }
  }

  private static URI address(String url) {
    String problem =
        "--prometheus-url must be http://[USER:PASSWORD@]HOST[:PORT][/PATH] or the same with https,"
            + " with no query. Percent-encode special characters in the password";
    try {
      URI address = new URI(url);
      // With a bare slash in a password, the password would be taken for a port and a path.
      if (address.getHost() == null
          || address.getPort() > 65_535
          || !url.matches("https?://([^/@?#]*@)?[^@?#]+")) {
        throw new IllegalArgumentException(problem);
      }
      return address;
    } catch (URISyntaxException quotesThePassword) {
      throw new IllegalArgumentException(problem);
    }
  }

  private static Map.Entry<String, String> header(String line) {
    String[] parts = line.replace("\uFEFF", "").split(":", 2);
    try {
      Map.Entry<String, String> header = Map.entry(parts[0].strip(), parts[1].strip());
      HttpRequest.Builder unused =
          HttpRequest.newBuilder().header(header.getKey(), header.getValue());
      return header;
    } catch (IllegalArgumentException | IndexOutOfBoundsException mayQuoteTheValue) {
      throw new IllegalArgumentException(
          "each --prometheus-header must be NAME: VALUE, and cannot be Host, Connection or"
              + " Content-Length");
    }
  }

  private static SSLContext trusting(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      Collection<? extends Certificate> authorities =
          CertificateFactory.getInstance("X.509").generateCertificates(in);
      if (authorities.isEmpty()) {
        throw new CertificateException("it is empty");
      }
      HandshakeCertificates.Builder trust = new HandshakeCertificates.Builder();
      authorities.forEach(authority -> trust.addTrustedCertificate((X509Certificate) authority));
      return trust.build().sslContext();
    } catch (IOException | CertificateException mayQuoteTheFile) {
      throw new IllegalArgumentException(
          "--prometheus-ca-file must be a readable file of certificates in PEM");
    }
  }
}
