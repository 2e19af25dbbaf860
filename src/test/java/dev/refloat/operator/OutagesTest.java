package dev.refloat.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class OutagesTest {
  private static final Subject DB = new Subject(Kind.STATEFUL_SET, "test", "db");

  private final Outages outages = new Outages();

  private void passAt(int second, int nextIn) {
    outages.passSucceeded(
        DB, Instant.ofEpochSecond(second), Optional.of(Duration.ofSeconds(nextIn)));
  }

  private long workingSinceAt(int second) {
    return outages.workingSince(DB, Instant.ofEpochSecond(second)).getEpochSecond();
  }

  @Test
  void workBeginsWithTheFirstPassAndGoesOnThroughARest() {
    assertThat(workingSinceAt(100)).isEqualTo(100);

    passAt(100, 3);
    passAt(112, 480);

    assertThat(workingSinceAt(595)).isEqualTo(100);
  }

  @Test
  void workBeginsAnewAfterPassesHaveFailedOrNoneHasRun() {
    passAt(100, 3);

    assertThat(workingSinceAt(114)).isEqualTo(114);
    assertThat(workingSinceAt(150)).isEqualTo(150);
  }

  @Test
  void aPassThatBeginsInTimeAndHangsIsABreak() {
    passAt(100, 3);
    assertThat(workingSinceAt(103)).isEqualTo(100);

    passAt(140, 3);

    assertThat(workingSinceAt(143)).isEqualTo(140);
  }

  @Test
  void aWorkloadThatReturnsFromAnotherShardBeginsAnew() {
    passAt(100, 480);

    outages.passSucceeded(DB, Instant.ofEpochSecond(101), Optional.empty());

    assertThat(workingSinceAt(200)).isEqualTo(200);
  }
}
