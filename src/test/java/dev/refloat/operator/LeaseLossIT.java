package dev.refloat.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Await;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Daemon;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ChartRole;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Policy;
import dev.refloat.fixture.SharedCluster;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.LeaseTenure;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A leader that has lost its lease must not go on acting beside the new one. */
class LeaseLossIT extends ClusterTest {
  private static final ApiType LEASE = new ApiType("coordination.k8s.io/v1", "leases");
  private static final String TAKEN = "spec: {holderIdentity: other, leaseDurationSeconds: 3600}";

  @Test
  void aLeaderWhoseLeaseIsTakenExitsWithOne() {
    Command jar = electing();
    CompletableFuture<Command.Result> end = CompletableFuture.supplyAsync(jar::run);
    // Renewed once, so the leader knows that it is one.
    Await.until(
        "the lease to be renewed",
        () ->
            stage
                .find(LEASE, "refloat")
                .filter(it -> !it.at("/spec/renewTime").equals(it.at("/spec/acquireTime")))
                .isPresent());

    stage.patch(LEASE, "refloat", TAKEN);

    assertThat(end.join().output()).contains("first has lost the lease");
    assertThat(end.join().exitCode()).isEqualTo(1);
  }

  @Test
  void aLeaderThatLostItsLeaseWhileFrozenExitsWhenItWakes() throws IOException {
    Daemon leader = closing(SharedCluster.get().background(stage.namespace(), electing()));
    Await.until(leader::log, () -> leader.log().contains("is now the leader"));

    leader.signal("STOP");
    stage.patch(LEASE, "refloat", TAKEN);
    leader.signal("CONT");

    Await.until(leader::log, () -> !leader.running());
    assertThat(leader.log()).contains("first has lost the lease");
  }

  /** The client tries a renewal ten times, which takes longer than the lease lasts. */
  @Test
  void aLeaderWhoseRenewalsFailWritesNothingOnceItsLeaseMayHaveRunOut() throws Exception {
    Daemon leader = closing(SharedCluster.get().background(stage.namespace(), electing()));
    stage.running(Spec.statefulSet("early").replicas(0));
    closing(
        new Policy(
            stage,
            "leases",
            review -> {
              throw new Policy.Denial(500, "etcd is slow");
            }));
    Instant renewed =
        Instant.parse(stage.find(LEASE, "refloat").orElseThrow().at("/spec/renewTime").asText());
    Await.until(
        "the renewal to be overdue",
        () -> Instant.now().isAfter(renewed.plus(LeaseTenure.RENEW_DEADLINE)));

    App late = stage.apply(Spec.statefulSet("late").replicas(0));

    Await.until(
        leader::log, () -> leader.log().contains("the lease is overdue") || !leader.running());
    assertThat(late.findChild()).isEmpty();
    assertThat(leader.log()).contains("the lease is overdue");
  }

  private Command electing() {
    Command jar = jar();
    ChartRole.grantLease(stage);
    return jar.and("--leader-elect", "--identity=first", "--lease-namespace=" + stage.namespace());
  }
}
