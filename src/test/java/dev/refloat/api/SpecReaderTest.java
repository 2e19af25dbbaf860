package dev.refloat.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Yaml;
import dev.refloat.json.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** How Refloat's own fields are read when no server has validated them. */
class SpecReaderTest {
  private static RefloatSpec read(String spec) {
    return RefloatSpec.of(Kind.STATEFUL_SET, Yaml.parse(spec));
  }

  @Test
  void anUnsetFieldHasItsDefault() {
    RefloatSpec spec = read("{rollout: {checks: [{name: a, httpGet: {port: 80}}]}}");
    CheckSpec check = spec.rollout().checks().get(0);

    assertThat(spec.problem()).isEmpty();
    assertThat(spec.checkPodAdmission()).isTrue();
    assertThat(spec.deletionPolicy()).isEmpty();
    assertThat(spec.retry()).isEmpty();
    assertThat(spec.progressDeadline()).isEqualTo(Duration.ofMinutes(10));
    assertThat(spec.recoveryStrategy()).isEqualTo(RefloatSpec.RecoveryStrategy.RecreateSet);
    assertThat(check.failureLimit()).isEmpty();
    assertThat(check.probe())
        .isEqualTo(new Probe.HttpGet("80", "/", Probe.HttpGet.Scheme.HTTP, "", 5, ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rollout: true | spec.rollout must be an object
          rollout: {trialPod: 1} | spec.rollout.trialPod must be true or false
          rollout: {steps: {replicas: 1}} | spec.rollout.steps must be a list
          rollout: {steps: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]} | spec.rollout.steps must be a list of at most 10
          rollout: {steps: [{replicas: half}]} | spec.rollout.steps[0].replicas must be a number or a percentage
          rollout: {steps: [{replicas: 1, pauseSeconds: 5m}]} | spec.rollout.steps[0].pauseSeconds must be a whole number
          rollout: {checks: [{name: a}]} | spec.rollout.checks[0] must have exactly one of httpGet, run, prometheus
          rollout: {checks: [{name: a, run: {command: []}}]} | spec.rollout.checks[0].run.command is required
          rollout: {checks: [{name: a, httpGet: {port: 1, host: b}}]} | unknown field "spec.rollout.checks[0].httpGet.host"
          rollout: {checks: [{name: a, httpGet: {port: 1, timeoutSeconds: 61}}]} | spec.rollout.checks[0].httpGet.timeoutSeconds must be at most 60
          rollout: {checks: [{name: a, prometheus: {query: up, min: few}}]} | spec.rollout.checks[0].prometheus.min must be a number
          rollout: {checks: [{name: a, prometheus: {query: up, min: 1, max: '0.5'}}]} | spec.rollout.checks[0].prometheus.min is above max
          rollout: {checks: [{name: a, httpGet: {port: 1}}, {name: a, httpGet: {port: 2}}]} | spec.rollout.checks has two of one name
          recovery: {stuckAfterSeconds: -1} | spec.recovery.stuckAfterSeconds must be at least 0
          deletionPolicy: orphan | spec.deletionPolicy must be one of [Delete, Orphan]
          helperPods: {labels: {a: [b]}} | spec.helperPods.labels.a must be a string
          """)
  void aMistakeNamesItsField(String spec, String problem) {
    assertThat(read(spec).problem()).contains(problem);
  }

  @Test
  void aMistakeLeavesTheOtherFieldsInForce() {
    RefloatSpec spec =
        read("rollout: {steps: [{replicas: 1, approval: true, pauseSeconds: -1}], x: 1}");

    assertThat(spec.problem()).isPresent();
    assertThat(spec.rollout().steps()).containsExactly(new StepSpec("1", true, 0));
  }

  @Test
  void theStoredDigestOfACheckCoversOnlyTheQuestionAsItWasWritten() {
    RefloatSpec spec =
        read("rollout: {checks: [{name: a, httpGet: {port: 1}, intervalSeconds: 3}]}");

    assertThat(spec.rollout().checks().get(0).digest())
        .isEqualTo(Json.digest(Yaml.parse("{name: a, httpGet: {port: 1}}")));
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void noValueInAnyPlaceMakesTheReaderThrow(Kind kind) {
    JsonNode spec =
        Yaml.parse(
            """
            deletionPolicy: Orphan
            allowClaimRemoval: [data]
            recovery: {autoRollback: true, retry: a, strategy: None, stuckAfterSeconds: 1}
            helperPods: {labels: {a: b}}
            rollout:
              steps: [{replicas: 1}]
              checks:
              - {name: a, failureLimit: 1, httpGet: {port: 1, path: /}}
              - {name: b, run: {command: [x], env: [{name: A}], resources: {}}}
              - {name: c, prometheus: {query: up, min: 1}}
            """);
    List<JsonNode> oddValues =
        Json.items(
            Json.parse(
                "[null, true, -1, 0.5, 1e999, 99999999999, \"\", \"x\", [], [[null]], {}, {\"x\":"
                    + " 1}]"));

    for (JsonNode odd : oddValues) {
      for (JsonNode changed : withOneValueReplaced(spec, odd)) {
        RefloatSpec read = RefloatSpec.of(kind, Json.withoutNulls(changed));

        assertThat(read.mistakes()).allMatch(mistake -> mistake.startsWith("spec."));
        assertThat(read.rollout().checks()).allMatch(check -> check.probe() != null);
        assertThat(read.rollout().steps()).allMatch(step -> step.pods(3) <= 3);
      }
    }
  }

  private static List<JsonNode> withOneValueReplaced(JsonNode node, JsonNode odd) {
    List<JsonNode> results = new ArrayList<>(List.of(odd));
    if (node instanceof ObjectNode object) {
      for (String key : Json.keys(object)) {
        withOneValueReplaced(object.path(key), odd)
            .forEach(value -> results.add(object.deepCopy().set(key, value)));
      }
    } else if (node instanceof ArrayNode array) {
      for (JsonNode item : array) {
        withOneValueReplaced(item, odd).forEach(value -> results.add(Json.array(List.of(value))));
      }
    }
    return results;
  }
}
