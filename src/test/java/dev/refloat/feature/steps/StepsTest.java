package dev.refloat.feature.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Steps, their approvals and pauses, and when they apply. */
class StepsTest {
  private static final String CANARY = "steps: [{replicas: 1, approval: true}]";
  private static final String CHECK =
      "checks: [{name: well, httpGet: {port: 80}, intervalSeconds: 5}]";

  private static World atCanary(String rollout) {
    World db =
        World.running(spec -> spec.rollout(CANARY).rollout(rollout)).setImage(Spec.NEXT).seconds(1);
    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
    return db;
  }

  @Test
  void eachStepHasItsOwnApprovalAndAPercentageRoundsUp() {
    World db =
        World.running(
            spec ->
                spec.replicas(5)
                    .policy("Parallel")
                    .maxUnavailable(5)
                    .rollout(
                        "steps: [{replicas: 1, approval: true}, {replicas: 41%, approval: true},"
                            + " {replicas: 100%, approval: true}]"));

    assertThat(db.setImage(Spec.NEXT).seconds(2).endings.ended).hasSize(1);
    assertThat(db.approve().seconds(2).endings.ended).hasSize(3);
    assertThat(db.approve().seconds(2).endings.ended).hasSize(5);

    assertThat(db.reason()).isEqualTo("AwaitingApproval");
    assertThat(db.workload().status().rollout().steps())
        .extracting("state")
        .containsExactly("Passed", "Passed", "AwaitingApproval");
    assertThat(db.approve().settle()).isTrue();
  }

  @Test
  void aSuspensionAtAnApprovalIsNamedAsTheCauseAndTheApprovalIsAwaitedAfterIt() {
    World db = atCanary("{}").edit(spec -> spec.suspended(true)).seconds(2);

    assertThat(db.reason()).isEqualTo("Suspended");
    assertThat(db.message()).contains("refloat resume").doesNotContain("to be available");
    assertThat(db.edit(spec -> spec.suspended(false)).seconds(2).reason())
        .isEqualTo("AwaitingApproval");
  }

  @Test
  void aLostPodReturnsAsItWasAndWaitingWritesNothing() {
    World db = atCanary(CHECK);

    db.lose("db-0").seconds(1).lose("db-2").seconds(1);

    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
    int changes = db.store.changes();
    assertThat(db.elapse(Duration.ofHours(1)).seconds(3).store.changes()).isEqualTo(changes);
  }

  @Test
  void anApprovalPassesToNoOtherRevisionNorToASecondTryOfItsOwn() {
    World db = atCanary("{}");
    db.edit(spec -> spec.paused(true)).approve().seconds(1);

    db.edit(spec -> spec.paused(false).image("app:3")).seconds(2);
    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, "app:3");

