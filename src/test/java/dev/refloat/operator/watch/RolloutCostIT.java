package dev.refloat.operator.watch;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.NEVER_READY;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ChartRole;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.operator.Pass;
import dev.refloat.operator.report.Metrics;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What a rollout's passes leave unread, and that they miss nothing for it. Passes go one by one.
 */
class RolloutCostIT extends ClusterTest {
  private final List<String> listedFromEtcd = new ArrayList<>();
  private final Map<String, JsonNode> frozen = new HashMap<>();
  private final Pass pass = new Pass(this::send, Instant::now, new Metrics());
  private Api asOperator;
  private App db;

  @BeforeEach
  void runASetThenStopTheOperator() {
    // A pod that is made to linger must not become overdue.
    db = stage.running(statefulSet("db").replicas(2).pod("terminationGracePeriodSeconds: 600"));
    operator.close();
    asOperator = ChartRole.api(stage);
  }

  @Test
  void aRolloutIsReportedAtOnceAndEndsWithNoListFromEtcd() {
    db.setImage(NEXT);
    pass();
    assertThat(db.reason()).isEqualTo(Reason.Applying.name());

    awaitChildWith(2);
    pass();

    assertThat(db.isReady()).isTrue();
    assertThat(db.images()).containsExactly(NEXT, NEXT);
    assertThat(listedFromEtcd).isEmpty();
  }

  @Test
  void aClosedSetRollsWithNoListFromEtcdThoughTheCacheStandsStill() {
    closeTheGate();
    freeze(ApiType.POD);

    db.setImage(NEXT);
    passUntil("be Ready", db::isReady);

    assertThat(db.images()).containsExactly(NEXT, NEXT);
    assertThat(db.fewestReady()).isEqualTo(1);
    assertThat(listedFromEtcd).isSubsetOf("events");
  }

  @ParameterizedTest
  @CsvSource({"ClaimSurvives, 1", "ClaimSurvives, 2", "WithinMaxUnavailable, 1"})
  void aClosedSetKeepsItsPodForTroubleThatTheCacheLacks(String rule, int maxUnavailable) {
    allowClaimsToGo();
    db.edit(spec -> spec.policy("Parallel").maxUnavailable(maxUnavailable));
    closeTheGate();
    // A pod that is down has the pass try the cache first.
    if (maxUnavailable > 1) {
      actAs("db-0", "unready linger");
      db.await("to count one pod less", () -> child().count("availableReplicas") == 1);
      stage.kubectl("delete", "pod", "db-0", "--wait=false").run().orThrow();
    }
    db.setImage(NEXT);
    passUntil("be on OnDelete", () -> !((StatefulSet) child()).strategy().rolling());
    db.await("to be seen by its controller", () -> child().observed());
    freeze(ApiType.POD);
    freeze(ApiType.CLAIM);
    frozen.put(childPath(), db.child());

    if (rule.equals("ClaimSurvives")) {
      stage.kubectl("delete", "pvc", "data-db-1", "--wait=false").run().orThrow();
    } else {
      actAs("db-0", "linger");
      stage.kubectl("delete", "pod", "db-0", "--wait=false").run().orThrow();
    }
    pass();

    assertThat(db.pod("db-1").orElseThrow().meta().deleting()).isFalse();
    frozen.remove(childPath());
    passUntil("name the rule", () -> String.valueOf(db.status().rollout()).contains(rule));
  }

