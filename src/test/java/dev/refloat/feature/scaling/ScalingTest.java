package dev.refloat.feature.scaling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Spec;
import dev.refloat.model.Fields;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Scaling that passes the gate: one pod at a time, with hooks and checks. */
class ScalingTest {
  private static final String HOOKS =
      "membership: {leave: {command: [leave]}, join: {command: [join]}}";
  private static final String DRAINED =
      "checks: [{name: drained, when: Before, httpGet: {port: 80}, failureLimit: 1}]";
  private static final String WELL = "checks: [{name: well, httpGet: {port: 80}, failureLimit: 1}]";

  private static World members(int count, UnaryOperator<Spec> more) {
    return World.running(
        spec -> more.apply(spec.replicas(count).policy("Parallel").rollout(HOOKS)));
  }

  private static List<String> hooks(World db) {
    return db.app.asked.stream().filter(task -> task.matches("(leave|join|handover) .*")).toList();
  }

  private static int count(World db) {
    return Fields.replicas(db.set());
  }

  @ParameterizedTest
  @ValueSource(strings = {"Parallel", "OrderedReady"})
  void membersLeaveFromTheHighestAndJoinFromTheLowest(String policy) {
    World db = members(4, spec -> spec.policy(policy));
    db.app.onLeave =
        (member, peer) -> assertThat(db.store.pods()).map(Fields::name).endsWith(member);

    assertThat(db.edit(spec -> spec.replicas(2)).settle()).isTrue();
    assertThat(db.edit(spec -> spec.replicas(4)).settle()).isTrue();

    assertThat(hooks(db))
        .containsExactly(
            "leave db-3 at db-0", "leave db-2 at db-0", "join db-2 at db-0", "join db-3 at db-0");
    assertThat(db.store.helpers()).isEmpty();
    assertThat(Fields.annotated(db.set(), "member")).isFalse();
  }

  @Test
  void noHookRunsAtACreationARestartOrAWaking() {
    World db = members(3, spec -> spec);

    assertThat(db.setImage(Spec.NEXT).settle()).isTrue();
    assertThat(db.edit(spec -> spec.replicas(0)).settle()).isTrue();
    assertThat(db.edit(spec -> spec.replicas(3)).settle()).isTrue();

    assertThat(hooks(db)).isEmpty();
  }

  @Test
  void aSetWakesAtItsEarlierCountAndScalesFromThere() {
    World db = members(3, spec -> spec);
    assertThat(db.edit(spec -> spec.replicas(0)).settle()).isTrue();

    assertThat(db.edit(spec -> spec.replicas(2)).pass())
        .extracting(ScalingTest::count)
        .isEqualTo(3);

    assertThat(db.settle()).isTrue();
    assertThat(hooks(db)).containsExactly("leave db-2 at db-0");
  }

  @Test
  void aDeletedSetReturnsWithItsMembersAndTheNoteOfOneThatLeft() {
    World db = members(3, spec -> spec);
    db.app.failingHooks.add("leave");
    db.edit(spec -> spec.replicas(1)).seconds(2).deleteSet(false).edit(spec -> spec.replicas(3));

    assertThat(db.settle()).isTrue();
    assertThat(hooks(db)).endsWith("join db-2 at db-0");
  }

  @Test
  void aHookThatFailsRemovesNoMemberAndStallsWithItsOutput() {
    World db = members(3, spec -> spec.spec("recovery: {autoRollback: true}"));
    db.app.failingHooks.add("leave");

    assertThat(db.edit(spec -> spec.replicas(2)).seconds(3).reason()).isEqualTo("HookFailing");
    db.promote().seconds(3).elapse(Duration.ofMinutes(10)).seconds(1);

    assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
    assertThat(db.message()).contains("The hook leave fails for pod db-2", "no room for its data");
    assertThat(count(db)).isEqualTo(3);
    db.app.failingHooks.clear();
    assertThat(db.settle()).isTrue();
  }

