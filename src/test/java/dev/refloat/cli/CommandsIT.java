package dev.refloat.cli;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.PastRelease;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.ClassArchive;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Tools;
import dev.refloat.json.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** status, the rollout commands, and what all commands share. */
class CommandsIT extends ClusterTest {
  @Test
  void statusDrawsTheTreeAndNamesWhatBlocks() {
    App db = stage.running(statefulSet("db").replicas(2));
    String old = db.status().updateRevision();
    String cause = db.setImage(UNPULLABLE).awaitBlock("NewPodsWork");

    assertThat(Cli.run(stage, "status", "msts/db").orThrow())
        .isEqualTo(
            """
            ManagedStatefulSet %s/db  Reconciling (PodNotReady)
            [░░░░░░░░░░░░░░░░░░░░] 0/2 updated and available
            %s
            Gate: Closed, blocked by NewPodsWork
            ├─ revision %s  wanted  app:missing
            │  └─ pod db-1  cannot pull image app:missing for container app
            │     └─ PVC data-db-1  Bound  1Gi
            └─ revision %s  old  app:1
               └─ pod db-0  Ready
                  └─ PVC data-db-0  Bound  1Gi
            """
                .formatted(stage.namespace(), cause, db.status().updateRevision(), old));
  }

  @Test
  void statusWithWatchEndsWithTheOutcomeOfTheRollout() {
    App web = stage.running(deployment("web").replicas(1));

    web.setImage("app:slow-2");
    assertThat(Cli.run(stage, "status", "-w", "deploy/web").orThrow())
        .contains("Reconciling", "Ready (RolledOut)", "█] 1/1");
    assertThat(web.isReady()).isTrue();

    web.setImage(UNPULLABLE);
    Cli late = Cli.run(stage, "status", "--watch", "--timeout=2s");
    assertThat(late.exitCode()).isEqualTo(4);
    // Other tests leave Leases behind, of which it warns.
    assertThat(late.err().lines().filter(line -> !line.startsWith("refloat: warning")))
        .singleElement()
        .asString()
        .startsWith("refloat: ManagedDeployment web is not Ready in time");

    web.edit(spec -> spec.spec("priorityClassName: hihg"));
    Cli stalled =
        Cli.reading(
            Json.write(web.spec().object()), stage, "status", "-w", "-f", "-", "-o", "json");
    assertThat(stalled.exitCode()).isEqualTo(3);
    assertThat(stalled.err()).contains("no PriorityClass with name hihg");

    operator.close();
    web.edit(spec -> spec.image(GOOD).spec("priorityClassName: null"));
    assertThat(Cli.run(stage, "status", "-w", "--timeout=1s").exitCode())
        .as("an old Stalled does not count")
        .isEqualTo(4);
  }

  @Test
  void statusWithNoNameIsATableInWhichTroubleComesFirstAndAPauseShowsAtRest() {
    stage.running(deployment("calm").replicas(1));
    stage.running(statefulSet("forgotten").replicas(1).paused(true));
    App staged =
        stage.running(
            statefulSet("staged").replicas(2).rollout("steps: [{replicas: 1, approval: true}]"));
    App wrong = stage.running(deployment("wrong").replicas(1));
    staged
        .setImage(Spec.NEXT)
        .await(
            "to wait for approval",
            () ->
                staged
                    .ready()
                    .filter(ready -> ready.reason().equals("AwaitingApproval"))
                    .isPresent());
    wrong
        .edit(spec -> spec.spec("priorityClassName: hihg"))
        .await(
            "to stall",
            () -> wrong.ready().filter(ready -> ready.reason().equals("PodRefused")).isPresent());

    assertThat(
            Cli.run(stage, "status")
                .orThrow()
                .replace(stage.namespace(), "prod")
                .replaceAll("(?m) [0-9]+[sm]$", " AGE")
                .replaceAll(" +", " "))
        .isEqualTo(
            """
            NAMESPACE NAME READY STATE STEP WAITS FOR SINCE
            prod mdeploy/wrong 1/1 Stalled - PodRefused AGE
            prod msts/staged 2/2 Reconciling 1/1 AwaitingApproval (StepOpen) AGE
            prod msts/forgotten 1/1 Ready - Paused AGE
            prod mdeploy/calm 1/1 Ready - - -
            """);
  }

