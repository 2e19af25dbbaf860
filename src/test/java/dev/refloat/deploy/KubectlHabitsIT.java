package dev.refloat.deploy;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Warning;
import dev.refloat.cluster.Await;
import dev.refloat.feature.rollback.RollbackIT;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ChartPolicies;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.workload.Child;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The rows of docs/habits.md, each with the real kubectl. */
public class KubectlHabitsIT extends ClusterTest {
  private static final Spec DB = statefulSet("db").replicas(1);

  @Test
  @DisplayName("kubectl get")
  void kubectlGetShowsReadyAsAFractionAndStatusCountsOldPods() {
    App db = stage.running(statefulSet("db").spec("updateStrategy: {type: OnDelete}"));
    db.setImage(NEXT)
        .awaitMessage("3 of 3 pod(s) still have an old template: the strategy is OnDelete");
    db.edit(spec -> spec.spec("updateStrategy: null").partition(2))
        .awaitMessage("2 of 3 pod(s) still have an old template: lower the partition of 2");
    assertThat(db.isReady()).isTrue();

    actAs("db-2", Spec.CRASHING);

    db.await("to count", () -> db.status().readyReplicas() == 2);
    assertThat(kubectl("get", "msts")).containsPattern("db +2/3 ");
    assertThat(kubectl("get", "sts")).containsPattern("db +2/3 ");
  }

  @Test
  @DisplayName("kubectl rollout status")
  void kubectlRolloutStatusAndRefloatStatusBothWaitForARollout() {
    App db = stage.running(DB).setImage("app:slow-1");
    db.await("to be updated", () -> db.child().toString().contains("slow-1"));

    assertThat(kubectl("rollout", "status", "sts/db")).contains("complete");
    Cli.run(stage, "status", "--watch", "msts/db").orThrow();
    assertThat(db.images()).containsExactly("app:slow-1");
  }

