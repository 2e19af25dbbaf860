package dev.refloat.feature.drains;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.model.GroupWorld;
import dev.refloat.model.Store;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Drains of the sets of a group. The model judges each pod that goes by the pods of the other sets.
 */
@Tag("groups")
class GroupDrainsTest {
  private static final String CHECK = "checks: [{name: well, httpGet: {port: 80}}]";

  @Test
  void drainsOfAllSetsAtOnceTakeOnePodAtATimeAndLeaveNoTurnBehind() {
    GroupWorld group = GroupWorld.running(spec -> spec.rollout(CHECK));
    group.store.timeToStop = Duration.ofSeconds(2);
    List<String> pods = List.of("a-0", "a-1", "b-0", "c-1");
    pods.forEach(group.evictor::drain);

    assertThat(group.seconds(20).taken).as("%s", group).containsExactlyInAnyOrderElementsOf(pods);
    assertThat(GroupWorld.SETS)
        .allMatch(set -> group.workload(set).status().tracking().turn() == null);
    assertThat(GroupWorld.SETS).allMatch(set -> group.pass(set).isEmpty());
  }

  @Test
  void aGrantThatIsNotYetUsedHoldsTheDrainsAndReleasesOfTheOtherSets() {
    GroupWorld group = GroupWorld.running(spec -> spec);
    group.evictor.ask("a-0");
    assertThat(group.seconds(1).evictor.ask("a-0").allowed()).isTrue();

    group.edit("c", spec -> spec.image(Spec.NEXT)).evictor.drain("b-0");
    assertThat(group.seconds(25).taken).isEmpty();
    assertThat(group.evictor.refusals.get("b-0"))
        .contains("Rule GroupHasRoom", "Pod a-0 of StatefulSet a of group zones is being drained");

    assertThat(group.seconds(10).taken).containsExactlyInAnyOrder("b-0", "c-0", "c-1");
  }

  @Test
  void aLaterDrainWaitsUntilTheDrainedPodOfAnotherSetHasPassedItsChecks() {
    GroupWorld group = GroupWorld.running(spec -> spec.rollout(CHECK));
    group.app.sick.add("a-0");
    group.evictor.drain("a-0");
    group.seconds(10).evictor.drain("b-0");

    assertThat(group.seconds(10).taken).containsExactly("a-0");
    assertThat(group.evictor.refusals.get("b-0"))
        .contains("Pod a-0 of StatefulSet a of group zones has not passed its checks");

    group.app.sick.clear();
    assertThat(group.seconds(12).taken).containsExactly("a-0", "b-0");
  }

  @Test
  void aFailingCheckOfAnotherSetsReleaseHoldsADrainOnlyUntilItsDeadline() {
    GroupWorld group =
        GroupWorld.running(spec -> spec.rollout(CHECK).spec("progressDeadlineSeconds: 20"));
    group.edit("a", spec -> spec.image(Spec.SICK)).seconds(2).evictor.drain("b-0");
    assertThat(group.seconds(15).taken).containsExactly("a-1");

    group.excused.add("a-1");
    assertThat(group.seconds(10).taken).containsExactly("a-1", "b-0");
  }

  @Test
  void aDrainThatItsBudgetRefusesTakesNoTurnAndWritesLittle() {
    GroupWorld group = GroupWorld.running(spec -> spec);
    group.store.put(
        Yaml.merge(
            Store.object("policy/v1", "PodDisruptionBudget", "a"),
            Yaml.parse(
                "{spec: {maxUnavailable: 0, selector: {matchLabels: {app: a}}}, status:"
                    + " {disruptionsAllowed: 0}}")));
    group.evictor.drain("a-0");
    int changes = group.seconds(2).store.changes();

    assertThat(group.seconds(5).store.changes() - changes)
        .as("one note for each request")
        .isEqualTo(5);
    assertThat(group.evictor.refusals.get("a-0")).contains("Rule BudgetAllows");
    assertThat(group.workload("a").status().tracking().turn()).isNull();
  }

