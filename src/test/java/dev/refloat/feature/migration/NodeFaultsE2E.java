package dev.refloat.feature.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.WorkloadStatus;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Command;
import dev.refloat.e2e.Installation;
import dev.refloat.e2e.Mortal;
import dev.refloat.e2e.SchedulerNudge;
import dev.refloat.feature.migration.MigrationE2E.Phase;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.fixture.Tools;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Node;
import dev.refloat.workload.Pod;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A node is drained, stopped or deleted under moves that stand in every phase, on every kind of
 * storage. Each move has a set of its own, whose pod writes numbered lines all the time.
 *
 * <p>It needs the node node-2, alone in its zone, and the classes local and zonal. The program
 * {@code e2e.nodePower} takes {@code stop NODE} and {@code start NODE}.
 */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
@EnabledIfSystemProperty(named = "e2e.nodePower", matches = ".+")
class NodeFaultsE2E {
  private static final String NODE = "node-2";

  /**
   * It appends numbered lines, and adds a last one when it is told to stop. So a copy that missed
   * the end of a run shows as a run with no end.
   */
  private static final String WRITER =
      """
      cd /data; trap 'echo stop >>journal; exit' TERM; echo start $(cat /proc/sys/kernel/random/uuid) >>journal
      while :; do n=$((n + 1)); echo line $n >>journal; sync journal; sleep 2 & wait; done
      """;

  enum Fault {
    DRAIN,
    STOP,
    DELETE
  }

  /** One set, and the phase in which its move stands still until the fault. */
  private final class Move {
    final String storage;
    final Phase phase;
    final App db;
    final String pod;
    final Mortal operator;
    String acknowledged = "";

    Move(String storage, Phase phase) {
      this.storage = storage;
      this.phase = phase;
      String name = storage + "-" + phase.name().toLowerCase(Locale.ROOT).replace('_', '-');
      this.pod = name + "-0";
      this.operator = new Mortal(stage, name, Installation.property("copyImage"));
      this.db = stage.apply(spec(name, storage));
    }

    String journal() {
      return stage.kubectl("exec", pod, "--", "cat", "/data/journal").run().orThrow();
    }

    boolean hasArrived() {
      return db.isReady()
          && stage.find(ApiType.REVISION, MigrationRecord.name(db.name())).isEmpty();
    }

    String message() {
      return db.ready().map(WorkloadStatus.Condition::message).orElse("");
    }

    @Override
    public String toString() {
      return db.name() + ": " + message();
    }
  }

  private final Cluster cluster =
      new Cluster(Path.of(Installation.property("kubeconfig")), Tools.cluster().program("kubectl"));
  private final Stage stage =
      new Stage(cluster, "nodes-" + UUID.randomUUID().toString().substring(0, 8));
  private final SchedulerNudge nudge = new SchedulerNudge(cluster.api());
  private boolean stopped;

  @AfterEach
  void tearDown() {
    mendNode();
    nudge.close();
    stage.close();
    cluster.kubectl("delete", "namespace", stage.namespace(), "--wait=false").run().orThrow();
    cluster.close();
  }

  @ParameterizedTest
  @EnumSource(Fault.class)
  void aNodeFaultInAnyPhaseOfAMoveLosesNoDataAndEveryPodReturns(Fault fault) {
    cluster.kubectl("apply", "--server-side", "--force-conflicts", "-f", "crds").run().orThrow();
    cluster.awaitCrds();
    nudge.cover(stage.namespace());
    List<Move> moves =
        Stream.of("standard", "zonal", "local")
            .flatMap(storage -> Stream.of(Phase.values()).map(phase -> new Move(storage, phase)))
            .toList();
    runUntil(moves, (move, write) -> move.hasArrived());
    assertThat(moves).allMatch(move -> move.db.pod(move.pod).orElseThrow().node().equals(NODE));
    moves.forEach(move -> move.db.edit(spec -> spec.size("32Mi")));
    bringToTheirPhases(moves);

    strike(fault);

    // Kubernetes starts no pod anew that may still run on a silent node.
    runUntil(
        moves,
        (move, write) ->
            move.hasArrived()
                || ((fault == Fault.STOP || !move.storage.equals("standard"))
                    && write.isEmpty()
                    && move.message()
                        .matches(
                            ".*(node %1$s|hostname in \\(%1$s\\)|zone in \\(b\\)).*"
                                .formatted(NODE))));
    mendNode();
    runUntil(moves, (move, write) -> move.hasArrived());
    for (Move move : moves) {
      String journal = move.journal();
      assertThat(journal).as(move.toString()).startsWith(move.acknowledged);
      // A pod that loses its node cannot say that it stops.
      if (fault == Fault.DRAIN || move.phase != Phase.FIRST_COPY) {
        assertThat(journal.split("start ", -1)[1])
            .as("the first run of %s", move)
            .endsWith("stop\n");
      }
      assertThat(Claim.of(stage.find(ApiType.CLAIM, "data-" + move.pod).orElseThrow()).capacity())
          .isEqualTo("32Mi");
    }
  }

