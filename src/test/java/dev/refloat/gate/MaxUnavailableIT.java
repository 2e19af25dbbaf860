package dev.refloat.gate;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEVER_READY;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Binaries;
import dev.refloat.feature.rollback.RollbackIT;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On a server that drops a StatefulSet's maxUnavailable. */
class MaxUnavailableIT extends ClusterTest {
  static Spec rolling(String policy, String maxUnavailable) {
    return statefulSet("db")
        .minusClaim("data")
        .policy(policy)
        .spec("updateStrategy: {rollingUpdate: {maxUnavailable: %s}}".formatted(maxUnavailable));
  }

  @Test
  void aParallelSetRollsInBatchesAndNeverExceedsThem() {
    App db = stage.running(rolling("Parallel", "34%").replicas(12));

    db.setImage("app:slow-2").awaitReady();

    assertThat(db.fewestReady()).isBetween(8, 10);
    assertThat(db.replacedPods()).hasSize(12).doesNotHaveDuplicates();
    assertThat(db.child().at("/spec/updateStrategy/type").asText()).isEqualTo("RollingUpdate");
    assertThat(db.status().warnings()).isEmpty();
  }

  @Test
  void aDisruptionBudgetLimitsTheBatch() {
    App db = stage.running(rolling("Parallel", "4").replicas(12));
    JsonNode budget =
        stage.apply(
            "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db}, spec:"
                + " {minAvailable: 12, selector: {matchLabels: {app: db}}}}");

    db.setImage(NEVER_READY)
        .await(
            "to name the budget",
            () ->
                db.ready()
                    .filter(ready -> ready.message().contains("PodDisruptionBudget"))
                    .isPresent());

    db.await("to lose a pod", () -> !db.replacedPods().isEmpty()).awaitControllers();
    operator.awaitPasses();
    assertThat(db.replacedPods())
        .as("only the one that Kubernetes takes regardless")
        .containsExactly("db-11");
    stage.cluster().delete(budget, "Background");
    db.await("to take a batch", () -> db.replacedPods().size() == 4);
    assertThat(db.fewestReady()).isEqualTo(8);
  }

  @Test
  void aPodIsDownUntilMinReadySecondsHavePassed() {
    App db = stage.running(rolling("Parallel", "2").replicas(4).spec("minReadySeconds: 6"));

    db.setImage(NEXT).await("to finish", () -> db.images().equals(List.of(NEXT, NEXT, NEXT, NEXT)));

    // Older controllers do not wait for that themselves; then Refloat must have had no part in it.
    if (Binaries.KUBERNETES.startsWith("1.29.")) {
      assertThat(db.events())
          .noneMatch(event -> event.matches("PodEvicted: Evicted pod db-[01] .*"));
      return;
    }
    Function<String, Instant> created = pod -> db.pod(pod).orElseThrow().meta().created();
    assertThat(created.apply("db-1"))
        .isAfterOrEqualTo(
            Collections.min(List.of(created.apply("db-3"), created.apply("db-2"))).plusSeconds(6));
  }

  @Test
  void anOrderedReadySetWarnsAndNamesParallel() {
    App db = stage.running(rolling("OrderedReady", "2"));

    db.setImage(NEXT).awaitReady();

    assertThat(db.fewestReady()).isEqualTo(2);
    assertThat(db.status().warnings())
        .singleElement()
        .asString()
        .contains("maxUnavailable", "set podManagementPolicy to Parallel");
  }

  @ParameterizedTest
  @ValueSource(strings = {"OrderedReady", "Parallel"})
  void recoveryAndRollbackWorkOnAServerThatDropsMaxUnavailable(String policy) {
    recoverAndRollBack(stage, policy, 2);
  }

  static void recoverAndRollBack(Stage stage, String policy, int maxUnavailable) {
    App db =
        stage.running(statefulSet("db").replicas(2).policy(policy).maxUnavailable(maxUnavailable));
    db.setImage(CRASHING).awaitReason(Reason.PodNotReady);
    assertThat(db.setImage(GOOD).awaitReady().images()).containsExactly(GOOD, GOOD);

    RollbackIT.failThenExpire(db, UNPULLABLE);
    assertThat(RollbackIT.awaitRolledBack(db)).contains("cannot pull image");
  }
}
