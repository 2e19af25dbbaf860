package dev.refloat.cli.manifest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DocumentsTest {
  private static final String HEAD = "apiVersion: v1\nkind: Thing\n";

  static List<Document> read(String text) {
    return Documents.read(List.of("-"), new ByteArrayInputStream(text.getBytes(UTF_8)));
  }

  @Test
  void documentsAndTheItemsOfListsKnowTheirLines() {
    String stream =
        """
        # nothing
        ---
        # a list
        apiVersion: v1
        kind: List
        items:
          - {apiVersion: v1, kind: A}
          - {apiVersion: v1, kind: B}
        ---
        {"apiVersion": "v1", "kind": "C"}
        {"apiVersion": "v1", "kind": "DList", "items": [
          {}]}
        """;

    assertThat(read(stream)).map(Document::line).containsExactly(4, 10, 11);
    assertThat(Documents.flatten(read(stream)))
        .map(item -> item.object().path("kind").asText() + item.line())
        .containsExactly("A7", "B8", "C10", "D12");
  }

  @Test
  void aFolderGivesItsOwnManifestsByName(@TempDir Path folder) throws IOException {
    Files.createDirectory(folder.resolve("inner.yaml"));
    for (String name : List.of("b.yml", "a.yaml", "c.json", "notes.txt", "inner.yaml/d.yaml")) {
      Files.writeString(folder.resolve(name), HEAD);
    }

    assertThat(Documents.read(List.of(folder.toString()), InputStream.nullInputStream()))
        .map(document -> Path.of(document.source()).getFileName().toString())
        .containsExactly("a.yaml", "b.yml", "c.json");
  }

  @Test
  void whatCannotBeReadIsNamed(@TempDir Path folder) throws IOException {
    InputStream none = InputStream.nullInputStream();
    assertThatThrownBy(() -> Documents.read(List.of(folder.toString()), none))
        .hasMessage(folder + ": holds no .json, .yaml or .yml file");
    Path file = folder.resolve("db.yaml");
    assertThatThrownBy(() -> Documents.read(List.of(file.toString()), none))
        .hasMessage(file + ": no such file or folder");
    Files.writeString(file, HEAD + "a: caf\u00e9\n", ISO_8859_1);
    assertThatThrownBy(() -> Documents.read(List.of(file.toString()), none))
        .hasMessageStartingWith(file + ": not valid UTF-8");
  }

  static Stream<Arguments> faults() {
    StringBuilder laughs = new StringBuilder(HEAD + "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n");
    for (int i = 1; i < 30; i++) {
      laughs.append("a%d: &a%d [%s]\n".formatted(i, i, ("*a" + (i - 1) + ", ").repeat(10)));
    }
    String nested = "[".repeat(150) + "%s" + "]".repeat(150);
    return Stream.of(
        arguments(HEAD + "---\n" + HEAD + "a: b: c\n", 6, "not valid YAML"),
        arguments(HEAD + "a:\n\tb: c\n", 4, "TAB"),
        arguments(HEAD + "a: 'open\n", 3, "quoted scalar from line 3"),
        arguments(HEAD + "a: \u001b[31m\n", 3, "U+001B"),
        arguments(HEAD + "a: {{ .Values.a }}\n", 3, "template"),
        arguments(HEAD + "a: *b\n", 3, "no anchor &b"),
        arguments(HEAD + "a: &a [*a]\n", 3, "no anchor &a"),
        arguments(HEAD + "a: {<<: 1}\n", 3, "<< takes"),
        arguments(HEAD + "a: .inf\n", 3, "finite"),
        arguments(HEAD + "a: !!int x\n", 3, "!!int"),
        arguments(HEAD + "--- a: b\n", 3, "only a comment"),
        arguments(HEAD + "...\n" + HEAD, 4, "document start"),
        arguments("\napiVersion: v1\n", 2, "no kind"),
        arguments("- a\n", 1, "not a Kubernetes object"),
        arguments("apiVersion: v1\nkind: List\nitems:\n- kind: A\n", 4, "no apiVersion"),
        arguments("{\"kind\": \"A\",\n\"a\": [1}\n", 2, "not valid JSON"),
        arguments(laughs.toString(), 8, "1000000 values"),
        arguments(
            HEAD + "a: &a " + "x ".repeat(500_000) + "\nb: [" + "*a,".repeat(40) + "]",
            4,
            "32 MiB"),
        arguments(HEAD + "a: " + "[".repeat(100_000), 3, "200 levels"),
        arguments("{\"a\": " + "[".repeat(100_000), 1, "200 levels"),
        arguments(
            HEAD + "a: &a " + nested.formatted("") + "\nb: " + nested.formatted("*a"),
            4,
            "200 levels"),
        arguments(HEAD + "a: " + "x".repeat(Limits.YAML_LINE), 3, "2 MiB"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("faults")
  void faultyInputIsRefusedInOneLineThatNamesThePlace(String text, int line, String cause) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(ManifestException.class)
        .hasMessageStartingWith("standard input:" + line + ": ")
        .hasMessageContaining(cause)
        .hasMessageNotContaining("\n");
  }

  @Test
  void anEndlessStreamIsRefused() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return '#';
          }

          @Override
          public int read(byte[] buffer, int offset, int length) {
            Arrays.fill(buffer, offset, offset + length, (byte) '#');
            return length;
          }
        };

    assertThatThrownBy(() -> Documents.read(List.of("-"), endless))
        .hasMessage("standard input: the input is larger than the limit of 32 MiB");
  }
}
