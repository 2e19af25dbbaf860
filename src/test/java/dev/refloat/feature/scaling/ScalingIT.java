package dev.refloat.feature.scaling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import org.junit.jupiter.api.Test;

/** Scaling with the real controllers. What is decided when is tested on the model. */
class ScalingIT extends ClusterTest {
  private static final String HOOKS =
      "membership: {leave: {command: [leave]}, join: {command: [join]}}";

  @Test
  void planNamesTheMembersInTheOrderInWhichTheyThenLeaveAndJoin() {
    App db = stage.running(Spec.statefulSet("db").serving().policy("Parallel").rollout(HOOKS));

    assertThat(
            Cli.reading(db.spec().replicas(1).object().toString(), stage, "plan", "-f", "-")
                .orThrow())
        .contains("replicas: 3 -> 1", "members leave, one at a time: db-2 → db-1");
    assertThat(
            Cli.reading(
                    db.spec().spec("ordinals: {start: 1}").object().toString(),
                    stage,
                    "plan",
                    "-f",
                    "-")
                .out())
        .contains("held", "spec.ordinals.start");
    assertThat(db.edit(spec -> spec.replicas(1)).awaitReady().replacedPods())
        .containsExactly("db-2", "db-1");
    assertThat(
            Cli.reading(db.spec().replicas(3).object().toString(), stage, "plan", "-f", "-")
                .orThrow())
        .contains("members join, one at a time: db-1 → db-2");
    db.edit(spec -> spec.replicas(3)).awaitReady();

    assertThat(
            db.events().stream()
                .filter(event -> event.startsWith("Member"))
                .map(event -> event.replaceFirst(" of .*", ""))
                .distinct())
        .containsExactly(
            "MemberLeft: Pod db-2",
            "MemberLeft: Pod db-1",
            "MemberJoined: Pod db-1",
            "MemberJoined: Pod db-2");
    assertAtRest();
  }

  @Test
  void aScaleDownBehindACrashingPodStallsAndSoDoesTheRecreateThatWaitsForIt() {
    App db = stage.running(Spec.statefulSet("db"));
    actAs("db-0", Spec.CRASHING);

    db.awaitBroken("db-0").edit(spec -> spec.replicas(2).spec("progressDeadlineSeconds: 2"));

    assertThat(db.awaitReason(Reason.ProgressDeadlineExceeded)).contains("scale-down", "db-0");
    assertThat(
            db.edit(spec -> spec.policy("Parallel")).awaitReason(Reason.ProgressDeadlineExceeded))
        .contains("scale-down", "db-0");
    db.edit(spec -> spec.spec("progressDeadlineSeconds: null")).lose("db-0").awaitReady();
    assertThat(db.images()).hasSize(2);
  }

  @Test
  void aHelperPodThatIsKeptForItsLogsDoesNotCountAgainstABudget() {
    App db =
        stage.running(
            Spec.statefulSet("db")
                .serving()
                .replicas(2)
                .rollout("membership: {leave: {image: 'app:sick', command: [leave]}}"));
    stage.budget("all", "selector: {}, maxUnavailable: 1");

    db.edit(spec -> spec.replicas(1)).awaitReason(Reason.HookFailing);

    assertThat(stage.list(ApiType.POD, Keys.HELPER_OF))
        .isNotEmpty()
        .allMatch(pod -> Meta.of(pod).controller().isEmpty() && !Meta.of(pod).owners().isEmpty());
    Await.until(
        "the budget to allow a disruption",
        () ->
            stage.find(ApiType.BUDGET, "all").orElseThrow().at("/status/disruptionsAllowed").asInt()
                == 1);
  }
}
