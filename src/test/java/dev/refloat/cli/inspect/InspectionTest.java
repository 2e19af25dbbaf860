package dev.refloat.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import org.junit.jupiter.api.Test;

/** What history and status make of a workload. */
class InspectionTest {
  @Test
  void afterAnAbortEachRevisionStillListsWhatItChanged() {
    World db = World.running(spec -> spec).seconds(2);
    assertThat(db.edit(spec -> spec.pod("hostname: a")).settle()).isTrue();
    db.seconds(70).setImage(Spec.UNPULLABLE).seconds(10);

    assertThat(db.user.abort()).isTrue();

    assertThat(History.read(db.seconds(30).store, db.workload()).entries())
        .map(entry -> entry.revision() + " " + entry.changed())
        .containsExactly("1 []", "3 [spec.containers[app].image]", "4 [spec.hostname]");
  }

  @Test
  void noRevisionIsTheWantedOneWhileItsPodsWouldBeRefused() {
    World db = World.running(spec -> spec);

    db.edit(spec -> spec.spec("priorityClassName: hihg")).seconds(3);

    Overview overview = Overview.read(db.store, Kind.STATEFUL_SET, "model", "db").orElseThrow();
    assertThat(overview.reason()).isEqualTo("PodRefused");
    assertThat(overview.updated()).isZero();
    assertThat(overview.revisions()).map(Overview.RevisionLine::wanted).containsExactly(false);
  }

  @Test
  void theTableNamesASuspensionOnce() {
    World db = World.running(Spec::gated).setImage(Spec.NEXT).pass();

    db.edit(spec -> spec.suspended(true)).rounds(3);

    assertThat(Summary.of(db.workload()).waitsFor()).isEqualTo("Suspended");
  }

  @Test
  void theTableNamesAFailedTrialWithoutItsRule() {
    World db = World.running(spec -> spec.rollout("trialPod: true"));

    db.setImage(Spec.UNPULLABLE).seconds(90);

    assertThat(Summary.of(db.workload()).waitsFor()).isEqualTo("TrialFailed");
  }
}
