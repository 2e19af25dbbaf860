package dev.refloat.cli;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Await;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ChartRole;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.workload.Child;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class DoctorIT extends ClusterTest {
  @Test
  void doctorFindsEachFaultAndTheCureThatItNamesWorks() {
    stage.running(statefulSet("well").replicas(1).asNative());
    stage.running(statefulSet("ours").replicas(1).claim("metadata: {labels: {version: '1'}}"));
    stage.running(
        statefulSet("versioned")
            .replicas(1)
            .claim("metadata: {labels: {helm.sh/chart: a-1}}")
            .asNative());
    stage.apply(deployment("classless").replicas(0).pod("priorityClassName: hihg").asNative());
    stage.running(
        deployment("surging")
            .replicas(1)
            .container("ports: [{containerPort: 80, hostPort: 80}]")
            .asNative());
    stage.apply(statefulSet("failing").image(CRASHING).asNative()).awaitBroken("failing-0");
    App stuck = stage.running(statefulSet("stuck").replicas(1).asNative());
    stuck.setImage(UNPULLABLE).awaitBroken("stuck-0").setImage(NEXT);
    stuck.await("to be observed", () -> Child.of(Kind.STATEFUL_SET, stuck.child()).observed());
    operator.close();

    Cli doctor = Cli.run(stage, "doctor", "-o", "json");

    assertThat(doctor.exitCode()).isEqualTo(3);
    assertThat(doctor.json().path("examined").asInt()).isEqualTo(6);
    Map<String, String> found =
        doctor
            .json()
            .path("items")
            .valueStream()
            .collect(
                Collectors.toMap(
                    item -> item.path("name").asText() + " " + item.path("problem").asText(),
                    item -> item.path("message").asText()));
    assertThat(found)
        .containsOnlyKeys(
            "versioned VersionInClaimTemplate",
            "classless MissingPriorityClass",
            "surging SurgeMayDeadlock",
            "failing Failing",
            "stuck Stuck");
    assertThat(found.get("stuck Stuck")).contains("cannot pull image", "delete pod stuck-0");

    stage.kubectl("delete", "pod", "stuck-0", "--wait=false").run().orThrow();
    stuck.awaitReady();
    assertThat(Cli.run(stage, "doctor", "sts/stuck").orThrow())
        .isEqualTo("0 finding(s) in 1 native workload(s).\n");
  }

  @Test
  void doctorFindsAWorkloadWhoseNextPodWouldBeRefused() {
    JsonNode account = stage.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: own}}");
    stage.running(statefulSet("ours").replicas(1).pod("serviceAccountName: own"));
    stage.running(deployment("theirs").replicas(1).pod("serviceAccountName: own").asNative());
    assertThat(Cli.run(stage, "doctor").exitCode()).isZero();
    stage.cluster().delete(account, "Background");
    String viewer = ChartRole.kubeconfigWithClusterRole(stage, "view").toString();

    Await.until(
        "the server to miss it",
        () -> Cli.run(stage, "doctor").out().contains("/ours: PodRefused"));

    assertThat(Cli.run(stage, "doctor").out())
        .contains("/theirs: PodRefused", "serviceaccount \"own\" not found");
    assertThat(Cli.offline("", "doctor", "--kubeconfig", viewer, "-n", stage.namespace()).out())
        .contains(
            "/ours: PodRefused", "no ServiceAccount own", "only the ServiceAccounts were checked");
  }

  @Test
  void doctorNeedsNoMoreThanTheRightToViewANamespace() {
    App db = stage.running(statefulSet("db").replicas(1).asNative());
    db.setImage(UNPULLABLE)
        .awaitBroken("db-0")
        .edit(spec -> spec.image(NEXT).pod("priorityClassName: hihg"));
    db.await("to be observed", () -> Child.of(Kind.STATEFUL_SET, db.child()).observed());
    String viewer = ChartRole.kubeconfigWithClusterRole(stage, "view").toString();

    Cli doctor = Cli.offline("", "doctor", "--kubeconfig", viewer, "-n", stage.namespace());

    assertThat(doctor.err()).isEmpty();
    assertThat(doctor.out())
        .contains("/db: Stuck", "Priority classes were not checked", "kubectl refloat status -A");
  }
}
