package dev.refloat.operator.watch;

import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import dev.refloat.cluster.Await;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the running operator sees with no edit to prompt it, and what it does not ask for. */
class WatchIT extends ClusterTest {
  @Test
  void aRestartCostsNoClaimThatWasDeletedAtRest() {
    allowClaimsToGo();
    App db = stage.running(statefulSet("db").replicas(1));

    stage.kubectl("delete", "pvc", "data-db-0", "--wait=false").run().orThrow();
    db.await(
        "to close, with a warning",
        () -> db.closed() && db.status().warnings().toString().contains("data-db-0"));
    stage.kubectl("rollout", "restart", "sts/db").run().orThrow();

    db.awaitBlock("ClaimSurvives");
    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void aLabelThatIsTakenFromAClaimIsPutBack() {
    App db =
        stage.running(statefulSet("db").replicas(1).claim("metadata: {labels: {backup: daily}}"));
    operator.awaitPasses();

    stage.patch(ApiType.CLAIM, "data-db-0", "metadata: {labels: {backup: null}}");

    db.await(
        "to label its claim again", () -> stage.list(ApiType.CLAIM, "backup=daily").size() == 1);
  }

  @Test
  void aLabelThatSomethingKeepsChangingBackIsGivenUpWithAWarning() {
    App db = stage.running(statefulSet("db").replicas(1).claim("metadata: {labels: {tier: a}}"));
    Runnable changeBack =
        () -> stage.patch(ApiType.CLAIM, "data-db-0", "metadata: {labels: {tier: b}}");
    operator.awaitPasses();
    operator.dieAfterWrites(Integer.MAX_VALUE);
    operator.afterEachWrite(changeBack);

    changeBack.run();

    db.await("to warn", () -> db.status().warnings().toString().contains("keeps changing it back"));
    assertThat(operator.writes()).hasSizeLessThan(10);
  }

  @Test
  void aSetThatOutlivesItsResourceStaysClosedOverAClaimThatIsBeingDeleted() {
    allowClaimsToGo();
    App db = stage.running(statefulSet("db").replicas(1).spec("deletionPolicy: Orphan"));
    stage.kubectl("delete", "pvc", "data-db-0", "--wait=false").run().orThrow();
    db.await("to close", () -> db.closed() && db.isReady());

    db.delete("Background");
    operator.awaitLastPass(db);

    assertThat(db.closed()).isTrue();
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void aRolloutThatWaitsAsksOnlyForEvents(Kind kind) {
    App app =
        stage.running(
            kind == Kind.STATEFUL_SET
                ? statefulSet("app").replicas(2).gated()
                : Spec.deployment("app").replicas(2));
    app.setImage(Spec.NEVER_READY)
        .await("to have a new pod", () -> app.images().contains(Spec.NEVER_READY));
    app.awaitControllers();
    operator.awaitPasses();
    List<String> asked = new CopyOnWriteArrayList<>();

    // The end of the wait above has changed the resource, and the namespace is polled for its
    // label.
    operator.beforeEachRequest(
        request -> {
          if (!request.path().matches(".*/(managed[a-z]+/app|namespaces/[^/]+)")) {
            asked.add(request.method() + " " + request.path().replaceAll(".*/", ""));
          }
        });
    Await.until("some passes", () -> Collections.frequency(asked, "GET events") >= 2);

    assertThat(asked).containsOnly("GET events");
  }

  @Test
  void aNewChildMakesRoomForPodsThatTheServersCacheHasNotSeen() {
    operator.freezeServerCache();
    App old = stage.running(statefulSet("db").asNative());
    old.delete("Orphan");
    old.await("to be gone", () -> old.findChild().isEmpty());

    App db = stage.apply(statefulSet("db").spec("replicas: null")).awaitReady();

    assertThat(db.status().replicas()).isEqualTo(3);
    assertThat(db.replacedPods()).isEmpty();
  }
}
