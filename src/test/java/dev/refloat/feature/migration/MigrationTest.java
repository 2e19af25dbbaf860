package dev.refloat.feature.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.api.StorageStatus;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.Store;
import dev.refloat.model.Volumes;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Claims that are replaced by copies. {@link Volumes} judges every start of a pod and every volume
 * that goes.
 */
class MigrationTest {
  static Spec shrink(Spec spec) {
    return spec.size("1Gi");
  }

  static Spec revert(Spec spec) {
    return spec.size("2Gi");
  }

  static UnaryOperator<Spec> ofClass(String name) {
    return spec -> spec.claim("spec: {storageClassName: %s}".formatted(name));
  }

  /**
   * Until status has that phase for a claim. The pass that reported it was the last thing to
   * happen.
   */
  static World untilPhase(World db, String phase) {
    for (int turn = 0; ; turn++) {
      StorageStatus storage = db.pass().workload().status().storage();
      if (storage != null
          && storage.claims().stream().anyMatch(claim -> claim.phase().equals(phase))) {
        return db;
      }
      assertThat(turn).as("%s, after %s: %s", phase, db.writes, db.message()).isLessThan(200);
      db.controller.sync();
      db.collector.collect();
      db.kubelet();
      db.elapse(Duration.ofSeconds(1));
    }
  }

  static World db(UnaryOperator<Spec> more) {
    return World.storing(1, spec -> more.apply(spec.copying()));
  }

  /** Until the operator has made a write like that. */
  static World until(World db, String write) {
    for (int turn = 0; db.writes.stream().noneMatch(seen -> seen.matches(write)); turn++) {
      assertThat(turn).as("%s, after %s: %s", write, db.writes, db.message()).isLessThan(200);
      db.rounds(1).elapse(Duration.ofSeconds(1));
    }
    return db;
  }

  /**
   * Ready, with nothing left of the migration but retired claims, and every volume under a claim
   * with its own policy.
   */
  static void assertAtRest(World db, int retired) {
    assertThat(db.rounds(3).settle()).as(db.message()).isTrue();
    db.seconds(2);
    assertThat(db.workload().isReady()).as(db.message()).isTrue();
    db.volumes.requireNoTraceOfAMove();
    assertThat(db.store.all(ApiType.CLAIM))
        .filteredOn(claim -> Fields.name(claim).contains("retired"))
        .matches(claims -> retired < 0 || claims.size() == retired, retired + " retired");
  }

