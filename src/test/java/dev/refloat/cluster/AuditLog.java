package dev.refloat.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The API server's own account of who wrote what. */
public final class AuditLog {
  static final String POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [RequestReceived]
      rules: [{level: Metadata, verbs: [create, update, patch, delete, deletecollection]}]
      """;

  private final Path file;
  private final List<String> byRefloat = new ArrayList<>();
  private long bytesRead;

  AuditLog(Path file) {
    this.file = file;
  }

  public Path file() {
    return file;
  }

  /** Refloat's requests other than reads in a namespace, dry runs and failed ones included. */
  public synchronized List<String> writesIn(String namespace) {
    readNewLines();
    return byRefloat.stream()
        .filter(line -> line.contains("/namespaces/" + namespace + "/"))
        .map(
            line ->
                line.replaceAll(".*?\"requestURI\":\"([^\"]*)\",\"verb\":\"([a-z]*)\".*", "$2 $1"))
        .toList();
  }

  private void readNewLines() {
    try (InputStream in = Files.newInputStream(file)) {
      in.skipNBytes(bytesRead);
      // One character for each byte. The server may be in the middle of the last line.
      String text = new String(in.readAllBytes(), ISO_8859_1);
      String whole = text.substring(0, text.lastIndexOf('\n') + 1);
      bytesRead += whole.length();
      whole
          .lines()
          .filter(line -> line.contains("\"userAgent\":\"refloat/"))
          .forEach(byRefloat::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
