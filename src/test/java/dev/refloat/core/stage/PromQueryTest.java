package dev.refloat.core.stage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PromQueryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '§',
      value = {
        "up{pod=\"$pod\",namespace='$namespace'}; up{pod=\"web.v1-a\",namespace='prod'}",
        "up{pod=~\"$pod.*\"};                     up{pod=~\"web[.]v1-a.*\"}",
        "up{pod !~ `$pod`};                       up{pod !~ `web[.]v1-a`}",
        "up{a=\"\\\"=~\",pod=\"$pod\"};           up{a=\"\\\"=~\",pod=\"web.v1-a\"}",
        "label_replace(up, 'a', '$1$podx', 'b', 'c'); label_replace(up, 'a', '$1$podx', 'b', 'c')"
      })
  void aNameThatIsPutIntoAQueryCannotChangeItsSyntax(String query, String filled) {
    assertThat(new PromQuery(query).filled("web.v1-a", "prod")).isEqualTo(filled);
    assertThat(new PromQuery(query).hasVariableOutsideQuotes()).isFalse();
  }

  @Test
  void aQuoteInACommentOpensNoString() {
    assertThat(new PromQuery("up # don't\n + $pod # isn't").hasVariableOutsideQuotes()).isTrue();
  }
}
