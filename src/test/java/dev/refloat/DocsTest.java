package dev.refloat;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.EventReason;
import dev.refloat.api.Reason;
import dev.refloat.api.State;
import dev.refloat.api.Warning;
import dev.refloat.cluster.Yaml;
import dev.refloat.deploy.HelmHabitsIT;
import dev.refloat.deploy.KubectlHabitsIT;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

class DocsTest {
  @Test
  void theStatusPageExplainsEachReasonThatIsNoStall() throws IOException {
    String page = Files.readString(Path.of("docs/status.md"));
    Stream<Reason> notStalled =
        Stream.of(Reason.values()).filter(reason -> reason.state() != State.Stalled);

    assertThat(
            Stream.concat(
                    notStalled,
                    Stream.of(Warning.Cause.values(), EventReason.values()).flatMap(Stream::of))
                .map(reason -> "`" + reason + "`")
                .filter(reason -> !page.contains(reason)))
        .as("missing from docs/status.md")
        .isEmpty();
  }

  @Test
  void theRunbookHasAnEntryForEachStalledReasonAndEachAlert() throws IOException {
    Stream<String> reasons =
        Stream.of(Reason.values())
            .filter(reason -> reason.state() == State.Stalled)
            .map(Reason::name);
    List<String> alerts =
        Yaml.read(Path.of("deploy/helm/refloat/files/alerts.yaml")).findValuesAsText("alert");

    assertThat(runbookEntries().keySet())
        .containsExactlyInAnyOrderElementsOf(Stream.concat(reasons, alerts.stream()).toList());
  }

  @Test
  void eachEntryOfTheRunbookHasACommandAndACommit() throws IOException {
    assertThat(runbookEntries().values())
        .isNotEmpty()
        .allSatisfy(
            entry ->
                assertThat(entry)
                    .containsPattern("(?m)^- kubectl: .*`kubectl ")
                    .containsPattern("(?m)^- Git: \\S"));
  }

  private static Map<String, String> runbookEntries() throws IOException {
    return Pattern.compile("(?ms)^### `(\\w+)`$.*?(?=^#|\\z)")
        .matcher(Files.readString(Path.of("docs/runbook.md")))
        .results()
        .collect(toMap(entry -> entry.group(1), MatchResult::group));
  }

  @Test
  void everyLinkLeadsToAFileAndAHeadingThatExist() throws IOException {
    List<Path> pages;
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      pages =
          Stream.concat(docs, Stream.of(Path.of("README.md"), Path.of("CHANGELOG.md"))).toList();
    }
    List<String> broken = new ArrayList<>();
    for (Path page : pages) {
      Matcher link =
          Pattern.compile("]\\((?!https:)([^)#]*)#?([^)]*)\\)").matcher(Files.readString(page));
      while (link.find()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        String anchor = link.group(2);
        if (!Files.exists(target) || (!anchor.isEmpty() && !anchorsOf(target).contains(anchor))) {
          broken.add(page + " " + link.group());
        }
      }
    }

    assertThat(broken).isEmpty();
  }

  /** As GitHub makes them from the headings. */
  private static List<String> anchorsOf(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.matches("#+ .*"))
        .map(line -> line.replaceFirst("#+ ", "").toLowerCase(Locale.ROOT))
        .map(title -> title.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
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
