package dev.refloat.core.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.Fields;
import dev.refloat.model.World;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An edit that comes, or is taken back, while the one before it is still on its way. */
class OvertakingEditTest {
  @Test
  void aClosedRolloutGoesOnWhileALaterEditIsHeld() {
    World db = World.running(Spec::gated).setImage(Spec.NEXT).pass();
    db.edit(spec -> spec.spec("volumeClaimTemplates: []")).rounds(20);

    assertThat(db.reason()).isEqualTo("ClaimRemovalNotAllowed");
    assertThat(db.images()).containsOnly(Spec.NEXT);
    assertThat(db.gate()).isEqualTo("2147483647");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "template: {metadata: {labels: {v: next}}}",
        "updateStrategy: {rollingUpdate: {partition: 3}}"
      })
  void aClosedRolloutStopsIfAHeldEditChangesItsTemplateOrStrategy(String edit) {
    World db = World.running(Spec::gated).setImage(Spec.NEXT).pass();
    db.edit(spec -> spec.spec("volumeClaimTemplates: []").spec(edit)).rounds(20);

    assertThat(db.reason()).isEqualTo("ClaimRemovalNotAllowed");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aTemplateThatIsWithdrawnInARecreateReachesNoPodThoughTheWithdrawalIsHeld() {
    World db = World.running(spec -> spec).holdGap(spec -> spec.image(Spec.NEXT));
    db.endGap().pass().controller.sync();
    passUnseen(db);
    passUnseen(db.edit(spec -> spec.image(Spec.GOOD).spec("priorityClassName: hihg")));
    db.rounds(30);

    assertThat(db.reason()).isEqualTo("PodRefused");
    assertThat(db.endings.ended).isEmpty();
    assertThat(db.edit(spec -> spec.spec("priorityClassName: null")).settle()).isTrue();
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aPodThatWasLostInTheGapDoesNotGoBackForAnEditAfterIt() {
    World db = World.running(spec -> spec.partition(2)).setImage(Spec.NEXT);
    assertThat(db.settle()).isTrue();
    db.holdGap(spec -> spec).lose("db-2").rounds(2);
    db.endGap().pass().controller.sync();
    passUnseen(db);
    passUnseen(db.setImage("app:3"));
    db.controller.sync();

    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTemplateThatOvertakesAParallelControllersRolloutClosesTheGate(boolean afterAnotherEdit) {
    World db = World.running(spec -> spec.policy("Parallel"));
    passUnseen(db.setImage(Spec.NEXT));
    for (int turn = 0; turn < 2; turn++) {
      db.controller.sync();
      db.kubelet();
    }
    // All pods are Ready, and the controller is about to take the next.
    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
    if (afterAnotherEdit) {
      passUnseen(db.edit(spec -> spec.spec("revisionHistoryLimit: 5")));
    }
    assertThat(db.gate()).isEqualTo("Open");

    passUnseen(db.setImage("app:3"));
    assertThat(db.gate()).isNotEqualTo("Open");
  }

  @Test
  void aScaleDownDoesNotHoldThePodAtWhichTheControllerFails() {
    World db = scaledDownBehindANewClaim();

    assertThat(db.edit(spec -> spec.paused(false)).settle()).as(db.message()).isTrue();
    assertThat(db.endings.ended).containsExactly("db-0", "db-2", "db-1");
  }

  @Test
  void aSurplusPodThatIsWantedAgainGetsTheNewClaim() {
    World db = scaledDownBehindANewClaim().edit(spec -> spec.paused(false));
    for (int round = 0; round < 30 && !db.endings.ended.contains("db-2"); round++) {
      db.rounds(1);
    }
    passUnseen(db);
    passUnseen(db);
    assertThat(db.endings.ended).containsExactly("db-0", "db-2");

    passUnseen(db.edit(spec -> spec.replicas(3)));
    assertThat(db.settle()).as(db.message()).isTrue();
    assertThat(db.store.pods())
        .map(Fields::claims)
        .allSatisfy(claims -> assertThat(claims).hasSize(2));
  }

  @Test
  void aSurplusPodThatIsWantedAgainGetsTheNewServiceName() {
    World db = World.running(spec -> spec.paused(true));
    db.edit(spec -> spec.spec("serviceName: other")).rounds(20);
    passUnseen(db.edit(spec -> spec.replicas(0)));
    db.controller.sync();
    passUnseen(db);
    passUnseen(db);

    assertThat(db.edit(spec -> spec.replicas(3).paused(false)).settle()).isTrue();
    assertThat(db.store.pods())
        .map(pod -> pod.at("/spec/subdomain").asText())
        .containsOnly("other");
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "hihg"})
  void aSurplusPodThatIsWantedAgainKeepsAClaimThatIsTerminating(String priorityClass) {
    World db = World.running(spec -> spec).deleteClaim("data-db-1").rounds(3);
    passUnseen(db.edit(spec -> spec.replicas(1).image(Spec.NEXT)));
    db.controller.sync();
    db.kubelet();
    passUnseen(db);
    passUnseen(db.edit(spec -> spec.replicas(2).spec("priorityClassName: " + priorityClass)));
    db.rounds(10).edit(spec -> spec.spec("priorityClassName: null")).rounds(10);

    db.assertBlocked("ClaimSurvives", "db-1");
    assertThat(db.endings.ended).containsExactly("db-2");
  }

  @Test
  void aLowerFirstOrdinalBringsNoPodIntoReachPastTheGate() {
    World db =
        World.running(spec -> spec.policy("Parallel").partition(2).spec("ordinals: {start: 1}"));
    assertThat(db.setImage(Spec.NEXT).settle()).isTrue();
    db.deleteClaim("data-db-2").rounds(3);
    passUnseen(db.edit(spec -> spec.replicas(4).spec("ordinals: {start: 0}")));
    db.rounds(10);

    db.assertBlocked("ClaimSurvives", "db-2");
    assertThat(db.endings.ended).doesNotContain("db-2");
  }

  @Test
  void aPartitionThatComesAndGoesAsTheGateClosesSendsNoPodBack() {
    World db = World.running(spec -> spec.replicas(1)).setImage(Spec.NEVER_READY).rounds(6);
    db.edit(spec -> spec.partition(1).gated()).pass();
    db.edit(spec -> spec.partition(0)).pass();
    db.lose("db-0").kubelet();
    db.controller.sync();

    assertThat(db.images()).containsExactly(Spec.NEVER_READY);
  }

  @Test
  void aScaleDownThatComesAndGoesInTheGapBringsNoPodIntoReachPastTheGate() {
    World db = World.running(spec -> spec.paused(true)).setImage(Spec.NEXT).rounds(5);
    db.deleteClaim("data-db-2").rounds(3).holdGap(spec -> spec.paused(false));
    db.edit(spec -> spec.replicas(0)).endGap().pass().controller.sync();
    assertThat(Fields.replicas(db.set())).isZero();
    db.edit(spec -> spec.replicas(3)).rounds(20);

    db.assertBlocked("ClaimSurvives", "db-2");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void whileAHoldStopsARolloutALostPodReturnsAsItWas() {
    World db = World.running(Spec::gated).setImage(Spec.CRASHING);
    for (int round = 0; round < 20 && db.endings.ended.isEmpty(); round++) {
      db.rounds(1);
    }
    db.edit(spec -> spec.image(Spec.GOOD).spec("priorityClassName: hihg")).rounds(10);

    assertThat(db.lose("db-0").rounds(5).images())
        .containsExactly(Spec.GOOD, Spec.GOOD, Spec.CRASHING);
    assertThat(db.message()).contains("the rollout of the edit before it waits too.");
  }

  @Test
  void aScaleDownThatIsUndoneInAHoldKeepsThePartition() {
    World db = World.running(spec -> spec.partition(3)).setImage(Spec.NEXT).rounds(5);
    passUnseen(db.edit(spec -> spec.replicas(1).spec("priorityClassName: hihg")));
    db.controller.sync();
    db.kubelet();
    passUnseen(db.edit(spec -> spec.replicas(3)));

    assertThat(db.rounds(10).images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.GOOD);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4})
  void countsThatFollowEachOtherLeaveTheGateOpen(int between) {
    World db = World.running(spec -> spec.policy("Parallel"));
    passUnseen(db.edit(spec -> spec.replicas(between)));
    passUnseen(db.edit(spec -> spec.replicas(5)));

    assertThat(Fields.replicas(db.set())).isEqualTo(5);
    assertThat(db.gate()).isEqualTo("Open");
  }

  private static World scaledDownBehindANewClaim() {
    World db = World.running(spec -> spec.paused(true));
    db.edit(spec -> spec.plusClaim("cache")).rounds(20);
    assertThat(db.set().at("/spec/volumeClaimTemplates")).hasSize(2);
    db.edit(spec -> spec.replicas(1)).rounds(5);
    assertThat(db.store.pods()).hasSize(3);
    return db;
  }

  /** One during which the controller hears of nothing. */
  private static void passUnseen(World db) {
    db.store.controllerLags = true;
    db.pass().store.controllerLags = false;
  }
}
