package dev.refloat.cli.manifest;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Binaries;
import dev.refloat.fixture.KubectlReading;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as people save them mean to Refloat what they mean to the real kubectl. */
class KubectlParityIT {
  private static final String HEAD = "apiVersion: v1\nkind: Thing\nmetadata: {name: a}\n";
  private static final String JSON =
      """
      {
      \t"apiVersion": "v1",
      \t"kind": "Thing",
      \t"metadata": {"name": "a"},
      \t"a": [1e3, 1.50, -0, "on", "a\\/b", "\\ud83d\\ude00", null, true]
      }
      """;
  private static final String TEXTS =
      HEAD + "a: |\n  caf\u00e9 \ud83d\ude00\n\n  \ttwo\nb: >-\n  one\n  two\nc: \"x\n  y\"\n";
  private static final String WORDS =
      """
      on On ON oN off y Y n yes No true TRUE tRUE ~ null Null nULL 0644 0o644 0O17 089 0 00 -0 +1
      0x1F 0X1f -0x10 0xZ 0b11 0B11 0b2 1_000 _1 1__ 1e3 1E3 1e-3 1e e3 1.0 1.10 1. .5 -.5 ._5 .5_0
      . 1e999 1:30 12:30:45 2001-01-01 2001-01-01T10:00:00Z 1.2.3 1Gi 100m 25% 1f 1d 0x1p3 = <<
      2147483648 9007199254740993 1e21 Infinity NaN inf\
      """;

  static Stream<Arguments> files() {
    return Stream.of(
        file("unquoted words", HEAD + "a:\n- " + WORDS.replaceAll("\\s", "\n- ")),
        file("keys", HEAD + "a: {on: a, 0x10: b, 1.5: c, 1e3: d, 0644: e, '<<': f}\n"),
        file("tags", HEAD + "a: [!!str 1, !!int '2', !!float 3, !!binary aGk=, !x 4, ! 5]\n"),
        file("texts", TEXTS),
        file("CRLF", (TEXTS + "---\n" + TEXTS).replace("\n", "\r\n")),
        file("byte order mark", "\ufeff---\n" + TEXTS),
        arguments("UTF-16", TEXTS.getBytes(UTF_16)),
        file("no last line break", HEAD + "a: |\n  x"),
        file("tabs", HEAD + "a:\tb\tc\t\nd: \"e\tf\"\t# g\nh:\t\n  - [1,\t2]\ni: |\n  j\tk\t\n"),
        file("empty documents", "---\n# a\n--- # b\n" + HEAD + "...\n---\nnull\n---\n" + HEAD),
        file("a repeated key", HEAD + "a: {b: 1}\na: {c: 2}\n"),
        file(
            "anchors and merges",
            HEAD
                + """
                a: &a {p: 1, q: &q [on]}
                b: &b {p: 2, r: *q}
                before: {p: 0, <<: *a}
                after: {<<: *a, p: 0}
                both: {<<: [*a, *b]}
                """),
        file("JSON", JSON),
        file("JSON with a mark and CRLF", "\ufeff" + JSON.replace("\n", "\r\n")),
        file("a stream of JSON", JSON + JSON),
        file("flow style", "{\"apiVersion\": v1, kind: Thing, metadata: {name: a}, a: 0644}"),
        file(
            "a list", "apiVersion: v1\nkind: List\nitems:\n" + ("-\n" + TEXTS.indent(2)).repeat(2)),
        file("a typed list", "apiVersion: v1\nkind: PodList\nitems: [{metadata: {name: a}}]\n"),
        file(
            "an export",
            """
            apiVersion: apps/v1
            kind: StatefulSet
            metadata:
              name: db
              creationTimestamp: "2025-01-01T10:00:00Z"
              resourceVersion: "12"
            spec: {template: {metadata: {creationTimestamp: null}}}
            status: {replicas: 1, collisionCount: 0}
            """));
  }

  private static Arguments file(String name, String text) {
    return arguments(name, text.getBytes(UTF_8));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("files")
  void aFileIsReadAsKubectlReadsIt(String name, byte[] content, @TempDir Path folder)
      throws IOException {
    assumeTrue(
        !name.equals("flow style") || !Binaries.KUBERNETES.startsWith("1.29."),
        "that kubectl takes all that starts with a brace for JSON");
    Path file = Files.write(folder.resolve("file.yaml"), content);

    List<Document> read = Documents.read(List.of(file.toString()), InputStream.nullInputStream());

    assertThat(Documents.flatten(read))
        .<JsonNode>map(Document::object)
        .isNotEmpty()
        .isEqualTo(KubectlReading.of(file));
  }
}
