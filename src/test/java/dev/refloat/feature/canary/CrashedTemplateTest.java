package dev.refloat.feature.canary;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.model.World;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** All pods have had the second release, and one of them crashed in its first minute. */
class CrashedTemplateTest {
  private static final String THIRD = "app:3";

  private final World db =
      World.running(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"));
  private final List<String> started = new ArrayList<>();

  CrashedTemplateTest() {
    db.setImage(NEXT).seconds(3).approve().seconds(5);
    assertThat(db.workload().isReady()).as(db::message).isTrue();
    db.actAs("db-2", CRASHING).seconds(2);
    assertThat(db.workload().status().tracking().proof().crashed()).isTrue();
    db.endings.alsoJudgeCreation = pod -> started.add(pod.at("/spec/containers/0/image").asText());
  }

  private World scaleTo(int replicas) {
    return db.edit(spec -> spec.replicas(replicas)).seconds(5);
  }

  @Test
  void noPodWakesFromZeroOnTheReleaseBefore() {
    scaleTo(0);
    scaleTo(3);

    assertThat(started).containsOnly(NEXT);
  }

  @Test
  void aReleaseAtZeroStillStopsAtItsStep() {
    scaleTo(0).setImage(THIRD).seconds(2);

    assertThat(scaleTo(3).images()).containsExactly(NEXT, NEXT, THIRD);
    assertThat(started).doesNotContain(GOOD);
  }

  @Test
  void theCanaryOfTheNextReleaseWakesAsItWas() {
    assertThat(db.setImage(THIRD).seconds(40).images()).containsExactly(NEXT, NEXT, THIRD);
    scaleTo(0);
    started.clear();

    assertThat(scaleTo(3).images()).containsExactly(NEXT, NEXT, THIRD);
    assertThat(started).containsExactly(NEXT, NEXT, THIRD);
  }

  @Test
  void thePodsOfADeletedSetReturnAsTheyWere() {
    db.setImage(THIRD).seconds(40).deleteSet(false).seconds(10);

    assertThat(db.images()).containsExactly(NEXT, NEXT, THIRD);
    assertThat(started).doesNotContain(GOOD);
  }

  @Test
  void afterARevertNoPodWakesOnTheTemplateThatCrashed() {
    scaleTo(0).setImage(GOOD).seconds(2).setImage(THIRD).seconds(2);

    assertThat(scaleTo(3).images()).containsExactly(GOOD, GOOD, THIRD);
    assertThat(started).doesNotContain(NEXT);
  }

  @Test
  void aRevertThatIsOvertakenAtOnceSettlesOnTheTemplateThatItWentBackTo() {
    scaleTo(0).setImage(GOOD);
    while (!db.set().at("/spec/template").toString().contains(GOOD)) {
      db.kubernetes().pass();
    }
    db.setImage(THIRD).kubernetes().seconds(3);

    assertThat(scaleTo(3).images()).containsExactly(GOOD, GOOD, THIRD);
  }
}
