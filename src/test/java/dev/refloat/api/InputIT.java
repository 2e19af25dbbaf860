package dev.refloat.api;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ValueSource;

/** What the CRDs take and refuse, and what becomes of the rest. */
class InputIT extends ClusterTest {
  private static final String CONTAINER = "/spec/template/spec/containers/0";

  static Stream<Arguments> refused() {
    Spec db = statefulSet("db");
    Spec web = deployment("web");
    return Stream.of(
        Arguments.of(db.container("ports: [{containerPort: 3000000000}]"), "containerPort"),
        Arguments.of(db.replicas(-1), "spec.replicas"),
        Arguments.of(db.spec("replicas: three"), "spec.replicas"),
        Arguments.of(
            db.container("resources: {limits: {memory: lots}}"), "resources.limits.memory"),
        Arguments.of(db.container("resources: {limits: {cpu: true}}"), "resources.limits.cpu"),
        Arguments.of(
            db.claim("spec: {resources: {requests: {storage: 10GB}}}"),
            "resources.requests.storage"),
        Arguments.of(db.policy("Sideways"), "spec.podManagementPolicy"),
        Arguments.of(db.spec("recovery: {strategy: Pray}"), "spec.recovery.strategy"),
        Arguments.of(
            db.spec("recovery: {stuckAfterSeconds: -1}"), "spec.recovery.stuckAfterSeconds"),
        Arguments.of(web.spec("deletionPolicy: Keep"), "spec.deletionPolicy"),
        Arguments.of(web.spec("selector: null"), "spec.selector"),
        Arguments.of(db.spec("template: null"), "spec.template"),
        Arguments.of(
            web.spec("strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}"),
            "cannot both be zero"),
        Arguments.of(
            web.spec("strategy: {type: Recreate, rollingUpdate: {maxSurge: 1}}"),
            "only for the type RollingUpdate"),
        Arguments.of(
            db.spec("updateStrategy: {type: OnDelete}").partition(1),
            "only for the type RollingUpdate"),
        Arguments.of(db.spec("updateStrategy: {rollingUpdate: {maxSurge: 1}}"), "cannot surge"),
        Arguments.of(
            db.rollout("steps: [{replicas: 2}, {replicas: 50%}, {replicas: 1}]"),
            "must not go down"),
        Arguments.of(web.rollout("steps: [{replicas: 50%}, {replicas: 9%}]"), "must not go down"),
        Arguments.of(db.rollout("steps: [{replicas: 150%}]"), "steps[0].replicas"),
        Arguments.of(db.rollout("steps: [{replicas: -1}]"), "steps[0].replicas"),
        Arguments.of(db.rollout("steps: [{approval: true}]"), "steps[0].replicas"),
        Arguments.of(db.rollout("checks: [{name: a}]"), "exactly one of"),
        Arguments.of(
            db.rollout("checks: [{name: a, httpGet: {port: 1}, run: {command: [x]}}]"),
            "exactly one of"),
        Arguments.of(
            db.rollout("checks: [{name: a, httpGet: {port: 1}}, {name: a, run: {command: [x]}}]"),
            "one name"),
        Arguments.of(
            db.rollout("checks: [{name: a, prometheus: {query: up, max: few}}]"), "prometheus.max"),
        Arguments.of(
            db.rollout("checks: [{name: a, prometheus: {query: up, min: NaN}}]"), "prometheus.min"),
        Arguments.of(
            db.rollout("checks: [{name: a, prometheus: {query: up, min: true}}]"),
            "prometheus.min"),
        Arguments.of(
            db.rollout("checks: [{name: a, httpGet: {port: 1, host: elsewhere}}]"), "remove host"),
        Arguments.of(db.rollout("checks: [{name: a, httpGet: {port: 70000}}]"), "httpGet.port"),
        Arguments.of(
            db.rollout("checks: [{name: a, httpGet: {port: 1, path: '/a b'}}]"), "httpGet.path"),
        Arguments.of(db.rollout("checks: [{name: a, run: {image: x}}]"), "run.command"),
        Arguments.of(db.rollout("leader: {handover: {command: [x]}}"), "exactly one of"),
        Arguments.of(web.rollout("leader: {httpGet: {port: 1}}"), "remove leader"),
        Arguments.of(
            web.spec("strategy: {type: Recreate}").rollout("steps: [{replicas: 1}]"),
            "Recreate forbids"),
        Arguments.of(statefulSet("d".repeat(53)), "at most 52 characters"));
  }

  @Test
  void badInputThatTheSchemaCanDetectIsRefusedAtApply() {
    assertThat(refused())
        .allSatisfy(
            example ->
                assertThatThrownBy(() -> stage.apply((Spec) example.get()[0]))
                    .isInstanceOf(ApiException.class)
                    .hasMessageContaining((String) example.get()[1]));
  }