  @Test
  void historyTellsHowEachReleaseEndedAndWhoApprovedIt() {
    App web =
        stage.running(
            deployment("web").replicas(2).rollout("steps: [{replicas: 1, approval: true}]"));
    Runnable awaitStep =
        () ->
            web.await(
                "to wait for approval",
                () ->
                    web.ready()
                        .filter(
                            ready ->
                                ready.reason().equals("AwaitingApproval")
                                    && ready.observedGeneration()
                                        == web.resource().at("/metadata/generation").asLong())
                        .isPresent());

    web.edit(
        spec ->
            spec.image(Spec.NEXT)
                .metadata("annotations: {kubernetes.io/change-cause: faster index}"));
    awaitStep.run();
    Cli.run(stage, "promote", "mdeploy/web").orThrow();
    String approved = web.awaitReady().status().updateRevision();
    web.setImage("app:3");
    awaitStep.run();
    Cli.run(stage, "abort", "mdeploy/web").orThrow();
    web.await("to end its release", () -> web.status().history().get(0).outcome() != null);

    assertThat(web.status().history())
        .extracting(PastRelease::outcome)
        .startsWith("Aborted", "Succeeded");
    assertThat(web.status().history().get(1).revision()).isEqualTo(approved);
    assertThat(web.status().history().get(1).approvals())
        .extracting(PastRelease.Approval::manager)
        .containsExactly("refloat-cli");
    assertThat(Cli.run(stage, "history", "mdeploy/web").orThrow())
        .containsPattern(
            "Aborted .*\n\\S+ +\\S+ +2 +Succeeded +step 1 by refloat-cli at \\S+ +faster index");
  }

  @Test
  void statusShowsNativeWorkloadsAndInterpretsNoEscapesInTheirText() {
    stage.running(
        statefulSet("db").replicas(1).asNative().container("image: \"app:\\e[31m@|red x|@\""));

    assertThat(Cli.run(stage, "status", "-w", "statefulsets.apps/db").orThrow())
        .contains("StatefulSet " + stage.namespace() + "/db  Ready", "@|red x|@")
        .doesNotContain("\033");
  }

  @Test
  void aRestartReplacesEachPodOnceAndOutlivesTheNextApply() {
    App db = stage.running(statefulSet("db").replicas(2));

    assertThat(Cli.run(stage, "restart", "msts/db").orThrow()).isEqualTo("msts/db restarted\n");
    db.awaitReady().edit(spec -> spec.spec("minReadySeconds: 0")).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-1", "db-0");
  }

  @Test
  void suspendHoldsAndResumeLiftsItFromResourceAndChild() {
    App db = stage.running(statefulSet("db").replicas(1));

    Cli.run(stage, "suspend", "sts/db").orThrow();
    db.patchChild("metadata: {annotations: {refloat.dev/suspend: 'true'}}");
    db.setImage(NEXT).awaitReason(Reason.Suspended);
    assertThat(Cli.run(stage, "restart", "msts/db").err()).contains("Resume it first");
    assertThat(db.images()).containsExactly(GOOD);

    assertThat(
            Cli.run(stage, "resume", "msts/db", "-o", "json").json().at("/items/0/result").asText())
        .isEqualTo("resumed");
    assertThat(db.awaitReady().images()).containsExactly(NEXT);
  }

  @Test
  void retryTriesARolledBackTemplateAgain() {
    App web = stage.running(deployment("web").replicas(1).spec("recovery: {autoRollback: true}"));
    assertThat(Cli.run(stage, "retry", "mdeploy/web").orThrow()).contains("nothing to retry");
    web.edit(spec -> spec.image(UNPULLABLE).spec("progressDeadlineSeconds: 2"))
        .awaitReason(Reason.RolledBack);
    web.edit(spec -> spec.spec("progressDeadlineSeconds: 600")).awaitReason(Reason.RolledBack);
    assertThat(Cli.run(stage, "restart", "mdeploy/web").err()).contains("was rolled back");

    assertThat(Cli.run(stage, "retry", "mdeploy/web").orThrow()).isEqualTo("mdeploy/web retried\n");

    assertThat(web.awaitReason(Reason.PodNotReady)).contains(UNPULLABLE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "status db | 2 | is not TYPE/NAME",
        "status pod/db | 2 | none of msts",
        "status msts/../x | 2 | cannot be the name",
        "status -w --timeout=5 | 2 | no time such as",
        "restart | 2 | name a workload",
        "status msts/db | 1 | has no ManagedStatefulSet or StatefulSet db",
        "status -w | 1 | found no resource",
        "restart msts/db | 1 | has no ManagedStatefulSet db",
        "status --context prod | 1 | has no context prod",
        "plan -f absent.yaml | 1 | absent.yaml"
      })
  void aCommandReportsAnErrorInOneLine(String command, int exitCode, String words) {
    Cli result = Cli.run(stage, command.split(" "));

    assertThat(result.err()).startsWith("refloat: ").contains(words).hasLineCount(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.exitCode()).isEqualTo(exitCode);
  }