    db.setImage(Spec.NEXT).seconds(2);
    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
    assertThat(db.reason()).isEqualTo("AwaitingApproval");
  }

  @Test
  void aReturnToTheGoodTemplateSkipsSteps() {
    assertThat(atCanary(CHECK).setImage(Spec.GOOD).settle()).isTrue();
  }

  @Test
  void aReturnToTheGoodTemplateSkipsStepsThatCameWithTheNewTemplate() {
    World db =
        World.running(spec -> spec).edit(spec -> spec.rollout(CANARY).image(Spec.NEXT)).seconds(2);
    assertThat(db.reason()).isEqualTo("AwaitingApproval");

    assertThat(db.setImage(Spec.GOOD).settle()).isTrue();
    assertThat(db.endings.ended).containsExactly("db-2", "db-2");
  }

  @Test
  void aFirstCreationThatNeverWorkedIsCorrectedWithoutSteps() {
    World db = new World(1).edit(spec -> spec.rollout(CANARY).image(Spec.CRASHING)).seconds(2);

    assertThat(db.setImage(Spec.GOOD).settle()).isTrue();
  }

  @Test
  void stepsThatAreAddedAtRestAndAScaleUpWaitForNothing() {
    World db = World.running(spec -> spec);

    assertThat(db.edit(spec -> spec.rollout(CANARY).rollout(CHECK)).settle()).isTrue();
    assertThat(db.edit(spec -> spec.replicas(4)).settle()).isTrue();
    assertThat(db.app.asked).isEmpty();
  }

  @Test
  void aRestartOfTheChildAndANewServicePassTheStepsToo() {
    World db = World.running(spec -> spec.rollout(CANARY));

    db.patchSet(
            "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}")
        .seconds(2);
    assertThat(db.endings.ended).containsExactly("db-2");
    assertThat(db.approve().settle()).isTrue();

    db.edit(spec -> spec.spec("serviceName: other")).seconds(30);
    assertThat(db.endings.ended).hasSize(4);
    assertThat(db.approve().settle()).isTrue();
  }

  @Test
  void aStatusWhoseReplyIsLostIsNotUndone() {
    World db = World.running(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"));
    db.losesReply = request -> request.path().endsWith("/status");

    db.setImage(Spec.NEXT);

    assertThat(IntStream.range(0, 20).mapToObj(round -> db.rounds(1).reason()))
        .doesNotContain("Retrying")
        .endsWith("AwaitingApproval");
  }

  @Test
  void aPauseRepeatsTheChecksAndStartsAnewAfterAFailure() {
    World db = atCanary("{steps: [{replicas: 1, pauseSeconds: 30}], " + CHECK + "}");
    assertThat(db.seconds(20).reason()).isEqualTo("StepPaused");
    assertThat(db.app.asked).filteredOn("check db-2"::equals).hasSize(5);

    db.app.sick.add("db-2");
    assertThat(db.seconds(5).reason()).isEqualTo("CheckFailing");
    db.app.sick.clear();

    assertThat(db.seconds(33).endings.ended).hasSize(1);
    assertThat(db.seconds(3).reason()).isEqualTo("RolledOut");
  }

  @Test
  void aPauseThatRanOutWithTheOperatorDownEndsWithACheck() {
    World db = atCanary("{steps: [{replicas: 1, pauseSeconds: 30}], " + CHECK + "}");
    db.app.sick.add("db-2");

    assertThat(db.elapse(Duration.ofMinutes(1)).seconds(1).reason()).isEqualTo("CheckFailing");
    assertThat(db.endings.ended).hasSize(1);
  }

  @Test
  void anApprovalHasTheCanaryCheckedAgain() {
    World db = atCanary(CHECK).elapse(Duration.ofHours(1));
    db.app.sick.add("db-2");

    assertThat(db.approve().seconds(1).reason()).isEqualTo("CheckFailing");
    assertThat(db.endings.ended).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anApprovalEndsAPauseUnlessTheStepAsksForBoth(boolean both) {
    World db = atCanary("steps: [{replicas: 1, pauseSeconds: 300, approval: %s}]".formatted(both));

    assertThat(db.approve().seconds(2).reason()).isEqualTo(both ? "StepPaused" : "RolledOut");
  }

  @Test
  void aPassedStepThatIsEditedNeedsANewApproval() {
    World db =
        atCanary("steps: [{replicas: 1, approval: true}, {replicas: 2, approval: true}]")
            .approve()
            .seconds(1);

    db.edit(spec -> spec.rollout("steps: [{replicas: 2, approval: true}]")).seconds(2);

    assertThat(db.reason()).isEqualTo("AwaitingApproval");
    assertThat(db.endings.ended).hasSize(2);
  }

  @Test
  void anApprovalPassesToNoStepThatTakesItsPlace() {
    World db =
        atCanary(
            "steps: [{replicas: 1, approval: true, pauseSeconds: 600}, {replicas: 2, approval:"
                + " true}]");

    db.approve()
        .seconds(1)
        .edit(spec -> spec.rollout("steps: [{replicas: 2, approval: true}]"))
        .seconds(2);

    assertThat(db.reason()).isEqualTo("AwaitingApproval");
    assertThat(db.endings.ended).hasSize(2);
  }

  @Test
  void aPauseThatIsShorterThanTheIntervalEndsWithACheck() {
    World db = atCanary("{steps: [{replicas: 1, pauseSeconds: 2}], " + CHECK + "}");
    db.app.sick.add("db-2");

    assertThat(db.seconds(3).endings.ended).hasSize(1);
  }

  @Test
  void stepsThatAreAddedToASetThatWasRolledByHandWaitForNothing() {
    World db =
        World.running(spec -> spec.spec("updateStrategy: {type: OnDelete}"))
            .setImage(Spec.NEXT)
            .seconds(1);
    List.of("db-0", "db-1", "db-2").forEach(pod -> db.lose(pod).seconds(1));

    assertThat(db.edit(spec -> spec.rollout(CANARY)).seconds(2).reason()).isEqualTo("RolledOut");
  }

  @Test
  void aMisspeltFieldLetsNoPodGo() {
    World db = atCanary("{}");

    db.edit(spec -> spec.rollout("steps: [{replicas: 1, aproval: true}]")).seconds(2);
    assertThat(db.message()).contains("unknown field \"spec.rollout.steps[0].aproval\"");

    assertThat(db.edit(spec -> spec.rollout(CANARY)).seconds(2).reason())
        .isEqualTo("AwaitingApproval");
    assertThat(db.endings.ended).hasSize(1);
  }

  @Test
  void theUsersPartitionStaysAFloor() {
    World db =
        World.running(spec -> spec.partition(2).rollout("steps: [{replicas: 2, approval: true}]"));

    assertThat(db.setImage(Spec.NEXT).settle()).isTrue();
    assertThat(db.edit(spec -> spec.partition(0)).seconds(2).reason())
        .isEqualTo("AwaitingApproval");
    assertThat(db.endings.ended).containsExactly("db-2", "db-1");
  }

  @Test
  void aFullPromotionLiftsAllStagesToTheEnd() {
    World db =
        atCanary(
            "{steps: [{replicas: 1, approval: true}, {replicas: 3, approval: true}], "
                + CHECK
                + "}");
    db.app.sick.addAll(List.of("db-0", "db-1"));

    assertThat(db.promote().settle()).isTrue();
    assertThat(db.seconds(2).reason()).isEqualTo("RolledOut");
  }

  @Test
  void whileAnApprovalHoldsBrokenOldPodsGoLateAndOneAtATime() {
    World db =
        World.running(spec -> spec.policy("Parallel").rollout(CANARY))
            .setImage(Spec.NEXT)
            .seconds(1);

    db.actAs("db-0", Spec.CRASHING).actAs("db-1", Spec.CRASHING).seconds(5);
    assertThat(db.endings.ended).containsExactly("db-2");

    db.elapse(Duration.ofMinutes(2));
    for (int pass = 0; pass < 6; pass++) {
      db.pass().controller.sync();
    }
    assertThat(db.endings.ended).containsExactly("db-2", "db-1");
  }

  @Test
  void aFixForABrokenCanaryKeepsTheOldTemplateForLostPods() {
    World db = World.running(spec -> spec.rollout(CANARY)).setImage(Spec.CRASHING).seconds(2);

    db.setImage(Spec.NEXT).seconds(3).lose("db-0").seconds(1);

    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
  }

  @Test
  void aCanaryThatFlapsThroughItsPauseMeetsTheDeadline() {
    World db = atCanary("steps: [{replicas: 1, pauseSeconds: 300}]");

    for (int flap = 0; flap < 8; flap++) {
      db.actAs("db-2", Spec.GOOD)
          .seconds(1)
          .elapse(Duration.ofSeconds(100))
          .actAs("db-2", Spec.NEVER_READY)
          .seconds(1);
    }

    assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
  }

  @Test
  void aPauseThatStartsAnewOnceMayBeLongerThanTheDeadline() {
    World db =
        atCanary("steps: [{replicas: 1, pauseSeconds: 3600}]")
            .edit(spec -> spec.spec("recovery: {autoRollback: true}"));

    db.lose("db-2").seconds(2).elapse(Duration.ofMinutes(59)).seconds(1);

    assertThat(db.reason()).isEqualTo("StepPaused");
    assertThat(db.settle()).isTrue();
  }

  @Test
  void aCanaryCountsWhileALowerPodMustGetAnAddedPvcFirst() {
    World db = atCanary(CHECK);
    String mounts =
        db.spec().object().at("/spec/template/spec/containers/0/volumeMounts").toString();

    db.edit(spec -> spec.plusClaim("logs").container("volumeMounts: " + mounts)).seconds(5);

    assertThat(db.reason()).as(db::message).isEqualTo("AwaitingApproval");
    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
    assertThat(db.approve().settle()).as(db::message).isTrue();
    assertThat(db.endings.ended).containsExactly("db-2", "db-0", "db-1", "db-2");
  }
}