  private static List<String> sizes(World db) {
    return db.store.pods().stream()
        .map(
            pod ->
                db.store
                    .get(ApiType.CLAIM, Fields.claims(pod).get(0))
                    .orElseThrow()
                    .at("/status/capacity/storage")
                    .asText())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"OrderedReady", "Parallel"})
  void eachPodGoesOnceAlsoWithANewImageAndItsOldVolumeIsKept(String policy) {
    World db = db(spec -> spec.policy(policy)).edit(spec -> spec.size("1Gi").image(Spec.NEXT));

    assertAtRest(db, 3);

    assertThat(db.endings.ended).containsExactly("db-2", "db-1", "db-0");
    assertThat(sizes(db)).containsOnly("1Gi");
    assertThat(db.workload().status().storage().retired()).hasSize(3);
    assertThat(db.workload().status().warnings())
        .singleElement()
        .asString()
        .contains("delete pvc -l refloat.dev/retired-from=msts.db");
    assertAtRest(db.edit(spec -> spec.size("3Gi")), 6);
    assertThat(sizes(db)).as("growth that the class refuses").containsOnly("3Gi");
  }

  @ParameterizedTest
  @CsvSource({"'{app: db}', true", "null, false"})
  void aCopyPodHasNoControllerUnderABudgetThatCoversIt(String labels, boolean controlled) {
    World db =
        World.storing(1, Spec::copying)
            .protect("all", "{minAvailable: 2, selector: {matchLabels: %s}}".formatted(labels));
    List<ObjectNode> copies = new ArrayList<>();
    db.afterWrite =
        () -> db.store.all(ApiType.POD).stream().filter(Volumes::isCopy).forEach(copies::add);

    assertThat(db.edit(ofClass("other")).settle()).as(db.message()).isTrue();

    assertThat(copies)
        .isNotEmpty()
        .allMatch(pod -> Meta.of(pod).controller().isPresent() == controlled);
  }

  @Test
  void growthThatTheClassAllowsMovesNothing() {
    World db =
        db(spec -> spec.claim("spec: {storageClassName: standard}")).edit(spec -> spec.size("3Gi"));

    assertAtRest(db, 0);
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void claimsThatAScaleDownLeftAreMovedToo() {
    World db = db(spec -> spec).edit(spec -> spec.replicas(1));
    assertThat(db.settle()).isTrue();

    assertAtRest(db.edit(MigrationTest::shrink), 3);
    assertAtRest(db.edit(spec -> spec.replicas(3)), 3);
  }

  @Tag("leader")
  @Test
  void aMoveWaitsAtStepsAndTakesTheLeaderLast() {
    World db =
        db(
            spec ->
                spec.rollout(
                    "{steps: [{replicas: 1, approval: true}], leader: {httpGet: {port: 80, path:"
                        + " /leader}}}"));

    assertThat(db.edit(MigrationTest::shrink).seconds(20).reason()).isEqualTo("AwaitingApproval");
    assertThat(sizes(db)).containsExactly("2Gi", "1Gi", "2Gi");

    assertAtRest(db.approve(), 3);
    assertThat(db.endings.ended).containsExactly("db-1", "db-0", "db-2");
  }

  @ParameterizedTest
  @CsvSource({"true, rsync, migration.enabled", "false, '', --copy-image"})
  void withoutRightsOrAnImageTheChangeIsHeld(boolean forbidden, String image, String words) {
    World db = db(spec -> spec);
    db.store.volumesForbidden = forbidden;
    db.copyImage = image;

    assertThat(db.edit(MigrationTest::shrink).seconds(2).reason()).isEqualTo("MigrationHeld");

    assertThat(db.message()).contains(words);
    assertThat(db.writes).isEmpty();
  }

  @Test
  void withoutTheRightToReadItsNamespaceAMoveStillEnds() {
    World db = db(spec -> spec.replicas(1));
    db.afterWrite = () -> db.store.namespaceForbidden = !db.endings.ended.isEmpty();

    assertAtRest(db.edit(MigrationTest::shrink), 1);
  }

  @Test
  void aFinalCopyThatFailsCostsOneRestartAndNoMoreUntilARetry() {
    World db = db(spec -> spec);
    db.volumes.finalCopyEnds = 91;

    db.edit(MigrationTest::shrink).seconds(20).elapse(Duration.ofHours(1)).seconds(5);

    assertThat(db.message())
        .contains("cannot be read", "is on its old data", "kubectl refloat retry");
    assertThat(db.endings.ended).containsExactly("db-2");
    assertThat(db.store.pods()).hasSize(3).allMatch(Fields::healthy);
    db.volumes.finalCopyEnds = 0;
    assertAtRest(db.edit(spec -> spec.spec("recovery: {retry: again}")), 3);
  }

  /** The copy would be too small for the old template, and be passed over. */
  @Test
  void aRevertWaitsUntilTheClaimIsBound() {
    World db =
        until(
            db(spec -> spec).edit(MigrationTest::shrink),
            "DELETE persistentvolumeclaims/data-db-2");
    db.store.controllerLags = true;

    db.edit(MigrationTest::revert);
    for (int pass = 0; pass < 3; pass++) {
      db.pass();
      assertThat(db.store.get(ApiType.REVISION, "db.msts.refloat")).as("a recreate").isEmpty();
    }
    db.store.controllerLags = false;

    assertAtRest(db, 2);
    assertThat(sizes(db)).containsOnly("2Gi");
  }

  @Test
  void aClaimSurvivesAScaleDownAndUpThatMakesTheHeldPodItsOwner() {
    World db =
        until(
            db(spec -> spec.spec("persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}"))
                .edit(MigrationTest::shrink),
            "POST pods/db-2/eviction");
    db.volumes.slow = true;

    db.patchSet("spec: {replicas: 2}").controller.sync();
    db.patchSet("spec: {replicas: 3}").controller.sync();
    db.edit(MigrationTest::revert).writes.clear();
    until(db, "PATCH pods/db-2");
    // The operator dies once it has let the pod go, and so can mend nothing afterwards.
    for (int round = 0; round < 6; round++) {
      db.collector.collect();
      db.kubelet();
      db.elapse(Duration.ofSeconds(1)).controller.sync();
    }

    assertAtRest(db, 0);
  }

  @Test
  void aClaimThatIsDeletedUnderTheHeldPodGetsItsVolumeBack() {
    World db = until(db(spec -> spec).edit(MigrationTest::shrink), "POST pods/db-2/eviction");

    assertAtRest(db.deleteClaim("data-db-2"), -1);
  }

  @Test
  void aFinishedPodThatNamesTheClaimHoldsTheMoveBeforeAnyPodGoes() {
    World db = db(spec -> spec);
    ObjectNode backup =
        db.store.put(
            Yaml.merge(
                Store.object("v1", "Pod", "backup"),
                Yaml.parse(
                    "{metadata: {labels: null}, spec: {nodeName: a, volumes: [{name: a,"
                        + " persistentVolumeClaim: {claimName: data-db-2}}]}, status: {phase:"
                        + " Succeeded}}")));

    assertThat(db.edit(MigrationTest::shrink).seconds(20).message())
        .contains("Pod backup names its PVC data-db-2");
    assertThat(db.endings.ended).isEmpty();

    db.store.remove(backup);
    assertAtRest(db, 3);
  }

  @Test
  void aFinalCopyIsValidOnlyForThePodThatWasHeld() {
    World db =
        until(
            db(spec -> spec).edit(MigrationTest::shrink),
            "DELETE persistentvolumeclaims/data-db-2-next.*");

    db.store.put(
        Yaml.merge(
            db.store.get(ApiType.POD, "db-2").orElseThrow(),
            Yaml.parse("metadata: {finalizers: null}")));
    for (int turn = 0; turn < 3; turn++) {
      db.kubelet();
      db.controller.sync();
    }

    assertAtRest(db, 3);
  }

  static World afterWrites(World db, int count) {
    for (int turn = 0; db.writes.size() < count && turn < 200; turn++) {
      db.rounds(1).elapse(Duration.ofSeconds(1));
    }
    return db;
  }

  @Test
  void aRevertAfterAnyWriteEndsOnTheOldSize() {
    for (int writes = 6; writes < 36; writes++) {
      World db =
          afterWrites(
              World.storing(writes, spec -> spec.copying().replicas(1)).edit(MigrationTest::shrink),
              writes);

      assertAtRest(db.edit(MigrationTest::revert), -1);
      assertThat(sizes(db)).containsExactly("2Gi");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Delete", "Retain"})
  void aResourceThatIsDeletedAfterAnyWriteLeavesTheDataUnderAClaim(String whenDeleted) {
    for (int writes = 1; writes < 16; writes++) {
      World db =
          World.storing(
              writes,
              spec ->
                  spec.copying()
                      .replicas(1)
                      .spec(
                          "persistentVolumeClaimRetentionPolicy: {whenDeleted: %s}"
                              .formatted(whenDeleted)));
      until(db.edit(MigrationTest::shrink), "PATCH .*persistentvolumes/.*").writes.clear();

      db.store.remove(afterWrites(db, writes).store.get(Store.RESOURCE, "db").orElseThrow());
      db.seconds(3);

      assertThat(db.volumes.keeps("db-0")).isTrue();
      assertThat(db.store.pods()).isEmpty();
      assertThat(db.store.all().toString())
          .doesNotContain("refloat.dev/migration", "refloat.dev/copy-for", "Released", "Available");
    }
  }

  /** Kubernetes empties a namespace kind by kind, in any order. Here the claims come last. */
  @ParameterizedTest
  @ValueSource(strings = {"ManagedStatefulSet", "StatefulSet", "nothing"})
  void aNamespaceThatIsDeletedAfterAnyWriteCanGoAndRetainedVolumesStaySo(String goesFirst) {
    for (int writes = 0; writes < 16; writes++) {
      World db = World.storing(writes, spec -> spec.copying().replicas(1));
      until(db.edit(MigrationTest::shrink), "PATCH .*persistentvolumes/.*").writes.clear();
      List<String> retained = retainedVolumes(afterWrites(db, writes));

      db.deleteNamespace().store.all().stream()
          .filter(object -> object.path("kind").asText().equals(goesFirst))
          .forEach(db.store::remove);
      db.seconds(3);

      assertThat(retainedVolumes(db)).as("after %s", db.writes).containsAll(retained).isNotEmpty();
      assertNothingIsHeld(db);
    }
  }

  static void assertNothingIsHeld(World db) {
    assertThat(db.store.all())
        .as("after %s", db.writes)
        .noneMatch(
            object ->
                object.at("/metadata/finalizers").toString().contains("refloat.dev/migration"));
  }

  private static List<String> retainedVolumes(World db) {
    return db.volumes.all().stream()
        .filter(
            volume -> volume.at("/spec/persistentVolumeReclaimPolicy").asText().equals("Retain"))
        .map(Fields::name)
        .toList();
  }

  @Test
  void statusSaysThatAMoveWaitsForALaterEditThatIsHeld() {
    World db = untilPhase(db(spec -> spec).edit(MigrationTest::shrink), "Copying");

    db.edit(spec -> spec.pod("priorityClassName: hihg")).seconds(20);

    assertThat(sizes(db)).containsOnly("2Gi");
    assertThat(db.message()).contains("no PriorityClass", "the move of its PVCs waits too.");
    assertAtRest(db.edit(spec -> spec.pod("priorityClassName: null")), 3);
  }
}
