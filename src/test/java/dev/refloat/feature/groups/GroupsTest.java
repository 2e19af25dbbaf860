package dev.refloat.feature.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.ConfigMaps;
import dev.refloat.model.GroupWorld;
import dev.refloat.model.Store;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The model judges each pod that goes, so a story need only show that the others do go. */
class GroupsTest {
  static final String CHECKS = "checks: [{name: well, httpGet: {port: 80}}]";
  static final String ROLLS_BACK = "{progressDeadlineSeconds: 60, recovery: {autoRollback: true}}";

  static Spec next(Spec spec) {
    return spec.image(Spec.NEXT);
  }

  private static GroupWorld group() {
    return GroupWorld.running(spec -> spec);
  }

  private static void assertWaits(GroupWorld group, String set, String words) {
    assertThat(group.ready(set).reason()).as("%s", group).isEqualTo("AwaitingGroup");
    assertThat(group.ready(set).message()).contains("Rule GroupHasRoom", words);
  }

  static void assertSettles(GroupWorld group) {
    assertThat(group.settle()).as("%s", group).isTrue();
  }

  @Test
  void setsThatAreEditedAtOnceRollOneAfterTheOtherAndThenWriteNothing() {
    GroupWorld group = group().editAll(GroupsTest::next);

    assertSettles(group);

    assertThat(group.taken).containsExactly("a-1", "a-0", "b-1", "b-0", "c-1", "c-0");
    int changes = group.seconds(1).store.changes();
    assertThat(group.elapse(Duration.ofHours(1)).seconds(2).store.changes()).isEqualTo(changes);
    assertThat(group.workload("a").status().tracking().turn()).isNull();
  }

  @Test
  void ofTwoSetsThatHoldTheTurnAtOnceOnlyOneTakesAPod() {
    GroupWorld group = group().editAll(spec -> next(spec).paused(true)).seconds(1);
    group.editAll(spec -> spec.paused(false));
    // Just before a's pod goes, b takes the turn as on a stale cache, and has many passes.
    group.beforeRequest =
        request -> {
          if (request.path().endsWith("a-1/eviction") && !request.query().containsKey("dryRun")) {
            group.store.put(
                Yaml.merge(
                    group.store.get(Store.RESOURCE, "b").orElseThrow(),
                    Yaml.parse(
                        "status: {tracking: {turn: {group: zones, request: {pod: b-1, ticket: 0,"
                            + " holds: true}}}}")));
            for (int pass = 0; pass < 8; pass++) {
              group.pass("b");
              group.kubernetes();
            }
          }
        };

    assertSettles(group);

    assertThat(group.taken).startsWith("a-1", "a-0");
  }

  @Test
  void aPodOfAnotherSetThatFailsUnseenByTheCacheHoldsTheEviction() {
    GroupWorld group = group().edit("a", GroupsTest::next);
    for (int pass = 0; pass < 10 && !isAboutToEvict(group); pass++) {
      group.pass("a");
      group.kubernetes();
    }
    assertThat(isAboutToEvict(group)).isTrue();
    group.watches.heal();
    group.watches.stallAll();

    group.actAs("b-0", Spec.CRASHING).pass("a");

    assertThat(group.taken).isEmpty();
  }

  private static boolean isAboutToEvict(GroupWorld group) {
    return group
        .store
        .get(ApiType.child(Kind.STATEFUL_SET), "a")
        .orElseThrow()
        .at("/spec/updateStrategy/type")
        .asText()
        .equals("OnDelete");
  }

  @Test
  void aWaitingSetIsWokenByAWatchAndNotByItsTimer() {
    GroupWorld group = group().actAs("a-0", Spec.CRASHING).edit("b", GroupsTest::next).seconds(2);
    assertThat(group.pass("b").orElseThrow()).isGreaterThanOrEqualTo(Duration.ofSeconds(30));

    group.actAs("a-0", Spec.GOOD).kubernetes().watches.heal();
    group.watches.woken.clear();
    group.pass("a");

    assertThat(group.watches.woken).contains("b");
  }

