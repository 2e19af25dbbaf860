package dev.refloat.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.model.ConfigMaps;
import java.util.function.BooleanSupplier;

/** The first manifests of the tenants. Their steps are those that the model's judges expect. */
final class Manifests {
  private static final int DEADLINE_SECONDS = 30;

  private Manifests() {}

  /** It has each feature for which it is told yes. */
  static Spec statefulSet(String name, BooleanSupplier has, boolean choice) {
    Spec set =
        common(Spec.statefulSet(name), choice)
            .copying()
            .sized("100m", "64Mi")
            .spec("persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}")
            .policy(choice ? "Parallel" : "OrderedReady")
            .rollout("steps: [{replicas: 1, approval: true}, {replicas: 2, approval: true}]");
    if (has.getAsBoolean()) {
      set =
          set.rollout(
              "leader: {httpGet: {port: stand-in, path: /leader}, handover: {command:"
                  + " [step-down]}}");
    }
    if (has.getAsBoolean()) {
      set = set.rollout("membership: {leave: {command: [leave]}, join: {command: [join]}}");
    }
    if (has.getAsBoolean()) {
      set = set.rollout("zoneKey: zone");
    }
    if (has.getAsBoolean()) {
      set = set.rollout("inPlace: true");
    }
    if (has.getAsBoolean()) {
      set = set.rollout("trialPod: true");
    }
    if (has.getAsBoolean()) {
      set = set.spec("recovery: {autoRollback: true}");
    }
    return has.getAsBoolean() ? set.snapshots("{}") : set;
  }

  static Spec deployment(boolean choice) {
    return readingConfig(common(Spec.deployment("db"), choice))
        .spec("template: {metadata: {labels: {tier: front}}}")
        .spec("strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}")
        .spec("recovery: {autoRollback: %s}".formatted(choice))
        .rollout("steps: [{replicas: 1, approval: true}]");
  }

  /** The judge reads envFrom, and the stand-in for the kubelet the key CONFIG. */
  static Spec readingConfig(Spec spec) {
    return ConfigMaps.reading(spec)
        .container(
            "env: [{name: CONFIG, valueFrom: {configMapKeyRef: {name: %s, key: CONFIG}}}]"
                .formatted(ConfigMaps.SOURCE));
  }

  static JsonNode configMap(String namespace, String mode) {
    return Yaml.parse(
        "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %s, name: %s}, data: {CONFIG: %s}}"
            .formatted(namespace, ConfigMaps.SOURCE, mode));
  }

  static JsonNode budget(String namespace) {
    return Yaml.parse(
        """
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: db, namespace: %s}
        spec: {maxUnavailable: 1, selector: {matchLabels: {app: db}}}
        """
            .formatted(namespace));
  }

  private static Spec common(Spec spec, boolean checksByPod) {
    return spec.serving()
        .pod("nodeSelector: {%s}".formatted(ThreeNodes.LABEL))
        .spec("progressDeadlineSeconds: " + DEADLINE_SECONDS)
        .rollout(
            "checks: [{name: well, %s, intervalSeconds: 1, failureLimit: 3}]"
                .formatted(checksByPod ? "run: {command: [check]}" : "httpGet: {port: stand-in}"));
  }
}
