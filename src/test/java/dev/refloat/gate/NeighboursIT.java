package dev.refloat.gate;

import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.cluster.StoredObjects;
import dev.refloat.cluster.Yaml;
import dev.refloat.feature.rollback.RollbackIT;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Policy;
import dev.refloat.fixture.SharedCluster;
import dev.refloat.kube.ApiType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What other tools of a cluster, and its feature gates, do to Refloat's requests. */
class NeighboursIT extends ClusterTest {

  @ParameterizedTest
  @EnumSource(Kind.class)
  void aWebhookThatLooksUpAPodsOwnerHoldsNothing(Kind kind) throws Exception {
    closing(
        new Policy(
            stage,
            "pods",
            review -> {
              for (Meta.Owner owner : Meta.of(review.object()).owners()) {
                ApiType type =
                    owner.kind().equals("ReplicaSet") ? ApiType.REPLICA_SET : ApiType.child(kind);
                if (review.operation().equals("CREATE")
                    && stage
                        .find(type, owner.name())
                        .filter(found -> Meta.of(found).uid().equals(owner.uid()))
                        .isEmpty()) {
                  throw new Policy.Denial("owner not found");
                }
              }
            }));

    App app = stage.running(RollbackIT.app(kind).replicas(1)).setImage(NEXT).awaitReady();

    assertThat(app.events()).noneMatch(event -> event.startsWith("PodRefused"));
  }

  @Test
  void aWebhookThatRefusesAnEvictionWith429IsNotTakenForABudgetOrBypassed() throws Exception {
    App db = stage.running(statefulSet("db").replicas(1).gated());
    Policy policy =
        new Policy(
            stage,
            "pods/eviction",
            review -> {
              throw new Policy.Denial(429, "our own disruption budget says no");
            });

    try (policy) {
      assertThat(db.setImage(NEXT).awaitBlock("EvictionAccepted"))
          .contains("admission webhook", "Allow that eviction");
      assertThat(db.replacedPods()).isEmpty();
    }
    db.awaitReady();
  }

  @Test
  void aStoredMaxUnavailableThatTheServerIgnoresIsHonoured() throws Exception {
    App db = stage.running(MaxUnavailableIT.rolling("Parallel", "2").replicas(4));
    // As a server left it whose feature gate was on.
    ObjectNode stored =
        Yaml.merge(
            db.child(),
            Yaml.parse(
                "{metadata: {resourceVersion: null}, spec: {updateStrategy: {rollingUpdate:"
                    + " {maxUnavailable: 2}}}}"));
    new StoredObjects(List.of(stored)).store(SharedCluster.get());

    db.setImage("app:slow-2").awaitReady();

    assertThat(db.child().at("/spec/updateStrategy/rollingUpdate/maxUnavailable").asInt())
        .isEqualTo(2);
    assertThat(db.fewestReady()).isEqualTo(2);
  }

  @Test
  void argoCdIsToldOfAnOwnerlessChildAndThatItMustStay() {
    String id = "app:refloat.dev/ManagedStatefulSet:ns/db";
    App db =
        stage.running(
            statefulSet("db")
                .replicas(0)
                .metadata("annotations: {%s: '%s'}".formatted(Keys.ARGO_TRACKING_ID, id)));
    assertThat(Meta.of(db.child()).annotations()).doesNotContainKey(Keys.ARGO_TRACKING_ID);

    db.edit(spec -> spec.spec("deletionPolicy: Orphan")).awaitReady();

    assertThat(Meta.of(db.child()).annotations())
        .containsEntry(Keys.ARGO_TRACKING_ID, id)
        .containsEntry(Keys.ARGO_SYNC_OPTIONS, "Prune=false,Delete=false");
    Cli.run(stage, "release", "sts/db").orThrow();
    assertThat(Meta.of(db.child()).annotations()).doesNotContainKey(Keys.ARGO_TRACKING_ID);
  }
}
