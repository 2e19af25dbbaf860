package dev.refloat.workload.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.CopyName;
import dev.refloat.api.Kind;
import dev.refloat.api.Workload;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.workload.ConfigMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConfigReferencesTest {
  private static final String TEMPLATE =
      """
      spec:
        volumes:
          - {name: a, configMap: {name: %1$s, optional: true}}
          - {name: a-secret, secret: {secretName: a}}
          - name: both
            projected: {sources: [{configMap: {name: %1$s}}, {configMap: {name: b, optional: true}}, {secret: {name: projected}}]}
        initContainers:
          - name: a
            envFrom: [{configMapRef: {name: %1$s}}, {secretRef: {name: all}}]
        containers:
          - name: a
            env:
              - {name: a, value: a}
              - {name: ONE, valueFrom: {configMapKeyRef: {name: %1$s, key: a}}}
              - {name: TWO, valueFrom: {secretKeyRef: {name: one, key: a}}}
      """;
  private static final String COPY = "a-refloat-0123456789";

  private static PodTemplate reading(String name) {
    return new PodTemplate(Yaml.parse(TEMPLATE.formatted(name)));
  }

  @Test
  void everyKindOfReferenceIsFound() {
    ConfigReferences references = new ConfigReferences(reading("a"));

    assertThat(references.configMaps()).containsExactly("a", "b");
    assertThat(references.secrets()).containsExactly("a", "all", "one", "projected");
    assertThat(Stream.of("a", "b").filter(references::isOptional)).containsExactly("b");
  }

  @Test
  void aCopyTakesThePlaceOfEachReferenceAndOfNothingElse() {
    assertThat(new ConfigReferences(reading("a")).withCopies(Map.of("a", COPY)))
        .isEqualTo(reading(COPY));
    assertThat(new ConfigReferences(reading("a-refloat-aaaaaaaaaa")).withCopies(Map.of("a", COPY)))
        .isEqualTo(reading(COPY));
    assertThat(new ConfigReferences(reading(COPY)).withSources()).isEqualTo(reading("a"));
    assertThat(new ConfigReferences(reading(COPY)).changedSince(reading("a"))).containsExactly("a");
  }

  /** Another name would restart every pod that reads a copy, at an upgrade of the operator. */
  @Test
  void theNameOfACopyIsTheSameInEveryRelease() {
    ConfigMap source = ConfigMap.of(Yaml.parse("{data: {b: '2', a: '1'}, binaryData: {c: AAE=}}"));

    assertThat(
            CopyName.of(
                Workload.of(Kind.STATEFUL_SET, Spec.statefulSet("db").object()),
                "settings",
                source.digest()))
        .isEqualTo("settings-refloat-6fa3910058");
  }
}
