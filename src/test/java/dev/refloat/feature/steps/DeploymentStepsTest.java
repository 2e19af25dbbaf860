package dev.refloat.feature.steps;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.fixture.Spec;
import dev.refloat.model.Application;
import dev.refloat.model.DeploymentWorld;
import dev.refloat.model.Fields;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A Deployment's extra pods, and a template that somebody else writes to it. */
class DeploymentStepsTest {
  private static final String CHECK =
      "checks: [{name: well, httpGet: {port: 80}, failureLimit: 1}]";

  @Test
  void extraPodsGoOnlyAsTheDeploymentsOwnMakeUpForThem() {
    DeploymentWorld web =
        new DeploymentWorld(spec -> spec.rollout("steps: [{replicas: 2, approval: true}]"));
    web.edit(spec -> spec.image(Spec.NEXT)).rounds(8).approve();

    for (int round = 0; round < 12; round++) {
      long own =
          web.ownPods().stream()
              .filter(pod -> Fields.healthy(pod) && Application.image(pod).equals(Spec.NEXT))
              .count();
      assertThat(own + web.rounds(1).extraPods().size()).isGreaterThanOrEqualTo(2);
    }

    assertThat(web.settle()).isTrue();
    assertThat(web.extraPods()).isEmpty();
  }

  @Test
  void aTemplateThatSomebodyWritesToTheDeploymentPassesItsChecksAndCanBeAborted() {
    DeploymentWorld web =
        new DeploymentWorld(spec -> spec.rollout(CHECK).spec("recovery: {autoRollback: true}"));
    List<ObjectNode> before = web.ownPods();
    web.app.sick.addAll(List.of("db-3", "db-4"));

    web.reload("2").rounds(10);

    assertThat(web.message()).contains("CheckFailed", "written to the Deployment", "abort");
    assertThat(web.ownPods()).containsAll(before);
    assertThat(web.user.abort()).isTrue();
    assertThat(web.settle()).isTrue();
    assertThat(web.ownPods()).isEqualTo(before);
    assertThat(web.deployment().at("/spec/paused").asBoolean()).isFalse();
  }

  @Test
  void withNoSurgeAFailingCheckReachesOnePod() {
    DeploymentWorld web =
        new DeploymentWorld(
            spec ->
                spec.rollout(CHECK)
                    .spec("strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}"));
    web.edit(spec -> spec.image(Spec.SICK));

    for (int round = 0; round < 12; round++) {
      web.pass().pass().pass().kubernetes();
    }

    assertThat(web.reason()).isEqualTo("CheckFailed");
    assertThat(web.images()).containsOnlyOnce(Spec.SICK);
  }

  @Test
  void atZeroThereIsNoExtraPodAndTheOldTemplateWakes() {
    DeploymentWorld web =
        new DeploymentWorld(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"));

    assertThat(
            web.edit(spec -> spec.image(Spec.NEXT))
                .rounds(8)
                .edit(spec -> spec.replicas(0))
                .rounds(8)
                .store
                .pods())
        .isEmpty();

    assertThat(web.edit(spec -> spec.replicas(3)).rounds(10).images())
        .containsExactly(Spec.GOOD, Spec.GOOD, Spec.GOOD);
    assertThat(web.reason()).isEqualTo("AwaitingApproval");
  }

  @Test
  void theExtraPodOfAnEarlierReleaseGoesBeforeTheNextOneComes() {
    DeploymentWorld web =
        new DeploymentWorld(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"));
    web.edit(spec -> spec.image("app:2")).rounds(10).edit(spec -> spec.image("app:3"));

    for (int round = 0; round < 10; round++) {
      assertThat(web.rounds(1).extraPods()).hasSizeLessThan(2);
    }

    assertThat(web.extraPods()).singleElement().asString().contains("app:3");
  }

  @Test
  void scalingDoesNotSpreadATemplateThatSomebodyWroteToTheDeployment() {
    DeploymentWorld web =
        new DeploymentWorld(spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"));
    assertThat(web.reload("2").kubernetes().rounds(10).reason()).isEqualTo("AwaitingApproval");

    assertThat(web.edit(spec -> spec.replicas(8)).rounds(5).message())
        .contains("The scale-up to 8 waits");
    assertThat(web.deployment().at("/spec/replicas").asInt()).isEqualTo(3);

    web.edit(spec -> spec.replicas(0)).rounds(8).edit(spec -> spec.replicas(3)).rounds(12);
    assertThat(web.deployment().at("/spec/template/metadata/annotations").has("settings"))
        .isFalse();
    assertThat(web.workload().isReady()).as(web.message()).isTrue();
  }
}