  @Test
  void aHookThatHangsRemovesNoMember() {
    World db = members(3, spec -> spec);
    db.app.silent.add("db-2");

    db.edit(spec -> spec.replicas(2)).seconds(2).elapse(Duration.ofMinutes(10)).seconds(1);

    assertThat(db.reason()).isEqualTo("ProgressDeadlineExceeded");
    assertThat(db.message()).contains("no answer within 300 s");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aScaleDownThatIsHeldCausesNoRollbackOfAReleaseBesideIt() {
    World db = members(3, spec -> spec.spec("recovery: {autoRollback: true}"));
    db.app.failingHooks.add("leave");

    db.edit(spec -> spec.replicas(2).image(Spec.NEXT))
        .seconds(3)
        .elapse(Duration.ofHours(1))
        .seconds(3);

    assertThat(db.message()).contains("The scaling of StatefulSet db to 2 made no progress");
    db.app.failingHooks.clear();
    assertThat(db.settle()).isTrue();
    assertThat(db.endings.ended).containsExactly("db-2", "db-1", "db-0");
  }

  @Test
  void aMemberJoinsAgainIfItsScaleDownIsWithdrawn() {
    World db = members(3, spec -> spec);
    db.app.onLeave = (member, peer) -> db.edit(spec -> spec.replicas(3));

    assertThat(db.edit(spec -> spec.replicas(2)).seconds(2).settle()).isTrue();

    assertThat(hooks(db)).containsExactly("leave db-2 at db-0", "join db-2 at db-0");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aDeadMemberLeavesToo() {
    World db = members(3, spec -> spec.rollout(DRAINED)).actAs("db-2", Spec.CRASHING);
    db.store.lostNodes.add("node-db-2");

    assertThat(db.edit(spec -> spec.replicas(2)).settle()).isTrue();

    assertThat(db.app.asked).containsExactly("leave db-2 at db-0");
  }

  @Test
  void anUnreadyPodWhoseClaimsWouldGoWithItMustPassItsCheck() {
    World db =
        members(3, spec -> spec.rollout(DRAINED).deletingClaims()).actAs("db-2", Spec.CRASHING);
    db.app.sick.add("db-2");

    db.edit(spec -> spec.replicas(2)).seconds(30).assertBlocked("ChecksPass", "db-2");

    assertThat(hooks(db)).isEmpty();
    assertThat(db.promote().settle()).isTrue();
    assertThat(hooks(db)).containsExactly("leave db-2 at db-0");
  }

  @Test
  void aPromotionOfAReleaseLiftsNoCheckOfALaterScaleDown() {
    World db =
        members(3, spec -> spec.rollout(DRAINED).rollout("steps: [{replicas: 1, approval: true}]"))
            .setImage(Spec.NEXT)
            .seconds(2)
            .promote();
    db.app.sick.add("db-2");

    db.edit(spec -> spec.replicas(2)).seconds(10).assertBlocked("ChecksPass", "db-2");

    assertThat(db.images()).containsExactly(Spec.NEXT, Spec.NEXT, Spec.NEXT);
  }

  @Test
  void theNextMemberIsAddedOnceThisOneHasPassedTheChecks() {
    World db = members(2, spec -> spec.rollout(WELL).spec("recovery: {autoRollback: true}"));
    db.app.sick.add("db-2");

    db.edit(spec -> spec.replicas(4)).seconds(30);

    assertThat(count(db)).isEqualTo(3);
    assertThat(db.message()).contains("Check well fails on pod db-2");
    db.app.sick.clear();
    assertThat(db.settle()).isTrue();
  }

  @Test
  void aScaleDownWaitsForAPauseAndForOtherPodsButAScaleUpDoesNot() {
    World db = members(3, spec -> spec);

    assertThat(db.edit(spec -> spec.paused(true).replicas(4)).settle()).isTrue();
    db.edit(spec -> spec.replicas(3))
        .seconds(2)
        .elapse(Duration.ofHours(1))
        .seconds(1)
        .assertBlocked("NotPaused", "db-3");
    assertThat(db.reason()).isEqualTo("Paused");
    db.actAs("db-0", Spec.CRASHING)
        .edit(spec -> spec.paused(false))
        .seconds(2)
        .assertBlocked("WithinMaxUnavailable", "db-3");
  }

  @Test
  void aScaleDownWaitsForNoBudgetAndNoStep() {
    World db =
        members(4, spec -> spec.rollout("steps: [{replicas: 0, approval: true}]"))
            .protect("all", "minAvailable: 4");

    db.setImage(Spec.NEXT).seconds(2).edit(spec -> spec.replicas(3)).seconds(3);

    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.GOOD);
  }

  @Test
  void aMisspeltFieldLetsNoMemberGo() {
    World db = members(3, spec -> spec);

    db.edit(spec -> spec.replicas(1).rollout("{membership: null, membrship: {}}")).seconds(5);

    assertThat(db.reason()).isEqualTo("SpecRefused");
    assertThat(count(db)).isEqualTo(3);
  }

  @Test
  void aScaleDownGoesOnWhileTheRestOfAnEditIsHeld() {
    World db = members(3, spec -> spec);

    db.edit(spec -> spec.replicas(2).spec("priorityClassName: hihg")).seconds(5);

    assertThat(db.reason()).isEqualTo("PodRefused");
    assertThat(hooks(db)).containsExactly("leave db-2 at db-0");
    assertThat(count(db)).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "'replicas: null', requires spec.replicas",
    "'ordinals: {start: 1}', would remove members"
  })
  void anEditThatWouldGetPastTheHooksIsHeld(String edit, String words) {
    World db = members(3, spec -> spec).edit(spec -> spec.spec(edit)).seconds(3);

    assertThat(db.reason()).isEqualTo("SpecRefused");
    assertThat(db.message()).contains(words);
    assertThat(db.endings.ended).isEmpty();
  }

