package dev.refloat.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import dev.refloat.kube.ApiException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class OperatorHealthTest {
  private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
  private static final String FORBIDDEN = "forbidden";

  private static List<String> warnings(String deployments, String leases) {
    return OperatorHealth.warnings(
        request -> {
          String items = request.path().endsWith("/leases") ? leases : deployments;
          if (items.equals(FORBIDDEN)) {
            throw new ApiException(403, "Forbidden", "no");
          }
          return Yaml.parse("items: [" + items + "]");
        },
        NOW);
  }

  private static String deployment(String name, int ready) {
    return "{metadata: {namespace: ops, name: %s}, status: {readyReplicas: %d}}"
        .formatted(name, ready);
  }

  private static String lease(String name, int secondsAgo) {
    return "{metadata: {namespace: ops, name: %s}, spec: {renewTime: '%s'}}"
        .formatted(name, NOW.minusSeconds(secondsAgo));
  }

  @Test
  void aShardWithNoReadyPodIsNamedAlthoughAnotherRuns() {
    assertThat(warnings(deployment("refloat-a", 1) + "," + deployment("refloat-b", 0), FORBIDDEN))
        .singleElement()
        .asString()
        .endsWith("kubectl -n ops describe deployment refloat-b");
  }

  @Test
  void withNoDeploymentTheLeaseTellsThatTheOperatorIsGone() {
    assertThat(warnings("", lease("refloat", 60) + "," + lease("kube-scheduler", 1)))
        .singleElement()
        .asString()
        .endsWith("kubectl -n ops describe lease refloat");
  }

  @Test
  void theLeaseOfAnEarlierInstallationIsNoCauseForAWarning() {
    assertThat(warnings(deployment("refloat", 1), lease("old-refloat", 9000))).isEmpty();
    assertThat(warnings("", lease("refloat", 2) + "," + lease("old-refloat", 9000))).isEmpty();
  }

  @Test
  void aUserWhoMayReadNeitherGetsNoWarningAndNoError() {
    assertThat(warnings(FORBIDDEN, FORBIDDEN)).isEmpty();
  }
}
