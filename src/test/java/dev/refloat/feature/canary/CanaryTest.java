package dev.refloat.feature.canary;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Warning;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.UserCommands;
import dev.refloat.model.World;
import dev.refloat.operator.Pass;
import dev.refloat.operator.report.Metrics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** While a release is unproven, each ordinal keeps its template. */
class CanaryTest {
  private static final String STEP = "steps: [{replicas: 1, approval: true}]";

  /** With db-2 as its canary and db-3 added since, so that no partition fits. */
  private static World pinned(String policy) {
    World db =
        World.running(spec -> spec.policy(policy).rollout(STEP))
            .setImage(NEXT)
            .seconds(2)
            .edit(spec -> spec.replicas(4))
            .seconds(2);
    assertThat(db.images()).containsExactly(GOOD, GOOD, NEXT, GOOD);
    assertThat(held(db)).containsExactly("db-2");
    return db;
  }

  private static List<String> held(World db) {
    return db.store.pods().stream()
        .filter(pod -> Fields.hasFinalizer(pod, "canary"))
        .map(Fields::name)
        .toList();
  }

  @Test
  void whileTheUpdatedPodsAreTheHighestNoneIsHeld() {
    World db = World.running(spec -> spec.rollout(STEP)).setImage(NEXT).seconds(2);

    assertThat(db.writes).noneMatch(write -> write.startsWith("PATCH pods"));
    assertThat(db.gate()).isEqualTo("2");
    assertThat(held(pinned("Parallel").edit(spec -> spec.replicas(3)).seconds(2))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Parallel", "OrderedReady"})
  void podsThatAreLostTogetherReturnAsTheyWere(String policy) {
    World db = pinned(policy);

    List.of("db-0", "db-2", "db-3").forEach(db::lose);

    assertThat(db.seconds(3).images()).containsExactly(GOOD, GOOD, NEXT, GOOD);
    assertThat(db.reason()).isEqualTo("AwaitingApproval");
    assertThat(held(db.approve().seconds(5))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "metadata: {annotations: {refloat.dev/suspend: 'true'}}",
        "spec: {rollout: {stpes: []}}",
        "spec: {priorityClassName: hihg}"
      })
  void aCanaryReturnsWhateverHoldsTheResource(String edit) {
    World db = pinned("Parallel").edit(spec -> spec.at("", edit)).seconds(1);

    assertThat(db.lose("db-2").seconds(2).images()).containsExactly(GOOD, GOOD, NEXT, GOOD);
    assertThat(db.store.pods()).allMatch(Fields::healthy);
  }

  @Test
  void aScaleUpOfTheSetItselfComesOldIfTheResourceLeavesTheCountOut() {
    World db =
        World.running(spec -> spec.rollout(STEP))
            .edit(spec -> spec.spec("replicas: null").image(NEXT))
            .seconds(2);

    assertThat(db.patchSet("spec: {replicas: 4}").kubernetes().images())
        .containsExactly(GOOD, GOOD, NEXT, GOOD);
  }

  @Test
  void aScaleUpThatComesWithTheReleaseComesOld() {
    World db =
        World.running(spec -> spec.policy("Parallel").rollout(STEP))
            .edit(spec -> spec.replicas(5).image(NEXT))
            .seconds(3);

    assertThat(db.images()).containsExactly(GOOD, GOOD, GOOD, GOOD, NEXT);
  }

  @Test
  void aScaleUpWaitsIfEveryPodRunsTheUnprovenRelease() {
    World db = World.running(spec -> spec.replicas(1).rollout(STEP)).setImage(NEXT).seconds(2);

    assertThat(db.edit(spec -> spec.replicas(3)).seconds(2).message())
        .contains("The scale-up to 3 waits");
    assertThat(db.images()).containsExactly(NEXT);
    assertThat(db.approve().settle()).isTrue();
    assertThat(db.images()).hasSize(3);
  }

  @Test
  void aPolicyThatRefusesThePinDoesNotStopTheRelease() {
    World db = World.running(spec -> spec.rollout(STEP).rollout("zoneKey: zone"));
    db.store.zones.putAll(Map.of("node-db-0", "a", "node-db-1", "b", "node-db-2", "b"));
    db.store.denies =
        request -> request.method().equals("PATCH") && request.path().contains("/pods/");

    assertThat(db.setImage(NEXT).seconds(2).images()).containsExactly(NEXT, GOOD, GOOD);
    assertThat(db.workload().status().warnings())
        .map(Warning::reason)
        .contains("LostPodReturnsNew");
    assertThat(db.approve().settle()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"Parallel", "OrderedReady"})
  void afterZeroEachOrdinalWakesAsItWasAndTheReleaseGoesOnAtItsStep(String policy) {
    World db = pinned(policy);
    String approval = db.workload().status().rollout().approval();

    assertThat(db.edit(spec -> spec.replicas(0)).settle()).isTrue();
    assertThat(db.store.pods()).isEmpty();

    assertThat(db.edit(spec -> spec.replicas(4)).seconds(3).images())
        .containsExactly(GOOD, GOOD, NEXT, GOOD);
    assertThat(db.workload().status().rollout().approval()).isEqualTo(approval);
  }

  @Test
  void aReleaseThatComesAtZeroPassesItsSteps() {
    World db =
        World.running(spec -> spec.rollout("trialPod: true").rollout(STEP))
            .edit(spec -> spec.replicas(0))
            .seconds(2);

    assertThat(db.setImage(NEXT).seconds(2).message()).contains("keeps its last good template");
    assertThat(db.store.helpers()).isEmpty();

    assertThat(db.edit(spec -> spec.replicas(3)).seconds(3).images())
        .containsExactly(GOOD, GOOD, NEXT);
    assertThat(db.reason()).isEqualTo("AwaitingApproval");
  }

  @Test
  void theUsersOwnPartitionOutlivesZeroAndTheSet() {
    World db = World.running(spec -> spec.partition(2)).setImage(NEXT).seconds(2);

    assertThat(
            db.edit(spec -> spec.replicas(0))
                .seconds(2)
                .edit(spec -> spec.replicas(3))
                .seconds(2)
                .images())
        .containsExactly(GOOD, GOOD, NEXT);
    assertThat(db.deleteSet(false).seconds(3).images()).containsExactly(GOOD, GOOD, NEXT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Parallel", "OrderedReady"})
  void aPinnedCanaryThatIsLostAsTheSetIsDeletedWithCascadeOrphanReturnsNew(String policy) {
    World db = pinned(policy);
    List<String> started = db.starts();

    db.lose("db-2").deleteSet(true).seconds(10);

    assertThat(started).containsExactly("db-2 " + NEXT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Parallel", "OrderedReady"})
  void theHighestPodThatIsStoppingAsTheSetIsDeletedWithCascadeOrphanReturnsNew(String policy) {
    World db = World.running(spec -> spec.policy(policy).rollout(STEP)).setImage(NEXT).seconds(2);
    List<String> started = db.starts();
    db.store.timeToStop = Duration.ofSeconds(1);

    db.lose("db-2").deleteSet(true).pass().pass().elapse(Duration.ofSeconds(2));
    db.kubernetes().kubernetes().seconds(10);

    assertThat(started).containsExactly("db-2 " + NEXT);
  }

  @Test
  void aRollbackAndTheWayBackOutliveTheSet() {
    World db =
        World.running(Spec::gated)
            .setImage(Spec.NEVER_READY)
            .seconds(2)
            .deleteSet(false)
            .seconds(2);

    assertThat(db.user.abort()).isTrue();

    assertThat(db.seconds(2).deleteSet(false).seconds(3).images())
        .containsExactly(GOOD, GOOD, GOOD);
    assertThat(db.reason()).isEqualTo("RolledBack");
  }

  @Test
  void releaseLeavesAHeldReleaseWhereItIsAndSaysHowToGoOn() {
    World db = pinned("Parallel");

    assertThat(db.user.release(db::kubernetes).advice())
        .anyMatch(
            line -> line.contains("patch statefulset db") && line.contains("\"partition\":0"));

    assertThat(db.kubernetes().kubernetes().images()).containsExactly(GOOD, GOOD, NEXT, GOOD);
    assertThat(held(db)).isEmpty();
  }

  @Test
  void statusWarnsWhereMorePodsMustRunTheReleaseThanItsStepAllows() {
    World db = World.running(spec -> spec.rollout(STEP)).setImage(NEXT).seconds(2);

    db.edit(spec -> spec.replicas(2)).seconds(2).edit(spec -> spec.replicas(3)).seconds(2);

    assertThat(db.images()).containsExactly(GOOD, NEXT, NEXT);
    assertThat(db.workload().status().warnings()).map(Warning::reason).contains("BeyondStep");
    assertThat(db.message()).contains("has 2 pod(s) on the new template");
  }

  @Test
  void aReleaseThatComesInTheGapOfARecreateWaitsUntilTheSetKnowsItsOldTemplate() {
    World db = World.running(spec -> spec.rollout(STEP)).holdGap(spec -> spec);
    assertThat(db.inGap()).isTrue();

    db.setImage(NEXT).endGap().seconds(15).lose("db-0").seconds(2);

    assertThat(db.images()).containsExactly(GOOD, GOOD, NEXT);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSetThatAsksForOnDeleteKeepsItsOldTemplateThroughARecreate(boolean releaseComesLate) {
    World db =
        World.running(spec -> spec.rollout(STEP).spec("updateStrategy: {type: OnDelete}"))
            .holdGap(spec -> releaseComesLate ? spec : spec.image(NEXT));
    assertThat(db.inGap()).isTrue();

    db.operatorDown(Duration.ofMinutes(2)).setImage(NEXT).endGap().seconds(15);

    assertThat(db.lose("db-0").seconds(2).images()).containsExactly(GOOD, GOOD, NEXT);
    assertThat(db.approve().settle()).as(db::message).isTrue();
  }

  @Test
  void podsThatAreAddedDuringARollbackComeGoodAlthoughAnotherReleaseFollowsAtOnce() {
    World db = World.running(spec -> spec.replicas(1).rollout(STEP)).setImage(NEXT).seconds(2);
    db.edit(spec -> UserCommands.undo(spec, GOOD).replicas(5));
    for (int turn = 0; turn < 20 && db.store.pods().size() < 2; turn++) {
      db.pass().kubernetes();
    }

    db.setImage(NEXT).seconds(3);

    assertThat(db.images()).hasSize(5).containsOnlyOnce(NEXT);
  }

  @Test
  void aFinalizerThatCouldNotBeLiftedAtOnceIsTriedAgain() {
    World db = pinned("Parallel");
    db.user.deleteResource();
    Api changingPod =
        request -> {
          if (request.method().equals("PATCH")) {
            db.patch(
                db.store.get(ApiType.POD, "db-2").orElseThrow(),
                "metadata: {labels: {role: follower}}");
          }
          return db.store.send(request);
        };

    assertThat(
            new Pass(changingPod, () -> db.store.now, new Metrics())
                .run(Kind.STATEFUL_SET, Meta.of(db.set()).namespace(), "db"))
        .isPresent();

    assertThat(held(db)).containsExactly("db-2");
    assertThat(held(db.pass())).isEmpty();
  }

  @Tag("leader")
  @ParameterizedTest
  @CsvSource({"Parallel, db-1", "Parallel, db-2", "OrderedReady, db-1", "OrderedReady, db-2"})
  void eachPodGoesOnceAlthoughTheControllerIsQuickerThanTheOperator(String policy, String leader) {
    World db =
        World.running(
            spec ->
                spec.policy(policy)
                    .rollout(
                        "{checks: [{name: well, httpGet: {port: 80}}], leader: {httpGet: {port: 80,"
                            + " path: /leader}, handover: {command: [step-down]}}}"));
    db.app.leaders.clear();
    db.app.leaders.add(leader);
    db.overtaken = request -> true;

    assertThat(db.setImage(NEXT).seconds(10).endings.ended)
        .containsExactlyInAnyOrder("db-0", "db-1", "db-2");

    assertThat(db.settle()).as(db.message()).isTrue();
    assertThat(held(db)).isEmpty();
  }

  @Test
  void aPodThatARollbackHasNotReachedDoesNotWakeOldUnderTheNextRelease() {
    World db = World.running(spec -> spec.rollout(STEP)).setImage(NEXT).seconds(2);
    db.edit(spec -> UserCommands.undo(spec, GOOD).paused(true)).seconds(2);
    assertThat(db.setImage("app:third").seconds(2).images()).containsExactly(GOOD, GOOD, NEXT);

    db.edit(spec -> spec.replicas(0)).seconds(2).edit(spec -> spec.replicas(3)).seconds(3);
    assertThat(db.images()).containsExactly(GOOD, GOOD, "app:third");
  }

  @Tag("migration")
  @Test
  void aPodThatHasTheNewTemplateAndLacksItsMoveCountsTowardsTheStep() {
    World db =
        World.storing(
            1,
            spec ->
                spec.copying()
                    .policy("Parallel")
                    .rollout(
                        "steps: [{replicas: 1, approval: true}, {replicas: 2, approval: true}]"));
    db.setImage(NEXT).seconds(2).approve().seconds(2);
    db.edit(spec -> spec.paused(true).image("app:third").claim("spec: {storageClassName: other}"))
        .seconds(15);
    assertThat(db.lose("db-1").seconds(3).images()).containsExactly(GOOD, "app:third", NEXT);

    db.edit(spec -> spec.paused(false)).seconds(60);
    assertThat(db.images()).containsExactly(GOOD, "app:third", NEXT);
    assertThat(db.reason()).as(db.message()).isEqualTo("AwaitingApproval");
    assertThat(db.approve().seconds(60).approve().settle()).as(db.message()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"Parallel, true", "OrderedReady, true", "Parallel, false", "OrderedReady, false"})
  void scalingInAFreezeDeliversNoRelease(String policy, boolean gated) {
    World db = World.running(spec -> (gated ? spec.gated() : spec).policy(policy));
    db.store.frozen = true;
    db.seconds(1).setImage(NEXT).seconds(2);

    assertThat(db.edit(spec -> spec.replicas(5)).seconds(3).images()).hasSize(5).containsOnly(GOOD);
    assertThat(db.edit(spec -> spec.replicas(0)).seconds(3).images()).isEmpty();
    assertThat(db.edit(spec -> spec.replicas(3)).seconds(3).images()).hasSize(3).containsOnly(GOOD);
    assertThat(db.reason()).isEqualTo("Paused");

    db.store.frozen = false;
    assertThat(db.settle()).as(db.message()).isTrue();
    assertThat(db.images()).containsOnly(NEXT);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anAutoscalerOfTheSetItselfDeliversNoReleaseInAFreeze(boolean gated) {
    World db =
        World.running(spec -> gated ? spec.gated() : spec)
            .edit(spec -> spec.spec("replicas: null"))
            .seconds(2);
    db.store.frozen = true;
    db.seconds(1).setImage(NEXT).seconds(2);

    assertThat(db.patchSet("spec: {replicas: 5}").kubernetes().seconds(3).images())
        .hasSize(5)
        .containsOnly(GOOD);
    assertThat(db.reason()).isEqualTo("Paused");

    db.store.frozen = false;
    assertThat(db.settle()).as(db.message()).isTrue();
    assertThat(db.images()).hasSize(5).containsOnly(NEXT);
  }
}
