package dev.refloat.feature.migration;

import static dev.refloat.feature.migration.MigrationTest.assertAtRest;
import static dev.refloat.feature.migration.MigrationTest.db;
import static dev.refloat.feature.migration.MigrationTest.ofClass;
import static dev.refloat.feature.migration.MigrationTest.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.model.Fields;
import dev.refloat.model.Volumes;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Moves among zones, drains and lost nodes. The pod starts on the node a1. */
class MoveOnNodesTest {
  private static final String APART =
      "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey:"
          + " kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]}}";

  private static World on(long seed, String storageClass, UnaryOperator<Spec> more) {
    return World.onThreeNodes(
        seed, spec -> more.apply(ofClass(storageClass).apply(spec.copying().replicas(1))));
  }

  private static World on(String storageClass) {
    return on(1, storageClass, spec -> spec);
  }

  static Stream<Arguments> faults() {
    return Stream.of("standard", "zonal", "local")
        .flatMap(
            storage ->
                Stream.of("drain", "stop", "delete")
                    .flatMap(
                        fault ->
                            Stream.of(false, true)
                                .map(rename -> Arguments.of(storage, fault, rename))));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aNodeThatFailsAfterAnyWriteCostsNoData(String storage, String fault, boolean forRename) {
    for (int writes = 1; writes < 32; writes++) {
      // The zone b has one node, so there a zonal volume ties its pod down.
      World db =
          on(
              writes,
              storage,
              spec -> storage.equals("zonal") ? spec.pod("nodeSelector: {zone: b}") : spec);
      String node = db.nodeOf("db-0");
      db.edit(
          forRename
              ? spec -> ofClass(storage).apply(CopyFromTest.rename(spec))
              : MigrationTest::shrink);
      MigrationTest.afterWrites(db, writes);

      switch (fault) {
        case "drain" -> db.drain(node);
        case "stop" -> db.stopNode(node);
        default -> db.deleteNode(node);
      }
      for (int turn = 0; turn < 25; turn++) {
        db.rounds(30).elapse(Duration.ofSeconds(20));
      }

      String story = "after %d writes: %s".formatted(writes, db.message());
      if (storage.equals("standard") && !fault.equals("stop")) {
        assertThat(db.workload().isReady()).as(story).isTrue();
      } else if (!db.workload().isReady()) {
        assertThat(db.message()).as(story).containsAnyOf(node, "zone in (b)");
      }
      assertAtRest(db.startNode(node).seconds(3), forRename ? 0 : 1);
    }
  }

  @Test
  void aFinalCopyOnASilentNodeIsUndoneAndThePodReturnsElsewhere() {
    World db = until(on("standard").edit(MigrationTest::shrink), "POST pods/db-0/eviction");
    db.volumes.slow = true;
    db.seconds(3).stopNode("a1").volumes.slow = false;

    assertThat(db.seconds(25).nodeOf("db-0")).as("a node may be back at once").isEqualTo("a1");
    assertThat(db.seconds(10).store.pods()).singleElement().matches(Fields::healthy);

    assertThat(db.reason()).isEqualTo("MigrationHeld");
    assertThat(db.message()).contains("node a1 is not Ready");
    assertAtRest(db.startNode("a1"), 1);
  }

  @Test
  void aFinalCopyThatFindsNoNodeForHalfAMinuteIsUndone() {
    World db = until(on("standard").edit(MigrationTest::shrink), "POST pods/db-0/eviction");
    World.THREE_NODES.forEach(db::cordon);

    assertThat(db.seconds(40).store.pods().toString()).doesNotContain("refloat.dev/migration");

    assertThat(db.message()).contains("cannot be scheduled", "kubectl refloat retry");
  }

  @Test
  void aCopyThatIsTiedToADrainedNodeIsGivenUpForTheOldVolume() {
    World db = until(on("standard").edit(ofClass("local")), "POST pods/db-0/eviction");

    assertAtRest(db.drain("a1"), 1);

    assertThat(db.nodeOf("db-0")).isNotEqualTo("a1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTargetThatItsPodHasLeftBehindIsMadeAnew(boolean forRename) {
    World db = on("standard");
    db.volumes.slow = true;
    until(
            db.edit(spec -> ofClass("local").apply(forRename ? CopyFromTest.rename(spec) : spec)),
            "POST pods")
        .seconds(2);
    db.drain("a1").volumes.slow = false;

    assertAtRest(db, forRename ? 0 : 1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTargetOnANodeThatThePodIsToLeaveStallsAtOnce(boolean forRename) {
    World db = on("standard");

    db.edit(
            spec ->
                ofClass("local")
                    .apply(forRename ? CopyFromTest.rename(spec) : spec)
                    .pod("nodeSelector: {zone: b}"))
        .seconds(5);

    assertThat(db.reason()).isEqualTo("MigrationHeld");
    assertThat(db.message()).contains("node a1, which does not match");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aClassThatBindsAtOnceIsToldTheNode() {
    assertAtRest(on("zonal").edit(ofClass("zonal-now")), 1);
  }

  @Test
  void aClaimThatHasNoPodMovesToAClassThatBindsAtOnce() {
    World db = on("zonal").edit(spec -> spec.replicas(0));
    assertThat(db.settle()).isTrue();

    assertAtRest(db.edit(ofClass("zonal-now")), 1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void claimsThatHaveNoPodKeepTheirMembersApart(boolean forRename) {
    World db =
        on(1, "standard", spec -> spec.replicas(3).pod(APART))
            .edit(spec -> spec.replicas(forRename ? 0 : 1));
    assertThat(db.settle()).isTrue();
    assertAtRest(
        db.edit(spec -> ofClass("local").apply(forRename ? CopyFromTest.rename(spec) : spec)), -1);

    assertAtRest(db.edit(spec -> spec.replicas(3)), -1);
  }

  @Test
  void aCopyPodThatWaitsForAnAutoscalerStallsOnlyAtTheDeadline() {
    World db =
        on(1, "standard", spec -> spec.spec("progressDeadlineSeconds: 200"))
            .edit(spec -> spec.replicas(0));
    assertThat(db.settle()).isTrue();
    World.THREE_NODES.forEach(db::cordon);

    assertThat(db.edit(MigrationTest::shrink).seconds(150).reason()).isEqualTo("Migrating");
    assertThat(db.seconds(60).reason()).isEqualTo("MigrationHeld");

    assertAtRest(db.startNode("b1"), 1);
  }

  @Test
  void aTrialPodThatWaitsForAnAutoscalerStallsOnlyAtTheDeadline() {
    World db =
        on(
            1,
            "standard",
            spec -> spec.rollout("{trialPod: true}").spec("progressDeadlineSeconds: 200"));

    db.edit(spec -> spec.pod("nodeSelector: {zone: c}")).seconds(150);

    assertThat(db.reason()).isEqualTo("RollingOut");
    assertThat(db.message()).contains("cannot be scheduled");
    assertThat(db.writes).as("one pod keeps waiting").containsOnlyOnce("POST pods");
    assertThat(db.seconds(60).reason()).isEqualTo("ProgressDeadlineExceeded");
  }

  @Test
  void aPodThatNoVolumeTiesDownIsNotHeldOnACordonedNode() {
    assertThat(on("standard").cordon("a1").setImage(Spec.NEXT).settle()).isTrue();
  }

  @Test
  void aNodeThatIsCordonedWhileKubernetesWaitsForAPodClosesTheGate() {
    World db = on(1, "local", spec -> spec.replicas(2)).setImage(Spec.NEVER_READY).seconds(3);
    assertThat(db.gate()).isEqualTo("Open");

    db.cordon(db.nodeOf("db-0")).seconds(3).actAs("db-1", Spec.NEXT).seconds(3);

    assertThat(db.endings.ended).containsExactly("db-1");
  }

  @Test
  void aTargetThatWasMadeInAnotherZoneHoldsTheMoveBeforeThePodGoes() {
    World db = World.onThreeNodes(1, spec -> spec.replicas(1).spec("storage: {migration: Copy}"));
    db.store.claimAdmission =
        claim ->
            Yaml.merge(
                claim, Yaml.parse("metadata: {annotations: {%s: b1}}".formatted(Volumes.SELECTED)));

    db.edit(spec -> spec.claim("spec: {storageClassName: zonal-now}")).seconds(5);

    assertThat(db.message()).contains("node a1", "does not reach the volume");
    assertThat(db.endings.ended).isEmpty();
  }
}
