package dev.refloat.feature.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.cli.inspect.History;
import dev.refloat.cli.inspect.ReseedPlan;
import dev.refloat.cli.switches.Switches;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.GroupWorld;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One member gets empty PVCs. {@link DataJudge} fails a pod that starts empty unasked. */
class ReseedTest {
  private static World db(UnaryOperator<Spec> more) {
    return World.storing(1, more);
  }

  private static World reseed(World db, String pod) {
    db.user.reseed(pod);
    return db;
  }

  /** At rest, with each volume that was replaced under a retired PVC. */
  static void assertKept(World db, String... drops) {
    MigrationTest.assertAtRest(db, -1);
    assertThat(db.volumes.judge.drops).containsExactly(drops);
    assertThat(retiredData(db)).containsExactlyInAnyOrderElementsOf(db.volumes.judge.replaced);
    assertThat(db.set().at("/metadata/annotations").fieldNames())
        .toIterable()
        .doesNotContain(Keys.RESEED, Keys.RESTORE);
    assertThat(db.store.pods()).noneMatch(pod -> Fields.hasFinalizer(pod, "restore"));
  }

  @Test
  void repeatingAReseedWhileThePodStopsRestartsItOnce() {
    World db = db(spec -> spec);
    db.store.timeToStop = Duration.ofSeconds(5);
    assertThat(reseed(db, "db-1").seconds(2).message()).contains("waiting for pod db-1 to stop");

    assertThat(reseed(db, "db-1").seconds(30).endings.ended).containsExactly("db-1");

    assertKept(db, "reseed db-1");
  }

  static List<String> retiredData(World db) {
    return db.store.all(ApiType.CLAIM).stream()
        .map(Fields::name)
        .filter(name -> name.startsWith("data-") && name.contains("retired"))
        .map(db.volumes::dataOf)
        .toList();
  }

