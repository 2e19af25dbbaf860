package dev.refloat.operator.watch;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ChartRole;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.operator.Pass;
import dev.refloat.operator.Subject;
import dev.refloat.operator.execute.Calls;
import dev.refloat.operator.report.Metrics;
import dev.refloat.task.http.HttpProbes;
import dev.refloat.workload.Node;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Passes go one by one on a real server, with watches that tell of the resource and the
 * StatefulSet, and of nothing else.
 */
class StaleCacheIT extends ClusterTest {
  private final List<String> listedFromEtcd = new ArrayList<>();
  private final Cache cache = new Cache((type, namespace) -> true, Instant::now, subject -> {});
  private final Pass pass =
      new Pass(
          this::send,
          Instant::now,
          new Metrics(),
          new Calls(new HttpProbes(Optional.empty())::ask),
          "",
          cache,
          Pass.Scheduling.ALONE);
  private Api asOperator;
  private App db;

  @BeforeEach
  void runASetThenFillTheCache() {
    // A pod that is made to linger must not become overdue.
    db = stage.running(statefulSet("db").replicas(2).pod("terminationGracePeriodSeconds: 600"));
    operator.close();
    asOperator = ChartRole.api(stage);
    pass();
  }

  @Test
  void anOpenRolloutStartsWithNoListOfPodsFromEtcd() {
    listedFromEtcd.clear();
    db.setImage(NEXT);
    pass();

    assertThat(db.reason()).isEqualTo(Reason.Applying.name());
    assertThat(listedFromEtcd).containsExactly("poddisruptionbudgets");
  }

  @Test
  void anOpenRolloutDoesNotStartPastAClaimThatWasDeletedUnseen() {
    allowClaimsToGo();
    stage.kubectl("delete", "pvc", "data-db-1", "--wait=false").run().orThrow();
    db.setImage(NEXT);

    passUntil(
        "name the rule", () -> String.valueOf(db.status().rollout()).contains("ClaimSurvives"));

    assertThat(db.replacedPods()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ClaimSurvives", "PodComesBack"})
  void aClosedSetKeepsItsPodForTroubleThatTheCacheLacks(String rule) {
    allowClaimsToGo();
    db.edit(Spec::gated);
    passUntil("be closed", () -> db.isReady() && db.closed());
    db.setImage(NEXT);
    passUntil("be on OnDelete", () -> !child().strategy().rolling());
    db.await("to be seen by its controller", () -> child().observed());
    JsonNode before = db.child();
    if (rule.equals("ClaimSurvives")) {
      stage.kubectl("delete", "pvc", "data-db-1", "--wait=false").run().orThrow();
    } else {
      actAs("db-0", "linger");
      stage.kubectl("delete", "pod", "db-0", "--wait=false").run().orThrow();
    }

    cache.changed(ApiType.child(Kind.STATEFUL_SET), before, false);
    pass.run(Kind.STATEFUL_SET, stage.namespace(), "db");

    assertThat(db.pod("db-1").orElseThrow().meta().deleting()).isFalse();
    passUntil("name the rule", () -> String.valueOf(db.status().rollout()).contains(rule));
  }

  @Test
  void aPodThatHasRecoveredIsNotDeletedForWhatTheCacheSaysOfIt() {
    db.edit(spec -> spec.partition(2));
    passUntil("be Ready", db::isReady);
    actAs("db-1", CRASHING);
    db.awaitBroken("db-1");
    cache.changed(ApiType.POD, stage.find(ApiType.POD, "db-1").orElseThrow(), false);
    actAs("db-1", GOOD);
    db.await("to recover", () -> db.pod("db-1").orElseThrow().ready());

    db.edit(spec -> spec.image(NEXT).partition(1));
    passUntil("bring the image to db-1", () -> db.images().equals(List.of(GOOD, NEXT)));

    assertThat(localCluster().audit().writesIn(stage.namespace()))
        .noneMatch(write -> write.startsWith("delete") && !write.contains("dryRun"));
  }

  @Test
  void aPodThatHasFailedUnseenKeepsTheSetFromReady() {
    db.edit(spec -> spec.partition(1));
    pass();
    db.await("to be seen by its controller", () -> child().observed());
    cache.changed(ApiType.child(Kind.STATEFUL_SET), db.child(), false);
    actAs("db-1", CRASHING);
    db.awaitBroken("db-1");

    pass.run(Kind.STATEFUL_SET, stage.namespace(), "db");

    assertThat(db.reason()).isEqualTo(Reason.PodNotReady.name());
  }

  @Test
  void theCacheKeepsAllOfAPodAndANodeThatAPassReads() {
    actAs("db-1", CRASHING);
    db.awaitBroken("db-1");

    assertThat(db.all(ApiType.POD))
        .hasSize(2)
        .allSatisfy(pod -> assertThat(Pod.of(asCached(ApiType.POD, pod))).isEqualTo(Pod.of(pod)));
    assertThat(asOperator.list(ApiType.NODE, "", ""))
        .isNotEmpty()
        .allSatisfy(
            node -> assertThat(Node.of(asCached(ApiType.NODE, node))).isEqualTo(Node.of(node)));
  }

  private static JsonNode asCached(ApiType type, JsonNode object) {
    return new Query(new Query.Key(type, "", "", "")).entryOf(object).object().orElseThrow();
  }

  private void passUntil(String what, BooleanSupplier condition) {
    db.await(
        "to " + what,
        () -> {
          if (condition.getAsBoolean()) {
            return true;
          }
          pass();
          return false;
        });
  }

  private void pass() {
    cache.touched(
        new Subject(Kind.STATEFUL_SET, stage.namespace(), "db"), Query.versionOf(db.resource()));
    cache.changed(ApiType.child(Kind.STATEFUL_SET), db.child(), false);
    pass.run(Kind.STATEFUL_SET, stage.namespace(), "db");
  }

  private StatefulSet child() {
    return new StatefulSet(db.child());
  }

  private JsonNode send(Request request) {
    JsonNode answer = asOperator.send(request);
    boolean byName = request.query().getOrDefault("fieldSelector", "").startsWith("metadata.name=");
    if (answer.has("items") && !request.query().containsKey("resourceVersion") && !byName) {
      listedFromEtcd.add(request.path().replaceAll(".*/", ""));
    }
    return answer;
  }
}
