package dev.refloat.feature.canary;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A recreate takes minutes if the operator or the garbage collector is away. A release that comes
 * meanwhile still stops at its step.
 */
@Tag("migration")
class ReleaseInSlowRecreateTest {
  private static final int PASSES_OF_A_RECREATE = 9;

  private enum Change {
    POLICY,
    STORAGE_CLASS;

    Spec edit(Spec spec) {
      return switch (this) {
        case POLICY -> spec.policy("Parallel");
        case STORAGE_CLASS -> spec.claim("spec: {storageClassName: other}");
      };
    }
  }

  static Stream<Arguments> moments() {
    return Stream.of(Change.values())
        .flatMap(
            change ->
                IntStream.range(0, PASSES_OF_A_RECREATE)
                    .mapToObj(passes -> Arguments.of(change, passes)));
  }

  private static World heldUp(Change change, int passes) {
    World db =
        World.storing(1, spec -> spec.copying().rollout("steps: [{replicas: 1, approval: true}]"))
            .edit(change::edit);
    for (int pass = 0; pass < passes; pass++) {
      db.rounds(1).elapse(Duration.ofSeconds(1));
    }
    return db.operatorDown(Duration.ofMinutes(2));
  }

  @ParameterizedTest
  @MethodSource("moments")
  void aPodLostAtTheStepReturnsOnTheOldTemplate(Change change, int passes) {
    World db = heldUp(change, passes).setImage(NEXT).seconds(25);
    assertThat(db.images()).as(db::message).containsExactly(GOOD, GOOD, NEXT);

    assertThat(db.lose("db-0").seconds(3).images()).containsExactly(GOOD, GOOD, NEXT);
  }

  @ParameterizedTest
  @MethodSource("moments")
  void aPodLostJustBeforeTheReleaseReturnsOnTheOldTemplate(Change change, int passes) {
    World db = heldUp(change, passes);
    List<String> starts = db.starts();

    db.lose("db-0").setImage(NEXT).seconds(25);

    assertThat(db.images()).as(db::message).containsExactly(GOOD, GOOD, NEXT);
    assertThat(starts).doesNotContain("db-0 " + NEXT);
  }

  @Test
  void theOldTemplateIsKeptIfAnAddedPvcIsWithdrawnInTheGap() {
    World db =
        World.running(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"))
            .holdGap(spec -> spec.plusClaim("logs").image(NEXT));
    assertThat(db.inGap()).isTrue();

    db.edit(spec -> spec.minusClaim("logs").policy("OrderedReady")).endGap().seconds(25);

    assertThat(db.lose("db-0").seconds(3).images()).containsExactly(GOOD, GOOD, NEXT);
  }
}
