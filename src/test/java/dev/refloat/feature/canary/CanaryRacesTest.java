package dev.refloat.feature.canary;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.Fields;
import dev.refloat.model.UserCommands;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each ordinal keeps its template, also when the next event comes in the middle of the last. */
class CanaryRacesTest {
  private static final String STEP = "steps: [{replicas: 1, approval: true}]";

  @Tag("migration")
  @Test
  void aTemplateThatIsAbortedAtAnyMomentOfItsMoveNeverCountsAsGood() {
    for (int passes = 20; passes < 50; passes += 2) {
      World db = World.storing(1, spec -> spec.copying().replicas(1).rollout(STEP));
      String good = db.workload().status().tracking().goodTemplate();
      db.edit(spec -> spec.image(NEXT).claim("spec: {storageClassName: other}"));
      for (int pass = 0; pass < passes; pass++) {
        db.rounds(1).elapse(Duration.ofSeconds(1));
      }
      db.user.abort();
      db.afterWrite =
          () -> assertThat(db.workload().status().tracking().goodTemplate()).isEqualTo(good);
      assertThat(db.seconds(20).images()).as("after %d passes", passes).containsExactly(GOOD);
    }
  }

  @Test
  void aPodOnAnOvertakenReleaseReturnsOnThatOnceKubernetesHasForgottenTheGoodOne() {
    World db =
        World.running(
                spec -> spec.policy("Parallel").rollout("steps: [{replicas: 3, approval: true}]"))
            .setImage(NEXT)
            .seconds(3);
    db.edit(spec -> spec.spec("replicas: null").rollout(STEP).image("app:third")).seconds(3);
    assertThat(db.images()).containsExactly(NEXT, NEXT, "app:third");

    assertThat(db.lose("db-0").seconds(3).images()).containsExactly(NEXT, NEXT, "app:third");
  }

  /** At a step, with a current revision that no pod has, as after a release that came quickly. */
  private static World withOutdatedCurrentRevision(String leader) {
    World db = World.running(spec -> spec.rollout("leader: {httpGet: {port: 80, path: /leader}}"));
    db.app.leaders.clear();
    db.app.leaders.add(leader);
    String first = db.set().at("/status/currentRevision").asText();
    assertThat(db.setImage(NEXT).settle()).as(db::message).isTrue();
    db.elapse(Duration.ofMinutes(2)).edit(spec -> spec.rollout(STEP).image("app:third")).seconds(5);
    db.patchSet("status: {currentRevision: %s}".formatted(first)).seconds(2);
    assertThat(db.set().at("/status/currentRevision").asText()).isEqualTo(first);
    assertThat(db.images()).containsExactlyInAnyOrder(NEXT, NEXT, "app:third");
    return db;
  }

  @ParameterizedTest
  @ValueSource(strings = {"db-0", "db-2"})
  void afterARecreateEachPodReturnsAsItWasThoughNoneHadTheCurrentRevision(String leader) {
    World db = withOutdatedCurrentRevision(leader);
    List<String> before = db.images();

    db.edit(spec -> spec.policy("Parallel")).seconds(20);

    for (String pod : List.of("db-0", "db-1", "db-2")) {
      assertThat(db.lose(pod).seconds(5).images()).as("after losing %s", pod).isEqualTo(before);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"db-0", "db-2"})
  void aCanaryThatIsLostAtAnyMomentOfSuchARecreateReturnsNew(String leader) {
    for (int passes = 0; passes < 25; passes++) {
      World db = withOutdatedCurrentRevision(leader);
      int canary = db.images().indexOf("app:third");
      db.edit(spec -> spec.policy("Parallel"));
      for (int pass = 0; pass < passes; pass++) {
        db.rounds(1).elapse(Duration.ofSeconds(1));
      }

      db.lose("db-" + canary).seconds(40);

      assertThat(db.images().get(canary)).as("after %d passes", passes).isEqualTo("app:third");
    }
  }

  @Test
  void aPodThatCanOnlyReturnOlderOrNewerReturnsNewerAndStatusWarns() {
    World db = withOutdatedCurrentRevision("db-0").lose("db-0").seconds(5);

    assertThat(db.images()).containsExactly("app:third", NEXT, "app:third");
    assertThat(db.workload().status().warnings()).asString().contains("BeyondStep");
  }

  @Test
  void aScaleUpWaitsForACanaryThatCameAndWentUnseen() {
    World db = World.running(spec -> spec.policy("Parallel").rollout(STEP)).setImage(NEXT);
    while (db.endings.ended.isEmpty()) {
      db.kubernetes().pass();
    }
    while (!db.images().contains(NEXT)) {
      db.kubernetes();
    }
    db.store.controllerLags = true;
    db.lose("db-2").kubernetes().edit(spec -> spec.replicas(4)).rounds(5);
    db.store.controllerLags = false;

    assertThat(db.seconds(3).images()).containsExactly(GOOD, GOOD, NEXT, GOOD);
  }

