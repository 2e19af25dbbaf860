package dev.refloat.feature.resize;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Binaries;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * A resize with the real API server and controller. What is decided when is tested on the model.
 */
class ResizeIT extends ClusterTest {

  private static final Spec DB =
      Spec.statefulSet("db").replicas(2).sized("100m", "64Mi").rollout("inPlace: true");

  private String plan(Spec spec) {
    return Cli.reading(Json.write(spec.object()), stage, "plan", "-f", "-").orThrow();
  }

  private static List<String> running(App db, String setting) {
    return db.all(ApiType.POD).stream()
        .map(pod -> pod.at("/status/containerStatuses/0/resources/" + setting).asText())
        .toList();
  }

  @Test
  void podsAreResizedAsPlannedPastABudgetAndKeepWhatALimitRangeGaveThem() {
    assumeTrue(Binaries.resizePods());
    stage.apply(
        "{apiVersion: v1, kind: LimitRange, metadata: {name: defaults}, spec: {limits: [{type:"
            + " Container, default: {cpu: '2'}}]}}");
    App db = stage.running(DB.container("resources: {requests: {memory: null}}"));
    stage.budget("none", "selector: {matchLabels: {app: db}}, maxUnavailable: 0");
    Spec larger = db.spec().container("resources: {limits: {memory: 0.5Gi}}");

    assertThat(plan(larger))
        .contains(
            "pods restarted: none", "pods resized in place, if their nodes have room: db-0, db-1")
        .doesNotContain("warning");
    db.edit(any -> larger).awaitReady();

    db.await(
        "to have one revision",
        () -> {
          JsonNode status = db.child().path("status");
          return status.path("currentRevision").equals(status.path("updateRevision"));
        });
    assertThat(running(db, "requests/memory")).containsExactly("512Mi", "512Mi");
    assertThat(running(db, "limits/cpu")).containsExactly("2", "2");
    assertThat(db.replacedPods()).isEmpty();
    assertThat(plan(DB))
        .contains(
            "pods restarted: db-0, db-1",
            "db-0, db-1: the memory limit of container app goes down");
    assertThat(plan(larger.image(Spec.NEXT))).contains("more than its containers' resources");
  }

  @Test
  void anOperatorThatIsKilledAfterEachWriteRestartsNothing() {
    assumeTrue(Binaries.resizePods());
    App db = stage.running(DB.replicas(1));

    operator.dieAfterWrites(1);
    db.edit(spec -> spec.sized("200m", "128Mi"));
    while (db.awaitReadyOrEndOf(operator)) {
      operator.restart();
      operator.dieAfterWrites(1);
    }

    assertThat(running(db, "limits/memory")).containsExactly("128Mi");
    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void aPodThatItsNodeCannotResizeIsReplaced() {
    assumeTrue(Binaries.resizePods());
    App db = stage.running(DB.replicas(1));

    db.edit(spec -> spec.sized("100m", "1Ti")).awaitReady();

    assertThat(db.replacedPods()).containsExactly("db-0");
    assertThat(stage.kubectl("get", "events").run().orThrow())
        .contains("cannot be resized: its node refuses (Infeasible");
  }

  @Test
  void aServerThatCannotResizeHasThePodsReplacedAndAnEventSaysWhy() {
    assumeFalse(Binaries.resizePods());
    App db = stage.running(DB);

    db.edit(spec -> spec.sized("100m", "128Mi")).awaitReady();

    assertThat(stage.kubectl("get", "events", "--field-selector=reason=PodEvicted").run().orThrow())
        .contains("cannot be resized", "Kubernetes 1.33 or later");
    assertThat(db.replacedPods()).containsExactly("db-1", "db-0");
  }

  @Test
  void aDeploymentRefusesTheField() {
    assertThatThrownBy(() -> stage.apply(Spec.deployment("web").rollout("inPlace: true")))
        .hasMessageContaining("belong to the ReplicaSet of their template");
  }
}
