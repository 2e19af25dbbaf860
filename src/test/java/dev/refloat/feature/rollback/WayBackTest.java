package dev.refloat.feature.rollback;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.SICK;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Warning;
import dev.refloat.model.Fields;
import dev.refloat.model.Store;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which template is good, and what a return to it must show first. */
class WayBackTest {
  private static final String ROLLS_BACK =
      "{progressDeadlineSeconds: 30, recovery: {autoRollback: true}}";
  private static final String CHECK =
      "{checks: [{name: serves, httpGet: {path: /, port: 80}, intervalSeconds: 1, failureLimit:"
          + " 1}]}";

  /** The second release was fully available, and crashes after so many seconds. */
  private static World crashingAfter(int seconds) {
    World db = World.running(spec -> spec.replicas(1).spec(ROLLS_BACK)).setImage(NEXT).seconds(2);
    assertThat(db.workload().isReady()).isTrue();
    return db.elapse(Duration.ofSeconds(seconds)).actAs("db-0", CRASHING).seconds(1);
  }

  /** One pod of two is Ready on a template that is aborted. */
  private static World aborted(UnaryOperator<World> meanwhile) {
    World db = World.running(spec -> spec.replicas(2).partition(1)).setImage(NEXT).seconds(3);
    assertThat(db.images()).containsExactly(GOOD, NEXT);
    db.endings.ended.clear();
    return abort(meanwhile.apply(db));
  }

  private static World abort(World db) {
    String revision = db.workload().status().updateRevision();
    return db.edit(
            spec -> spec.metadata("annotations: {refloat.dev/aborted: %s}".formatted(revision)))
        .seconds(5);
  }

  @ParameterizedTest
  @CsvSource({"6, app:1", "90, app:2"})
  void aTemplateThatCrashedInItsFirstMinuteIsNoWayBack(int seconds, String wayBack) {
    World db = crashingAfter(seconds).setImage(UNPULLABLE).seconds(40);

    assertThat(db.reason()).isEqualTo("RolledBack");
    assertThat(db.images()).containsExactly(wayBack);
  }

  @Test
  void aCrashInTheFirstMinuteStartsNoRollbackByItself() {
    assertThat(crashingAfter(6).seconds(60).images()).containsExactly(NEXT);
  }

  @ParameterizedTest
  @CsvSource({"20, app:1", "70, app:2"})
  void aTemplateThatCrashedIsGoodAgainAfterAMinuteOfBeingReady(int seconds, String wayBack) {
    World db = crashingAfter(6).actAs("db-0", NEXT).seconds(1).elapse(Duration.ofSeconds(seconds));

    assertThat(db.setImage(UNPULLABLE).seconds(40).images()).containsExactly(wayBack);
  }

  @Test
  void autoRollbackWorksIfItIsTurnedOnAfterTheBadRelease() {
    World db = World.running(spec -> spec.replicas(1)).setImage(CRASHING).seconds(2);

    assertThat(db.edit(spec -> spec.spec(ROLLS_BACK)).seconds(40).images()).containsExactly(GOOD);
  }

  @Test
  void theAbortAnnotationAbortsItsRolloutUntilItIsRemoved() {
    World db = aborted(world -> world);
    assertThat(db.images()).containsExactly(GOOD, GOOD);
    assertThat(db.app.tried).containsExactly(GOOD);
    assertThat(db.message()).contains("was aborted", "kubectl refloat retry");

    db.edit(spec -> spec.metadata("annotations: null")).seconds(5);

    assertThat(db.images()).containsExactly(GOOD, NEXT);
  }

  @Test
  void theAbortAnnotationAbortsNoLaterRollout() {
    World db = aborted(world -> world).edit(spec -> spec.image("app:3").partition(0));

    assertThat(db.settle()).isTrue();
    assertThat(db.images()).containsOnly("app:3");
  }

  @Test
  void anAbortWithNoWayBackIsAWarning() {
    World db = abort(new World(1).edit(spec -> spec.image(CRASHING)).seconds(3));

    assertThat(db.workload().status().warnings()).map(Warning::reason).contains("NotAborted");
  }

  @Test
  void noReadyPodGoesForAnOldTemplateThatCannotStartUntilItIsPromoted() {
    World db =
        aborted(
            world -> {
              world.app.unpullable.add(GOOD);
              return world;
            });
    assertThat(db.endings.ended).isEmpty();
    assertThat(db.reason()).isEqualTo("RolledBack");
    assertThat(db.message())
        .contains("have not gone back yet", "cannot pull image app:1", "promote --full");

    assertThat(db.promote().seconds(5).images()).containsExactly(GOOD, GOOD);
  }