  @Test
  void waitingForTheGroupStopsTheDeadline() {
    GroupWorld group = GroupWorld.running(spec -> spec.spec(ROLLS_BACK));
    group.actAs("a-0", Spec.CRASHING).edit("b", GroupsTest::next).seconds(2);

    group.elapse(Duration.ofDays(1)).seconds(2);

    assertWaits(group, "b", "Pod a-0 of StatefulSet a of group zones is not available");
    assertThat(group.ready("b").message()).endsWith("kubectl refloat status -n model msts/a");
    assertSettles(group.actAs("a-0", Spec.GOOD));
    assertThat(group.images("b")).containsOnly(Spec.NEXT);
  }

  @Tag("checks")
  @Test
  void aPodThatIsBackAndFailsItsChecksHoldsEvenAScaleDown() {
    GroupWorld group = GroupWorld.running(spec -> spec.replicas(1).rollout(CHECKS));
    assertSettles(group.edit("b", spec -> spec.replicas(2)));
    group.edit("a", spec -> spec.image(Spec.SICK)).seconds(2);

    group.edit("b", spec -> spec.replicas(1)).seconds(2).elapse(Duration.ofDays(1)).seconds(2);

    assertWaits(group, "b", "Pod a-0 of StatefulSet a of group zones has not passed its checks");
    assertSettles(group.edit("a", GroupsTest::next));
    assertThat(group.taken).containsExactly("a-0", "a-0", "b-1");
  }

  @Tag("checks")
  @Test
  void theLastPodOfARollbackCountsUntilItHasPassedTheChecks() {
    GroupWorld group = GroupWorld.running(spec -> spec.replicas(1).rollout(CHECKS));
    group.edit("a", spec -> spec.image(Spec.SICK)).seconds(2).app.sick.add("a-0");

    group.edit("a", spec -> spec.image(Spec.GOOD)).edit("b", GroupsTest::next).seconds(5);

    assertThat(group.images("a")).containsOnly(Spec.GOOD);
    assertWaits(group, "b", "Pod a-0 of StatefulSet a of group zones has not passed its checks");
    group.app.sick.clear();
    assertSettles(group);
  }

  @Test
  void aReleaseThatWasRolledBackHoldsTheOthersUntilItIsCorrected() {
    GroupWorld group = GroupWorld.running(spec -> spec.spec(ROLLS_BACK));

    group.editAll(spec -> spec.image(Spec.CRASHING)).seconds(2);
    group.elapse(Duration.ofMinutes(5)).seconds(5).elapse(Duration.ofDays(1)).seconds(2);

    assertThat(group.ready("a").reason()).isEqualTo("RolledBack");
    assertThat(group.images("a")).containsOnly(Spec.GOOD);
    assertWaits(group, "b", "The release of StatefulSet a of group zones has failed");
    assertThat(group.taken).containsExactly("a-1");
    assertSettles(group.editAll(GroupsTest::next));
  }

  @Tag("config")
  @Test
  void aBadEditOfASharedConfigMapReachesOnePodAndItsSetCountsAsFailedUntilTheCureBegins() {
    GroupWorld group = group();
    ConfigMaps maps = new ConfigMaps(group.store);
    maps.set("good");
    assertSettles(group.editAll(ConfigMaps::reading));
    group.taken.clear();

    maps.set(ConfigMaps.BAD);
    group.seconds(15).elapse(Duration.ofMinutes(11)).seconds(2);
    maps.set("better");
    group.seconds(3);

    assertThat(group.taken).containsExactly("a-1");
    assertThat(group.ready("a").reason()).isEqualTo("ConfigChanged");
    assertThat(group.workload("a").status().tracking().turn().failed()).isTrue();
    assertSettles(group.seconds(10));
  }

  @Tag("trialpod")
  @Test
  void aFailedTrialPodHoldsTheReleasesOfSetsThatHaveNone() {
    GroupWorld group =
        group().edit("a", spec -> spec.rollout("trialPod: true").image(Spec.UNPULLABLE)).seconds(2);

    assertWaits(
        group.edit("b", GroupsTest::next).seconds(2),
        "b",
        "The release of StatefulSet a of group zones");
  }

  @Test
  void theGroupHoldsNoBrokenPodAndNoCreation() {
    GroupWorld group = group().actAs("a-0", Spec.CRASHING).actAs("b-0", Spec.CRASHING);

    group.edit("b", GroupsTest::next).create("d", spec -> spec).seconds(5);

    assertThat(group.images("b")).containsExactly(Spec.NEXT, Spec.GOOD);
    assertThat(group.workload("d").isReady()).isTrue();
    assertThat(group.taken).isEmpty();
  }

