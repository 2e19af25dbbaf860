package dev.refloat.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ChartAccount;
import dev.refloat.fixture.SharedCluster;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** The jar, under a priority level that has one seat and turns all else away. */
@ResourceLock(SharedCluster.SPARE)
class OverloadIT {
  private static final int SETS = 40;
  private static final String LEVEL =
      """
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: PriorityLevelConfiguration
      metadata: {name: tight}
      spec: {type: Limited, limited: {nominalConcurrencyShares: 1, borrowingLimitPercent: 0, limitResponse: {type: Reject}}}
      """;
  private static final String SCHEMA =
      """
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: FlowSchema
      metadata: {name: tight}
      spec:
        priorityLevelConfiguration: {name: tight}
        matchingPrecedence: 2
        rules:
          - subjects: [{kind: ServiceAccount, serviceAccount: {namespace: default, name: refloat}}]
            resourceRules: [{verbs: ['*'], apiGroups: ['*'], resources: ['*'], namespaces: ['*'], clusterScope: true}]
      """;

  @Test
  void underOverloadAllWorkEndsUrgentWorkComesFirstAndTheLeaseIsKept() throws IOException {
    LocalCluster local = SharedCluster.spare();
    try (Stage stage = new Stage(local.cluster(), "busy");
        Daemon operator =
            local.background(
                "refloat",
                Cluster.jar("run", "--leader-elect")
                    .with(
                        "KUBECONFIG",
                        local.kubeconfig(
                            "refloat", ChartAccount.token(local.cluster(), "default"))))) {
      App calm = stage.running(Spec.deployment("calm").replicas(1));
      App stuck =
          stage.running(
              Spec.statefulSet("stuck").replicas(1).spec("recovery: {strategy: ReplacePod}"));
      stuck.setImage(Spec.UNPULLABLE).awaitReason(Reason.PodNotReady);
      local.cluster().apply(LEVEL);
      local.cluster().apply(SCHEMA);
      JsonNode before = calm.resource().path("status");

      List<App> crowd =
          IntStream.range(0, SETS)
              .mapToObj(
                  index ->
                      stage.apply(Spec.statefulSet("set" + index).minusClaim("data").replicas(0)))
              .toList();
      calm.patchChild("metadata: {annotations: {looked-at: again}}");
      Await.until(operator::log, () -> operator.log().contains("Too many requests"));
      stuck
          .setImage(Spec.NEXT)
          .await("to be freed", () -> stuck.images().equals(List.of(Spec.NEXT)));

      assertThat(crowd)
          .as("the crowd, when the stuck pod is replaced")
          .anyMatch(set -> !set.isReady());
      crowd.forEach(App::awaitReady);
      stuck.awaitReady();
      assertThat(calm.resource().path("status")).isEqualTo(before);
      assertThat(operator.program().isAlive()).as(operator.log()).isTrue();
      assertThat(operator.log()).doesNotContain("lost the lease");
    }
  }
}