  @Test
  void allOldPodsThatAreLostInTheGapOfARecreateReturnOld() {
    World db = World.running(spec -> spec.rollout(STEP).rollout("zoneKey: zone"));
    db.store.zones.putAll(Map.of("node-db-0", "a", "node-db-1", "b", "node-db-2", "b"));
    assertThat(db.setImage(NEXT).seconds(2).holdGap(spec -> spec).inGap()).isTrue();
    db.lose("db-1").lose("db-2").seconds(2).endGap().seconds(20);

    assertThat(db.images()).containsExactly(NEXT, GOOD, GOOD);
  }

  @Test
  void aCanaryThatReturnsAsARecreateBeginsIsPinned() {
    World db =
        World.running(spec -> spec.policy("Parallel").rollout(STEP).rollout("zoneKey: zone"));
    db.store.zones.putAll(Map.of("node-db-0", "a", "node-db-1", "b", "node-db-2", "b"));
    assertThat(db.setImage(NEXT).seconds(2).holdGap(spec -> spec).inGap()).isTrue();
    db.patch(db.store.pods().get(0), "metadata: {finalizers: null}");

    assertThat(Fields.hasFinalizer(db.seconds(1).store.pods().get(0), "canary")).isTrue();
    assertThat(db.endGap().seconds(20).lose("db-0").seconds(3).images())
        .containsExactly(NEXT, GOOD, GOOD);
  }

  @Test
  void aReleaseThatComesWithARecreateAfterAHalfDoneUndoReachesNoAddedPod() {
    World db = World.running(spec -> spec.rollout(STEP).rollout("zoneKey: zone"));
    db.store.zones.putAll(Map.of("node-db-0", "a", "node-db-1", "b", "node-db-2", "b"));
    db.setImage(Spec.CRASHING)
        .seconds(3)
        .edit(spec -> UserCommands.undo(spec, GOOD).paused(true))
        .seconds(2);
    assertThat(db.lose("db-1").lose("db-2").seconds(2).images()).containsExactly(Spec.CRASHING);

    db.edit(spec -> spec.policy("Parallel").image(NEXT)).seconds(20);

    assertThat(db.images()).containsExactly(Spec.CRASHING, GOOD, GOOD);
  }

  @Test
  void anOrdinalThatAnUndoHasPutOnAnEarlierGoodTemplateIsNoCanaryAnyMore() {
    World db =
        World.running(spec -> spec.policy("Parallel").rollout(STEP))
            .setImage(NEXT)
            .seconds(2)
            .approve();
    assertThat(db.settle()).isTrue();
    db.elapse(Duration.ofMinutes(2))
        .seconds(1)
        .edit(spec -> spec.rollout("steps: [{replicas: 3, approval: true}]").image(GOOD))
        .seconds(5);
    db.edit(spec -> spec.rollout(STEP).image("app:third")).seconds(3);
    assertThat(db.images()).containsExactly(GOOD, GOOD, "app:third");

    db.edit(spec -> spec.replicas(0)).seconds(3).edit(spec -> spec.replicas(3)).seconds(5);

    assertThat(db.images()).containsOnlyOnce("app:third");
  }

  @Test
  void aCanaryWakesAsOneIfTheScaleToZeroIsWithdrawnDuringARecreate() {
    World db =
        World.running(spec -> spec.policy("Parallel").replicas(1).rollout(STEP))
            .setImage(Spec.CRASHING)
            .seconds(3)
            .holdGap(spec -> spec);
    db.edit(spec -> spec.replicas(0)).endGap();
    while (db.inGap() || Fields.annotated(db.set(), "interim")) {
      db.kubernetes().pass();
    }
    db.store.remove(db.store.pods().get(0));

    assertThat(db.edit(spec -> spec.replicas(1)).seconds(20).images())
        .containsExactly(Spec.CRASHING);
  }

  /** A terminating pod keeps the record of the recreate, while the others are scaled away. */
  @ParameterizedTest
  @CsvSource({"OrderedReady, 0, true", "Parallel, 1, true", "Parallel, 6, false"})
  void aCanaryReturnsAsOneIfTheScaleToZeroIsWithdrawnWhileOldPodsRun(
      String policy, int after, boolean lostInGap) {
    World db =
        World.running(spec -> spec.policy(policy).rollout(STEP)).setImage(Spec.CRASHING).seconds(3);
    List<String> started = db.starts();
    db.store.timeToStop = Duration.ofSeconds(4);
    db.patch(db.store.pods().get(0), "metadata: {finalizers: [example.com/keep]}");
    db.holdGap(spec -> spec.replicas(0)).lose("db-0").endGap();
    if (lostInGap) {
      db.lose("db-2");
    }
    for (int second = 0; second < after; second++) {
      db.rounds(1).elapse(Duration.ofSeconds(1));
    }

    db.edit(spec -> spec.replicas(3)).seconds(10);
    db.patch(db.store.pods().get(0), "metadata: {finalizers: null}").seconds(20);

    assertThat(started).doesNotContain("db-2 " + GOOD);
    assertThat(db.images()).containsExactly(GOOD, GOOD, Spec.CRASHING);
  }

