package dev.refloat.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The API server's own account of who wrote what. */
public final class AuditLog {
  static final String POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [RequestReceived]
      rules: [{level: Metadata, verbs: [create, update, patch, delete, deletecollection]}]
      """;

  private static final Pattern REQUEST =
      Pattern.compile(
          "\"requestURI\":\"([^\"]*?/namespaces/([^/\"]*)/[^\"]*)\",\"verb\":\"([a-z]*)\"");

  private final Path file;
  private final Map<String, List<String>> byNamespace = new HashMap<>();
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
    return List.copyOf(byNamespace.getOrDefault(namespace, List.of()));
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
          .map(REQUEST::matcher)
          .filter(Matcher::find)
          .forEach(
              write ->
                  byNamespace
                      .computeIfAbsent(write.group(2), absent -> new ArrayList<>())
                      .add(write.group(3) + " " + write.group(1)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
