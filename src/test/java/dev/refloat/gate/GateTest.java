package dev.refloat.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Warning;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.Kubelet;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When the gate closes, how, and what it then lets through. */
class GateTest {
  private static final String ABOVE_ALL = "2147483647";

  @ParameterizedTest
  @ValueSource(strings = {"OrderedReady", "Parallel"})
  void aCalmRolloutCostsOneWrite(String policy) {
    World db = World.running(spec -> spec.policy(policy));
    db.store.remove(db.store.get(ApiType.POD, "db-stranger-0").orElseThrow());

    assertThat(db.protect("db", "maxUnavailable: 1").setImage(Spec.NEXT).settle()).isTrue();

    assertThat(db.writes).containsExactly("PUT statefulsets/db");
    assertThat(db.workload().status().rollout()).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "{type: OnDelete}"})
  void aGatedSetRestsClosedAndEveryTemplatePassesTheGate(String strategy) {
    World db = World.running(spec -> spec.gated().spec("updateStrategy: " + strategy));
    assertThat(db.gate()).isEqualTo(ABOVE_ALL);

    db.patchSet("spec: {template: {metadata: {annotations: {restartedAt: now}}}}");

    assertThat(db.rounds(2).settle()).isTrue();
    assertThat(db.writes)
        .filteredOn(write -> write.contains("pods"))
        .containsExactly(
            "POST pods/db-2/eviction", "POST pods/db-1/eviction", "POST pods/db-0/eviction");
    assertThat(db.gate()).isEqualTo(ABOVE_ALL);
    assertThat(db.set().at("/status/currentRevision"))
        .isEqualTo(db.set().at("/status/updateRevision"));
  }

  @Test
  void addingOrRemovingRolloutRestartsNothing() {
    World db = World.running(spec -> spec.partition(1));

    assertThat(db.edit(Spec::gated).settle()).isTrue();
    assertThat(db.gate()).isEqualTo(ABOVE_ALL);
    assertThat(db.edit(spec -> spec.spec("rollout: null")).settle()).isTrue();

    assertThat(db.gate()).isEqualTo("Open");
    assertThat(Fields.partition(db.set())).isEqualTo(1);
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void whileARolloutIsHeldEachLostPodReturnsAsItWas() {
    World db = World.running(spec -> spec.policy("Parallel")).setImage(Spec.CRASHING).rounds(8);
    assertThat(db.gate()).isEqualTo("2");

    db.lose("db-0").lose("db-2").rounds(8);

    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.CRASHING);
  }

  @Test
  void aRevertMendsTheBrokenPodBeforeItTakesAHealthyOne() {
    World db = World.running(spec -> spec.policy("Parallel").partition(1));
    assertThat(db.setImage(Spec.NEXT).settle()).isTrue();
    db.actAs("db-1", Spec.CRASHING).endings.ended.clear();

    assertThat(db.setImage(Spec.GOOD).settle()).isTrue();

    assertThat(db.endings.ended).containsExactly("db-1", "db-2");
    assertThat(db.gate()).isEqualTo("Open");
  }

  @Test
  void aRollbackToATemplateThatFailsTooCostsNoHealthyPod() {
    World db =
        World.running(spec -> spec.policy("Parallel").spec("recovery: {autoRollback: true}"))
            .setImage(Spec.NEXT);
    while (!db.images().equals(List.of(Spec.NEXT, Spec.NEXT, Spec.NEXT))) {
      db.rounds(1);
    }
    db.actAs("db-0", Spec.CRASHING).rounds(2).elapse(Duration.ofHours(1)).endings.ended.clear();
    while (!db.images().get(0).equals(Spec.GOOD)) {
      db.rounds(1);
    }

    db.actAs("db-0", Spec.CRASHING).rounds(10);

    db.assertBlocked("NewPodsWork", "db-2");
    assertThat(db.reason()).isEqualTo("RolledBack");
    assertThat(db.endings.ended).containsExactly("db-0");
  }

  @Test
  void aPromotionExcusesThePodsThatWereDownAndEndsWithItsRollout() {
    World db =
        World.running(spec -> spec.policy("Parallel").replicas(4).partition(1))
            .protect("db", "maxUnavailable: 1")
            .actAs("db-0", Spec.CRASHING);
    db.edit(spec -> spec.image(Spec.NEXT).paused(true)).rounds(5).promote();

    db.pass().controller.sync();
    assertThat(db.pass().pass().pass().deletedPods()).as("one at a time").containsExactly("db-3");
    assertThat(db.rounds(15).deletedPods()).containsExactly("db-3", "db-2", "db-1");

    assertThat(Fields.annotated(db.set(), "promoted")).isFalse();
    db.setImage("app:3").rounds(5).assertBlocked("NotPaused", "db-3");
  }

  @Test
  void aBudgetThatNeverAllowsGetsAWarningAndOnePodAtATime() {
    World db =
        World.running(spec -> spec.policy("Parallel").maxUnavailable(3).gated())
            .protect("drains", "maxUnavailable: 0");

    db.setImage(Spec.NEXT).pass().controller.sync();
    db.pass().controller.sync();

    assertThat(db.pass().pass().deletedPods()).containsExactly("db-2");
    assertThat(db.workload().status().warnings())
        .extracting(Warning::reason)
        .containsExactly("BudgetNeverAllows");
    assertThat(db.settle()).isTrue();
    assertThat(db.workload().status().warnings()).isEmpty();
  }

  @Test
  void aMissingPodDoesNotMakeABudgetLookLikeOneThatNeverAllows() {
    World db =
        World.running(spec -> spec.policy("Parallel").maxUnavailable(3).gated())
            .protect("db", "minAvailable: 3");

    assertThat(db.setImage(Spec.NEXT).settle()).isTrue();

    assertThat(db.deletedPods()).isEmpty();
    assertThat(db.events).noneMatch(event -> event.startsWith("BudgetNeverAllows"));
  }

  @ParameterizedTest
  @CsvSource({"app:crash, null", "app:unready, null", "app:crash, '{type: OnDelete}'"})
  void aScaleDownGetsPastUnreadyPods(String behaviour, String strategy) {
    World db =
        World.running(spec -> spec.spec("updateStrategy: " + strategy))
            .actAs("db-1", behaviour)
            .actAs("db-2", behaviour);

    assertThat(db.edit(spec -> spec.replicas(1)).settle()).isTrue();

    assertThat(db.store.pods()).map(Fields::name).containsExactly("db-0");
    assertThat(db.store.get(ApiType.CLAIM, "data-db-2")).isPresent();
  }

  @Test
  void aScaleDownThatComesWithANewClaimGetsPastUnreadyPods() {
    World db =
        World.running(spec -> spec).actAs("db-1", Spec.CRASHING).actAs("db-2", Spec.CRASHING);

    assertThat(db.edit(spec -> spec.replicas(1).plusClaim("logs")).settle()).isTrue();
  }

  @Test
  void aSurplusPodKeepsAClaimThatIsTerminating() {
    World db =
        World.running(spec -> spec)
            .actAs("db-1", Spec.CRASHING)
            .actAs("db-2", Spec.CRASHING)
            .deleteClaim("data-db-2");

    db.edit(spec -> spec.replicas(0)).pass().controller.sync();

    assertThat(db.pass().deletedPods()).containsExactly("db-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"OrderedReady", "Parallel"})
  void podsThatCrashForWantOfAClaimGetIt(String policy) {
    World db = new World(1).edit(spec -> spec.policy(policy).image(Kubelet.NEEDS_LOGS)).rounds(5);

    assertThat(db.edit(spec -> spec.plusClaim("logs")).settle()).as(db.message()).isTrue();
  }

  @Test
  void aBrokenPodGoesOnceForItsFileSystemToGrow() {
    World db =
        World.running(spec -> spec.replicas(1))
            .actAs("db-0", Spec.CRASHING)
            .edit(spec -> spec.size("2Gi"));
    IntStream.range(0, 20).forEach(round -> db.rounds(1).elapse(Duration.ofSeconds(1)));
    assertThat(db.endings.ended).isEmpty();

    String pending =
        "status: {conditions: [{type: FileSystemResizePending, status: 'True', lastTransitionTime: '%s'}]}"
            .formatted(db.store.now);
    db.store.put(
        Yaml.merge(db.store.get(ApiType.CLAIM, "data-db-0").orElseThrow(), Yaml.parse(pending)));
    db.rounds(4).actAs("db-0", Spec.CRASHING).elapse(Duration.ofHours(1)).rounds(4);

    assertThat(db.endings.ended).containsExactly("db-0");
  }

  @Test
  void aRecreateKeepsASetClosed() {
    World db =
        World.running(spec -> spec)
            .edit(spec -> spec.paused(true).image(Spec.NEXT).policy("Parallel"));

    IntStream.range(0, 25).forEach(round -> db.rounds(1).elapse(Duration.ofSeconds(1)));

    assertThat(Fields.parallel(db.set())).isTrue();
    db.assertBlocked("NotPaused", "db-2");
    assertThat(db.lose("db-0").rounds(4).images()).containsOnly(Spec.GOOD);
  }

  @Test
  void aHandEditDoesNotOpenTheGate() {
    World db = World.running(Spec::gated);

    db.patchSet("spec: {updateStrategy: {rollingUpdate: {partition: 0}}}").rounds(3);

    assertThat(db.gate()).isEqualTo(ABOVE_ALL);
  }

  @Test
  void aPolicyThatUndoesTheGatesWriteCausesNoLoopAndCostsNoPod() {
    World db = World.running(Spec::gated).setImage(Spec.NEXT).pass();
    db.store.admission =
        set ->
            Yaml.merge(
                set,
                Yaml.parse(
                    "spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {partition:"
                        + " 3}}}"));

    db.rounds(10);

    assertThat(db.reason()).isEqualTo("WriteRefused");
    assertThat(db.writes).containsExactly("PUT statefulsets/db");
  }

  @Test
  void aFieldOfRolloutThatThisReleaseLacksHoldsTheChange() {
    World db =
        World.running(spec -> spec)
            .edit(spec -> spec.spec("rollout: {stepz: []}").image(Spec.NEXT))
            .rounds(5);

    assertThat(db.message()).contains("spec.rollout.stepz");
    assertThat(db.images()).containsOnly(Spec.GOOD);
  }

  @Test
  void anUnreadyPodIsNotTakenOutOfTurnBeforeItCountsAsStuck() {
    World db = World.running(spec -> spec.policy("Parallel")).actAs("db-0", Spec.NEVER_READY);

    db.setImage(Spec.NEXT).rounds(10).assertBlocked("UnreadyLongEnough", "db-0");

    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aPodThatTheUserIsToldToDeleteReturnsOnTheNewTemplate() {
    World db =
        World.running(spec -> spec.gated().spec("recovery: {strategy: None}"))
            .actAs("db-0", Spec.CRASHING);
    db.setImage(Spec.NEXT).rounds(6).assertBlocked("RecoveryIsOn", "db-0");

    assertThat(db.lose("db-0").rounds(2).images().get(0)).isEqualTo(Spec.NEXT);
  }

  @Test
  void aPodThatCameUpOnTheNewTemplateBelowThePartitionStaysOnIt() {
    World db =
        World.running(spec -> spec.gated().policy("Parallel").partition(2)).setImage(Spec.NEXT);
    while (!db.gate().equals("OnDelete")) {
      db.rounds(1);
    }
    db.lose("db-0").kubelet();
    db.controller.sync();
    assertThat(db.settle()).isTrue();

    assertThat(db.lose("db-0").rounds(4).images()).containsExactly(Spec.NEXT, Spec.GOOD, Spec.NEXT);
  }

  @Test
  void aPauseThatComesAfterAPromotionHolds() {
    World db = World.running(Spec::gated).setImage(Spec.NEXT).pass();
    db.controller.sync();

    db.promote().edit(spec -> spec.paused(true)).rounds(8).assertBlocked("NotPaused", "db-2");
  }

  @Test
  void aPodThatHasFinishedDoesNotCountAgainstABudget() {
    World db = World.running(spec -> spec).protect("db", "maxUnavailable: 1");
    db.store.put(
        Yaml.merge(
            db.store.get(ApiType.POD, "db-stranger-0").orElseThrow(),
            Yaml.parse("status: {phase: Succeeded, conditions: []}")));

    assertThat(db.setImage(Spec.NEXT).settle()).isTrue();

    assertThat(db.writes).containsExactly("PUT statefulsets/db");
  }

  @Test
  void aSecondBudgetWhoseStatusIsLeftBehindHoldsNoRollout() {
    World db =
        World.running(Spec::gated)
            .actAs("db-0", Spec.CRASHING)
            .protect("first", "maxUnavailable: 1")
            .protect("second", "maxUnavailable: 1");

    db.actAs("db-0", Spec.GOOD).setImage(Spec.NEXT);

    assertThat(db.settle()).isTrue();
    assertThat(
            db.store
                .get(ApiType.BUDGET, "second")
                .orElseThrow()
                .at("/status/disruptionsAllowed")
                .asInt())
        .isZero();
  }
}
