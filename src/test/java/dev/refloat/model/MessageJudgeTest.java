package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageJudgeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          It fails. It waits. It is tried again. Correct it.   | two sentences
          See: kubectl logs db-0 Or: kubectl delete pod db-0   | more than one command
          See why: kubectl logs db-0 . The scale-up waits.     | after its command
          The child is gone.                                   | does not say
          Claim data-db-0 is full.                             | does not say
          To go on regardless: kubectl refloat promote --full  | normal wait
          """)
  void aMessageOutOfFormIsRefused(String message, String fault) {
    assertThat(MessageJudge.fault(message, false).orElseThrow()).contains(fault);
  }
}