  @Test
  @DisplayName("kubectl rollout history")
  void kubectlRolloutHistoryAndRefloatHistoryBothListTheRevisions() {
    stage.running(DB).setImage(NEXT).awaitReady();

    assertThat(kubectl("rollout", "history", "sts/db")).containsPattern("(?s)\n1 .*\n2 ");
    assertThat(Cli.run(stage, "history", "msts/db").orThrow()).contains("containers[app].image");
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  @DisplayName("kubectl rollout restart")
  void eachRestartReplacesEachPodOnceWhicheverCommandGaveTheLast(Kind kind) {
    App app = stage.running(RollbackIT.app(kind).replicas(2));
    String name = "/" + app.name();
    Runnable ours = () -> Cli.run(stage, "restart", kind.shortName() + name).orThrow();
    Runnable theirs = () -> kubectl("rollout", "restart", kind.nativeKind() + name);

    int replaced = 0;
    for (Runnable restart : List.of(ours, theirs, ours)) {
      restart.run();
      int wanted = replaced += 2;
      app.await(
          "to restart",
          () ->
              app.replacedPods().size() == wanted
                  && app.isReady()
                  && Child.of(kind, app.child()).countsAllAvailable());
    }
    theirs.run();
    app.await(
        "to restart",
        () -> app.replacedPods().size() == 8 && Child.of(kind, app.child()).countsAllAvailable());
    JsonNode mark = app.child().at("/spec/template/metadata/annotations");

    assertThat(app.setImage(NEXT).awaitReady().child().at("/spec/template/metadata/annotations"))
        .isEqualTo(mark);
    assertThat(app.events()).noneMatch(event -> event.startsWith("Edit"));
  }

  @Test
  @DisplayName("kubectl rollout undo")
  void kubectlRolloutUndoIsRevertedWithAWarningAndRefloatUndoLasts() {
    App db = stage.running(DB.gated()).setImage(NEXT).awaitReady().startAfresh();

    assertThat(warned("rollout", "undo", "sts/db")).contains("kubectl refloat undo");

    assertThat(db.awaitWarning(Warning.Cause.EditUndone))
        .contains(
            "kubectl changed spec.template.spec.containers[app].image of StatefulSet db",
            "put that back")
        .endsWith("kubectl refloat undo -n " + stage.namespace() + " msts/db");
    assertThat(db.awaitEvent("EditUndone")).contains("containers[app].image");
    assertThat(db.awaitReady().replacedPods()).isEmpty();
    Cli.run(stage, "undo", "msts/db").orThrow();
    assertThat(db.awaitReady().images()).containsExactly(GOOD);
    assertThat(db.status().warnings()).isEmpty();
  }

  @Test
  @DisplayName("kubectl rollout pause")
  void kubectlRolloutPauseIsKeptWithAWarning() {
    App web = stage.running(deployment("web").replicas(1));

    assertThat(warned("rollout", "pause", "deploy/web")).contains("mdeploy/web");

    assertThat(web.awaitWarning(Warning.Cause.EditKept))
        .contains("kubectl-rollout changed spec.paused", "kubectl refloat pause");
    kubectl("rollout", "resume", "deploy/web");
    web.await("to drop the warning", () -> web.status().warnings().isEmpty());
  }

  @Test
  @DisplayName("kubectl set image")
  void kubectlSetImageIsRevertedWithAWarning() {
    App web = stage.running(deployment("web").replicas(1));

    assertThat(warned("set", "image", "deploy/web", "app=" + NEXT)).contains("kubectl edit");

    assertThat(web.awaitWarning(Warning.Cause.EditUndone))
        .startsWith(
            "kubectl-set changed spec.template.spec.containers[app].image of Deployment web,")
        .endsWith("kubectl edit -n " + stage.namespace() + " mdeploy/web");
    web.await("to return", () -> web.images().equals(List.of(GOOD)) && web.isReady());
    assertAtRest();
  }

  @Test
  @DisplayName("kubectl set env")
  void aVariableFromKubectlSetEnvIsKeptWithAWarningUntilTheResourceHasIt() {
    App db = stage.running(DB);

    assertThat(warned("set", "env", "sts/db", "PASSWORD=hunter2")).contains("msts/db");

    assertThat(db.awaitWarning(Warning.Cause.EditKept))
        .contains(
            "kubectl-set changed spec.template.spec.containers[app].env[PASSWORD] of", "is kept")
        .doesNotContain("hunter2");
    db.edit(spec -> spec.container("env: [{name: PASSWORD, value: hunter2}]")).awaitReady();
    assertThat(db.status().warnings()).isEmpty();
    kubectl("set", "env", "sts/db", "PASSWORD=other");
    assertThat(db.awaitWarning(Warning.Cause.EditUndone)).contains("env[PASSWORD].value");
  }

  @Test
  @DisplayName("kubectl edit")
  void oneEditOfTheChildCanBePartlyRevertedAndPartlyKept() {
    App db = stage.running(DB.spec("minReadySeconds: 0"));

    stage
        .kubectl("edit", "sts/db")
        .with(
            "KUBE_EDITOR",
            "sed -i -e s/image:.app:1/image:\\ app:2/ -e s/^..revisionHistoryLimit:.10/\\ \\"
                + " revisionHistoryLimit:\\ 10\\\\n"
                + "\\ \\ minReadySeconds:\\ 1/ -e s/dnsPolicy:.ClusterFirst/dnsPolicy:\\ Default/")
        .run()
        .orThrow();

    assertThat(db.awaitWarning(Warning.Cause.EditUndone))
        .startsWith(
            "kubectl-edit changed spec.minReadySeconds, spec.template.spec.containers[app].image"
                + " of");
    assertThat(db.awaitWarning(Warning.Cause.EditKept))
        .startsWith("kubectl-edit changed spec.template.spec.dnsPolicy of");
  }

  @Test
  @DisplayName("kubectl scale")
  void scalingTheChildIsRevertedOnlyIfTheResourceSetsReplicas() {
    App web = stage.running(deployment("web").replicas(1));

    assertThat(warned("scale", "deploy/web", "--replicas=2")).contains("kubectl scale -n");

    assertThat(web.awaitWarning(Warning.Cause.EditUndone))
        .contains("kubectl changed spec.replicas")
        .endsWith(" mdeploy/web --replicas=2");
    kubectl("scale", "mdeploy/web", "--replicas=2");
    web.await("to scale", () -> web.isReady() && web.status().readyReplicas() == 2);

    App free = stage.running(deployment("free").spec("replicas: null"));
    assertThat(kubectl("scale", "deploy/free", "--replicas=2")).doesNotContain("Warning");
    assertThat(free.awaitWarning(Warning.Cause.EditKept)).contains("spec.replicas");
  }

  @Test
  @DisplayName("kubectl delete")
  void aDeletedChildReturnsOnItsClaims() {
    App db = stage.running(DB);
    String first = db.childUid();

    kubectl("delete", "sts/db", "--wait=false");

    db.await(
        "to return",
        () -> db.findChild().filter(child -> !Meta.of(child).uid().equals(first)).isPresent());
    kubectl("delete", "msts/db");
    db.await("to go", () -> db.findChild().isEmpty());
  }

  private String kubectl(String... arguments) {
    return stage.kubectl(arguments).run().orThrow();
  }

  /** What kubectl prints at the prompt, once the chart's policies are in force. */
  private String warned(String... arguments) {
    ChartPolicies.cover(stage);
    String target =
        Stream.of(arguments).filter(word -> word.contains("/")).findFirst().orElseThrow();
    String[] probe =
        arguments[0].equals("scale")
            ? arguments
            : new String[] {"patch", target, "-p", "{\"spec\":{\"minReadySeconds\":9}}"};
    Await.until(
        "the policy",
        () -> stage.kubectl(probe).and("--dry-run=server").run().orThrow().contains("Warning"));
    return kubectl(arguments)
        .lines()
        .filter(line -> line.startsWith("Warning") && line.contains("Refloat manages"))
        .collect(joining());
  }
}
