package dev.refloat.feature.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Meta;
import dev.refloat.api.State;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Behaviour that takes minutes, on a clock that the test turns. */
class RecoveryClockTest {
  private final World world = new World(1);

  @Test
  void byDefaultAnUnreadyPodCountsAsStuckTwoMinutesAfterTheTemplateChange() {
    world.settle();
    world.edit(spec -> spec.image(Spec.NEVER_READY).spec("recovery: {strategy: ReplacePod}"));
    rounds(5);
    world.elapse(Duration.ofHours(1));
    world.edit(spec -> spec.image(Spec.GOOD));
    rounds(5);

    world.elapse(Duration.ofSeconds(119));
    rounds(2);
    assertThat(world.deletedPods()).isEmpty();

    world.elapse(Duration.ofSeconds(1));
    rounds(1);
    assertThat(world.deletedPods()).containsExactly("db-2");
  }

  @Test
  void slowPodsOfAParallelSetGoOneAtATime() {
    world.edit(spec -> spec.policy("Parallel").image(Spec.NEVER_READY));
    rounds(5);
    // The gate closes for the lower pods, and takes db-2 as the controller would have.
    world.edit(spec -> spec.image(Spec.CRASHING));
    rounds(5);
    world.elapse(Duration.ofMinutes(5));
    rounds(5);
    assertThat(world.deletedPods()).containsExactly("db-2");

    world.actAs("db-2", Spec.GOOD).controller.sync();
    world.pass().controller.sync();
    world.pass().pass();

    assertThat(world.store.all(ApiType.POD))
        .map(Meta::of)
        .filteredOn(Meta::deleting)
        .extracting(Meta::name)
        .containsExactly("db-1");
    assertThat(world.workload().status().condition(State.Ready).orElseThrow().message())
        .contains("one at a time");
  }

  @ParameterizedTest
  @CsvSource({"app:crash, db-0", "app:unready, ''"})
  void behindAFailingRevisionOnlyAPodThatStaysBrokenGoes(String behaviour, String deleted) {
    world.settle();
    world.edit(spec -> spec.image(Spec.CRASHING).spec("recovery: {strategy: ReplacePod}"));
    rounds(5);
    world.actAs("db-0", behaviour);
    rounds(2);
    assertThat(world.deletedPods()).isEmpty();

    world.elapse(Duration.ofMinutes(3));
    rounds(2);

    assertThat(String.join(" ", world.deletedPods())).isEqualTo(deleted);
  }

  @Test
  void progressAfterAScaleDownCountsAgain() {
    world.edit(spec -> spec.replicas(6));
    world.settle();
    world.edit(spec -> spec.image(Spec.NEVER_READY));
    Stream.of("db-5", "db-4", "db-3").forEach(this::letStart);
    world.edit(spec -> spec.replicas(3));
    rounds(8);

    world.elapse(Duration.ofSeconds(500));
    letStart("db-2");
    // The surplus pods go, and then the next one for the release.
    rounds(4);
    world.elapse(Duration.ofSeconds(500));
    rounds(1);
    assertThat(world.reason()).isEqualTo("RollingOut");

    world.elapse(Duration.ofSeconds(100));
    rounds(1);
    assertThat(world.reason()).isEqualTo("ProgressDeadlineExceeded");
  }

  private void letStart(String pod) {
    rounds(4);
    world.actAs(pod, Spec.GOOD);
    rounds(4);
  }

  private void rounds(int count) {
    world.rounds(count);
  }
}
