package dev.refloat.task;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.HelperPodsSpec;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Probe;
import dev.refloat.api.Workload;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.ResourceOwner;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HelperPodTest {
  private static final PodTemplate TEMPLATE =
      new PodTemplate(
          Yaml.parse(
              """
              metadata: {labels: {app: db}}
              spec:
                serviceAccountName: db
                priorityClassName: high
                hostNetwork: true
                nodeSelector: {disk: fast}
                affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host}]}}
                initContainers: [{name: init, image: init, command: [wipe], restartPolicy: Always}]
                containers:
                  - name: app
                    image: db
                    args: [serve]
                    ports: [{containerPort: 80}]
                    lifecycle: {postStart: {exec: {command: [join]}}}
                    readinessProbe: {exec: {command: [probe]}}
                    securityContext: {runAsNonRoot: true}
                    resources: {limits: {memory: 64Gi, cpu: 100m, example.com/gpu: 1}}
                    env: [{name: CPUS, valueFrom: {resourceFieldRef: {containerName: app, resource: limits.cpu}}}]
                    volumeMounts:
                      - {name: data, mountPath: /data}
                      - {name: shared, mountPath: /shared}
                      - {name: host, mountPath: /host}
                      - {name: config, mountPath: /data/conf, subPath: conf}
                volumes:
                  - {name: shared, persistentVolumeClaim: {claimName: shared}}
                  - {name: host, hostPath: {path: /}}
                  - {name: config, configMap: {name: config}}
              """));

  private static JsonNode pod(HelperPod.Work work) {
    JsonNode pod =
        new HelperPod(
                new HelperOwner(new ResourceOwner(Kind.STATEFUL_SET, "db", "uid")),
                "task",
                "a",
                "",
                TEMPLATE,
                work,
                new HelperPodsSpec(Map.of("mesh", "off"), Map.of("gcs", "on")),
                false)
            .object();
    assertThat(Meta.of(pod).labels().keySet())
        .filteredOn(key -> !key.startsWith(Keys.PREFIX))
        .containsExactly("mesh");
    assertThat(Meta.of(pod).annotations()).containsOnlyKeys("gcs");
    assertThat(pod.at("/spec/tolerations").findValuesAsText("key"))
        .containsExactly("example.com/gpu");
    assertThat(pod.findValues("resources").toString()).doesNotContain("gpu");
    assertThat(pod.at("/spec/volumes").findValuesAsText("name")).containsOnly("config");
    assertThat(pod.at("/spec/serviceAccountName").asText()).isEqualTo("db");
    assertThat(pod.toString())
        .contains("runAsNonRoot")
        .doesNotContain(
            "high",
            "hostNetwork",
            "AntiAffinity",
            "containerPort",
            "serve\"",
            "join",
            "probe",
            "wipe",
            "64Gi");
    return pod;
  }

  @Test
  void aTrialHasEveryImageAndRunsNothing() {
    JsonNode pod = pod(new HelperPod.Trial(true, List.of("tool"), "node-1"));

    assertThat(pod.at("/spec/containers").findValuesAsText("image"))
        .containsExactly("init", "db", "tool");
    assertThat(pod.at("/spec/containers"))
        .allMatch(
            container -> container.at("/command/0").asText().equals(HelperPod.NO_SUCH_COMMAND));
    assertThat(pod.at("/spec/nodeName").asText()).isEqualTo("node-1");
  }

  @Test
  void aCommandHasTheFirstContainersConfiguration() {
    String given =
        "{command: [check], env: [{name: MODE, value: $(REFLOAT_POD)}], timeoutSeconds: 9}";
    Probe.Run run =
        Workload.of(
                Kind.STATEFUL_SET,
                Spec.statefulSet("db").rollout("checks: [{name: a, run: " + given + "}]").object())
            .options()
            .rollout()
            .checks()
            .get(0)
            .run()
            .orElseThrow();

    JsonNode spec =
        pod(new HelperPod.Command(run, Map.of("REFLOAT_POD", "db-2"), "node-1", false))
            .path("spec");

    assertThat(spec.at("/containers/0/env").findValuesAsText("name"))
        .containsExactly("CPUS", "REFLOAT_POD", "MODE");
    assertThat(spec.findValuesAsText("containerName")).containsExactly(HelperPod.CONTAINER);
    assertThat(spec.at("/containers/0/volumeMounts/0/mountPath").asText()).isEqualTo("/data/conf");
    assertThat(spec.at("/nodeSelector/disk").asText()).isEqualTo("fast");
    assertThat(spec.path("activeDeadlineSeconds").asInt()).isEqualTo(9);
  }
}
