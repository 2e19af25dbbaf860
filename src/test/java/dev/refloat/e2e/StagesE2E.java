package dev.refloat.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Reason;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * What a real kubelet makes of trial and check pods, in a namespace that is as strict as they come.
 */
@Isolated
class StagesE2E {
  static final String RESTRICTED =
      "securityContext: {runAsNonRoot: true, runAsUser: 1000, allowPrivilegeEscalation: false,"
          + " capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}";

  @Test
  void aTemplateThatCannotStartCostsNoPodAndAGoodOnePassesItsCommand(@TempDir Path folder) {
    try (Installation refloat = new Installation(Helm.V4, folder);
        Stage stage = refloat.stage("stages")) {
      refloat.installOrUpgrade("replicaCount=1,prometheus.url=http://127.0.0.1:9090");
      refloat
          .cluster
          .kubectl("label", "namespace", "stages", "pod-security.kubernetes.io/enforce=restricted")
          .run()
          .orThrow();
      stage.apply(
          "{apiVersion: v1, kind: LimitRange, metadata: {name: least}, spec: {limits: [{type:"
              + " Container, min: {cpu: 5m}}]}}");
      Spec good =
          refloat
              .containers
              .version(Spec.statefulSet("db").minusClaim("data").replicas(1), 1)
              .container(RESTRICTED)
              .container(
                  "{resources: {requests: {cpu: 10m}}, volumeMounts: [{name: data, mountPath:"
                      + " /data}]}")
              .pod("volumes: [{name: data, emptyDir: {}}]")
              .rollout(
                  """
                  trialPod: true
                  checks:
                    - name: serves
                      run: {command: [sh, -ec, 'grep yes /config/ok; test $(REFLOAT_POD) = db-0; wget -O- $REFLOAT_POD_IP:18080/health']}
                  """);
      UnaryOperator<Spec> configured =
          spec ->
              spec.pod(
                      "volumes: [{name: data, emptyDir: {}}, {name: config, configMap: {name:"
                          + " config}}]")
                  .container(
                      "volumeMounts: [{name: data, mountPath: /data}, {name: config, mountPath:"
                          + " /config}]");
      App db = stage.running(good);

      Map<String, Spec> mistakes = new LinkedHashMap<>();
      mistakes.put(
          "cannot pull image localhost/missing:1",
          db.spec()
              .pod(
                  "initContainers: [{name: init, image: 'localhost/missing:1', "
                      + RESTRICTED
                      + "}]"));
      mistakes.put(
          "secret \"absent\" not found",
          db.spec().container("envFrom: [{secretRef: {name: absent}}]"));
      mistakes.put("runAsNonRoot", db.spec().container("securityContext: {runAsUser: null}"));
      mistakes.put("configmap \"config\" not found", configured.apply(db.spec()));
      mistakes.forEach(
          (cause, mistake) ->
              assertThat(db.edit(any -> mistake).awaitReason(Reason.TrialFailed)).contains(cause));
      assertThat(db.replacedPods()).isEmpty();

      stage.apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: config}, data: {ok: 'yes'}}");

      assertThat(db.awaitReady().status().rollout().checks())
          .extracting("result")
          .containsExactly("Passed");
      db.await("to have no other pod", () -> stage.list(ApiType.POD, "").size() == 1);
      refloat
          .cluster
          .kubectl("delete", "namespace", stage.namespace(), "--wait=false")
          .run()
          .orThrow();
    }
  }
}
