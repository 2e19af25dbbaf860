package dev.refloat.operator.polling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.ChartRole;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.operator.NextPass;
import dev.refloat.operator.Settings;
import dev.refloat.operator.Subject;
import dev.refloat.operator.Workers;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The watch, under the chart's role, with a crowd on the agenda that is never due. */
class WarningEventsIT extends ClusterTest {
  private final Set<Subject> visited = ConcurrentHashMap.newKeySet();

  private List<Subject> watchBesideACrowd(Path kubeconfig) {
    operator.close();
    Cluster asOperator = closing(new Cluster(kubeconfig, ""));
    Workers workers = closing(new Workers());
    List<Subject> crowd =
        IntStream.range(0, 20)
            .mapToObj(index -> new Subject(Kind.STATEFUL_SET, stage.namespace(), "db" + index))
            .toList();
    crowd.forEach(
        subject -> workers.add(subject, new NextPass(Lane.PROGRESS, Duration.ofHours(1))));
    workers.start(
        1,
        subject -> {
          visited.add(subject);
          return Optional.empty();
        });
    closing(
            new WarningEvents(
                asOperator.client(),
                asOperator.api(),
                new Settings(Set.of(stage.namespace()), 1, Optional.empty()),
                workers))
        .start();
    return crowd;
  }

  @Test
  void aWarningBringsItsWorkloadAheadOfTheCrowd() {
    List<Subject> crowd = watchBesideACrowd(ChartRole.kubeconfig(stage));

    Await.until(
        "a look",
        () -> {
          announce("Normal", "Pulling", "db3-0");
          announce("Warning", "Unhealthy", "db5-0");
          announce("Warning", "Failed", "db7-0");
          return !visited.isEmpty();
        });

    assertThat(visited).containsExactly(crowd.get(7));
  }

  @Test
  void aDeploymentIsFoundByItsPodsAndItsCanarys() {
    for (String pod : List.of("my-web-5d9c7-abcde", "my-web-canary-5d9c7-abcde")) {
      assertThat(
              WarningEvents.subjectsOf(
                  new ObjectReferenceBuilder()
                      .withKind("Pod")
                      .withNamespace("a")
                      .withName(pod)
                      .build()))
          .contains(new Subject(Kind.DEPLOYMENT, "a", "my-web"));
    }
  }

  private void announce(String type, String reason, String pod) {
    stage
        .cluster()
        .api()
        .send(
            Request.create(
                ApiType.EVENT.in(stage.namespace()),
                Yaml.parse(
                    "{metadata: {generateName: e}, type: %s, reason: %s, involvedObject: {kind: Pod, namespace: %s, name: %s}}"
                        .formatted(type, reason, stage.namespace(), pod))));
  }
}
