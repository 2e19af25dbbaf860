package dev.refloat.gate;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.SICK;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Warning;
import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A pod that is lost while a rollout is held returns on the template that it had. */
class LostPodTest {
  private static final String CHECK = "{checks: [{name: serves, httpGet: {path: /, port: 80}%s}]}";

  @SuppressWarnings("ImmutableEnumChecker")
  enum Hold {
    FAILING_POD(spec -> spec, spec -> spec.image(CRASHING), 2),
    PAUSE(Spec::gated, spec -> spec.image(NEXT).paused(true), 1),
    PAUSE_OF_AN_OPEN_SET(spec -> spec, spec -> spec.image(NEXT).paused(true), 1),
    FAILED_TRIAL(spec -> spec.rollout("trialPod: true"), spec -> spec.image(UNPULLABLE), 1),
    STEP_BEFORE_THE_FIRST_POD(
        spec -> spec.rollout("steps: [{replicas: 0, approval: true}]"),
        spec -> spec.image(NEXT),
        1),
    APPROVAL(
        spec -> spec.rollout("steps: [{replicas: 1, approval: true}]"),
        spec -> spec.image(NEXT),
        2),
    PAUSE_OF_A_STEP(
        spec -> spec.rollout("steps: [{replicas: 1, pauseSeconds: 3600}]"),
        spec -> spec.image(NEXT),
        2),
    FAILING_CHECK(spec -> spec.rollout(CHECK.formatted("")), spec -> spec.image(SICK), 2),
    FAILED_CHECK(
        spec -> spec.rollout(CHECK.formatted(", failureLimit: 1")), spec -> spec.image(SICK), 2),
    OWN_PARTITION(spec -> spec.gated().partition(1), spec -> spec.image(NEXT), 2);

    final UnaryOperator<Spec> first;
    final UnaryOperator<Spec> release;

    /** With fewer, no pod stays on the old template. */
    final int leastReplicas;

    Hold(UnaryOperator<Spec> first, UnaryOperator<Spec> release, int leastReplicas) {
      this.first = first;
      this.release = release;
      this.leastReplicas = leastReplicas;
    }
  }

  @ParameterizedTest
  @EnumSource
  void theLowestPodReturnsAsItWasWheneverItIsLost(Hold hold) {
    int judged = 0;
    for (int replicas = hold.leastReplicas; replicas <= 3; replicas++) {
      for (int variant = 0; variant < 4; variant++) {
        for (int moment = 1; moment <= 9; moment++) {
          judged +=
              loseAt(
                  hold,
                  replicas,
                  variant % 2 == 0 ? "OrderedReady" : "Parallel",
                  variant / 2 * 2,
                  moment);
        }
      }
    }
    assertThat(judged).isGreaterThan(30);
  }

  /** Returns 1 if the pod had to return on the old template. */
  private static int loseAt(Hold hold, int replicas, String policy, int secondsToStop, int moment) {
    World db = World.running(spec -> hold.first.apply(spec.replicas(replicas).policy(policy)));
    db.store.timeToStop = Duration.ofSeconds(secondsToStop);
    db.edit(hold.release);
    for (int round = 0; round < moment; round++) {
      db.elapse(Duration.ofSeconds(1)).rounds(1);
    }
    // An open set is Kubernetes' to roll, and a pod that is gone at once leaves no time to close.
    boolean kept = !db.gate().equals("Open") && !db.gate().equals("OnDelete");
    kept |= hold == Hold.OWN_PARTITION && secondsToStop > 0;
    db.lose("db-0").seconds(8);
    String story =
        "%s pods, %s, %s s to stop, lost in round %s: %s"
            .formatted(replicas, policy, secondsToStop, moment, db.writes);
    if (kept) {
      assertThat(db.images()).as(story).first().isEqualTo(GOOD);
    }
    assertThat(kept || moment < 9 || hold == Hold.OWN_PARTITION)
        .as("the hold has a partition by then. %s", story)
        .isTrue();
    return kept ? 1 : 0;
  }

  @Test
  void theJudgeSeesAPodThatIsLostInAHold() {
    World db = World.running(spec -> spec.replicas(2)).setImage(CRASHING).seconds(3);

    assertThat(db.lose("db-0").seconds(3).endings.returning.returnedInHold).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"RecreateSet", "ReplacePod"})
  void aPodThatIsLostAfterACureThatFailsTooReturnsOnTheGoodTemplate(String strategy) {
    World db = World.running(spec -> spec.spec("recovery: {strategy: %s}".formatted(strategy)));
    db.setImage(CRASHING).seconds(3).setImage(UNPULLABLE).seconds(5);
    assertThat(db.images()).containsExactly(GOOD, GOOD, UNPULLABLE);

    assertThat(db.lose("db-0").seconds(3).images()).containsExactly(GOOD, GOOD, UNPULLABLE);
  }

  @Test
  void aPodThatIsStoppingWhenAReleaseComesDoesNotPassItsTrial() {
    World db = World.running(spec -> spec.replicas(1).rollout("trialPod: true"));
    db.store.timeToStop = Duration.ofSeconds(3);

    db.lose("db-0").setImage(UNPULLABLE).seconds(10);

    assertThat(db.images()).containsExactly(GOOD);
    assertThat(db.reason()).isEqualTo("TrialFailed");
  }

  @Tag("leader")
  @Test
  void statusWarnsWhereNoPartitionCanKeepTheOldPods() {
    World db =
        World.running(
            spec ->
                spec.rollout(
                    "leader: {httpGet: {path: /leader, port: 80}, handover: {command:"
                        + " [step-down]}}"));
    db.app.handoverFails = true;

    assertThat(db.setImage(NEXT).seconds(5).images()).containsExactly(NEXT, NEXT, GOOD);
    assertThat(db.workload().status().warnings())
        .map(Warning::reason)
        .contains("LostPodReturnsNew");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "{strategy: None}"})
  void aControllerThatDeletesAllUnavailablePodsAtOnceGetsNoneThatIsReplayingItsLog(
      String recovery) {
    World db = World.running(spec -> spec.policy("Parallel").spec("recovery: " + recovery));
    db.store.deletesUnavailablePods = true;

    db.actAs("db-0", Spec.NEVER_READY).seconds(1).setImage(NEXT).seconds(10);

    assertThat(db.endings.ended).doesNotContain("db-0");
  }
}
