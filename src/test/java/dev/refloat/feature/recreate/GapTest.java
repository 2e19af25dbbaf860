package dev.refloat.feature.recreate;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Meta;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.DeploymentWorld;
import dev.refloat.model.Fields;
import dev.refloat.model.World;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What is decided for an edit or a loss in the gap of a recreate. {@link GapRules} judges it too.
 */
class GapTest {
  @Test
  void aScaleDownThatIsWithdrawnDoesNotRun() {
    World db = World.running(Spec::deletingClaims).holdGap(spec -> spec.replicas(1));
    assertThat(db.inGap()).isTrue();

    assertThat(db.edit(spec -> spec.replicas(3)).endGap().settle()).isTrue();

    assertThat(db.endings.ended).isEmpty();
    assertThat(Fields.parallel(db.set())).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTemplateThatIsWithdrawnReachesNoPod(boolean underTheBrake) {
    World db = World.running(spec -> spec).holdGap(spec -> spec.image(NEXT));

    db.edit(spec -> spec.image(GOOD).suspended(underTheBrake)).endGap().rounds(12);

    assertThat(db.inGap()).isFalse();
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aScaleDownThatIsUndoneLeavesNoOldPodAboveThePartition() {
    World db =
        World.running(spec -> spec).holdGap(spec -> spec.replicas(1).image(NEXT).paused(true));
    db.endGap().pass().controller.sync();
    db.pass().controller.sync();
    assertThat(Fields.replicas(db.set())).isEqualTo(1);

    db.edit(spec -> spec.replicas(3)).rounds(12);

    assertThat(db.endings.ended).isEmpty();
    assertThat(db.images()).containsExactly(GOOD, GOOD, GOOD);
  }

  @Test
  void anEditInTheGapThatIsWithdrawnDoesNotBringBackTheOldSetsRollout() {
    World db = World.running(spec -> spec).setImage(Spec.CRASHING).rounds(4);
    db.holdGap(spec -> spec.image(GOOD));
    db.setImage(NEXT).endGap().pass().controller.sync();
    assertThat(Fields.annotated(db.set(), "interim")).isTrue();

    assertThat(db.setImage(GOOD).settle()).isTrue();

    assertThat(db.endings.ended).containsOnly("db-2");
  }

  @Test
  void aWithdrawnEditCostsNoPodThoughTheNewSetWasMadeForIt() {
    World db = World.running(Spec::deletingClaims).holdGap(spec -> spec);
    db.edit(spec -> spec.image(NEXT).replicas(1)).endGap().pass().controller.sync();
    assertThat(Fields.replicas(db.set())).isEqualTo(1);

    assertThat(db.edit(spec -> spec.image(GOOD).replicas(3)).settle()).isTrue();

    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aCountThatIsLeftToAnAutoscalerIsNotPutBack() {
    World db = World.running(spec -> spec.replicas(1));
    db.patchSet("spec: {replicas: 3}").controller.sync();
    db.holdGap(spec -> spec.spec("replicas: null"));

    assertThat(db.edit(spec -> spec.spec("serviceName: other")).endGap().settle()).isTrue();

    assertThat(Fields.replicas(db.set())).isEqualTo(3);
  }

  @Test
  void aPodThatTheInterimSetLeavesOutStillCountsAsDown() {
    World db = World.running(spec -> spec).lose("db-1");
    db.kubelet();
    db.store.controllerLags = true;
    db.setImage(Spec.NEVER_READY).pass();
    db.store.controllerLags = false;
    db.rounds(3);
    assertThat(db.images()).containsExactly(GOOD, Spec.NEVER_READY, GOOD);
    db.endings.ended.clear();

    db.holdGap(spec -> spec.image(NEXT)).endGap().rounds(12);

    assertThat(db.endings.ended).isSubsetOf("db-1");
  }

  @Test
  void aServiceThatIsWithdrawnReplacesNoPod() {
    World db = World.running(spec -> spec).holdGap(spec -> spec.spec("serviceName: other"));

    assertThat(db.edit(spec -> spec.spec("serviceName: db")).endGap().settle()).isTrue();

    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void anEditThatWouldBeHeldIsHeldAfterTheOldSetIsBack() {
    World db = World.running(spec -> spec).holdGap(spec -> spec);

    db.edit(spec -> spec.spec("priorityClassName: hihg")).endGap().rounds(12);

    assertThat(db.reason()).isEqualTo("PodRefused");
    assertThat(db.inGap()).isFalse();
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void lostPodsReturnOnTheTemplatesThatTheyHad() {
    World db = World.running(spec -> spec.partition(2)).setImage(NEXT);
    assertThat(db.settle()).isTrue();

    db.holdGap(spec -> spec).lose("db-0").lose("db-2").rounds(2);

    assertThat(db.endGap().settle()).isTrue();
    assertThat(db.images()).containsExactly(GOOD, GOOD, NEXT);
  }

  @Test
  void aGapThatCannotCloseIsStalledUntilItCan() {
    World db = World.running(spec -> spec).holdGap(spec -> spec).rounds(2);

    assertThat(db.reason()).isEqualTo("ReplacementRefused");
    assertThat(db.message()).contains("a policy denies it", "Remove the cause");
    assertThat(db.endGap().settle()).isTrue();
  }

  @Test
  void aRecreateThatWaitsPastTheDeadlineIsStalled() {
    World db = World.running(spec -> spec.spec("progressDeadlineSeconds: 40"));
    db.collector.wedged = true;

    db.edit(spec -> spec.policy("Parallel")).rounds(8).elapse(Duration.ofSeconds(45)).rounds(1);

    assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
    db.collector.wedged = false;
    assertThat(db.settle()).isTrue();
  }

  @Test
  void noPodGoesToAControllerThatMayStillSeeTheInterimSet() {
    World db = World.running(spec -> spec.partition(2)).setImage(NEXT);
    assertThat(db.settle()).isTrue();
    db.holdGap(spec -> spec).endGap().pass().controller.sync();
    assertThat(Fields.replicas(db.set())).isEqualTo(2);

    db.store.controllerLags = true;
    db.rounds(5);

    assertThat(Fields.replicas(db.set())).isEqualTo(3);
    assertThat(db.store.pods()).noneMatch(pod -> Meta.of(pod).ownedBy(Meta.of(db.set()).uid()));
    db.store.controllerLags = false;
    assertThat(db.settle()).isTrue();
  }

  @Test
  void theCountsOfADeploymentThatIsRecreatedWithNoReplicasFollowItsPods() {
    DeploymentWorld web = new DeploymentWorld(spec -> selecting(spec, "a"));

    assertCountsFollowPods(web.edit(spec -> selecting(spec, "b").replicas(0)));
  }

  @Test
  void theCountsOfADeploymentIncludeThePodsOfTheSelectorBeforeLast() {
    DeploymentWorld web = new DeploymentWorld(spec -> selecting(spec, "a"));
    assertCountsFollowPods(web.edit(spec -> selecting(spec, "b").image(Spec.NEVER_READY)));

    assertCountsFollowPods(web.edit(spec -> selecting(spec, "c")));
  }

  private static Spec selecting(Spec spec, String tier) {
    return spec.spec(
        "{selector: {matchLabels: {tier: %1$s}}, template: {metadata: {labels: {tier: %1$s}}}}"
            .formatted(tier));
  }

  private static void assertCountsFollowPods(DeploymentWorld web) {
    int passesInRecreate = 0;
    for (int round = 0; round < 20; round++) {
      boolean recreating = !web.store.all(ApiType.REVISION).isEmpty();
      long ready =
          web.store.pods().stream()
              .filter(pod -> !Fields.deleting(pod) && Fields.healthy(pod))
              .count();
      web.pass();
      if (recreating) {
        passesInRecreate++;
        assertThat(web.workload().status().readyReplicas()).as(web::message).isEqualTo(ready);
      }
      web.kubernetes().elapse(Duration.ofSeconds(1));
    }
    assertThat(passesInRecreate).isPositive();
    assertThat(web.store.all(ApiType.REVISION)).isEmpty();
  }
}
