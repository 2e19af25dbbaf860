package dev.refloat.workload.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateChangesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{spec: {containers: [{name: a, image: x}]}} | {spec: {containers: [{name: a, image: z}]}}"
            + " | spec.containers[a].image",
        "{spec: {containers: [{name: a}]}} | {spec: {containers: [{name: a}, {name: b, image: x}]}}"
            + " | spec.containers[b]",
        "{spec: {containers: [{name: a, args: [x]}]}} | {spec: {containers: [{name: a, args:"
            + " [z]}]}} | spec.containers[a].args",
        "{spec: {volumes: [{name: a}, {name: b}]}} | {spec: {volumes: [{name: b}, {name: a}]}} |"
            + " spec.volumes",
        "{metadata: {creationTimestamp: null, labels: {}}} | {metadata: {annotations: {at: now}}} |"
            + " metadata.annotations.at"
      })
  void onlyWhatChangedIsNamed(String before, String after, String field) {
    assertThat(
            TemplateChanges.between(
                new PodTemplate(Yaml.parse(before)), new PodTemplate(Yaml.parse(after))))
        .containsExactly(field);
  }
}