  @Test
  void aTrialPodThatIsRefusedHoldsNoRollback() {
    World db =
        aborted(
            world -> {
              world.store.refusesHelper = pod -> true;
              return world;
            });

    assertThat(db.images()).containsExactly(GOOD, GOOD);
    assertThat(db.events).anyMatch(event -> event.startsWith("RollbackNotTried"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void afterARevertAPodThatFailsItsCheckIsRestartedOnce(boolean restartCures) {
    World db =
        World.running(spec -> spec.replicas(2).spec(ROLLS_BACK).rollout(CHECK))
            .elapse(Duration.ofMinutes(1));
    assertThat(db.setImage(SICK).seconds(10).reason()).isEqualTo("RolledBack");
    db.app.sick.addAll(Set.of("db-0", "db-1"));
    db.endings.ended.clear();
    db.endings.alsoJudge =
        pod -> db.app.sick.removeIf(name -> restartCures && name.equals(Fields.name(pod)));

    db.setImage(GOOD).seconds(20);

    assertThat(db.endings.ended).as("db-0 is older than the release").containsExactly("db-1");
    assertThat(db.reason()).as(db.message()).isEqualTo(restartCures ? "RolledOut" : "CheckFailed");
  }

  @Tag("leader")
  @Test
  void theRestartAfterARevertFindsTheLeaderAndHasItHandOver() {
    World db =
        World.running(
                spec ->
                    spec.replicas(2)
                        .spec(ROLLS_BACK)
                        .rollout(CHECK)
                        .rollout(
                            "leader: {httpGet: {port: 80, path: /leader}, handover: {command:"
                                + " [step-down]}}"))
            .elapse(Duration.ofMinutes(1));
    db.app.leaders.clear();
    db.app.leaders.add("db-0");
    assertThat(db.setImage(SICK).seconds(10).reason()).isEqualTo("RolledBack");
    db.app.leaders.clear();
    db.app.leaders.add("db-1");
    db.app.sick.add("db-1");
    db.endings.ended.clear();
    db.endings.alsoJudge = pod -> db.app.sick.clear();

    assertThat(db.setImage(GOOD).seconds(20).reason()).as(db.message()).isEqualTo("RolledOut");
    assertThat(db.endings.ended).containsExactly("db-1");
    assertThat(db.app.asked).contains("handover db-1 to db-0");
  }

  @Test
  void aNewCheckThatFailsOnTheOldPodsIsAWarningBeforeTheFirstGoes() {
    World db = World.running(spec -> spec.replicas(2));
    db.app.sick.add("db-0");
    db.endings.alsoJudge =
        pod -> {
          assertThat(db.events).anyMatch(event -> event.startsWith("NewCheckFails"));
          db.app.sick.clear();
        };

    assertThat(db.edit(spec -> spec.image(NEXT).rollout(CHECK)).settle()).isTrue();
    assertThat(db.images()).containsOnly(NEXT);
    assertThat(db.workload().status().warnings()).isEmpty();
  }

  @Test
  void anUpgradeThatForgetsTheFieldsIsHeldUnlessItsTemplateIsGood() {
    World db =
        World.running(spec -> spec.rollout(CHECK).spec("releaseDigest: a"))
            .setImage(SICK)
            .seconds(5);

    db.edit(spec -> spec.spec("{rollout: null, recovery: {retry: once}, releaseDigest: b}"))
        .seconds(10);
    assertThat(db.images()).containsExactly(GOOD, GOOD, SICK);
    assertThat(db.message()).contains("--fields");

    assertThat(db.setImage(GOOD).settle()).isTrue();
    assertThat(db.setImage(NEXT).settle()).isTrue();
  }

  @Test
  void theDeadlineIsLongerForAPodThatWaitsOutMinReadySeconds() {
    World db = World.running(spec -> spec.replicas(1).spec(ROLLS_BACK).spec("minReadySeconds: 50"));

    assertThat(db.setImage(NEXT).seconds(60).images()).containsExactly(NEXT);
    assertThat(db.workload().isReady()).isTrue();
  }

  @Test
  void anAbortOutlastsARestoreThatBringsTheResourceBeforeItsSet() {
    World db = aborted(world -> world);
    String set = Fields.uid(db.set());
    db.store.remove(db.set());
    db.store
        .all()
        .forEach(
            object ->
                db.store.put(
                    Fields.owners(object).contains(set)
                        ? Store.withoutOwner(object, set)
                        : object));
    db.endings.ended.clear();

    assertThat(db.seconds(5).reason()).isEqualTo("RolledBack");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aRecreateThatBringsABadTemplateLeavesTheGoodOneKnown() {
    World db = World.running(spec -> spec.replicas(1));
    String good = db.workload().status().tracking().goodTemplate();

    db.edit(spec -> spec.policy("Parallel").image(CRASHING)).seconds(5);

    assertThat(db.workload().status().tracking().goodTemplate()).isEqualTo(good);
    assertThat(abort(db).images()).containsExactly(GOOD);
  }

  @Test
  void theAbortAnnotationAbortsATemplateThatCrashedInItsFirstMinute() {
    assertThat(abort(crashingAfter(6)).images()).containsExactly(GOOD);
  }
}