  @Test
  void aDrainDoesNotWaitForTheEndOfAnotherSetsRelease() {
    GroupWorld group =
        GroupWorld.running(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"));
    group.edit("a", spec -> spec.image(Spec.NEXT)).seconds(2).evictor.drain("b-0");

    assertThat(group.seconds(2).taken).containsExactly("a-1", "b-0");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void drainsAndReleasesTakeTurnsUnderLaggingWatchesAndAnOperatorThatDies(long seed) {
    GroupWorld group = GroupWorld.running(spec -> spec.rollout(CHECK));
    Random dice = new Random(seed);
    group.store.timeToStop = Duration.ofSeconds(1);
    group.watches.lagByChance(seed);
    group.killByChance(Optional.of(dice));
    // Another set's pass, and the evictor, may come between any two requests.
    group.beforeRequest =
        request -> {
          if (dice.nextInt(25) == 0) {
            group.pass(GroupWorld.SETS.get(dice.nextInt(3)));
            group.kubernetes();
          }
        };
    group.edit("a", spec -> spec.image(Spec.NEXT));
    List.of("b-0", "b-1", "c-0").forEach(group.evictor::drain);

    assertThat(group.seconds(40).taken)
        .as("%s", group)
        .containsExactlyInAnyOrder("a-0", "a-1", "b-0", "b-1", "c-0");
  }

  @Test
  void aBeforeCheckThatKeepsFailingHoldsNoDrainOfAnotherSet() {
    GroupWorld group =
        GroupWorld.running(
            spec -> spec.rollout("checks: [{name: idle, when: Before, httpGet: {port: 80}}]"));
    group.app.sick.add("a-1");
    group.edit("a", spec -> spec.image(Spec.NEXT)).seconds(3).evictor.drain("b-0");
    assertThat(group.seconds(5).taken).as("%s", group).containsExactly("b-0");

    group.app.sick.clear();
    assertThat(group.settle()).as("%s", group).isTrue();
  }

  @Test
  void aPromotionExcusesNoPodOfAnotherSetForADrain() {
    GroupWorld group = GroupWorld.running(spec -> spec).actAs("a-0", Spec.CRASHING);
    group.edit("b", spec -> spec.image(Spec.NEXT)).seconds(2).promote("b");
    group.edit("b", spec -> spec.paused(true)).evictor.drain("b-0");

    assertThat(group.seconds(5).taken).isEmpty();
    assertThat(group.evictor.refusals.get("b-0")).contains("Pod a-0 of StatefulSet a");
  }

  @Test
  void aDrainDoesNotLetAWaitingSetPassTheOneThatIsAtItsStep() {
    GroupWorld group = GroupWorld.running(spec -> spec.rollout(CHECK));
    group
        .edit("a", spec -> spec.rollout("steps: [{replicas: 1, approval: true}]").image(Spec.NEXT))
        .seconds(3);
    group.edit("b", spec -> spec.image(Spec.NEXT)).seconds(3).evictor.drain("b-0");

    assertThat(group.seconds(20).taken).as("%s", group).containsExactly("a-1", "b-0");
    assertThat(group.images("b")).containsOnly(Spec.GOOD);
  }

  @Test
  void aDrainDoesNotStartTheDeadlineOfASetThatWaitsForAFailedRelease() {
    GroupWorld group =
        GroupWorld.running(
            spec ->
                spec.replicas(1)
                    .rollout(CHECK)
                    .spec("{progressDeadlineSeconds: 20, recovery: {autoRollback: true}}"));
    group.edit("a", spec -> spec.image(Spec.SICK)).seconds(30);
    group.edit("b", spec -> spec.image(Spec.NEXT)).seconds(3).evictor.drain("b-0");

    assertThat(group.seconds(45).taken).contains("b-0");
    assertThat(group.workload("b").status().tracking().waitsForGroup()).as("%s", group).isTrue();
  }
}