  /** The copy of a phase that has one never ends, until the operator gets the real image. */
  private void bringToTheirPhases(List<Move> moves) {
    Predicate<Move> pastFirstCopy = move -> move.phase != Phase.FIRST_COPY;
    runUntil(
        moves.stream().filter(pastFirstCopy).toList(),
        (move, write) -> write.contains("\\\"Copied\\\""));
    moves.forEach(move -> move.acknowledged = move.journal());
    runUntil(
        moves.stream().filter(pastFirstCopy).toList(),
        (move, write) ->
            move.phase == Phase.FINAL_COPY
                ? write.contains("/eviction")
                : write.matches(move.phase.write.replace("data-db-0", "data-" + move.pod)));
    List<Move> copying =
        moves.stream()
            .filter(move -> move.phase == Phase.FIRST_COPY || move.phase == Phase.FINAL_COPY)
            .toList();
    runUntil(
        copying,
        move -> new Mortal(stage, move.db.name(), Installation.property("stuckCopyImage")),
        (move, write) ->
            stage.list(ApiType.POD, "refloat.dev/copy-for" + "=msts." + move.db.name()).stream()
                .map(Pod::of)
                .anyMatch(Pod::started));
    moves.stream()
        .filter(pastFirstCopy.negate())
        .forEach(move -> move.acknowledged = move.journal());
  }

  private void strike(Fault fault) {
    if (fault == Fault.DRAIN) {
      // It would wait for the held pods, which only the operator lets go.
      cluster
          .kubectl(
              "drain",
              NODE,
              "--delete-emptydir-data",
              "--force",
              "--pod-selector=!app.kubernetes.io/name",
              "--skip-wait-for-delete-timeout=1")
          .run()
          .orThrow();
      return;
    }
    power("stop");
    stopped = true;
    Await.until(
        "the node to be unready",
        () -> !Node.of(cluster.api().find(ApiType.NODE, "", NODE).orElseThrow()).ready());
    if (fault == Fault.DELETE) {
      cluster.kubectl("delete", "node", NODE).run().orThrow();
    }
  }

  private void mendNode() {
    if (stopped) {
      power("start");
      stopped = false;
    }
    cluster.kubectl("uncordon", NODE).run().orThrow();
  }

  private static void power(String verb) {
    Command.of(Installation.property("nodePower"), verb, NODE).run().orThrow();
  }

  private void runUntil(List<Move> moves, BiPredicate<Move, String> done) {
    runUntil(moves, move -> move.operator, done);
  }

  /** The sets take turns, and each stands still once it is done. */
  private void runUntil(
      List<Move> moves, Function<Move, Mortal> operator, BiPredicate<Move, String> done) {
    List<Move> left = new ArrayList<>(moves);
    boolean ended =
        Await.within(
            Duration.ofMinutes(8),
            () -> {
              left.removeIf(
                  move -> {
                    String write;
                    do {
                      write = operator.apply(move).pass();
                      if (done.test(move, write)) {
                        return true;
                      }
                    } while (!write.isEmpty());
                    return false;
                  });
              Await.sleep(Duration.ofMillis(left.isEmpty() ? 0 : 1500));
              return left.isEmpty();
            });
    assertThat(ended)
        .as(() -> left + "\n" + stage.kubectl("get", "pods,pvc", "-o", "wide").run().output())
        .isTrue();
  }

  private static Spec spec(String name, String storage) {
    Spec spec =
        Spec.statefulSet(name)
            .replicas(1)
            .image(Installation.property("app1"))
            .size("64Mi")
            .claim("spec: {storageClassName: %s}".formatted(storage))
            .spec("storage: {migration: Copy}")
            .pod("terminationGracePeriodSeconds: 10")
            .pod(
                ("affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution:"
                     + " [{weight: 100, preference: {matchFields: [{key: metadata.name, operator:"
                     + " In, values: [%s]}]}}]}}")
                    .formatted(NODE));
    spec.object()
        .withObject("/spec/template/spec/containers/0")
        .putArray("command")
        .add("sh")
        .add("-c")
        .add(WRITER);
    return spec;
  }
}
