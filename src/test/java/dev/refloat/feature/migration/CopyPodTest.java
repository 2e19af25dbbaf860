package dev.refloat.feature.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.HelperPodsSpec;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Yaml;
import dev.refloat.task.HelperOwner;
import dev.refloat.workload.render.PodTemplate;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CopyPodTest {
  private static final String TEMPLATE =
      """
      metadata: {labels: {app: db}}
      spec:
        nodeSelector: {disk: fast}
        securityContext: {runAsNonRoot: true, fsGroup: 5}
        containers:
          - {name: sidecar, securityContext: {runAsUser: 7}}
          - {name: app, volumeMounts: [{name: data}], resources: {limits: {example.com/gpu: 1}}}
      """;

  private static CopyPod copy(String live, CopyPod.Place place) {
    PodTemplate running = new PodTemplate(Yaml.merge(Yaml.parse(TEMPLATE), Yaml.parse(live)));
    return new CopyPod(
        HelperOwner.ofSet("db"),
        Meta.of(Yaml.parse("metadata: {namespace: a, name: record, uid: uid}")),
        "",
        new CopyPod.Settings(
            "copy", true, new HelperPodsSpec(Map.of("mesh", "off"), Map.of("gcs", "on"))),
        new PodTemplate(Yaml.parse(TEMPLATE)),
        running,
        List.of(
            new CopyPod.Copy(
                "data",
                "old",
                "new",
                BigDecimal.TEN,
                ProgramUser.of(running, "data"),
                CopyUser.ROOT,
                false)),
        place,
        false);
  }

  private static JsonNode first(CopyPod pod) {
    return pod.object(pod.variants().get(0));
  }

  @Test
  void rootWithTheCapabilitiesForFilesComesFirstAndThenAUserThatMayStart() {
    CopyPod pod = copy("{}", new CopyPod.Pinned("a"));

    assertThat(pod.variants())
        .filteredOn(variant -> !variant.fullSize())
        .map(
            variant ->
                pod.object(variant).at("/spec/containers/0/securityContext/runAsUser").asText())
        .containsExactly("0", "65534", "");
    assertThat(first(pod).at("/spec/containers/0/securityContext/capabilities"))
        .isEqualTo(
            Yaml.parse(
                "{drop: [ALL], add: [CHOWN, DAC_OVERRIDE, FOWNER, FSETID, MKNOD, SETFCAP]}"));
  }

  @Test
  void theUserAndGroupsThatTheKubeletReportsAreUsed() {
    CopyPod pod =
        copy(
            "status: {containerStatuses: [{name: app, user: {linux: {uid: 999, gid: 998,"
                + " supplementalGroups: [998, 20]}}}]}",
            new CopyPod.Pinned("a"));

    JsonNode spec = pod.object(new CopyPod.Variant(false, true, false)).path("spec");

    assertThat(spec.at("/containers/0/securityContext").toString())
        .isEqualTo("{\"runAsUser\":999,\"runAsGroup\":998}");
    assertThat(spec.at("/securityContext/supplementalGroups").toString()).isEqualTo("[998,20]");
  }

  @Test
  void aCopyPodHasTheLivePodsTolerationsAndTheUsersMarksAndAsksNotToBeDisturbed() {
    JsonNode pod =
        first(
            copy(
                "spec: {tolerations: [{key: injected, operator: Exists}]}",
                new CopyPod.Preferring("a")));

    assertThat(pod.at("/spec/tolerations").findValuesAsText("key"))
        .containsExactly("injected", "example.com/gpu");
    assertThat(Meta.of(pod).labels()).containsEntry("mesh", "off").doesNotContainKey("app");
    assertThat(Meta.of(pod).annotations())
        .containsEntry("gcs", "on")
        .containsEntry("karpenter.sh/do-not-disrupt", "true")
        .containsEntry("cluster-autoscaler.kubernetes.io/safe-to-evict", "false");
  }
}
