package dev.refloat.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FootprintTest {
  private static final Footprint ADMITTED =
      Footprint.of(
          Yaml.parse(
              """
              spec:
                initContainers: [{name: mesh, restartPolicy: Always, resources: {requests: {cpu: 4}}}]
                containers:
                  - {name: app, resources: {requests: {cpu: 2}}}
                  - {name: defaulted, resources: {requests: {cpu: 8}}}
                  - {name: injected, resources: {requests: {cpu: 16}}}
              """));

  @ParameterizedTest
  @CsvSource({"1, 29", "2, 30", "3, 31"})
  void aSuccessorKeepsWhatAdmissionGaveItsPredecessor(int asked, BigDecimal expected) {
    Footprint template =
        Footprint.of(
            Yaml.parse(
                "spec: {containers: [{name: app, resources: {requests: {cpu: %d}}}, {name: defaulted}]}"
                    .formatted(asked)));

    assertThat(template.asSuccessorOf(ADMITTED, Footprint.UNKNOWN).amount("requests.cpu"))
        .isEqualByComparingTo(expected);
  }

  @Test
  void aRenamedContainerCountsOnce() {
    assertThat(asking("renamed", 2).asSuccessorOf(ADMITTED, asking("app", 2)).beyond(ADMITTED))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"high, low, high", "'', low, ''", "'', '', low"})
  void aSuccessorInheritsAPriorityClassOnlyIfItWasTheDefault(
      String asked, String askedBefore, String expected) {
    Footprint next =
        asking("app", 2)
            .inClass(asked)
            .asSuccessorOf(ADMITTED.inClass("low"), asking("app", 2).inClass(askedBefore));

    assertThat(next.priorityClass()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"0, 9", "1, 9", "2, 3"})
  void aChangedPodStillShowsWhatAdmissionAdds(int generation, BigDecimal expected) {
    Pod pod =
        Pod.of(
            Yaml.parse(
                """
                metadata: {generation: %d}
                spec: {overhead: {cpu: 1}, containers: [{name: app, resources: {requests: {cpu: 8}}}]}
                """
                    .formatted(generation)));

    assertThat(pod.footprintAsCreatedFrom(asking("app", 2)).amount("requests.cpu"))
        .isEqualByComparingTo(expected);
  }

  private static Footprint asking(String container, int cpu) {
    return Footprint.of(
        Yaml.parse(
            "spec: {containers: [{name: %s, resources: {requests: {cpu: %d}}}]}"
                .formatted(container, cpu)));
  }

  @Test
  void aSidecarAddsNothingWhereAnInitContainerAsksForMore() {
    String spec =
        "spec: {initContainers: [{name: init, resources: {requests: {cpu: 9}}}], containers:"
            + " [{name: app}, %s]}";
    Footprint pod =
        Footprint.of(
            Yaml.parse(spec.formatted("{name: injected, resources: {requests: {cpu: 1}}}")));

    assertThat(
            Footprint.of(Yaml.parse(spec.formatted("")))
                .asSuccessorOf(pod, Footprint.UNKNOWN)
                .beyond(pod))
        .isEmpty();
  }
}
