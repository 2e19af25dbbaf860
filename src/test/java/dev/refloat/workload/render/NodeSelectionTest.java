package dev.refloat.workload.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeSelectionTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | [{matchExpressions: [{key: zone, operator: In, values: [a, b]}]}]
          false | [{matchExpressions: [{key: zone, operator: NotIn, values: [a]}]}]
          true  | [{matchExpressions: [{key: zone, operator: DoesNotExist}]}, {matchExpressions: [{key: zone, operator: Exists}]}]
          true  | [{matchExpressions: [{key: cores, operator: Gt, values: ["4"]}]}]
          false | [{matchExpressions: [{key: cores, operator: Lt, values: ["8"]}]}]
          false | [{matchExpressions: [{key: zone, operator: Gt, values: ["4"]}]}]
          true  | [{matchFields: [{key: metadata.name, operator: In, values: [one]}]}]
          false | [{matchFields: [{key: metadata.name, operator: In, values: [two]}], matchExpressions: [{key: zone, operator: Exists}]}]
          false | [{}]
          """)
  void aVolumesAffinityIsReadAsTheSchedulerReadsIt(boolean matches, String terms) {
    NodeSelection reach =
        NodeSelection.ofVolume(
            Yaml.parse("nodeAffinity: {required: {nodeSelectorTerms: " + terms + "}}"));

    assertThat(reach.matches("one", Map.of("zone", "a", "cores", "8"))).isEqualTo(matches);
  }
}