  @Tag("leader")
  @Test
  void aLeaderHandsOverToAPodThatStaysAndPassesTheChecks() {
    World db =
        World.running(
            spec ->
                spec.replicas(4)
                    .rollout(WELL)
                    .rollout(
                        "leader: {httpGet: {port: 80, path: /leader}, handover: {command:"
                            + " [step-down]}}"));
    db.app.leaders.clear();
    db.app.leaders.add("db-3");
    db.app.sick.add("db-0");

    assertThat(db.edit(spec -> spec.replicas(2)).settle()).isTrue();

    assertThat(hooks(db)).containsExactly("handover db-3 to db-1");
    assertThat(db.endings.ended).containsExactly("db-3", "db-2");
  }

  @Test
  void aReleaseReachesTheJoiningMemberWhoseCheckItCures() {
    World db =
        World.running(
            spec ->
                spec.rollout(
                    "{membership: {join: {command: [join]}}, checks: [{name: well, httpGet: {port:"
                        + " 80}}]}"));
    db.app.sick.add("db-3");
    assertThat(db.edit(spec -> spec.replicas(4)).seconds(5).reason()).isEqualTo("CheckFailing");

    assertThat(db.setImage(Spec.NEXT).seconds(3).images())
        .containsExactly(Spec.GOOD, Spec.GOOD, Spec.GOOD, Spec.NEXT);

    db.app.sick.clear();
    assertThat(db.settle()).as(db.message()).isTrue();
  }

  @Test
  void aReleaseReachesAJoiningMemberWhoseReadinessFlaps() {
    World db = members(3, spec -> spec.rollout(WELL).spec("minReadySeconds: 60"));
    db.edit(spec -> spec.replicas(4)).seconds(3).setImage(Spec.NEXT);

    for (int flap = 0; flap < 12 && db.endings.ended.isEmpty(); flap++) {
      db.actAs("db-3", Spec.NEVER_READY).seconds(1).actAs("db-3", Spec.GOOD).seconds(1);
      db.elapse(Duration.ofSeconds(40));
    }

    assertThat(db.endings.ended).as(db::message).containsExactly("db-3");
  }

  @Test
  void aScaleToZeroDoesNotLetNewOrdinalsPast() {
    World db = World.running(spec -> spec.rollout("membership: {}"));

    db.edit(spec -> spec.replicas(0).spec("ordinals: {start: 1}")).seconds(3);

    assertThat(db.store.pods()).isEmpty();
    assertThat(db.set().at("/spec/ordinals/start").asInt()).isZero();
    assertThat(db.message()).contains("spec.ordinals.start");
  }

  @Test
  void anUnreadyMemberThatHasJoinedIsCheckedBeforeItsClaimGoes() {
    World db =
        World.running(
            spec ->
                spec.spec("persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}")
                    .rollout(
                        "{membership: {join: {command: [join]}}, checks: [{name: well, httpGet:"
                            + " {port: 80}}, {name: drained, when: Before, httpGet: {port:"
                            + " 80}}]}"));
    db.app.sick.add("db-3");
    db.edit(spec -> spec.replicas(4)).seconds(5);
    assertThat(db.app.members).contains("db-3");

    db.actAs("db-3", Spec.CRASHING).edit(spec -> spec.replicas(3)).seconds(5);

    db.assertBlocked("ChecksPass", "db-3");
  }

  @Test
  void noPodRestartsWhileAMemberWhoseScaleDownWasWithdrawnIsOut() {
    World db =
        World.running(
            spec ->
                spec.rollout("membership: {leave: {command: [leave]}, join: {command: [join]}}"));
    db.app.silent.add("db-2");
    db.edit(spec -> spec.replicas(2)).seconds(2);

    db.edit(spec -> spec.replicas(3).image(Spec.NEXT)).seconds(20);

    assertThat(db.endings.ended).isEmpty();
    db.app.silent.clear();
    assertThat(db.settle()).as(db.message()).isTrue();
  }