  @Test
  void badInputThatPassesTheSchemaStallsOnlyItsResourceAndTheFieldIsNamed() {
    List<List<String>> mistakes =
        List.of(
            List.of(
                CONTAINER,
                "imagePulPolicy: Always",
                "spec.template.spec.containers[0].imagePulPolicy"),
            List.of("/spec", "podManagmentPolicy: Parallel", "spec.podManagmentPolicy"),
            List.of("/spec", "recovery: {stratgy: None}", "spec.recovery.stratgy"),
            List.of(
                "/spec/volumeClaimTemplates/0", "metadata: {lables: {a: b}}", "metadata.lables"),
            List.of(
                CONTAINER,
                "volumeMounts: [{name: nowhere, mountPath: /x}]",
                "volumeMounts[0].name"),
            List.of(CONTAINER, "ports: [{containerPort: 70000}]", "containerPort"),
            List.of(CONTAINER, "imagePullPolicy: Sometimes", "imagePullPolicy"),
            List.of(CONTAINER, "image: null", "image"),
            List.of("/spec", "selector: {matchLabels: {app: 'a,b in (\n'}}", "selector"),
            List.of("/spec", "selector: {matchLabels: null}", "selector"));
    Map<App, String> broken = new LinkedHashMap<>();
    mistakes.forEach(
        mistake ->
            broken.put(
                stage.apply(statefulSet("bad" + broken.size()).at(mistake.get(0), mistake.get(1))),
                mistake.get(2)));

    operator.restart();

    assertThat(stage.running(statefulSet("good").replicas(1)).images()).containsExactly(GOOD);
    broken.forEach(
        (app, field) -> {
          app.await("to stall", () -> app.reason().endsWith("Refused"));
          assertThat(app.ready().orElseThrow().message())
              .contains(app.name(), field)
              .doesNotContain("\n");
          assertThat(app.findChild()).isEmpty();
        });
  }

  @Test
  void aMisspeltFieldHoldsARunningWorkloadAsItIs() {
    App db = stage.running(statefulSet("db").replicas(1));
    JsonNode before = db.child();

    db.edit(spec -> spec.image(NEXT).container("readynessProbe: {}"));
    assertThat(db.awaitReason(Reason.SpecRefused)).contains("readynessProbe");
    db.edit(
        spec ->
            spec.image(GOOD)
                .container("readynessProbe: null")
                .spec("recovery: {autoRolback: true}"));
    assertThat(db.awaitReason(Reason.SpecRefused)).contains("spec.recovery.autoRolback");

    assertThat(db.child()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--server-side=true", "--server-side=false"})
  void nullsAsChartsRenderThemMeanUnset(String mode) {
    String manifest =
        """
        apiVersion: refloat.dev/v1alpha1
        kind: ManagedStatefulSet
        metadata:
          name: db
          annotations:
          creationTimestamp:
        spec:
          minReadySeconds:
          podManagementPolicy:
          priorityClassName:
          deletionPolicy:
          rollout:
            trialPod:
            leader:
            steps: [{replicas: 1, approval: , pauseSeconds: }, {replicas: 1}, {replicas: 100%}]
            checks: [{name: a, when: , run: , prometheus: {query: up, min: , max: 0.5}}]
          recovery: {strategy: , stuckAfterSeconds: }
          updateStrategy: {type: OnDelete, rollingUpdate: }
          volumeClaimTemplates:
          selector: {matchLabels: {app: db}}
          template:
            metadata: {labels: {app: db}, annotations: , creationTimestamp: }
            spec:
              affinity: {podAffinity: , nodeAffinity: }
              tolerations:
              containers:
              - {name: app, image: "app:1", env: , resources: {limits: , requests: {cpu: 0.5, memory: }}}
        status: {collisionCount: 0}
        """;

    for (int applies = 0; applies < 2; applies++) {
      stage.kubectl("apply", mode, "-f", "-").reading(manifest).run().orThrow();
      stage.kubectl("wait", "--for=condition=Ready", "--timeout=90s", "msts/db").run().orThrow();
    }

    JsonNode child = stage.find(ApiType.child(Kind.STATEFUL_SET), "db").orElseThrow();
    assertThat(child.at("/spec/template/spec/containers/0/resources"))
        .isEqualTo(Yaml.parse("requests: {cpu: 500m}"));
    assertThat(Meta.of(child).generation()).isEqualTo(1);
  }

  @Test
  void nullReplicasAreUnsetExceptUnderServerSideApplyWhichCannotStoreThem() {
    ObjectNode manifest = deployment("web").object();
    manifest.withObjectProperty("spec").putNull("replicas");
    Function<String, Command.Result> apply =
        mode -> stage.kubectl("apply", mode, "-f", "-").reading(Json.write(manifest)).run();

    assertThat(apply.apply("--server-side=true").output()).contains("spec.replicas: Invalid value");
    assertThat(apply.apply("--server-side=false").output()).contains("web created");
  }

  @Test
  void aResourceThatNoOperatorHasSeenIsNotTakenForFinished() {
    operator.close();

    assertThat(stage.apply(deployment("web")).resource().path("status"))
        .isEqualTo(Yaml.parse("observedGeneration: -1"));
  }

  @Test
  void kubectlShowsAndExplainsTheExamples() {
    stage.kubectl("apply", "-f", "examples").run().orThrow();
    stage
        .kubectl(
            "wait",
            "--for=condition=Ready",
            "--timeout=90s",
            "-f",
            "examples/statefulset.yaml",
            "-f",
            "examples/deployment.yaml")
        .run()
        .orThrow();

    assertThat(stage.kubectl("get", "msts").run().orThrow())
        .containsPattern("NAME +READY +UP-TO-DATE +STATUS +AGE\ndb +3/3 +3 +RolledOut");
    assertThat(stage.kubectl("get", "refloat", "-o", "wide").run().orThrow())
        .contains("MESSAGE", "Deployment web is rolled out");
    assertThat(stage.kubectl("explain", "msts.spec.recovery.stuckAfterSeconds").run().orThrow())
        .contains("counts as stuck");
  }
}
