package dev.refloat.soak;

import dev.refloat.cluster.LocalCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicReference;

/** Brings about one fault, and returns when it has had its effect. */
record Saboteur(
    LocalCluster local,
    Installation installation,
    Collector collector,
    Tampering tampering,
    ThreeNodes nodes,
    Outage outage) {

  void cause(Fault fault) {
    try {
      switch (fault) {
        case LEADER_KILLED -> killLeader();
        case LEADER_FROZEN -> freezeLeaderPastItsLease();
        case WATCHES_STALLED -> stallLeadersWatches();
        case API_SERVER_RESTARTED -> local.restartApiServer();
        case CONTROLLER_MANAGER_RESTARTED -> local.restartControllerManager();
        case OPERATOR_DOWN -> outage.cause();
        case NODE_LOST -> nodes.loseOne();
        case NODE_DRAINED -> nodes.drainOne();
        case COLLECTOR_LAGGED -> collector.lag();
        case WATCHES_DROPPED ->
            Patience.until("a watch to drop", () -> leader().proxy().dropWatches());
        case REPLIES_409, REPLIES_429, REPLIES_500, REPLIES_LOST -> tampering.arm(fault);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void killLeader() {
    OperatorPod leader = leader();
    int lives = leader.lives();
    leader.kill();
    Patience.until("the killed leader's restart", () -> leader.lives() > lives);
  }

  private void freezeLeaderPastItsLease() {
    OperatorPod frozen = leader();
    int lives = frozen.lives();
    frozen.freeze();
    try {
      Patience.until(
          "the standby to take the lease",
          () -> installation.leader().filter(leader -> !leader.equals(frozen)).isPresent());
    } finally {
      frozen.resume();
    }
    Patience.until("the leader that lost its lease to exit", () -> frozen.lives() > lives);
  }

  /** Only the liveness probe, or the loss of the lease, gets the leader out of this. */
  private void stallLeadersWatches() {
    Patience.until("a watch to stall", () -> leader().proxy().stallWatches());
    Patience.until(
        "the leader to give up its stalled watches",
        () -> installation.pods().stream().noneMatch(pod -> pod.proxy().hasStalledWatches()));
  }

  private OperatorPod leader() {
    AtomicReference<OperatorPod> found = new AtomicReference<>();
    Patience.until(
        "a leader",
        () -> {
          installation.leader().ifPresent(found::set);
          return found.get() != null;
        });
    return found.get();
  }
}