  private void closeTheGate() {
    db.edit(Spec::gated);
    passUntil("be closed", () -> db.isReady() && db.closed());
    listedFromEtcd.clear();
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

  @Test
  void eventsAreAskedOnlyOnceTheRolloutStandsStill() {
    rollOutAPodThatStaysUnready();
    assertThat(db.reason()).isEqualTo(Reason.RollingOut.name());
    assertThat(listedFromEtcd).isEmpty();

    db.await(
        "to have Events asked for",
        () -> {
          pass();
          return listedFromEtcd.contains("events");
        });
  }

  @Test
  void anEditThatMayCureAPodHasEventsAskedAtOnce() {
    rollOutAPodThatStaysUnready();
    db.setImage(NEXT);
    pass();
    db.await("to be seen by its controller", () -> child().observed());
    listedFromEtcd.clear();

    pass();

    assertThat(listedFromEtcd).contains("events");
  }

  @Test
  void aTemplateThatRollsNoPodGetsOneReportOnly() {
    db.edit(spec -> spec.image(NEXT).spec("updateStrategy: {type: OnDelete}"));
    pass();
    assertThat(child().spec().findValuesAsText("image")).containsExactly(NEXT);
    assertThat(db.status().observedGeneration()).isEqualTo(1);

    db.await("to be seen by its controller", () -> child().observed());
    pass();

    assertThat(db.isReady()).isTrue();
  }

  @Test
  void aPodThatNeitherTheCacheNorTheControllerKnowsToHaveFailedKeepsTheSetFromReady() {
    editAndFreeze();
    actAs("db-1", CRASHING);
    db.awaitBroken("db-1");

    pass();

    assertThat(db.reason()).isEqualTo(Reason.PodNotReady.name());
  }

  @Test
  void aPodThatAnUndoneScaleUpHasLeftKeepsTheSetFromReady() {
    editAndFreeze();
    db.patchChild("spec: {replicas: 3}");
    db.await("to have a third pod", () -> db.pod("db-2").filter(Pod::ready).isPresent());

    pass();

    assertThat(db.awaitReason(Reason.RollingOut)).contains("has yet to remove pod db-2");
  }

  @Test
  void aPodBelowTheFirstOrdinalKeepsTheSetFromReady() {
    actAs("db-0", "linger");
    db.edit(spec -> spec.spec("ordinals: {start: 1}"));
    pass();
    db.await(
        "to have moved on",
        () -> db.pod("db-0").orElseThrow().meta().deleting() && child().observed());
    pass();
    db.awaitReason(Reason.RollingOut);
    // As from a controller that counted before the new pod came, and has lagged since.
    JsonNode counts = Yaml.parse("status: {replicas: 2, updatedReplicas: 2, availableReplicas: 2}");
    frozen.put(childPath(), Yaml.merge(db.child(), counts));
    db.await(
        "to be in the server's cache",
        () -> asOperator.listCached(ApiType.POD, stage.namespace(), "").size() == 3);

    pass();

    assertThat(db.awaitReason(Reason.RollingOut)).contains("has yet to remove pod db-0");
  }

  @Test
  void aClaimThatTheCacheLacksGetsItsLabelsAllTheSame() {
    db.edit(spec -> spec.claim("metadata: {labels: {version: '2'}}"));
    pass();
    awaitChildWith(2);
    db.await(
        "to label its claims",
        () -> {
          pass();
          return stage.list(ApiType.CLAIM, "version=2").size() == 2;
        });
    db.edit(spec -> spec.replicas(3));
    freeze(ApiType.CLAIM);
    pass();
    awaitChildWith(3);

    pass();

    assertThat(stage.list(ApiType.CLAIM, "version=2")).hasSize(3);
  }

  /** After an edit that needs no new pods, the child and the cached pods stay as they are now. */
  private void editAndFreeze() {
    db.edit(spec -> spec.partition(1));
    pass();
    awaitChildWith(2);
    freeze(ApiType.POD);
    frozen.put(childPath(), db.child());
  }

  private String childPath() {
    return ApiType.child(Kind.STATEFUL_SET).at(stage.namespace(), "db");
  }

  private void rollOutAPodThatStaysUnready() {
    db.setImage(NEVER_READY);
    pass();
    db.await(
        "to count the new pod",
        () ->
            child().observed()
                && child().count("updatedReplicas") == 1
                && child().count("readyReplicas") == 1);
    pass();
  }

  private void freeze(ApiType type) {
    Request all = Request.get(type.in(stage.namespace()));
    frozen.put(all.path() + " cached", stage.cluster().api().send(all));
  }

  private void awaitChildWith(int pods) {
    db.await(
        "to be rolled out natively",
        () -> {
          Child set = child();
          return set.observed()
              && ((StatefulSet) set).hasOneRevision()
              && set.count("availableReplicas") == pods;
        });
  }

  private Child child() {
    return Child.of(Kind.STATEFUL_SET, db.child());
  }

  private void pass() {
    pass.run(Kind.STATEFUL_SET, stage.namespace(), "db");
  }

  private JsonNode send(Request request) {
    boolean cached = request.query().containsKey("resourceVersion");
    JsonNode old = frozen.get(request.path() + (cached ? " cached" : ""));
    if (old != null && request.method().equals("GET")) {
      return old;
    }
    JsonNode answer = asOperator.send(request);
    boolean byName = request.query().getOrDefault("fieldSelector", "").startsWith("metadata.name=");
    if (answer.has("items") && !cached && !byName) {
      listedFromEtcd.add(request.path().replaceAll(".*/", ""));
    }
    return answer;
  }
}
