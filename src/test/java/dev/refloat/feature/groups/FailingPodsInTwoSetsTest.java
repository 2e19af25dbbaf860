package dev.refloat.feature.groups;

import static dev.refloat.feature.groups.GroupsTest.CHECKS;
import static dev.refloat.feature.groups.GroupsTest.ROLLS_BACK;
import static dev.refloat.feature.groups.GroupsTest.assertSettles;
import static dev.refloat.feature.groups.GroupsTest.next;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.GroupWorld;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * A Ready pod that fails its checks or cannot join holds the other sets, and must still be cured.
 */
class FailingPodsInTwoSetsTest {
  /** It reaches that pod of both a and b, since the group holds no broken pod. */
  private static void releaseSickImageToPod(GroupWorld group, int ordinal) {
    group.actAs("a-" + ordinal, Spec.CRASHING).actAs("b-" + ordinal, Spec.CRASHING).seconds(1);
    group
        .editAll(spec -> spec.image(Spec.SICK))
        .seconds(3)
        .elapse(Duration.ofMinutes(5))
        .seconds(3);
    assertThat(List.of("a", "b"))
        .allSatisfy(set -> assertThat(group.images(set).indexOf(Spec.SICK)).isEqualTo(ordinal));
  }

  /** Pod a-2 is added, and fails the checks until it is replaced. */
  private static void addFailingMember(GroupWorld group) {
    group.app.sick.add("a-2");
    group.edit("a", spec -> spec.replicas(3)).seconds(3).failChecks("a-2").app.sick.clear();
  }

  @Tag("checks")
  @Tag("scaling")
  @Test
  void aMemberThatCannotJoinAndAFailingPodOfAnotherSetAreBothReplaced() {
    GroupWorld group = GroupWorld.running(spec -> spec.rollout(CHECKS));
    addFailingMember(group.edit("b", spec -> spec.image(Spec.SICK)).seconds(3));

    assertSettles(group.editAll(GroupsTest::next));

    assertThat(group.taken.subList(0, 3)).containsExactlyInAnyOrder("b-1", "b-1", "a-2");
  }

  @Tag("scaling")
  @Test
  void scaleUpsWhoseMembersCannotJoinCanAllBeWithdrawn() {
    GroupWorld group =
        GroupWorld.running(spec -> spec.rollout("membership: {join: {command: [join]}}"));
    group.app.failingHooks.add("join");
    group.editAll(spec -> spec.replicas(3)).seconds(3);

    assertSettles(group.editAll(spec -> spec.replicas(2)));

    assertThat(group.taken).containsExactlyInAnyOrder("a-2", "b-2", "c-2");
  }

  @Tag("checks")
  @Tag("scaling")
  @Tag("steps")
  @Test
  void aMemberThatCannotJoinIsReplacedAheadOfAReleaseOnlyWhenThatReleaseWaitsForIt() {
    GroupWorld group =
        GroupWorld.running(
            spec -> spec.rollout(CHECKS).rollout("steps: [{replicas: 1, pauseSeconds: 30}]"));
    addFailingMember(group.edit("b", GroupsTest::next).seconds(3));

    group.edit("a", GroupsTest::next).seconds(3);

    assertThat(group.taken).containsExactly("b-1");
    assertSettles(group);
    assertThat(group.taken).startsWith("b-1", "a-2");
  }

  @Tag("checks")
  @Tag("scaling")
  @Test
  void failingPodsOfTwoSetsAreReplacedBeforeTheirScaleDownsTakeAHealthyOne() {
    GroupWorld group = GroupWorld.running(spec -> spec.replicas(3).rollout(CHECKS));
    releaseSickImageToPod(group, 0);

    assertSettles(group.editAll(spec -> next(spec).replicas(2)));

    assertThat(group.taken.subList(0, 2)).containsExactlyInAnyOrder("a-0", "b-0");
  }

  @Tag("checks")
  @Tag("recreate")
  @Test
  void setsThatMustEachRestartAHealthyPodBeforeTheirFailingOneStallWithAWayOut() {
    GroupWorld group = GroupWorld.running(spec -> spec.rollout(CHECKS));
    releaseSickImageToPod(group, 1);

    group
        .editAll(spec -> next(spec).plusClaim("logs"))
        .seconds(5)
        .elapse(Duration.ofHours(1))
        .seconds(2);

    assertThat(group.taken).isEmpty();
    assertThat(group.ready("a").message())
        .contains("Pods a-1 and b-1 of group zones both count as down")
        .endsWith("promote --full -n model msts/a");
    group.excused.add("b-1");
    assertSettles(group.promote("a"));
  }

  @Tag("checks")
  @Tag("recreate")
  @Test
  void aDeadlockedGroupThatSpansShardsReportsGroupSpansShards() {
    GroupWorld group = GroupWorld.running(spec -> spec.rollout(CHECKS));
    group.shard = Optional.of("shard=one");
    releaseSickImageToPod(group, 1);
    group.editAll(spec -> next(spec).plusClaim("logs")).seconds(5);

    group.edit("c", spec -> spec.metadata("labels: {shard: two}")).seconds(3);

    assertThat(group.ready("a").reason()).isEqualTo("GroupSpansShards");
  }

  @Tag("checks")
  @Tag("scaling")
  @Test
  void aMemberThatCannotJoinCountsAsDownUntilItsWithdrawnScaleUpHasRemovedIt() {
    GroupWorld group = GroupWorld.running(spec -> spec.rollout(CHECKS));
    addFailingMember(group.edit("b", spec -> spec.image(Spec.SICK)).seconds(3));

    group.edit("a", spec -> spec.replicas(2).paused(true)).seconds(3);
    assertThat(group.workload("a").status().tracking().turn().away()).containsExactly("a-2");

    group.edit("a", spec -> spec.paused(false)).seconds(3);
    assertThat(group.taken).containsExactly("b-1", "a-2");
  }

  @Tag("checks")
  @Tag("scaling")
  @Test
  void aMemberThatCannotJoinIsReplacedWhenAnotherSetsRollbackWaitsForIt() {
    GroupWorld group = GroupWorld.running(spec -> spec.rollout(CHECKS));
    group.app.sick.add("b-0");
    addFailingMember(group.edit("b", spec -> next(spec).spec(ROLLS_BACK)).seconds(3));
    group.elapse(Duration.ofMinutes(2)).seconds(3);
    assertThat(group.images("b")).containsExactly(Spec.GOOD, Spec.NEXT);

    group.edit("a", spec -> spec.image("app:3")).seconds(30);

    assertThat(group.images("b")).containsOnly(Spec.GOOD);
    assertThat(group.images("a")).containsExactly(Spec.GOOD, Spec.GOOD, "app:3");
  }
}