  @Tag("steps")
  @Test
  void aSetThatAwaitsApprovalHoldsTheOthersReleasesButNotTheirScaleDowns() {
    GroupWorld group =
        group()
            .edit("a", spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"))
            .seconds(1);

    group
        .edit("a", GroupsTest::next)
        .seconds(2)
        .edit("b", GroupsTest::next)
        .edit("c", spec -> spec.replicas(1))
        .seconds(2);

    assertWaits(group, "b", "StatefulSet a of group zones finishes its release first");
    assertThat(group.taken).containsExactly("a-1", "c-1");
    String approval = group.workload("a").status().rollout().approval();
    assertSettles(
        group.edit(
            "a",
            spec ->
                spec.metadata("annotations: {refloat.dev/approved: '%s'}".formatted(approval))));
  }

  @Test
  void aSetThatIsPausedSuspendedOrInvalidLosesItsPlaceInTheQueue() {
    for (UnaryOperator<Spec> stop :
        List.<UnaryOperator<Spec>>of(
            spec -> spec.paused(true),
            spec -> spec.suspended(true),
            spec -> spec.rollout("stepz: []"),
            spec -> spec.replicas(0))) {
      GroupWorld group = group().actAs("c-0", Spec.CRASHING).edit("a", GroupsTest::next).seconds(2);
      group.edit("b", GroupsTest::next).edit("a", stop).seconds(2);

      group.actAs("c-0", Spec.GOOD).seconds(5);

      assertThat(group.taken).as("%s", group).containsExactly("b-1", "b-0");
    }
  }

  @Test
  void aSetWhoseNextEditIsHeldDoesNotKeepTheTurn() {
    GroupWorld group = group().actAs("c-0", Spec.CRASHING).edit("a", GroupsTest::next).seconds(2);
    group
        .edit("a", spec -> spec.spec("priorityClassName: none"))
        .edit("b", spec -> spec.replicas(1))
        .seconds(2);

    group.actAs("c-0", Spec.GOOD).seconds(5);

    assertThat(group.taken).containsExactly("b-1");
  }

  @Tag("checks")
  @Test
  void aSetWhoseCheckBeforeAPodFailsKeepsTheTurnUntilItIsPaused() {
    GroupWorld group = group();
    group.app.sick.add("a-1");
    group.edit(
        "a",
        spec -> next(spec).rollout("checks: [{name: safe, when: Before, httpGet: {port: 80}}]"));

    assertWaits(
        group.seconds(2).edit("b", GroupsTest::next).seconds(2),
        "b",
        "It is the turn of StatefulSet a");

    assertThat(group.edit("a", spec -> spec.paused(true)).seconds(3).taken)
        .containsExactly("b-1", "b-0");
  }

  @Tag("scaling")
  @Test
  void aMemberLeavesOnlyInItsSetsTurn() {
    GroupWorld group =
        GroupWorld.running(spec -> spec.rollout("membership: {leave: {command: [leave]}}"));
    group.app.onLeave = (member, peer) -> group.taken.add(member + " leaves");

    assertSettles(group.editAll(spec -> spec.replicas(1)));

    assertThat(group.taken)
        .containsExactly("a-1 leaves", "a-1", "b-1 leaves", "b-1", "c-1 leaves", "c-1");
  }

  @Test
  void aDeletedSetHoldsNobody() {
    GroupWorld group = group().editAll(GroupsTest::next);
    group.edit("a", spec -> spec.image(Spec.CRASHING)).seconds(3);
    assertWaits(group, "b", "Pod a-1 of StatefulSet a");

    assertSettles(group.delete("a"));
  }

  @Tag("recreate")
  @Test
  void inTheGapOfARecreateASetCountsByItsPods() {
    GroupWorld group = group().holdGaps(true).edit("a", spec -> spec.policy("Parallel")).seconds(8);
    assertThat(group.ready("a").reason()).isEqualTo("ReplacementRefused");

    group.lose("a-1").edit("b", GroupsTest::next).seconds(3);

    assertWaits(group, "b", "Pod a-1 of StatefulSet a of group zones does not exist");
    assertSettles(group.holdGaps(false));
  }

  @Test
  void aSetThatLeavesTheGroupCountsUntilItsPodIsBack() {
    GroupWorld group = group().edit("a", spec -> spec.image(Spec.NEVER_READY)).seconds(2);

    group.edit("a", spec -> spec.rollout("group: null")).edit("b", GroupsTest::next).seconds(3);

    assertWaits(group, "b", "Pod a-1 of StatefulSet a");
    assertSettles(group.edit("a", GroupsTest::next));
    assertThat(group.seconds(1).workload("a").status().tracking().turn()).isNull();
  }

  @Test
  void aSetThatJoinsInMidRolloutWaitsFromItsNextPodOn() {
    GroupWorld group = group().edit("a", spec -> spec.rollout("group: null")).seconds(1);
    group.actAs("b-0", Spec.CRASHING).edit("a", spec -> spec.image(Spec.NEVER_READY)).seconds(2);

    group.edit("a", spec -> spec.rollout("group: zones")).actAs("a-1", Spec.GOOD).seconds(2);

    assertWaits(group, "a", "Pod b-0 of StatefulSet b");
    assertThat(group.taken).containsExactly("a-1");
  }

  @Test
  void aPromotionExcusesOnlyThePodsThatWereDown() {
    GroupWorld group = group().actAs("a-0", Spec.CRASHING);
    group.edit("b", spec -> spec.image(Spec.CRASHING)).edit("c", GroupsTest::next).seconds(2);
    group.excused.add("a-0");

    group.promote("b").promote("c").seconds(5);

    assertThat(group.taken).containsExactly("b-1");
    assertWaits(group, "c", "Pod b-1 of StatefulSet b");
  }

  @Tag("leader")
  @Test
  void aSetHoldsTheTurnThroughTheSearchForItsLeader() {
    GroupWorld group = group();
    group.app.leaders.addAll(List.of("a-1", "b-0", "c-1"));

    assertSettles(
        group.editAll(spec -> next(spec).rollout("leader: {httpGet: {port: 80, path: /leader}}")));

    assertThat(group.taken).containsExactly("a-0", "a-1", "b-1", "b-0", "c-0", "c-1");
  }

  @Tag("migration")
  @Test
  void dataMovesOneSetAtATime() {
    GroupWorld group = new GroupWorld();
    group.store.hasVolumes = true;
    GroupWorld.SETS.forEach(name -> group.create(name, Spec::copying));
    assertSettles(group);

    assertSettles(group.editAll(spec -> spec.size("1Gi")));

    assertThat(group.taken).containsExactlyInAnyOrder("a-0", "a-1", "b-0", "b-1", "c-0", "c-1");
  }

  @Test
  void aGroupThatSpansShardsIsStalledAndTakesNoPod() {
    GroupWorld group = group();
    group.shard = Optional.of("shard=one");

    group
        .edit("c", spec -> spec.metadata("labels: {shard: two}"))
        .edit("a", GroupsTest::next)
        .seconds(3);

    assertThat(List.of(group.ready("a"), group.ready("b")))
        .allSatisfy(
            ready -> {
              assertThat(ready.reason()).isEqualTo("GroupSpansShards");
              assertThat(ready.message()).contains("StatefulSet c of group zones");
            });
    assertThat(group.taken).isEmpty();
    assertSettles(group.edit("c", spec -> spec.metadata("labels: {shard: one}")));
  }

  @Tag("resize")
  @Test
  void aResizeThatFailsItsCheckReachesNoOtherSet() {
    GroupWorld group =
        GroupWorld.running(
            spec ->
                spec.sized("100m", "64Mi")
                    .rollout("{inPlace: true, checks: [{name: well, httpGet: {port: 80}}]}"));
    group.app.sick.addAll(List.of("a-1", "b-1", "c-1"));
    // The nodes take a while.
    group.app.sick.forEach(pod -> group.store.resizeAnswers.put(pod, "Deferred"));
    group.editAll(spec -> spec.sized("100m", "128Mi")).seconds(5).store.resizeAnswers.clear();
    group.seconds(10);

    assertThat(group.store.all(ApiType.POD))
        .filteredOn(
            pod -> pod.at("/spec/containers/0/resources/limits/memory").asText().equals("128Mi"))
        .hasSize(1);
  }
}
