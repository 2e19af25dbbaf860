package dev.refloat.operator.polling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import dev.refloat.operator.Subject;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AgendaTest {
  private static final long SECOND = 1_000_000_000;

  private final Agenda agenda = new Agenda();

  private static Subject named(String name) {
    return new Subject(Kind.STATEFUL_SET, "test", name);
  }

  private List<String> takeAll(long now) {
    return Stream.generate(() -> agenda.take(now))
        .takeWhile(Optional::isPresent)
        .map(next -> next.get().name())
        .toList();
  }

  @Test
  void anUrgentWorkloadDoesNotWaitForACrowdNorStarveIt() {
    IntStream.range(0, 1000).forEach(index -> agenda.add(named("new" + index), Lane.BULK, 0));
    agenda.add(named("stuck"), Lane.URGENT, 1);
    agenda.add(named("stuck too"), Lane.URGENT, 1);

    assertThat(takeAll(1)).containsExactly("stuck", "new0", "stuck too");
    agenda.done(named("new0"));
    assertThat(takeAll(2)).containsExactly("new1");
  }

  @Test
  void aCrowdHasAllWorkersAgainASecondAfterUrgentWork() {
    agenda.add(named("stuck"), Lane.URGENT, 0);
    IntStream.range(0, 1000).forEach(index -> agenda.add(named("new" + index), Lane.BULK, 0));
    takeAll(0);

    assertThat(agenda.nextAt()).isEqualTo(SECOND);
    assertThat(takeAll(SECOND)).hasSize(999);
  }

  @Test
  void aWorkloadWaitsOnceAtItsEarliestTimeAndInItsMostPressingLane() {
    agenda.add(named("other"), Lane.BULK, 0);
    agenda.add(named("db"), Lane.RESYNC, 1);
    agenda.add(named("db"), Lane.URGENT, 5);
    agenda.add(named("db"), Lane.PROGRESS, 9);

    assertThat(takeAll(1)).containsExactly("db", "other");
    agenda.done(named("db"));
    assertThat(agenda.nextAt()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void anEventDuringAPassIsKeptUntilThatHasEnded() {
    agenda.add(named("db"), Lane.USUAL, 0);
    assertThat(takeAll(0)).containsExactly("db");

    agenda.add(named("db"), Lane.USUAL, 0);
    assertThat(takeAll(0)).isEmpty();

    agenda.done(named("db"));
    assertThat(takeAll(0)).containsExactly("db");
  }

  @Test
  void atMostTenPassesASecondLookAtProgressHoweverManyAreDue() {
    IntStream.range(0, 1000).forEach(index -> agenda.add(named("db" + index), Lane.PROGRESS, 0));

    assertThat(IntStream.range(0, 1000).map(milli -> takeAll(milli * SECOND / 1000).size()).sum())
        .isEqualTo(10);
  }

  @Test
  void aRolloutWithAWarningGoesAheadOfTheOthersForTenSeconds() {
    IntStream.range(0, 200).forEach(index -> agenda.add(named("db" + index), Lane.PROGRESS, 0));
    agenda.add(named("resting"), Lane.RESYNC, 600 * SECOND);
    assertThat(agenda.roundOfProgress()).hasSeconds(20);

    Stream.of("db199", "resting", "unknown").forEach(name -> agenda.warned(named(name), 0));

    for (long second : List.of(0L, 1L, 9L, 10L)) {
      agenda.add(named("db199"), Lane.PROGRESS, second * SECOND);
      List<String> taken = takeAll(second * SECOND);
      taken.forEach(name -> agenda.done(named(name)));
      assertThat(taken).hasSize(second < 10 ? 2 : 1);
      assertThat(taken.contains("db199")).isEqualTo(second < 10);
    }
  }

  @Test
  void aQuietOperatorHasAllWorkersAgainHalfAMinuteAfterItWasTurnedAway() {
    agenda.slowDown(0, SECOND);
    IntStream.range(0, 5).forEach(index -> agenda.add(named("db" + index), Lane.USUAL, 0));

    assertThat(takeAll(SECOND)).containsExactly("db0");
    assertThat(agenda.nextAt()).isEqualTo(31 * SECOND);
    assertThat(takeAll(31 * SECOND)).hasSize(4);
  }

  @Test
  void anOperatorThatIsTurnedAwayPausesThenGoesOneByOneWithUrgentWorkInEveryOtherTurn() {
    IntStream.range(0, 100).forEach(index -> agenda.add(named("edit" + index), Lane.USUAL, 0));
    IntStream.range(0, 100).forEach(index -> agenda.add(named("new" + index), Lane.BULK, 0));
    IntStream.range(0, 3).forEach(index -> agenda.add(named("stuck" + index), Lane.URGENT, 0));

    agenda.slowDown(0, SECOND);

    assertThat(takeAll(SECOND - 1)).isEmpty();
    List<List<String>> turns =
        Stream.generate(
                () -> {
                  List<String> taken = takeAll(SECOND);
                  taken.forEach(name -> agenda.done(named(name)));
                  return taken;
                })
            .limit(50)
            .toList();
    assertThat(turns.subList(0, 6).toString())
        .isEqualTo("[[stuck0], [edit0], [stuck1], [new0], [stuck2], [edit1]]");
    assertThat(turns.get(49)).hasSizeGreaterThan(1);
  }
}