  @Tag("leader")
  @Test
  void aCanaryBetweenOldPodsWakesAloneWhileATerminatingPodKeepsTheRecordOfARecreate() {
    World db =
        World.running(
            spec -> spec.rollout(STEP).rollout("leader: {httpGet: {port: 80, path: /leader}}"));
    db.app.leaders.clear();
    db.app.leaders.add("db-2");
    assertThat(db.setImage(NEXT).seconds(5).images()).containsExactly(GOOD, NEXT, GOOD);
    List<String> started = db.starts();
    db.patch(db.store.pods().get(2), "metadata: {finalizers: [example.com/keep]}");
    db.lose("db-2").edit(spec -> spec.replicas(0).policy("Parallel")).seconds(15);

    db.edit(spec -> spec.replicas(3)).seconds(15);
    db.patch(db.store.pods().get(2), "metadata: {finalizers: null}").seconds(15);

    assertThat(started).containsOnly("db-0 " + GOOD, "db-1 " + NEXT, "db-2 " + GOOD);
  }

  @Test
  void aScaleToZeroThatCrashingCanariesHoldUpIsWithdrawnWithACorrectedTemplate() {
    World db = World.running(spec -> spec.rollout("steps: [{replicas: 2, approval: true}]"));
    db.setImage(NEXT).seconds(5).actAs("db-1", Spec.CRASHING).actAs("db-2", Spec.CRASHING);
    db.edit(spec -> spec.replicas(0).paused(true)).seconds(3);
    assertThat(db.images()).containsExactly(GOOD, NEXT, NEXT);

    db.edit(spec -> spec.replicas(3).paused(false).image("app:3")).seconds(120);

    assertThat(db.images()).as(db::message).containsExactly(GOOD, "app:3", "app:3");
  }

  /** The controller runs between the writes that give it the pods, one by one. */
  @ParameterizedTest
  @CsvSource({"OrderedReady, Parallel", "Parallel, OrderedReady"})
  void aRecreateThatScalesDownToAsManyPodsAsItHasCanariesKeepsTheOldRevision(
      String before, String after) {
    World db =
        World.running(
            spec ->
                spec.replicas(4)
                    .policy(before)
                    .rollout("steps: [{replicas: 50%, approval: true}]"));
    assertThat(db.setImage(NEXT).seconds(5).images()).containsExactly(GOOD, GOOD, NEXT, NEXT);
    db.store.timeToStop = Duration.ofSeconds(2);
    db.afterWrite = db::setController;

    db.edit(spec -> spec.replicas(2).policy(after)).seconds(20);

    assertThat(db.lose("db-0").seconds(5).images()).containsExactly(GOOD, NEXT);
  }

  @Test
  void anOrdinalThatIsBackOnTheGoodTemplateIsNoCanaryWhateverKubernetesTakesForCurrent() {
    World db = World.running(spec -> spec.replicas(1).rollout(STEP)).setImage(NEXT).seconds(5);
    db.user.abort();
    while (!db.set().at("/spec/template/spec/containers/0/image").asText().equals(GOOD)) {
      db.pass();
    }
    db.patchSet("spec: {updateStrategy: {type: OnDelete, rollingUpdate: null}}")
        .kubernetes()
        .lose("db-0");
    for (int round = 0; round < 100 && !db.images().equals(List.of(GOOD)); round++) {
      db.kubernetes();
    }
    assertThat(db.images()).containsExactly(GOOD);

    db.edit(spec -> spec.image("app:third").paused(true)).seconds(3).user.deleteChild();

    assertThat(db.seconds(10).images()).containsExactly(GOOD);
  }

  @Test
  void aLostPodThatReturnsJustBeforeTheNextTemplateIsNotLeftToTheController() {
    World db = World.running(spec -> spec.replicas(1).rollout(STEP)).setImage(NEXT).seconds(5);
    db.edit(spec -> spec.paused(true)).setImage("app:third").seconds(3).setImage(GOOD);
    db.store.controllerLags = true;
    db.lose("db-0");
    while (!db.images().isEmpty()) {
      db.kubernetes();
    }

    while (!db.set().at("/spec/template/spec/containers/0/image").asText().equals(GOOD)) {
      db.pass();
    }

    assertThat(db.set().at("/spec/updateStrategy/type").asText()).isEqualTo("OnDelete");
  }

  @Test
  void aCanaryDoesNotWakeOnTheOldTemplateWhileAnEditIsHeld() {
    World db = World.running(spec -> spec.rollout(STEP)).setImage(NEXT).seconds(5);
    db.edit(spec -> spec.replicas(0)).seconds(5);

    db.edit(spec -> spec.replicas(3).rollout("stpes: []")).seconds(5);
    assertThat(db.reason()).isEqualTo("SpecRefused");
    assertThat(db.images()).isEmpty();

    assertThat(db.edit(spec -> spec.rollout("stpes: null")).seconds(10).images())
        .containsExactly(GOOD, GOOD, NEXT);
  }
}
