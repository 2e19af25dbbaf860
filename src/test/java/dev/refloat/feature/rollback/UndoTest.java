package dev.refloat.feature.rollback;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.model.UserCommands;
import dev.refloat.model.World;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An undo to a template that was never good is a release, and gets none of a rollback's leeway. */
class UndoTest {
  @ParameterizedTest
  @ValueSource(strings = {"{}", "{steps: [{replicas: 2}]}"})
  void statusOffersNoPromotionOfATemplateThatCrashes(String rollout) {
    World db = World.running(spec -> spec.rollout(rollout));

    db.edit(spec -> UserCommands.undo(spec, CRASHING)).seconds(10);
    db.elapse(Duration.ofSeconds(601)).seconds(2);

    assertThat(db.images()).containsExactly(GOOD, GOOD, CRASHING);
    assertThat(db.workload().status().toString()).contains("db-2").doesNotContain("promote --full");
  }

  @Test
  void aTrialPodThatWasAskedForIsNotWaived() {
    World db = World.running(spec -> spec.rollout("trialPod: true"));
    db.store.refusesHelper = pod -> true;

    db.edit(spec -> UserCommands.undo(spec, NEXT)).seconds(10);

    assertThat(db.endings.ended).isEmpty();
    assertThat(db.reason()).isEqualTo("TrialFailed");
    db.store.refusesHelper = pod -> false;
    assertThat(db.settle()).as(db::message).isTrue();
  }

  @Test
  void aTrialPodThatNobodyAskedForIsWaived() {
    World db = World.running(spec -> spec);
    db.store.refusesHelper = pod -> true;

    db.edit(spec -> UserCommands.undo(spec, NEXT));

    assertThat(db.settle()).as(db::message).isTrue();
    assertThat(db.images()).containsOnly(NEXT);
  }
}
