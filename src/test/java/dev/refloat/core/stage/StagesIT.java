package dev.refloat.core.stage;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.SICK;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.RolloutStatus;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.operator.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stages with the real controllers. What is decided when is tested on the model. */
class StagesIT extends ClusterTest {
  private static final String ALL =
      """
      trialPod: true
      steps: [{replicas: 1, approval: true}, {replicas: 50%, approval: true}]
      checks:
        - {name: serves, httpGet: {port: stand-in}}
        - {name: writes, run: {command: [write]}}
      """;
  private static final String CANARY = "steps: [{replicas: 1, approval: true}]";

  private static Spec app(Kind kind) {
    return (kind == Kind.STATEFUL_SET ? Spec.statefulSet("app") : Spec.deployment("app")).serving();
  }

  private List<String> helpers() {
    return Stream.of(ApiType.POD, ApiType.REPLICA_SET)
        .flatMap(type -> stage.list(type, Keys.HELPER_OF).stream())
        .map(object -> Meta.of(object).name())
        .toList();
  }

  private static long count(App app, String image) {
    return app.images().stream().filter(image::equals).count();
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void anOperatorThatIsKilledAfterEachWriteSkipsNoStageAndLeavesNoHelper(Kind kind) {
    App app = stage.running(app(kind).rollout(ALL));
    List<Long> updatedAtApproval = new ArrayList<>();
    String approved = "";

    operator.dieAfterWrites(1);
    app.setImage(NEXT);
    for (int stops = 0; !app.isReady(); stops++) {
      assertThat(stops).as("stops, after %s", operator.writes()).isLessThan(60);
      String last = approved;
      Supplier<Optional<String>> approval =
          () ->
              Optional.ofNullable(app.status().rollout())
                  .map(RolloutStatus::approval)
                  .filter(value -> !value.equals(last));
      app.await(
          "to wait, be Ready or lose its operator",
          () -> operator.dead() || app.isReady() || approval.get().isPresent());
      if (operator.dead()) {
        operator.close();
        operator.startForWrites(1);
      } else if (approval.get().isPresent()) {
        approved = approval.get().orElseThrow();
        updatedAtApproval.add(count(app, NEXT));
        assertThat(count(app, GOOD))
            .isEqualTo(kind == Kind.DEPLOYMENT ? 3 : 3 - updatedAtApproval.size());
        Cli.run(stage, "promote", kind.shortName() + "/app").orThrow();
      }
    }

    assertThat(updatedAtApproval).containsExactly(1L, 2L);
    app.await(
        "to have no other pod",
        () -> helpers().isEmpty() && app.images().equals(List.of(NEXT, NEXT, NEXT)));
    assertThat(app.status().tracking().stages().tasks())
        .extracting("last.result")
        .containsExactly("Passed", "Passed");
    assertThat(app.fewestReady()).isEqualTo(kind == Kind.DEPLOYMENT ? 3 : 2);
  }

  @Test
  void theCommandsShowTheStagesAndAWaitWritesNothing() {
    App db =
        stage.running(
            app(Kind.STATEFUL_SET)
                .rollout(ALL)
                .rollout("leader: {httpGet: {port: 18080, path: /leader}}"));
    actAs("app-2", "leads");
    assertThat(
            Cli.reading(db.spec().image(NEXT).object().toString(), stage, "plan", "-f", "-")
                .orThrow())
        .contains(
            "order: app-2 → app-1 → app-0",
            "first a trial pod",
            "step 2: 2 pod(s), then an approval",
            "check writes: after",
            "the leader last");

    db.setImage(UNPULLABLE).awaitReason(Reason.TrialFailed);
    assertThat(Cli.run(stage, "promote", "msts/app").err())
        .contains("no step of msts/app waits", "cannot pull image");
    db.setImage(NEXT).awaitReason(Reason.AwaitingApproval);

    assertThat(db.replacedPods()).containsExactly("app-1");
    assertThat(Cli.run(stage, "status", "msts/app").orThrow())
        .contains(
            "Trial: Passed",
            "Steps: ● 1 pod (AwaitingApproval) → ○ 2 pods",
            "Check writes: Passed on app-1",
            "Leader: app-2");
    assertAtRest();
  }

  @Test
  void aDeploymentsBadReleaseCostsNoOldPod() {
    App web =
        stage.running(
            app(Kind.DEPLOYMENT)
                .spec("recovery: {autoRollback: true}")
                .rollout("checks: [{name: writes, run: {command: [write]}, failureLimit: 1}]"));
    List<String> pods = web.identities(ApiType.POD);

    assertThat(web.setImage(SICK).awaitReason(Reason.RolledBack))
        .contains("Check writes fails on pod app-canary-");

    web.await(
        "to lose its canary", () -> web.identities(ApiType.POD).equals(pods) && !web.closed());
    assertThat(helpers()).singleElement().asString().startsWith("app-check-");
    assertThat(operator.metrics()).containsPattern("refloat_check_failures_total\\S+ 1.0");
    web.setImage(GOOD)
        .awaitReady()
        .await("to lose the failed check's pod", () -> helpers().isEmpty());
  }

  @Test
  void aDeploymentsCanaryFollowsEditsAndCommands() {
    App web = stage.running(app(Kind.DEPLOYMENT).replicas(2).rollout(CANARY));
    assertThat(web.setImage(Spec.CRASHING).awaitReason(Reason.PodNotReady))
        .contains("Canary pod", "crashes");

    web.setImage(NEXT).awaitReason(Reason.AwaitingApproval);
    web.edit(spec -> spec.replicas(3))
        .await(
            "to scale on the old template",
            () -> count(web, GOOD) == 3 && web.images().size() == 4);
    assertThat(Cli.run(stage, "status", "mdeploy/app").orThrow())
        .containsPattern("revision app-canary-\\S+ +wanted +app:2");

    web.edit(spec -> spec.rollout("{steps: null, stpes: []}")).awaitReason(Reason.SpecRefused);
    web.edit(spec -> spec.rollout("stpes: null").rollout(CANARY))
        .awaitReason(Reason.AwaitingApproval);

    Cli.run(stage, "abort", "mdeploy/app").orThrow();
    web.await("to lose its canary", () -> helpers().isEmpty());
    Cli.run(stage, "retry", "mdeploy/app").orThrow();
    web.awaitReason(Reason.AwaitingApproval);
    assertThat(count(web, GOOD)).isEqualTo(3);

    Cli.run(stage, "promote", "--full", "mdeploy/app").orThrow();
    web.awaitReady()
        .await("to have no other pod", () -> web.images().equals(List.of(NEXT, NEXT, NEXT)));
  }

  @Test
  void stepsThatAreAddedToAPausedDeploymentApplyToItsPendingTemplate() {
    App web = stage.running(app(Kind.DEPLOYMENT).replicas(1));
    web.edit(spec -> spec.spec("paused: true").image(NEXT)).awaitReason(Reason.Paused);

    web.edit(spec -> spec.rollout(CANARY)).awaitReason(Reason.Paused);
    web.edit(spec -> spec.spec("paused: null")).awaitReason(Reason.AwaitingApproval);

    assertThat(web.images()).containsExactlyInAnyOrder(GOOD, NEXT);
  }

  @Test
  void aDeploymentsNewSelectorWaitsForTheStep() {
    App web = stage.running(app(Kind.DEPLOYMENT).replicas(1).rollout(CANARY));

    web.edit(
            spec ->
                spec.image(NEXT)
                    .spec(
                        "{selector: {matchLabels: {tier: a}}, template: {metadata: {labels: {tier:"
                            + " a}}}}"))
        .awaitReason(Reason.AwaitingApproval);

    assertThat(web.images()).containsExactlyInAnyOrder(GOOD, NEXT);
    web.delete("Background");
    web.await("to take its canary along", () -> helpers().isEmpty());
  }

  @Test
  void aHostPortGetsTheWarningThatASurgeMayDeadlock() {
    App web =
        stage.running(
            Spec.deployment("web")
                .replicas(1)
                .spec("strategy: {rollingUpdate: {maxUnavailable: 1}}")
                .container("ports: [{containerPort: 80, hostPort: 80}]")
                .rollout(CANARY));
    assertThat(web.status().warnings())
        .singleElement()
        .asString()
        .contains("SurgeMayDeadlock", "host port 80");
  }

  @Test
  void podsThatNeverAnswerDelayNoOtherWorkload() {
    String check =
        "checks: [{name: serves, when: Before, httpGet: {port: 18080, timeoutSeconds: 60}}]";
    List<App> hanging =
        IntStream.rangeClosed(0, Settings.DEFAULT_WORKERS)
            .mapToObj(
                index ->
                    stage.apply(
                        Spec.deployment("slow" + index)
                            .replicas(1)
                            .serving()
                            .image("app:hangs")
                            .rollout(check)))
            .toList();
    hanging.forEach(app -> app.awaitReady().setImage(NEXT));
    hanging.forEach(app -> app.awaitBlock("ChecksPass"));

    stage
        .running(Spec.deployment("other").replicas(1).serving().rollout(check))
        .setImage(NEXT)
        .awaitReady();

    assertThat(hanging)
        .allSatisfy(
            app ->
                assertThat(app.status().rollout().checks())
                    .extracting("result")
                    .containsExactly("Pending"));
  }

  @Test
  void aPrometheusCheckWithNoServerHoldsBeforeAnyPodGoes() {
    App db =
        stage.running(
            Spec.statefulSet("db")
                .replicas(1)
                .rollout("checks: [{name: up, prometheus: {query: up}}]"));

    assertThat(db.setImage(NEXT).awaitReason(Reason.CheckCannotRun))
        .contains("Check up cannot run", "--prometheus-url");

    assertThat(db.replacedPods()).isEmpty();
  }
}
