package dev.refloat.feature.rollback;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Deadlines and rollbacks. The stories that have a Deployment alone are played for a StatefulSet on
 * the model.
 */
public class RollbackIT extends ClusterTest {
  private static final String AUTO = "{progressDeadlineSeconds: 3, recovery: {autoRollback: true}}";

  public static Spec app(Kind kind) {
    return (kind == Kind.STATEFUL_SET ? statefulSet("app") : deployment("app")).replicas(2);
  }

  @ParameterizedTest
  @CsvSource({
    "STATEFUL_SET, app:missing, cannot pull image app:missing",
    "DEPLOYMENT, app:crash, exit code 1"
  })
  void aBadTemplateIsRolledBackAndTriedAgainOnlyOnRequest(Kind kind, String image, String cause) {
    App app = stage.running(app(kind));
    String good = app.status().updateRevision();

    failThenExpire(app, image);

    assertThat(awaitRolledBack(app)).contains("made no progress for 3 s", cause);
    assertThat(app.status().updateRevision()).isEqualTo(good);
    assertThat(app.resource().path("spec"))
        .as("no drift for GitOps")
        .isEqualTo(app.spec().object().path("spec"));
    assertThat(app.fewestReady()).isEqualTo(kind == Kind.STATEFUL_SET ? 1 : 2);
    assertThat(operator.metrics()).containsPattern("refloat_rollbacks_total.* 1.0");
    assertAtRest();

    app.edit(spec -> spec.spec("recovery: {retry: again}"))
        .await("to roll back again", () -> rollbacks(app) == 2);
    awaitRolledBack(app);
    assertThat(
            app.edit(spec -> spec.image(NEXT).spec("progressDeadlineSeconds: 600"))
                .awaitReady()
                .images())
        .contains(NEXT);
    assertThat(Meta.of(app.child()).annotations()).doesNotContainKey(Keys.FALLBACK);
  }

  @Test
  void aFailureAtTheLastPodRollsAllPodsBackAndARevertEndsTheStall() {
    App app = stage.running(app(Kind.DEPLOYMENT));
    app.edit(spec -> spec.spec("recovery: {autoRollback: true}").image(CRASHING));
    actAs(brokenPod(app), NEXT);
    app.await("to reach its last pod", () -> app.status().updatedReplicas() == 2);

    app.edit(spec -> spec.spec(AUTO));

    awaitRolledBack(app);
    app.startAfresh().setImage(GOOD).awaitReady();
    assertThat(app.replacedPods()).isEmpty();
  }

