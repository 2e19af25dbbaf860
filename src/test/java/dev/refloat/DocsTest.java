package dev.refloat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.EventReason;
import dev.refloat.api.Reason;
import dev.refloat.api.Warning;
import dev.refloat.deploy.HelmHabitsIT;
import dev.refloat.deploy.KubectlHabitsIT;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

class DocsTest {
  @Test
  void everyReasonIsExplainedInTheDocs() throws IOException {
    String page = Files.readString(Path.of("docs/status.md"));

    assertThat(
            Stream.of(Reason.values(), Warning.Cause.values(), EventReason.values())
                .flatMap(Stream::of)
                .map(reason -> "`" + reason + "`"))
        .allSatisfy(reason -> assertThat(page).contains(reason));
  }

  @Test
  void eachRowOfTheHabitsPageIsATest() throws IOException {
    List<String> rows =
        Pattern.compile("(?m)^\\| `([^`]+)` \\|")
            .matcher(Files.readString(Path.of("docs/habits.md")))
            .results()
            .map(row -> row.group(1))
            .toList();

    assertThat(
            Stream.of(KubectlHabitsIT.class, HelmHabitsIT.class)
                .flatMap(tests -> Stream.of(tests.getDeclaredMethods()))
                .flatMap(test -> Stream.ofNullable(test.getAnnotation(DisplayName.class)))
                .map(DisplayName::value))
        .containsExactlyInAnyOrderElementsOf(rows);
  }
}
