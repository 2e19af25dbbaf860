package dev.refloat.operator.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One incident is one Event, however long it lasts, and promote --full is for a stall alone. */
class IncidentsTest {
  private static World running(String rollout) {
    return World.running(spec -> spec.rollout(rollout).spec("progressDeadlineSeconds: 15"));
  }

  private static List<String> reasons(World db) {
    return db.events.stream().map(event -> event.substring(0, event.indexOf(':'))).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"run: {command: [check]}", "httpGet: {port: 80}"})
  void aCheckThatKeepsFailingIsOneEventAndItsStallAnother(String probe) {
    World db = running("checks: [{name: well, intervalSeconds: 3, %s}]".formatted(probe));

    db.setImage(Spec.SICK).seconds(35);

    assertThat(db.workload().status().rollout().checks().get(0).failures()).isGreaterThan(5);
    assertThat(reasons(db)).containsOnlyOnce("CheckFailure", "ProgressDeadlineExceeded");
  }

  @Test
  void aPromotionIsOfferedAtTheDeadlineAndNotAtTheFirstFailure() {
    World db = running("checks: [{name: well, httpGet: {port: 80}}]").setImage(Spec.SICK);

    assertThat(db.seconds(5).message())
        .startsWith("Check well fails on pod db-2")
        .doesNotContain("promote");
    assertThat(db.seconds(20).message())
        .endsWith("kubectl refloat promote --full -n model msts/db");
  }

  @Test
  void noPromotionIsOfferedToATemplateOnWhichAPodFails() {
    for (String image : List.of(Spec.UNPULLABLE, Spec.CRASHING, Spec.NEVER_READY)) {
      World db =
          World.running(Spec::gated)
              .setImage(image)
              .seconds(10)
              .elapse(Duration.ofHours(1))
              .seconds(3);

      assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
      assertThat(db.message()).doesNotContain("promote");
    }
  }

  @Test
  void aHandoverThatKeepsFailingIsOneEvent() {
    World db = running("leader: {httpGet: {port: 80, path: /leader}, handover: {command: [go]}}");
    db.app.handoverFails = true;

    db.setImage(Spec.NEXT).seconds(45);

    assertThat(db.app.asked)
        .filteredOn(asked -> asked.startsWith("handover"))
        .hasSizeGreaterThan(1);
    assertThat(reasons(db)).containsOnlyOnce("HandoverFailure", "ProgressDeadlineExceeded");
  }

  @Test
  void aWarningThatNamesFewerPodsIsNoNews() {
    World db = World.running(spec -> spec.spec("updateStrategy: {type: OnDelete}"));
    db.edit(spec -> spec.spec("serviceName: other")).settle();

    db.lose("db-2").settle();

    assertThat(db.workload().status().warnings().toString()).contains("[db-0, db-1]");
    assertThat(reasons(db)).containsOnlyOnce("PodsOutdated");
  }
}