  /**
   * Each write ends its pass with no reply, so that no status tells of it and nothing is
   * remembered.
   */
  static World killedAfterEachWrite(World db) {
    db.writes.clear();
    db.losesReply =
        request -> !request.method().equals("GET") && !request.query().containsKey("dryRun");
    db.seconds(20).losesReply = request -> false;
    assertThat(db.writes).hasSizeGreaterThan(10);
    assertThat(db.store.pods()).as(db.message()).allMatch(Fields::healthy);
    return db;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "{rollout: {}}",
        "{podManagementPolicy: Parallel}",
        "{updateStrategy: {type: OnDelete}}",
        "{updateStrategy: {rollingUpdate: {partition: 2}}}"
      })
  void onlyThatPodGoesAndItsOldVolumeIsKept(String spec) {
    World db = reseed(db(first -> first.spec(spec)), "db-1");

    assertKept(db, "reseed db-1");
    assertThat(db.endings.ended).containsExactly("db-1");
    assertThat(db.writes).contains("POST pods/db-1/eviction");
    assertThat(db.workload().status().storage().retired()).hasSize(1);
  }

  @Test
  void allPvcsOfThePodAreReplacedAndKeepTheirLabelsAndAPolicyThatWasSetByHand() {
    World db = db(spec -> spec.plusClaim("logs"));
    db.patch(db.claim("logs-db-0"), "metadata: {labels: {backup: nightly}}")
        .patch(db.volumeOf("logs-db-0"), "spec: {persistentVolumeReclaimPolicy: Retain}");
    String logs = db.volumes.of("logs-db-0");

    assertThat(reseed(db, "db-0").seconds(5).settle()).isTrue();

    assertThat(db.workload().status().storage().retired()).hasSize(2);
    assertThat(db.volumes.of("logs-db-0")).isNotEqualTo(logs);
    assertThat(db.claim("logs-db-0").at("/metadata/labels/backup").asText()).isEqualTo("nightly");
    assertThat(db.volumeOf("logs-db-0").at("/spec/persistentVolumeReclaimPolicy").asText())
        .isEqualTo("Retain");
  }

  @Test
  void anOperatorThatDiesAfterEachWriteLosesNoVolume() {
    assertKept(
        killedAfterEachWrite(reseed(db(spec -> spec.plusClaim("logs").deletingClaims()), "db-1")),
        "reseed db-1");
  }

  @Test
  void aRequestThatComesBackAfterItWasCarriedOutDoesNothing() {
    World db = reseed(db(Spec::gated), "db-1");
    JsonNode request = db.set().at("/metadata/annotations").path(Keys.RESEED);
    assertKept(db, "reseed db-1");

    db.patchSet("metadata: {annotations: {%s: %s}}".formatted(Keys.RESEED, request));

    assertKept(db, "reseed db-1");
    assertThat(db.endings.ended).containsExactly("db-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'true'", "db-1", "'{\"claims\": [7]}'"})
  void anAnnotationThatIsNoRequestIsRemoved(String text) {
    assertKept(
        db(Spec::gated).patchSet("metadata: {annotations: {%s: %s}}".formatted(Keys.RESEED, text)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"POST controllerrevisions", "PATCH pods/db-1", "POST pods/db-1/eviction"})
  void aRequestCanBeWithdrawnUntilThePvcIsDeleted(String write) {
    World db = reseed(db(Spec::gated), "db-1");
    while (!db.writes.contains(write)) {
      db.pass().kubernetes();
    }

    db.user.withdraw(Keys.RESEED);

    assertKept(db);
  }

  @Test
  void theOnlyReadyPodIsRefused() {
    World db = db(spec -> spec.replicas(2)).actAs("db-1", Spec.CRASHING);

    assertThatThrownBy(() -> db.user.reseed("db-0")).hasMessageContaining("the only Ready pod");
    assertThatThrownBy(() -> db.user.reseed("db-2")).hasMessageContaining("has no such member");
  }

  @Test
  void aPodWhosePeerFailsWhileItStopsReturnsOnItsData() {
    World db = db(spec -> spec.replicas(2).policy("Parallel"));
    db.store.timeToStop = Duration.ofSeconds(5);
    MigrationTest.until(reseed(db, "db-0"), "POST pods/db-0/eviction")
        .actAs("db-1", Spec.CRASHING)
        .seconds(20);

    db.assertBlocked("PeerIsReady", "db-0");
    assertThat(db.volumes.judge.drops).isEmpty();
    assertKept(db.actAs("db-1", Spec.GOOD), "reseed db-0");
  }

  @Test
  void aReseedThatLacksAPeerDoesNotKeepAFixFromThePods() {
    World db =
        reseed(db(spec -> spec.replicas(2)), "db-0")
            .actAs("db-0", Spec.CRASHING)
            .actAs("db-1", Spec.CRASHING);
    db.seconds(3).assertBlocked("PeerIsReady", "db-0");

    assertKept(db.setImage(Spec.NEXT), "reseed db-0");
  }

  @Test
  void itWaitsForAPauseAndABudget() {
    World db =
        db(spec -> spec)
            .edit(spec -> spec.paused(true))
            .protect("all", "{maxUnavailable: 1}")
            .actAs("db-2", Spec.NEVER_READY);

    reseed(db, "db-1").seconds(3).assertBlocked("NotPaused", "db-1");
    db.edit(spec -> spec.paused(false)).seconds(3).assertBlocked("WithinMaxUnavailable", "db-1");
    assertKept(db.actAs("db-2", Spec.GOOD), "reseed db-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {Spec.CRASHING, Spec.NEVER_READY})
  void aBrokenPodGoesAtOnceWhateverTheRecoveryStrategy(String image) {
    World db = db(spec -> spec.spec("recovery: {strategy: None}")).actAs("db-1", image);

    assertThat(reseed(db, "db-1").seconds(3).volumes.judge.drops).containsExactly("reseed db-1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itIsTheWayOutForALocalVolumeWhoseNodeWasDeleted(boolean volumeIsGone) {
    World db = World.onThreeNodes(1, spec -> spec.claim("spec: {storageClassName: local}"));
    String node = db.nodeOf("db-1");
    db.deleteNode(node).seconds(5);
    assertThat(db.message()).contains("finds no node", "kubectl refloat reseed -n model db-1");
    if (volumeIsGone) {
      db.store.remove(db.volumeOf("data-db-1"));
      db.volumes.sync();
    }

    MigrationTest.assertAtRest(reseed(db, "db-1"), volumeIsGone ? 0 : 1);
    assertThat(db.nodeOf("db-1")).isNotEmpty().isNotEqualTo(node);
  }

  @Test
  void withoutTheRightsNoPodGoesAndStatusNamesTheValue() {
    World db = db(spec -> spec.paused(true));
    db.store.volumesForbidden = true;

    assertThat(reseed(db, "db-1").seconds(2).reason()).isEqualTo("ReseedHeld");
    assertThat(db.message())
        .contains("snapshots.enabled")
        .endsWith("reseed --cancel -n model db-1");
    assertThat(db.edit(spec -> spec.paused(false)).seconds(2).reason()).isEqualTo("ReseedHeld");
    assertThat(db.endings.ended).isEmpty();
  }

  @Tag("leader")
  @Test
  void aLeaderHandsOverFirst() {
    World db =
        db(
            spec ->
                spec.rollout(
                    "leader: {httpGet: {port: 80, path: /leader}, handover: {command:"
                        + " [step-down]}}"));
    db.endings.alsoJudge = pod -> assertThat(db.app.leaders).doesNotContain(Fields.name(pod));

    assertKept(reseed(db, "db-2").seconds(10), "reseed db-2");
  }

  @Tag("checks")
  @Test
  void itWaitsForThePeersChecksAndForItsOwnBeforeCheck() {
    World db =
        db(
            spec ->
                spec.rollout(
                    "checks: [{name: caught-up, httpGet: {port: 80, path: /}}, {name: spare, when:"
                        + " Before, httpGet: {port: 80, path: /}}]"));
    db.app.sick.addAll(List.of("db-0", "db-1"));

    assertThat(reseed(db, "db-1").seconds(3).message())
        .contains("Check caught-up fails on pod db-0");
    db.app.sick.remove("db-0");
    assertThat(db.seconds(12).message()).contains("Check spare fails on pod db-1");
    db.app.sick.clear();
    assertKept(db.seconds(12), "reseed db-1");
  }

  @Tag("steps")
  @ParameterizedTest
  @CsvSource({"db-0, {}", "db-1, {}", "db-2, {}", "db-0, {snapshots: {}}"})
  void atAStepThePodReturnsOnTheTemplateThatItHad(String pod, String storage) {
    World db =
        db(
            spec ->
                spec.rollout("steps: [{replicas: 1, approval: true}]").spec("storage: " + storage));
    assertThat(db.setImage(Spec.NEXT).seconds(10).reason()).isEqualTo("AwaitingApproval");

    assertThat(reseed(db, pod).seconds(10).reason()).isEqualTo("AwaitingApproval");

    assertThat(db.images()).containsExactly(Spec.GOOD, Spec.GOOD, Spec.NEXT);
    assertThat(db.endings.ended).containsExactly("db-2", pod);
    assertKept(db.approve(), "reseed " + pod);
  }

  @Tag("groups")
  @Test
  void itWaitsWhileAnotherSetOfItsGroupHasAPodDown() {
    GroupWorld group = GroupWorld.running(spec -> spec);
    group.store.hasVolumes = true;
    group.seconds(1).actAs("b-0", Spec.CRASHING).seconds(1);
    History history = History.read(group.store, group.workload("a"));

    new Switches(group.store, history.workload())
        .annotateChild(
            history.child().orElseThrow(),
            Keys.RESEED,
            ReseedPlan.of(history, "a-1", false).request().note());

    assertThat(group.seconds(3).ready("a").reason()).isEqualTo("AwaitingGroup");
    assertThat(group.actAs("b-0", Spec.GOOD).seconds(10).taken).containsExactly("a-1");
    assertThat(group.workload("a").status().storage().retired()).hasSize(1);
  }

  @Tag("checks")
  @Tag("scaling")
  @Test
  void itDoesNotKeepAMemberThatCannotJoinFromItsCure() {
    World db =
        db(spec -> spec.rollout("{membership: {}, checks: [{name: well, httpGet: {port: 80}}]}"));
    db.app.sick.add("db-3");
    reseed(db.edit(spec -> spec.replicas(4)).seconds(5), "db-1").seconds(3);

    db.setImage(Spec.NEXT).seconds(10);

    assertThat(db.endings.ended).as(db::message).startsWith("db-3");
    db.app.sick.clear();
    assertThat(db.settle()).as(db::message).isTrue();
  }

  @Test
  void aResourceWithMembershipHooksIsRefused() {
    World db = db(spec -> spec.rollout("membership: {join: {command: [join]}}"));

    assertThatThrownBy(() -> db.user.reseed("db-1")).hasMessageContaining("a reseed runs neither");
  }

  @Test
  void aMoveOfThePodThatHasBegunIsCalledOff() {
    World db = MigrationTest.db(spec -> spec.replicas(2));
    db.volumes.slow = true;
    MigrationTest.untilPhase(db.edit(spec -> spec.size("3Gi")), "Copying").seconds(2);

    reseed(db, "db-1").seconds(5).volumes.slow = false;

    MigrationTest.assertAtRest(db, 2);
    assertThat(db.volumes.judge.drops).containsExactly("reseed db-1");
  }

  @Test
  void aPodThatIsDownAndHasNoPeerIsNotEmptiedWithoutForce() {
    World db = db(spec -> spec.replicas(1)).actAs("db-0", Spec.CRASHING).seconds(1);

    assertThatThrownBy(() -> db.user.reseed("db-0"))
        .hasMessageContaining("no pod is Ready")
        .hasMessageContaining("--force");
  }
}
