package dev.refloat.operator.watch;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.workload.Child;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The API server's cache stands still, as that of a server which is cut off from etcd does. */
class StaleCacheIT extends ClusterTest {
  @Test
  void aPodThatHasRecoveredIsNotDeletedForWhatTheCacheSaysOfIt() {
    App db = stage.running(statefulSet("db").replicas(2).partition(2));
    actAs("db-1", CRASHING);
    db.awaitReason(Reason.PodNotReady);
    operator.freezeServerCache();
    actAs("db-1", GOOD);
    db.awaitReady();

    db.edit(spec -> spec.image(NEXT).partition(1)).awaitReady();

    assertThat(operator.writes()).doesNotContain("DELETE pods", "POST controllerrevisions");
  }

  @Test
  void aRevertIsNotReadyForThePodsThatTheCacheRemembers() {
    App db = stage.running(statefulSet("db").replicas(2));
    operator.freezeServerCache();
    db.setImage(NEXT)
        .await(
            "to roll",
            () ->
                db.images().equals(List.of(NEXT, NEXT))
                    && Child.of(Kind.STATEFUL_SET, db.child()).count("availableReplicas") == 2);
    actAs("db-1", "linger");
    Supplier<Set<Long>> readyFor = db.watchReadyGenerations();

    db.setImage(GOOD).await("to stop db-1", () -> db.pod("db-1").orElseThrow().meta().deleting());

    db.awaitControllers();
    operator.awaitPasses();
    assertThat(readyFor.get()).doesNotContain(Meta.of(db.resource()).generation());
    actAs("db-1", GOOD);
    assertThat(db.awaitReady().images()).containsOnly(GOOD);
  }

  @Test
  void aNewChildMakesRoomForPodsThatTheCacheHasNotSeen() {
    operator.freezeServerCache();
    App old = stage.running(statefulSet("db").asNative());
    old.delete("Orphan");
    old.await("to be gone", () -> old.findChild().isEmpty());

    App db = stage.apply(statefulSet("db").spec("replicas: null")).awaitReady();

    assertThat(db.status().replicas()).isEqualTo(3);
    assertThat(db.replacedPods()).isEmpty();
  }
}
