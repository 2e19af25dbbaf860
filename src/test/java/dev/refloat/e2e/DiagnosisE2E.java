package dev.refloat.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.App;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * The causes that a real kubelet and scheduler produce. It prints how soon each reached the status.
 */
@Isolated
class DiagnosisE2E {
  /** A mistake, how the cluster first shows it, and what status must then say. */
  private record Cause(String name, UnaryOperator<Spec> mistake, String shows, String says) {}

  private static final List<Cause> CAUSES =
      List.of(
          new Cause(
              "pull",
              spec -> spec.image("localhost/missing:1"),
              "ErrImagePull|ImagePullBackOff",
              "cannot pull image localhost/missing:1 for container app"),
          new Cause(
              "crash",
              spec -> spec.container("command: [sh, -c, 'echo from-the-log; exit 7']"),
              "\"exitCode\":7",
              "crashes in container app (Error, exit code 7)"),
          new Cause(
              "memory",
              spec ->
                  spec.container(
                      "{command: [sh, -c, 'sleep 2; a=x; while :; do a=$a$a; done'], resources:"
                          + " {limits: {memory: 24Mi}}}"),
              "OOMKilled",
              "OOMKilled"),
          new Cause(
              "secret",
              spec -> spec.container("envFrom: [{secretRef: {name: absent}}]"),
              "CreateContainerConfigError",
              "secret \"absent\" not found"),
          new Cause(
              "configmap",
              spec -> mounting(spec, "configMap: {name: absent}"),
              "FailedMount",
              "configmap \"absent\" not found"),
          new Cause(
              "mount",
              spec -> mounting(spec, "hostPath: {path: /no/such/folder, type: Directory}"),
              "FailedMount",
              "cannot mount volume extra: MountVolume.SetUp failed"),
          new Cause(
              "node",
              spec -> spec.pod("nodeSelector: {disk: gold}"),
              "Unschedulable",
              "didn't match Pod's node affinity/selector"),
          new Cause(
              "claim",
              spec -> spec.claim("spec: {storageClassName: absent}"),
              "Unschedulable",
              "waits for PVC data-claim-0 to be bound"),
          new Cause(
              "probe",
              spec ->
                  spec.container(
                      "readinessProbe: {exec: {command: [sh, -c, 'echo from-the-log; false']}}"),
              "Unhealthy",
              "fails the readiness probe of container app"),
          new Cause(
              "gated",
              spec -> spec.pod("schedulingGates: [{name: example.com/queue}]"),
              "SchedulingGated",
              "scheduling gate example.com/queue"),
          new Cause(
              "scheduler",
              spec -> spec.pod("schedulerName: absent"),
              "Pending",
              "waits for the scheduler absent"),
          new Cause(
              "init",
              spec ->
                  spec.pod(
                      "initContainers: [{name: schema, image: '%s', command: [sleep, '600']}]"
                          .formatted(Installation.property("app1"))),
              "startedAt",
              "init container schema to finish"),
          new Cause(
              "hook",
              spec -> spec.container("lifecycle: {postStart: {exec: {command: [sleep, '20']}}}"),
              "ContainerCreating",
              "postStart hook of container app"),
          new Cause(
              "liveness",
              spec ->
                  spec.container(
                      "{readinessProbe: {exec: {command: [sh, -c, 'exit 0']}, initialDelaySeconds:"
                          + " 30}, livenessProbe: {exec: {command: ['false']}, periodSeconds: 1,"
                          + " failureThreshold: 1}}"),
              "Unhealthy",
              "liveness probe of container app"),
          new Cause(
              "readiness-gate",
              spec -> spec.pod("readinessGates: [{conditionType: example.com/lb}]"),
              "ReadinessGatesNotReady",
              "readiness gate example.com/lb"));

  @Test
  void eachCauseReachesTheStatus(@TempDir Path folder) {
    try (Installation refloat = new Installation(Helm.V4, folder);
        Stage stage = refloat.stage("diagnosis")) {
      refloat.installOrUpgrade("replicaCount=1");
      for (Cause cause : CAUSES) {
        App app =
            stage.apply(
                cause.mistake.apply(
                    refloat.containers.version(Spec.statefulSet(cause.name).replicas(1), 1)));
        app.await(
            "to show " + cause.shows,
            () -> Pattern.compile(cause.shows).matcher(seenOf(stage, cause.name + "-0")).find());
        long shown = System.nanoTime();

        app.await(
            "to say " + cause.says,
            () -> app.ready().filter(ready -> ready.message().contains(cause.says)).isPresent());

        String message = app.ready().orElseThrow().message();
        System.out.printf(
            "%-9s in status after %.1f s: %s%n",
            cause.name, (System.nanoTime() - shown) / 1e9, message);
        assertThat(message)
            .containsIgnoringCase("Pod " + cause.name + "-0")
            .doesNotContain("from-the-log");
        app.delete("Background");
      }
      refloat
          .cluster
          .kubectl("delete", "namespace", stage.namespace(), "--wait=false")
          .run()
          .orThrow();
    }
  }

  private static Spec mounting(Spec spec, String source) {
    return spec.pod("volumes: [{name: extra, %s}]".formatted(source))
        .container("volumeMounts: [{name: extra, mountPath: /extra}]");
  }

  private static String seenOf(Stage stage, String pod) {
    return stage.find(ApiType.POD, pod).map(found -> found.path("status").toString()).orElse("")
        + stage.list(ApiType.EVENT, "").stream()
            .filter(event -> event.at("/involvedObject/name").asText().equals(pod))
            .map(event -> event.path("reason").asText())
            .toList();
  }
}
