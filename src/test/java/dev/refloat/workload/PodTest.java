package dev.refloat.workload;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          state: {waiting: {reason: ErrImagePull}} | true | cannot pull image i for container c
          state: {waiting: {reason: ImagePullBackOff}} | true | cannot pull image i for container c
          state: {waiting: {reason: CreateContainerConfigError, message: no secret}} | true | cannot start container c: no secret
          state: {terminated: {reason: OOMKilled, exitCode: 137}} | false | crashes in container c (OOMKilled, exit code 137)
          state: {terminated: {exitCode: 2}}, lastState: {terminated: {exitCode: 1}} | true | crashes in container c (Error, exit code 2)
          state: {terminated: {exitCode: 2, startedAt: "2030-01-01T00:00:00Z", finishedAt: "2030-01-02T00:00:00Z"}}, lastState: {terminated: {}} | false | crashes in container c (Error, exit code 2)
          state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1}} | true | crashes in container c (Error, exit code 1)
          state: {running: {}}, lastState: {terminated: {exitCode: 1}} | false | crashes in container c (Error, exit code 1)
          """)
  void aFaultIsReadOffAnyContainer(String state, boolean broken, String trouble) {
    for (String list : List.of("containerStatuses", "initContainerStatuses")) {
      Pod pod =
          Pod.of(Yaml.parse("status: {%s: [{name: c, image: i, %s}]}".formatted(list, state)));

      assertThat(pod.visiblyBroken()).isEqualTo(broken);
      assertThat(pod.trouble()).isEqualTo(trouble);
    }
  }

  @ParameterizedTest
  @CsvSource({"2, true", "0, false"})
  void aPodThatIsDeletedInItsBackOffShowsOnlyItsLastRun(int restarts, boolean looped) {
    String status =
        """
        status:
          containerStatuses:
            - restartCount: %d
              lastState: {}
              state: {terminated: {exitCode: 1, startedAt: "2030-01-01T00:00:55Z", finishedAt: "2030-01-01T00:00:59Z"}}
        """;

    assertThat(Pod.of(Yaml.parse(status.formatted(restarts))).endedInCrashLoop()).isEqualTo(looped);
  }

  @Test
  void sidecarsAddToAFootprintAndInitContainersOnlyRaiseItsPeak() {
    Footprint footprint =
        Footprint.of(
            Yaml.parse(
                """
                spec:
                  initContainers:
                  - {restartPolicy: Always, resources: {requests: {cpu: 1, memory: 1}}}
                  - {resources: {requests: {cpu: 5, memory: 1}}}
                  containers:
                  - {resources: {limits: {cpu: 2, memory: 4}}}
                """));

    assertThat(footprint.amount("requests.cpu")).isEqualByComparingTo("6");
    assertThat(footprint.amount("requests.memory")).isEqualByComparingTo("5");
  }
}