  @Test
  void aScaleUpGoesBeforeTheReleaseThatComesWithItAndABadOneIsRolledBack() {
    World db =
        World.running(
            spec ->
                spec.spec("recovery: {autoRollback: true}")
                    .rollout("membership: {join: {command: [join]}}"));

    db.edit(spec -> spec.replicas(4).image(Spec.CRASHING))
        .seconds(5)
        .elapse(Duration.ofSeconds(601))
        .seconds(5)
        .elapse(Duration.ofSeconds(601))
        .seconds(60);

    assertThat(db.reason()).isEqualTo("RolledBack");
    assertThat(db.endings.ended).isSubsetOf("db-3");
    assertThat(db.images()).hasSize(4).containsOnly(Spec.GOOD);
  }

  @Test
  void aMemberThatLeftJustBeforeZeroJoinsWhenItIsAddedAgain() {
    World db =
        World.running(
            spec ->
                spec.rollout("membership: {leave: {command: [leave]}, join: {command: [join]}}"));
    db.app.members.addAll(List.of("db-0", "db-1", "db-2"));
    db.app.onLeave = (member, peer) -> db.edit(spec -> spec.replicas(0));
    db.edit(spec -> spec.replicas(2)).seconds(5);
    assertThat(db.store.pods()).isEmpty();
    db.app.onLeave = (member, peer) -> {};

    db.edit(spec -> spec.replicas(2).paused(true))
        .seconds(5)
        .edit(spec -> spec.replicas(3).paused(false));

    assertThat(db.settle()).as(db.message()).isTrue();
    assertThat(db.app.members).containsExactly("db-0", "db-1", "db-2");
  }

  @Test
  void aBeforeCheckIsAskedAgainWhileLeaveKeepsFailing() {
    World db = members(3, spec -> spec.rollout(DRAINED).deletingClaims());
    db.app.failingHooks.add("leave");
    assertThat(db.edit(spec -> spec.replicas(2)).seconds(3).reason()).isEqualTo("HookFailing");

    db.app.sick.add("db-2");
    db.app.failingHooks.clear();
    db.elapse(Duration.ofMinutes(2)).seconds(40).assertBlocked("ChecksPass", "db-2");
    assertThat(count(db)).isEqualTo(3);

    db.app.sick.clear();
    assertThat(db.settle()).as(db.message()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"membership: null", "membership: {join: null}"})
  void aWarningNamesAMemberThatMayHaveLeftAndHasNoHookToJoinAgain(String edit) {
    World db = members(3, spec -> spec);
    db.app.failingHooks.add("leave");
    db.edit(spec -> spec.replicas(2)).seconds(3);

    assertThat(db.edit(spec -> spec.replicas(3).rollout(edit)).settle()).as(db.message()).isTrue();
    assertThat(db.events)
        .filteredOn(event -> event.startsWith("MemberMayBeOut: Pod db-2"))
        .hasSize(1);
    assertThat(Fields.annotated(db.set(), "member")).isFalse();
  }

  @Test
  void theJoiningMemberGoesFirstForTheReleaseThatCuresItWhateverItsZone() {
    World db = members(3, spec -> spec.rollout(WELL).rollout("zoneKey: zone"));
    db.store.zones.putAll(
        Map.of("node-db-0", "a", "node-db-1", "a", "node-db-2", "a", "node-db-3", "b"));
    db.app.sick.add("db-3");
    assertThat(db.edit(spec -> spec.replicas(4)).seconds(5).reason()).isEqualTo("CheckFailing");
    db.endings.alsoJudge = pod -> db.app.sick.clear();

    assertThat(db.setImage(Spec.NEXT).seconds(5).settle()).as(db.message()).isTrue();
    assertThat(db.endings.ended).startsWith("db-3");
  }

  @Test
  void aRestartOfThePodDoesNotGetAScaleDownPastItsCheck() {
    World db = members(3, spec -> spec.rollout(DRAINED));
    db.app.sick.add("db-2");
    db.edit(spec -> spec.replicas(2)).seconds(3);
    db.store.controllerLags = true;
    db.drainPod("db-2").seconds(5).store.controllerLags = false;
    db.seconds(15);

    assertThat(db.evictor.evicted).containsExactly("db-2");
    db.assertBlocked("ChecksPass", "db-2");
    assertThat(hooks(db)).isEmpty();
  }
}
