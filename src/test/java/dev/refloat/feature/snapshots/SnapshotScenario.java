package dev.refloat.feature.snapshots;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Tracking;
import dev.refloat.api.Warning;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.fixture.Spec;
import dev.refloat.model.Fields;
import dev.refloat.model.SnapshotJudge;
import dev.refloat.model.World;
import dev.refloat.workload.VolumeSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A model of a StatefulSet with snapshots, under their judge. */
abstract class SnapshotScenario {
  static final Duration TOO_LONG = Duration.ofSeconds(121);

  World db;
  SnapshotJudge judge;

  World start(UnaryOperator<Spec> first) {
    return judged(World.storing(1, spec -> first.apply(spec.snapshots("{}"))));
  }

  World judged(World world) {
    db = world;
    judge = new SnapshotJudge(db);
    // So that the PVCs are older than any release.
    return db.elapse(Duration.ofMinutes(5)).seconds(1);
  }

  List<VolumeSnapshot> snapshots() {
    return VolumeSnapshots.read(db.store, "model", "db").all();
  }

  List<String> held() {
    return db.store.pods().stream()
        .filter(pod -> Fields.hasFinalizer(pod, "snapshot"))
        .map(Fields::name)
        .toList();
  }

  List<String> warnings() {
    return db.workload().status().warnings().stream().map(Warning::reason).toList();
  }

  Tracking.Template goodTemplate() {
    return db.workload().status().tracking().wayBack().orElseThrow();
  }

  void release(String image) {
    assertThat(db.setImage(image).settle()).as(db::message).isTrue();
    db.seconds(1).elapse(Duration.ofMinutes(2)).seconds(1);
  }

  void failFirstSnapshot() {
    db.snapshots.fails = claim -> claim.startsWith("data");
    db.setImage(Spec.NEXT).seconds(2).elapse(TOO_LONG).seconds(2);
  }

  /** The PVC's newest snapshot from that template, if it is whole and up to date. */
  static Optional<VolumeSnapshot> lastOn(
      List<VolumeSnapshot> all, String claim, Tracking.Template template) {
    return all.stream()
        .filter(snapshot -> snapshot.claim().equals(claim) && snapshot.isFrom(template))
        .max(VolumeSnapshot.OLDEST_FIRST)
        .filter(
            snapshot ->
                snapshot.isCut()
                    && !snapshot.meta().deleting()
                    && !snapshot.isOutdated()
                    && !snapshot.isPending());
  }
}