  @Test
  void kubectlRunsAndCompletesThePlugin() {
    stage.running(deployment("web").replicas(1));
    UnaryOperator<Command> installed =
        kubectl ->
            kubectl
                .with("PATH", Path.of("deploy").toAbsolutePath() + ":" + System.getenv("PATH"))
                .with("REFLOAT_JAR", "target/refloat.jar")
                .with("JAVA_HOME", ClassArchive.javaHome())
                .with("XDG_CACHE_HOME", "/dev/null")
                .with("KUBERNETES_MASTER", "https://127.0.0.1:1")
                .with("KUBECONFIG", stage.cluster().kubeconfig());
    Command kubectl = installed.apply(Command.of(Tools.cluster().program("kubectl")));

    assertThat(
            kubectl
                .and(
                    "refloat",
                    "status",
                    "mdeploy/web",
                    "-n",
                    stage.namespace(),
                    "--context",
                    "local")
                .run()
                .orThrow())
        .contains("/web  Ready (RolledOut)", "└─ pod web-")
        .doesNotContain("\033");
    assertThat(kubectl.and("__complete", "refloat", "status", "--wa").run().orThrow())
        .contains("\n--watch\n:0");
    assertThat(kubectl.and("__complete", "refloat", "do").run().orThrow()).contains("\ndoctor\n:0");
    Command.of("bash", "-n")
        .reading(Cli.offline("", "completion", "bash").orThrow())
        .run()
        .orThrow();
  }

  @Test
  void statusWarnsOfAnOperatorThatHasNoReadyPod() {
    stage.running(deployment("web").replicas(1));
    JsonNode down =
        stage
            .apply(
                deployment("refloat")
                    .asNative()
                    .replicas(0)
                    .metadata("labels: {app.kubernetes.io/name: refloat}"))
            .child();
    closing(() -> stage.cluster().delete(down, "Background"));

    for (String command : List.of("status", "status mdeploy/web")) {
      Await.until(
          "the warning",
          () ->
              Cli.run(stage, command.split(" "))
                  .err()
                  .contains("kubectl -n " + stage.namespace() + " describe deployment refloat"));
    }
    assertThat(Cli.run(stage, "status", "deploy/refloat").err())
        .as("of a native workload")
        .isEmpty();
  }

  @Test
  void jsonStaysValidWithControlCharactersInAMessage() {
    App web =
        stage.apply(
            deployment("web").replicas(1).container("image: \"missing\\e[2J\\x01\\b\\\"\""));
    web.awaitReason(Reason.PodNotReady);

    for (String command : List.of("status", "history", "doctor")) {
      assertThat(Cli.run(stage, command, "mdeploy/web", "-o", "json").json().path("items"))
          .as(command)
          .hasSize(1);
    }
  }

  @Test
  void aFileWithANonAsciiNameOpensUnderTheLocaleC(@TempDir Path folder) {
    String script =
        "cd \"$0\" && name=$(printf 'caf\\303\\251.yaml') && cat >\"$name\" && \"$1\" convert -f"
            + " \"$name\" -f .";

    String output =
        Command.of(
                "sh",
                "-c",
                script,
                folder.toString(),
                Path.of("deploy/kubectl-refloat").toAbsolutePath().toString())
            .with("LANG", "C")
            .with("LC_ALL", "C")
            .with("REFLOAT_JAR", Path.of("target/refloat.jar").toAbsolutePath())
            .reading(deployment("web").asNative().object().toString())
            .run()
            .orThrow();

    assertThat(Yaml.parseAll(output)).hasSize(2);
  }
}
