package dev.refloat.workload.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergeTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          others' keys outlive ours  | {metadata: {annotations: {a: x, theirs: z}}} | {metadata: {annotations: {a: x}}} | {} | {metadata: {annotations: {theirs: z}}}
          defaults go with their probe | {livenessProbe: {exec: {}, periodSeconds: 10}} | {livenessProbe: {exec: {}}} | {} | {}
          a handler replaces another | {p: {exec: {}, periodSeconds: 10}} | {p: {grpc: {}}} | {p: {grpc: {}}} | {p: {grpc: {}, periodSeconds: 10}}
          label keys exclude nothing | {labels: {exec: a}} | {} | {labels: {grpc: b}} | {labels: {exec: a, grpc: b}}
          the account's alias goes too | {serviceAccount: a, serviceAccountName: a} | {serviceAccountName: a} | {} | {}
          others' items keep their place | {env: [{name: t}, {name: a}, {name: u}]} | {env: [{name: a}]} | {env: [{name: b}, {name: a}]} | {env: [{name: t}, {name: b}, {name: a}, {name: u}]}
          a name may occur twice | {env: [{name: a, value: x}]} | {env: [{name: a}]} | {env: [{name: a, value: x}, {name: a, value: z}]} | {env: [{name: a, value: x}, {name: a, value: z}]}
          a volume has one source | {volumes: [{name: v, hostPath: {}}]} | {volumes: [{name: v}]} | {volumes: [{name: v, emptyDir: {}}]} | {volumes: [{name: v, emptyDir: {}}]}
          a list without keys is replaced | {args: [a, theirs]} | {args: [a]} | {args: [b]} | {args: [b]}
          unknown fields pass | {future: {a: 1}} | {} | {newer: [{b: 2}]} | {future: {a: 1}, newer: [{b: 2}]}
          """)
  void mergingTheLiveLastAndWantedObjectsFollowsEachRule(
      String rule, String live, String last, String wanted, String expected) {
    assertThat(Merge.of(Yaml.parse(live), Yaml.parse(last), Yaml.parse(wanted)))
        .isEqualTo(Yaml.parse(expected));
  }
}