  @Test
  void flappingReadinessDoesNotHoldTheDeadlineOff() {
    App app = stage.running(app(Kind.DEPLOYMENT));
    app.edit(spec -> spec.spec("recovery: {autoRollback: true}").image(CRASHING));
    String pod = brokenPod(app);
    Runnable flap =
        () ->
            Stream.of(GOOD, CRASHING)
                .forEach(
                    behaviour -> {
                      try {
                        actAs(pod, behaviour);
                      } catch (ApiException replaced) {
                        assertThat(replaced.code()).isEqualTo(404);
                      }
                      app.await(
                          "to have " + pod + " act as " + behaviour,
                          () ->
                              app.pod(pod)
                                  .filter(found -> !found.meta().deleting())
                                  .map(found -> found.ready() == behaviour.equals(GOOD))
                                  .orElse(true));
                      operator.awaitPasses();
                    });
    flap.run();

    app.edit(spec -> spec.spec("progressDeadlineSeconds: 8"));

    app.await(
        "to be rolled back while its pod flaps",
        () -> {
          flap.run();
          return app.reason().equals("RolledBack");
        });
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void theOperatorMayStopAfterEachWriteAndWhileTheClockRuns(Kind kind) {
    App app = stage.running(app(kind));
    operator.dieAfterWrites(1);
    app.edit(spec -> spec.spec(AUTO).image(CRASHING));

    app.await(
        "to be rolled back",
        () -> {
          operator.awaitPasses();
          operator.close();
          operator.startForWrites(1);
          return app.reason().equals("RolledBack")
              && app.images().equals(List.of(GOOD, GOOD))
              && app.record().isEmpty();
        });

    operator.restart();
    assertThat(awaitRolledBack(app)).contains("made no progress for 3 s");
  }

  private void startClockLongAgo(App app) {
    ObjectNode longAgo = Yaml.parse("status: {tracking: {clock: {since: '2020-01-01T00:00:00Z'}}}");
    stage
        .cluster()
        .api()
        .send(Request.mergePatch(Cluster.path(app.resource()) + "/status", longAgo));
  }

  @Test
  void aDeadlineThatPassedWhileTheOperatorWasDownCausesNoRollback() {
    App app =
        stage.running(
            app(Kind.STATEFUL_SET)
                .spec("recovery: {autoRollback: true}")
                .rollout("checks: [{name: writes, run: {command: [write]}}]"));
    app.setImage(Spec.SICK).awaitReason(Reason.CheckFailing);
    operator.close();
    startClockLongAgo(app);

    operator.start();

    assertThat(app.awaitReason(Reason.ProgressDeadlineExceeded))
        .contains("operator was interrupted");
    assertThat(app.images()).containsExactly(GOOD, Spec.SICK);
    awaitRolledBack(app.edit(spec -> spec.spec(AUTO)));
  }

  @Test
  void aFixThatArrivesAtTheDeadlineGetsAClockOfItsOwn() {
    App app = stage.running(app(Kind.DEPLOYMENT).spec("strategy: {type: Recreate}"));
    app.edit(spec -> spec.spec("recovery: {autoRollback: true}").image(CRASHING))
        .awaitReason(Reason.PodNotReady);
    operator.close();
    startClockLongAgo(app);

    app.setImage(NEXT);
    operator.start();

    assertThat(app.awaitReady().child().at("/spec/template/spec/containers/0/image").asText())
        .isEqualTo(NEXT);
    assertThat(rollbacks(app)).isZero();
  }

  @Test
  void statusSaysThatThereIsNoGoodTemplateToReturnTo() {
    App app = stage.apply(app(Kind.DEPLOYMENT).spec(AUTO).image(UNPULLABLE));

    assertThat(app.awaitReason(Reason.ProgressDeadlineExceeded))
        .contains("no earlier template that is known to be good");
  }

  @Test
  void podsThatCrashOutsideARolloutCauseNoRollback() {
    App app = stage.running(app(Kind.DEPLOYMENT).spec("recovery: {autoRollback: true}"));
    app.setImage(NEXT).awaitReady().edit(spec -> spec.spec(AUTO)).awaitReady();

    app.all(ApiType.POD).stream()
        .map(Meta::of)
        .filter(pod -> !pod.deleting())
        .forEach(pod -> actAs(pod.name(), CRASHING));

    app.awaitReason(Reason.PodNotReady);
    awaitDeadline();
    assertThat(app.reason()).isEqualTo("PodNotReady");
    assertThat(app.images()).containsOnly(NEXT);
  }

  @Test
  void theDeadlineDoesNotRunWhilePausedSuspendedOrAtAPartition() {
    App paused = stage.running(deployment("paused").replicas(1));
    App canary = stage.running(statefulSet("canary").replicas(2).partition(1));
    App braked = stage.running(statefulSet("braked").replicas(1));
    paused.edit(spec -> spec.spec(AUTO).spec("paused: true").image(CRASHING));
    canary.setImage(NEXT).awaitReady().edit(spec -> spec.spec(AUTO)).awaitReady();
    actAs("canary-1", CRASHING);
    braked.setImage(CRASHING).awaitBroken("braked-0").edit(spec -> spec.spec(AUTO).suspended(true));

    canary.awaitBroken("canary-1");
    awaitDeadline();

    assertThat(List.of(paused, canary, braked))
        .allSatisfy(
            app -> {
              assertThat(app.status().tracking().clock().since()).as(app.name()).isNull();
              assertThat(app.reason()).isIn("Paused", "PodNotReady");
            });
  }

  @Test
  void aTemplateThatCameUpWhileTheOperatorWasDownIsTheOneToReturnTo() {
    App app =
        stage.running(app(Kind.DEPLOYMENT).image(NEXT).spec("recovery: {autoRollback: true}"));
    operator.dieAfterWrites(1);
    app.setImage(GOOD).await("to be applied", operator::dead);
    stage.watching(app.spec().asNative()).awaitReady();

    app.edit(spec -> spec.spec(AUTO).image(CRASHING));
    operator.restart();

    awaitRolledBack(app);
  }

  @Test
  void aTemplateThatArrivedAtZeroReplicasStillHasToProveItself() {
    App app = stage.running(app(Kind.DEPLOYMENT));
    app.edit(spec -> spec.replicas(0).spec("recovery: {autoRollback: true}").image(CRASHING))
        .awaitReady();

    app.edit(spec -> spec.replicas(2).spec(AUTO));

    awaitRolledBack(app);
  }

  @Test
  void theGoodTemplateSurvivesARecreate() {
    App db = stage.running(app(Kind.STATEFUL_SET));
    db.edit(spec -> spec.spec("recovery: {autoRollback: true}").image(CRASHING))
        .awaitBroken("app-1");
    db.edit(spec -> spec.size("2Gi")).awaitEvent("RecreateFinished");

    db.edit(spec -> spec.spec(AUTO));

    awaitRolledBack(db);
  }

  @Test
  void aTemplateThatNoLongerFitsTheClaimsIsNotReturnedTo() {
    App db = stage.running(app(Kind.STATEFUL_SET));
    db.edit(
            spec ->
                spec.minusClaim("data")
                    .plusClaim("store")
                    .spec("{allowClaimRemoval: [data], recovery: {autoRollback: true}}")
                    .image(CRASHING))
        .awaitBroken("app-0");

    db.edit(spec -> spec.spec(AUTO));

    assertThat(db.awaitReason(Reason.ProgressDeadlineExceeded))
        .contains("no longer fits", "it mounts data");
  }

  /**
   * The short deadline comes second, so that the cause is known by then however busy the machine
   * is.
   */
  public static void failThenExpire(App app, String image) {
    app.edit(spec -> spec.spec("recovery: {autoRollback: true}").image(image))
        .awaitReason(Reason.PodNotReady);
    app.edit(spec -> spec.spec(AUTO));
  }

  public static String awaitRolledBack(App app) {
    app.await(
        "to be back",
        () ->
            app.reason().equals("RolledBack")
                && app.images().equals(List.of(GOOD, GOOD))
                && app.status().availableReplicas() == 2
                && app.status().updatedReplicas() == 2
                && app.record().isEmpty());
    return app.awaitReason(Reason.RolledBack);
  }

  private static long rollbacks(App app) {
    return app.events().stream().filter(event -> event.startsWith("TemplateRestored")).count();
  }

  /** A deadline that began before this call has run out once one that begins now has. */
  private void awaitDeadline() {
    operator.awaitPasses();
    App timer = stage.running(deployment("timer").replicas(1));
    timer.edit(spec -> spec.spec(AUTO).image(CRASHING)).awaitReason(Reason.RolledBack);
    operator.awaitPasses();
  }

  private static String brokenPod(App app) {
    app.await("to have a broken pod", () -> newPods(app).anyMatch(Pod::visiblyBroken));
    return newPods(app).findFirst().orElseThrow().name();
  }

  private static Stream<Pod> newPods(App app) {
    return app.all(ApiType.POD).stream()
        .filter(pod -> pod.at("/spec/containers/0/image").asText().equals(CRASHING))
        .map(Pod::of)
        .filter(pod -> !pod.meta().deleting());
  }
}
