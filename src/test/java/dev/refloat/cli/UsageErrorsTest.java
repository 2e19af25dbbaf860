package dev.refloat.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Cli;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageErrorsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run --prometheus-uri=http://me:secret@host           | --prometheus-uri=***
          run --prometheus-uri http://me:secret@host           | --prometheus-uri
          run --prometheus-header Authorization: Bearer secret | from index 3
          run --workers --prometheus-url=http://me:secret@host | --workers
          run http://me:secret@host                            | at index 1
          rnu --prometheus-url http://me:secret@host           | from index 0
          run --prometheus-url=http://me:secret@host:99999     | --prometheus-url must be
          run --prometheus-url=http://host --prometheus-ca-file=secret | --prometheus-ca-file must be
          status --tokne=secret                                | --tokne=***
          stauts                                               | stauts
          """)
  void aUsageErrorNamesTheMistakeAndNoCredential(String command, String words) {
    Cli result = Cli.offline("", command.split(" ", -1));

    assertThat(result.err()).contains(words).doesNotContain("secret");
    assertThat(result.exitCode()).isEqualTo(Exit.MISUSE);
  }
}
