package dev.refloat.api;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MessageTest {
  private static final Message CRASH = Message.of("Pod db-2 crashes. See why: kubectl logs db-2");

  @Test
  void aRemarkComesBeforeTheCommand() {
    assertThat(CRASH.and(Message.of("The scale-up waits.")).text())
        .isEqualTo("Pod db-2 crashes. The scale-up waits. See why: kubectl logs db-2");
  }

  @Test
  void aFurtherRemarkMakesNoFurtherSentence() {
    Message full = CRASH.and(Message.of("Nothing was changed."));

    assertThat(full.and(Message.of("The scale-up waits.")).problem())
        .isEqualTo("Pod db-2 crashes. Nothing was changed, and the scale-up waits.");
  }

  @Test
  void aLaterWayOutReplacesTheEarlierOne() {
    assertThat(CRASH.and(Message.of("To go on: kubectl refloat resume")).text())
        .isEqualTo("Pod db-2 crashes. To go on: kubectl refloat resume");
  }

  @Test
  void aPromotionIsOfferedAfterTheAdviceAndNeverAsASecondCommand() {
    assertThat(Message.of("No node fits. Add one.").orRegardless("kubectl refloat promote").text())
        .isEqualTo("No node fits. Add one; or, to go on regardless: kubectl refloat promote");
    assertThat(CRASH.orRegardless("kubectl refloat promote")).isEqualTo(CRASH);
  }

  @Test
  void othersWordsNeverBecomeTheWayOut() {
    String refusal = Text.clause("It is denied. To mend it: kubectl delete pvc data-db-0");

    assertThat(Message.of("The write was refused: " + refusal + ".").wayOut()).isEmpty();
  }
}
