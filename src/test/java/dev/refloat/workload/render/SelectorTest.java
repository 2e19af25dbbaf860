package dev.refloat.workload.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
  @Test
  void everyOperatorBecomesQueryText() {
    Selector selector =
        new Selector(
            Yaml.parse(
                """
                matchLabels: {example.com/app: db}
                matchExpressions:
                - {key: a, operator: In, values: [z, x]}
                - {key: b, operator: NotIn, values: [x]}
                - {key: c, operator: Exists}
                - {key: d, operator: DoesNotExist}
                """));

    assertThat(selector.query()).contains("!d,a in (x,z),b notin (x),c,example.com/app=db");
    assertThat(selector.evadingLabels()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "matchLabels: {a: 'x,b'}",
        "matchLabels: {'a!': x}",
        "matchExpressions: [{key: a, operator: In}]",
        "matchExpressions: [{key: a, operator: Near}]"
      })
  void aMalformedSelectorIsNeverSent(String yaml) {
    assertThat(new Selector(Yaml.parse(yaml)).query()).isEmpty();
  }

  @Test
  void aRecordEvadesASelectorThatOnlyExcludes() {
    assertThat(
            new Selector(Yaml.parse("matchExpressions: [{key: a, operator: NotIn, values: [x]}]"))
                .evadingLabels())
        .isEqualTo(Map.of("a", "x"));
  }
}
