package dev.refloat.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Yaml;
import dev.refloat.core.rollout.Occasion;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.ConfigMaps;
import dev.refloat.model.GroupWorld;
import dev.refloat.model.World;
import dev.refloat.operator.Features;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One story for each rule, in which that rule alone keeps a pod. Its name is that of the rule, then
 * "Keeps" and the case.
 */
class GateRulesTest {

  @Test
  void everyRuleHasAStoryAndIsInTheManual() throws IOException {
    assertThat(
            Stream.of(GateRulesTest.class.getDeclaredMethods())
                .map(method -> method.getName().replaceFirst("Keeps.*", ""))
                .map(rule -> rule.toLowerCase(Locale.ROOT)))
        .containsAll(
            Features.ALL.all(Rule.class).stream()
                .map(Rule::name)
                .map(rule -> rule.toLowerCase(Locale.ROOT))
                .toList());
    assertThat(Files.readString(Path.of("docs/gate.md")))
        .contains(
            Features.ALL.all(Rule.class).stream()
                .map(Rule::name)
                .map(rule -> "| `" + rule + "` |")
                .toList());
  }

  @Tag("migration")
  @Test
  void peerIsReadyKeepsThePodToReseedThatHasBecomeTheOnlyReadyOne() {
    World db = World.storing(1, spec -> spec.replicas(2));
    db.user.reseed("db-0");

    db.actAs("db-1", Spec.CRASHING).seconds(3).assertBlocked("PeerIsReady", "db-0");
    db.actAs("db-0", Spec.CRASHING).promote().seconds(3).assertBlocked("PeerIsReady", "db-0");
    assertThat(db.endings.ended).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"OrderedReady, true", "Parallel, false"})
  void claimSurvivesKeepsAPodWhoseClaimIsBeingDeleted(String policy, boolean labelled) {
    World db = World.running(spec -> spec.policy(policy)).deleteClaim("data-db-1");
    if (!labelled) {
      db.store.put(
          Yaml.merge(
              db.store.get(ApiType.CLAIM, "data-db-1").orElseThrow(),
              Yaml.parse("metadata: {labels: null}")));
    }

    db.setImage(Spec.NEXT).rounds(15).promote().rounds(5);

    db.assertBlocked("ClaimSurvives", "db-1");
    assertThat(db.endings.ended).containsExactly("db-2");
    assertThat(db.reason()).isEqualTo("PodStuck");
    assertThat(db.lose("db-1").settle()).isTrue();
  }

  @Test
  @Tag("config")
  void configExistsKeepsAPodWhoseSuccessorNamesADeletedCopy() {
    World db = new World(1);
    ConfigMaps maps = new ConfigMaps(db.store);
    maps.set("good");
    db.edit(ConfigMaps::reading).settle();
    maps.set("new");
    db.edit(spec -> spec.paused(true)).pass().seconds(11);

    db.store.denies = request -> request.path().endsWith("/configmaps");
    maps.delete(ConfigMaps.namedBy(db.set()).get(0));
    db.edit(spec -> spec.paused(false)).rounds(5).promote().rounds(5);

    db.assertBlocked("ConfigExists", "db-2");
    assertThat(db.endings.ended).isEmpty();
    db.store.denies = request -> false;
    assertThat(db.settle()).isTrue();
  }

  @Test
  @Tag("resize")
  void resizeEndsKeepsThePodsWhileOneIsBeingResized() {
    World db = World.running(spec -> spec.sized("100m", "64Mi").rollout("inPlace: true"));
    db.store.resizeAnswers.put("db-2", "Deferred");

    db.edit(spec -> spec.sized("200m", "64Mi")).rounds(15).promote().rounds(5);

    db.assertBlocked("ResizeEnds", "db-2");
    assertThat(db.writes)
        .containsOnlyOnce("PATCH pods/db-2/resize")
        .doesNotContain("PATCH pods/db-1");
  }

  @Test
  void nodeIsReadyKeepsAPodOnALostNode() {
    World db = World.running(spec -> spec.policy("Parallel"));
    db.store.lostNodes.add("node-db-2");

    db.actAs("db-2", Spec.CRASHING).setImage(Spec.NEXT).rounds(10);

    db.assertBlocked("NodeIsReady", "db-2");
    assertThat(db.endings.ended).isEmpty();
    db.store.lostNodes.clear();
    assertThat(db.settle()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "local, is cordoned, false",
    "local, does not match, false",
    "zonal, is cordoned, true"
  })
  void nodeToReturnToKeepsAPodWhoseVolumeLeavesItNoNode(
      String storageClass, String why, boolean gated) {
    World db =
        World.onThreeNodes(
            1,
            spec ->
                (gated ? spec.gated() : spec)
                    .replicas(1)
                    .claim("spec: {storageClassName: %s}".formatted(storageClass)));
    if (why.equals("is cordoned")) {
      db.cordon("a1").cordon("a2").setImage(Spec.NEXT);
    } else {
      db.edit(spec -> spec.pod("nodeSelector: {zone: b}"));
    }

    db.rounds(10);

    db.assertBlocked("NodeToReturnTo", "db-0");
    assertThat(db.reason()).isEqualTo("NoNodeToReturnTo");
    assertThat(db.message()).contains("PVC data-db-0", "node a1, which " + why);
    assertThat(db.endings.ended).isEmpty();
    assertThat(db.promote().rounds(10).endings.ended).containsExactly("db-0");
    assertThat(db.message()).contains("finds no node", "PVC data-db-0", "node a1");
  }

  @Test
  void podComesBackKeepsAPodWhoseSuccessorWouldBeRefused() {
    World db = World.running(Spec::gated).edit(spec -> spec.spec("priorityClassName: high")).pass();
    db.store.hasPriorityClass = false;

    db.rounds(10);

    db.assertBlocked("PodComesBack", "db-2");
    assertThat(db.reason()).isEqualTo("PodRefused");
    assertThat(db.endings.ended).isEmpty();
    db.store.hasPriorityClass = true;
    assertThat(db.settle()).isTrue();
  }

  @Test
  void podComesBackKeepsAPodWhileALowerOneIsBroken() {
    World db =
        World.running(spec -> byDelete(spec).partition(1))
            .actAs("db-0", Spec.CRASHING)
            .actAs("db-2", Spec.CRASHING);

    db.setImage(Spec.NEXT).rounds(10);

    db.assertBlocked("PodComesBack", "db-2");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void notPausedKeepsEveryPodUntilTheRolloutIsResumed() {
    World db =
        World.running(spec -> spec).edit(spec -> spec.paused(true).image(Spec.NEXT)).rounds(5);

    db.elapse(Duration.ofHours(1)).rounds(2);

    db.assertBlocked("NotPaused", "db-2");
    assertThat(db.reason()).as("the deadline's clock stands").isEqualTo("Paused");
    assertThat(db.endings.ended).isEmpty();
    assertThat(db.edit(spec -> spec.paused(false)).settle()).isTrue();
    assertThat(db.gate()).isEqualTo("Open");
  }

  @Test
  void newPodsWorkKeepsOldPodsWhileANewOneCrashes() {
    World db =
        World.running(
            spec -> spec.policy("Parallel").replicas(5).maxUnavailable(3).partition(4).gated());
    db.setImage(Spec.CRASHING).rounds(8);

    db.edit(spec -> spec.partition(0)).rounds(10);

    db.assertBlocked("NewPodsWork", "db-3");
    assertThat(db.endings.ended).containsExactly("db-4");
    assertThat(db.message())
        .contains("db-4 of StatefulSet db crashes")
        .endsWith("kubectl -n model logs db-4 -c app --previous");
  }

  @Test
  void trialPassedKeepsEveryPodWhileTheTrialPodFails() {
    World db =
        World.running(spec -> spec.rollout("trialPod: true")).setImage(Spec.UNPULLABLE).seconds(2);

    db.assertBlocked("TrialPassed", "db-2");
    assertThat(db.reason()).isEqualTo("TrialFailed");
    assertThat(db.message()).contains("cannot pull image " + Spec.UNPULLABLE);
    assertThat(db.lose("db-0").seconds(1).images()).containsOnly(Spec.GOOD);
    assertThat(db.endings.ended).containsExactly("db-0");
  }

  @Tag("migration")
  @Test
  void copyIsReadyKeepsAPodWhoseFirstCopyFails() {
    World db = World.storing(1, Spec::copying);
    db.volumes.firstCopyEnds = 90;

    db.edit(spec -> spec.size("1Gi")).seconds(15).promote().seconds(2);

    assertThat(db.message()).contains("data of PVC data-db-2 does not fit");
    assertThat(db.endings.ended).isEmpty();
  }

  @Tag("snapshots")
  @Test
  void snapshotCanBeTakenKeepsEveryPodWhileTheClassIsMissing() {
    World db = World.storing(1, spec -> spec.snapshots("className: absent"));
    db.setImage(Spec.NEXT).rounds(10).promote().rounds(5);

    db.assertBlocked("SnapshotCanBeTaken", "db-2");
    assertThat(db.endings.ended).isEmpty();
  }

  @Tag("snapshots")
  @Test
  void snapshotsReadyKeepsTheNextPodUntilTheSnapshotBeforeItCanBeUsed() {
    World db = World.storing(1, spec -> spec.policy("Parallel").maxUnavailable(3).snapshots("{}"));
    db.snapshots.timeToBeReady = Duration.ofMinutes(5);
    db.setImage(Spec.NEXT).seconds(2);

    db.assertBlocked("SnapshotsReady", "db-1");
    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
    assertThat(db.settle()).isTrue();
  }

  @Tag("snapshots")
  @Tag("migration")
  @Test
  void snapshotFreesClaimKeepsAPodWhosePvcHasASnapshotInProgress() {
    World db = World.storing(1, spec -> spec.replicas(1).copying().snapshots("{}"));
    db.snapshots.timeToBeReady = Duration.ofMinutes(5);
    db.setImage(Spec.NEXT).seconds(2).edit(spec -> spec.size("1Gi")).seconds(15);

    db.assertBlocked("SnapshotFreesClaim", "db-0");
    assertThat(db.endings.ended).containsExactly("db-0");
    assertThat(db.settle()).isTrue();
  }

  @Test
  void checksPassKeepsTheNextPodWhileACheckFails() {
    World db = World.running(spec -> spec.rollout("checks: [{name: well, httpGet: {port: 80}}]"));

    db.setImage(Spec.SICK).seconds(2);

    db.assertBlocked("ChecksPass", "db-1");
    assertThat(db.message()).contains("Check well fails on pod db-2");
    assertThat(db.endings.ended).containsExactly("db-2");
  }

  @Test
  void stepOpenKeepsTheNextPodUntilTheStepIsApproved() {
    World db = World.running(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"));

    db.setImage(Spec.NEXT).seconds(1).elapse(Duration.ofDays(1)).seconds(1);

    db.assertBlocked("StepOpen", "db-1");
    assertThat(db.reason()).as("the deadline's clock stands").isEqualTo("AwaitingApproval");
    assertThat(db.endings.ended).containsExactly("db-2");
    assertThat(db.approve().settle()).isTrue();
  }

  @Test
  void oneZoneKeepsThePodsOfOtherZonesWhileOneZoneIsDown() {
    World db =
        World.running(
            spec -> spec.policy("Parallel").replicas(4).maxUnavailable(4).rollout("zoneKey: zone"));
    db.store.zones.putAll(
        Map.of("node-db-0", "a", "node-db-1", "b", "node-db-2", "a", "node-db-3", "b"));

    db.setImage(Spec.NEVER_READY).seconds(1);

    db.assertBlocked("OneZone", "db-3");
    assertThat(db.endings.ended).containsExactly("db-2", "db-0");
  }

  @Tag("groups")
  @Test
  void groupHasRoomKeepsAPodWhileOneOfAnotherSetIsDown() {
    GroupWorld group = GroupWorld.running(spec -> spec).actAs("a-0", Spec.CRASHING);
    group.edit("b", spec -> spec.image(Spec.NEXT)).seconds(2);

    assertThat(group.ready("b").message()).contains("Rule GroupHasRoom holds pod b-1");
    assertThat(group.taken).isEmpty();
    assertThat(group.actAs("a-0", Spec.GOOD).settle()).isTrue();
  }

  @Tag("leader")
  @Test
  void leaderLastKeepsEveryPodWhileNoneLeads() {
    World db = World.running(spec -> spec.rollout("leader: {httpGet: {port: 80, path: /leader}}"));
    db.app.leaders.clear();

    db.setImage(Spec.NEXT).seconds(5);

    db.assertBlocked("LeaderLast", "db-2");
    assertThat(db.message()).contains("No Ready pod leads");
    db.app.leaders.add("db-1");
    assertThat(db.settle()).isTrue();
    assertThat(db.endings.ended).containsExactly("db-2", "db-0", "db-1");
  }

  @Test
  void withinMaxUnavailableKeepsAHealthyPodWhileAnotherIsDown() {
    World db =
        World.running(spec -> spec.policy("Parallel").partition(1)).actAs("db-0", Spec.CRASHING);

    db.setImage(Spec.NEXT).rounds(10);

    db.assertBlocked("WithinMaxUnavailable", "db-2");
    assertThat(db.endings.ended).isEmpty();
    assertThat(db.actAs("db-0", Spec.GOOD).settle()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void budgetAllowsKeepsAPodWhileItsDisruptionBudgetIsUsedUp(boolean twoBudgets) {
    World db =
        World.running(spec -> spec)
            .protect("shared", "minAvailable: 3")
            .actAs("db-stranger-0", Spec.CRASHING);
    if (twoBudgets) {
      db.protect("loose", "maxUnavailable: 3");
    }

    db.setImage(Spec.NEXT).rounds(10);

    db.assertBlocked("BudgetAllows", "db-2");
    assertThat(db.endings.ended).isEmpty();
    assertThat(db.actAs("db-stranger-0", Spec.GOOD).settle()).isTrue();
    assertThat(db.deletedPods()).hasSize(twoBudgets ? 3 : 0);
  }

  @Test
  void evictionAcceptedKeepsAPodWhoseEvictionAPolicyDeniesAndSaysSo() {
    World db = World.running(Spec::gated);
    db.store.denies = request -> request.path().endsWith("/eviction");

    db.setImage(Spec.NEXT).rounds(10);

    db.assertBlocked("EvictionAccepted", "db-2");
    assertThat(db.reason()).isEqualTo("WriteRefused");
    assertThat(db.message())
        .startsWith("Pod db-2 could not be evicted: a policy denies it")
        .doesNotContain("Budget");
    assertThat(db.endings.ended).isEmpty();
    db.store.denies = request -> false;
    assertThat(db.settle()).isTrue();
  }

  @Test
  void unreadyLongEnoughKeepsAnUnreadyPodForTwoMinutes() {
    World db =
        World.running(spec -> byDelete(spec).replicas(1).gated()).actAs("db-0", Spec.NEVER_READY);

    db.setImage(Spec.NEXT).rounds(10);

    db.assertBlocked("UnreadyLongEnough", "db-0");
    assertThat(db.endings.ended).isEmpty();
    assertThat(db.elapse(Duration.ofMinutes(2)).rounds(3).endings.ended).containsExactly("db-0");
  }

  @Test
  void successorHasAChanceKeepsABrokenPodWhileTheNewTemplateFailsToo() {
    World db = World.running(GateRulesTest::byDelete).setImage(Spec.CRASHING).rounds(8);

    db.actAs("db-0", Spec.CRASHING).rounds(5);

    db.assertBlocked("SuccessorHasAChance", "db-0");
    assertThat(db.endings.ended).containsExactly("db-2");
  }

  @Test
  void slowPodsOneAtATimeKeepsTheOtherUnreadyPodsWhileOneIsReplaced() {
    World db = World.running(spec -> spec.policy("Parallel"));
    Stream.of("db-0", "db-1", "db-2").forEach(pod -> db.actAs(pod, Spec.NEVER_READY));

    db.setImage(Spec.NEVER_READY).rounds(5).elapse(Duration.ofMinutes(3)).rounds(5);

    db.assertBlocked("SlowPodsOneAtATime", "db-0");
    assertThat(db.endings.ended).containsExactly("db-2");
  }

  @Test
  void notSuspendedKeepsEveryPodEvenAfterAPromotion() {
    World db = World.running(Spec::gated).setImage(Spec.NEXT).pass();

    db.edit(spec -> spec.suspended(true)).rounds(3).promote().rounds(5);

    db.assertBlocked("NotSuspended", "db-2");
    assertThat(db.message()).endsWith("kubectl refloat resume -n model msts/db");
    assertThat(db.writes).containsExactly("PUT statefulsets/db");
  }

  @Test
  void recoveryIsOnKeepsAStuckPodUnderTheStrategyNone() {
    World db =
        World.running(spec -> spec.spec("recovery: {strategy: None}"))
            .setImage(Spec.CRASHING)
            .rounds(8);

    db.setImage(Spec.GOOD).rounds(8);

    db.assertBlocked("RecoveryIsOn", "db-2");
    assertThat(db.deletedPods()).isEmpty();
  }

  @Test
  void recoveryBacksOffKeepsAPodForHalfAMinuteAfterARecoveryThatDidNotHelp() {
    World db = World.running(spec -> byDelete(spec).replicas(1)).setImage(Spec.CRASHING).rounds(5);
    ObjectNode stuck = db.store.get(ApiType.POD, "db-0").orElseThrow();
    db.setImage(Spec.GOOD).pass().controller.sync();
    assertThat(db.pass().deletedPods()).containsExactly("db-0");

    // As if a policy had made its successor just like it.
    db.store.put(stuck);
    db.rounds(5);

    db.assertBlocked("RecoveryBacksOff", "db-0");
    assertThat(db.deletedPods()).hasSize(1);
    assertThat(db.elapse(Duration.ofSeconds(30)).rounds(1).deletedPods()).hasSize(2);
  }

  private static Spec byDelete(Spec spec) {
    return spec.spec("recovery: {strategy: ReplacePod}");
  }

  @Test
  @Tag("drains")
  void drainGoesFirstKeepsEveryPodWhileAnotherHasAGrant() {
    World db = World.running(spec -> spec.rollout("{}"));
    db.evictor.ask("db-0");

    db.seconds(1).setImage(Spec.NEXT).seconds(25).assertBlocked("DrainGoesFirst", "db-2");
    assertThat(db.endings.ended).isEmpty();
    assertThat(db.seconds(10).images()).containsOnly(Spec.NEXT);
  }

  @Test
  void memberLeavesKeepsAPodWhoseHookFails() {
    World db = World.running(spec -> spec.rollout("membership: {leave: {command: [leave]}}"));
    db.app.failingHooks.add("leave");

    db.edit(spec -> spec.replicas(2)).seconds(3).assertBlocked("MemberLeaves", "db-2");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void memberJoinsKeepsEveryPodWhileAnAddedOneHasYetToJoin() {
    World db = World.running(spec -> spec.rollout("membership: {join: {command: [join]}}"));
    db.app.failingHooks.add("join");

    db.edit(spec -> spec.replicas(4))
        .seconds(3)
        .setImage(Spec.NEXT)
        .seconds(3)
        .assertBlocked("MemberJoins", "db-3");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void theManualHasTheTableOfWhatAPodWaitsFor() throws IOException {
    List<String> rows =
        Files.readAllLines(Path.of("docs/gate.md")).stream()
            .dropWhile(line -> !line.startsWith("| It waits for"))
            .skip(2)
            .takeWhile(line -> line.startsWith("|"))
            .toList();

    assertThat(
            rows.stream()
                .map(
                    row ->
                        Stream.of(row.split(" ?\\| ?", -1))
                            .skip(2)
                            .limit(Occasion.values().length)
                            .map(cell -> !cell.equals("no"))
                            .toList()))
        .containsExactlyElementsOf(
            Stream.of(WaitsFor.values())
                .map(row -> Stream.of(Occasion.values()).map(row::appliesTo).toList())
                .toList());
  }
}
