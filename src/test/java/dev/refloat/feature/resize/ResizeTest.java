package dev.refloat.feature.resize;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Warning;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.Resizing;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is decided about a resize in place, on the model. */
class ResizeTest {
  private static final String STEP = "steps: [{replicas: 1, approval: true}]";
  private static final String CHECK = "checks: [{name: well, httpGet: {port: 80}}]";
  private static final String LEADER =
      "leader: {httpGet: {port: 80, path: /leader}, handover: {command: [step-down]}}";

  private static World running(UnaryOperator<Spec> more) {
    return World.running(spec -> more.apply(spec.sized("100m", "64Mi").rollout("inPlace: true")));
  }

  private static World running(String rollout) {
    return running(spec -> spec.rollout(rollout));
  }

  private static World grow(World db) {
    return db.edit(spec -> spec.sized("100m", "128Mi"));
  }

  private static List<String> memory(World db) {
    return db.store.pods().stream()
        .map(pod -> Resizing.running(pod).at("/limits/memory").asText())
        .toList();
  }

  private static List<String> resized(World db) {
    return db.writes.stream()
        .filter(write -> write.endsWith("/resize"))
        .map(write -> write.split("/", -1)[1])
        .toList();
  }

  private static ObjectNode pod(World db, String name) {
    return db.store.get(ApiType.POD, name).orElseThrow();
  }

  private static String label(World db, String pod) {
    return pod(db, pod).at("/metadata/labels/controller-revision-hash").asText();
  }

  private static void until(World db, BooleanSupplier condition) {
    for (int round = 0; round < 60 && !condition.getAsBoolean(); round++) {
      db.kubernetes().pass();
    }
    assertThat(condition.getAsBoolean()).as(db.message()).isTrue();
  }

  private static void assertArrives(World db, String memory) {
    assertThat(db.seconds(3).settle()).as(db.message()).isTrue();
    assertThat(memory(db)).containsOnly(memory);
    for (ObjectNode pod : db.seconds(1).store.pods()) {
      assertThat(pod.at("/spec/containers/0/resources")).isEqualTo(Resizing.running(pod));
      assertThat(label(db, Fields.name(pod)))
          .isEqualTo(db.set().at("/status/currentRevision").asText());
      assertThat(Fields.annotated(pod, "resizing") || Fields.hasFinalizer(pod, "canary")).isFalse();
    }
    int changes = db.store.changes();
    assertThat(db.pass().store.changes()).as("a pass at rest writes nothing").isEqualTo(changes);
  }

  private static void assertReplaced(World db, String why, String... pods) {
    assertThat(db.seconds(3).settle()).as(db.message()).isTrue();
    assertThat(db.endings.ended).containsExactly(pods);
    assertThat(db.events).anyMatch(event -> event.startsWith("PodEvicted") && event.contains(why));
  }

  @ParameterizedTest
  @ValueSource(strings = {"OrderedReady", "Parallel"})
  void podsAreResizedFromTheHighestAndNoBudgetHoldsThem(String policy) {
    World db = running(spec -> spec.policy(policy)).protect("all", "maxUnavailable: 1");
    db.store.denies = request -> request.path().endsWith("/eviction");

    assertArrives(grow(db), "128Mi");

    assertThat(resized(db)).containsExactly("db-2", "db-1", "db-0");
    assertThat(db.endings.ended).isEmpty();
    assertThat(db.events).contains("PodResized: Resized pod db-2 of StatefulSet db in place.");
  }

  @Test
  void withoutTheFieldThePodsAreReplaced() {
    World db = running("inPlace: false");

    assertArrives(grow(db), "128Mi");

    assertThat(db.endings.ended).containsExactly("db-2", "db-1", "db-0");
    assertThat(resized(db)).isEmpty();
  }

  @Test
  @Tag("leader")
  void theLeaderIsResizedLastAndDoesNotHandOver() {
    World db = running(LEADER);

    assertArrives(grow(db), "128Mi");

    assertThat(resized(db)).containsExactly("db-1", "db-0", "db-2");
    assertThat(db.app.asked).noneMatch(question -> question.startsWith("handover"));
  }

  @ParameterizedTest
  @Tag("leader")
  @CsvSource({"Infeasible, its node refuses (Infeasible", "Deferred, 60 s (Deferred", "'', 60 s."})
  void aLeaderThatItsNodeDoesNotResizeHandsOverAndIsEvicted(String answer, String why) {
    World db = running(LEADER);
    db.store.resizeAnswers.put("db-2", answer);

    assertReplaced(grow(db), why, "db-2");

    assertThat(db.app.asked).anyMatch(question -> question.startsWith("handover db-2"));
    assertThat(memory(db)).containsOnly("128Mi");
  }

  @Test
  void aResizeThatIsDeferredForAWhileRestartsNothing() {
    World db = running("{}");
    db.store.resizeAnswers.put("db-2", "Deferred");

    grow(db).seconds(50).assertBlocked("ResizeEnds", "db-2");
    assertThat(db.message()).contains("Deferred: Node didn't have enough capacity");
    assertThat(db.workload().status().updatedReplicas()).isZero();

    db.store.resizeAnswers.clear();
    assertArrives(db, "128Mi");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aPodThatCannotBeResizedWaitsForTheRulesOfARestart() {
    World db = running("{}").deleteClaim("data-db-2");
    db.store.resizeAnswers.put("db-2", "Infeasible");

    grow(db).seconds(3).assertBlocked("ClaimSurvives", "db-2");

    assertThat(db.message()).contains("cannot be resized: its node refuses");

    assertThat(db.workload().status().warnings())
        .extracting(Warning::reason)
        .contains("NotResized");
    assertThat(db.endings.ended).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {} | resources: {requests: {memory: 32Mi}, limits: {memory: 32Mi}} | memory limit of container app goes down
          resources: {limits: null} | resources: {limits: {memory: 1Gi}} | gets its first memory limit
          {} | resources: {limits: null} | limits.memory of container app is removed
          {} | resources: {limits: {cpu: 100m}} | its QoS class would become Guaranteed
          {} | resources: {requests: {ephemeral-storage: 1Gi}} | only CPU and memory can
          resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}] | resources: {requests: {cpu: 1}} | a resizePolicy asks for a restart
          env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory}}}] | resources: {limits: {memory: 1Gi}} | reads limits.memory of container app from its env
          """)
  void aChangeThatNeedsARestartReplacesThePodsAndSaysWhy(String first, String change, String why) {
    World db = running(spec -> spec.container(first));

    assertReplaced(db.edit(spec -> spec.container(change)), why, "db-2", "db-1", "db-0");

    assertThat(resized(db)).isEmpty();
  }

  @Test
  void aPolicyOrAVariableAboutAnotherValueRestartsNothing() {
    World db =
        running(
            spec ->
                spec.container(
                    """
                    resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]
                    env: [{name: A, valueFrom: {resourceFieldRef: {resource: requests.cpu}}}]
                    """));

    assertArrives(grow(db), "128Mi");

    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aSidecarIsResizedAndAnInitContainerIsNot() {
    String init =
        "initContainers: [{name: side, image: i, restartPolicy: Always, resources: {requests: {cpu:"
            + " %s}}}, {name: setup, image: i, resources: {requests: {cpu: %s}}}]";
    World db = running(spec -> spec.pod(init.formatted("10m", "10m")));

    assertThat(db.edit(spec -> spec.pod(init.formatted("20m", "10m"))).seconds(3).settle())
        .isTrue();
    assertThat(pod(db, "db-0").at("/spec/initContainers/0/resources/requests/cpu").asText())
        .isEqualTo("20m");
    assertThat(db.endings.ended).isEmpty();

    db.edit(spec -> spec.pod(init.formatted("20m", "20m")));
    assertReplaced(db, "init container setup changes", "db-2", "db-1", "db-0");
  }

  @Test
  void aPodWithResourcesOfItsOwnIsReplaced() {
    World db = running(spec -> spec.pod("resources: {limits: {memory: 1Gi}}"));

    assertReplaced(grow(db), "pod-level resources", "db-2", "db-1", "db-0");
  }

  @Test
  void aPodWhoseResourcesSomebodyElseHasSetIsReplaced() {
    World db = running("{}");
    ObjectNode pod = pod(db, "db-1").deepCopy();
    pod.withObject("/spec/containers/0/resources/requests").put("cpu", "250m");
    db.store.put(pod);

    assertReplaced(grow(db), "has changed requests.cpu of container app", "db-1");
  }

  @Test
  void aResizeDoesNotGetPastAWebhookThatCapsNewPods() {
    World db = running("{}");
    db.store.podAdmission =
        pod -> {
          pod.withObject("/spec/containers/0")
              .set("resources", Yaml.parse("limits: {memory: 100Mi}"));
          return pod;
        };

    assertReplaced(grow(db), "a webhook gives new pods other resources", "db-2", "db-1", "db-0");

    assertThat(memory(db)).containsOnly("100Mi");
  }

  @ParameterizedTest
  @ValueSource(strings = {"the dry run", "the resize", "the note", "the label", "the subresource"})
  void aPodIsReplacedIfTheServerRefuses(String what) {
    World db = running(spec -> spec.replicas(1));
    db.store.resizesPods = !what.equals("the subresource");
    db.store.denies =
        request -> {
          String label = request.body().at("/metadata/labels/controller-revision-hash").asText();
          return switch (what) {
            case "the dry run" -> request.path().endsWith("/resize");
            case "the resize" ->
                request.path().endsWith("/resize") && !request.query().containsKey("dryRun");
            case "the note" -> label.equals("resizing");
            case "the label" -> label.startsWith("db-");
            default -> false;
          };
        };

    assertReplaced(grow(db), "the API server refuses", "db-0");
  }

  @Test
  void onANodeThatReportsNoResourcesThePodsAreReplacedAndStatusSaysWhy() {
    World db = new World(1).edit(spec -> spec.sized("100m", "64Mi").rollout("inPlace: true"));
    db.store.resizesPods = false;
    assertThat(db.settle()).isTrue();

    grow(db).edit(spec -> spec.paused(true)).seconds(2);
    assertThat(db.message()).contains("cannot be resized: its node does not resize pods");

    assertReplaced(db.edit(spec -> spec.paused(false)), "1.33", "db-2", "db-1", "db-0");
  }

  @Test
  void aStepAndAPauseHoldAResize() {
    World db = running(STEP);

    assertThat(grow(db).seconds(3).reason()).isEqualTo("AwaitingApproval");
    assertThat(memory(db)).containsExactly("64Mi", "64Mi", "128Mi");
    db.approve().edit(spec -> spec.paused(true)).seconds(3).assertBlocked("NotPaused", "db-1");
    assertThat(memory(db)).containsExactly("64Mi", "64Mi", "128Mi");

    assertArrives(db.edit(spec -> spec.paused(false)), "128Mi");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aCheckThatAPodPassedBeforeItsResizeDoesNotCountAfterIt() {
    World db = running(CHECK);
    assertArrives(grow(db), "128Mi");
    db.edit(spec -> spec.sized("100m", "256Mi"));
    until(db, () -> label(db, "db-2").equals("resizing"));
    db.app.sick.add("db-2");

    assertThat(db.seconds(3).reason()).isEqualTo("CheckFailing");

    assertThat(memory(db)).containsExactly("128Mi", "128Mi", "256Mi");
  }

  @Test
  void aRollbackResizesThePodsBackAndWaitsForTheChecksOfOldPodsToo() {
    World db = running("{%s, steps: [{replicas: 2, approval: true}]}".formatted(CHECK));
    db.elapse(Duration.ofDays(1)).edit(spec -> spec.sized("200m", "64Mi")).seconds(3);
    db.app.sick.add("db-2");
    db.user.abort();

    db.seconds(5).assertBlocked("ChecksPass", "db-1");

    db.app.sick.clear();
    assertThat(db.seconds(15).store.pods())
        .allMatch(pod -> Resizing.running(pod).at("/requests/cpu").asText().equals("100m"));
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void theRollbackOfMoreMemoryReplacesOnlyThePodsThatHadIt() {
    World db = grow(running(STEP)).seconds(3);

    db.edit(spec -> spec.sized("100m", "64Mi"));

    assertReplaced(db, "goes down", "db-2");
    assertArrives(db, "64Mi");
  }

  @ParameterizedTest
  @Tag("leader")
  @ValueSource(strings = {"db-2", "db-0"})
  void atAStepEachLostPodReturnsWithTheResourcesThatItHad(String leader) {
    World db = running("{%s, %s}".formatted(STEP, LEADER));
    db.app.leaders.clear();
    db.app.leaders.add(leader);
    List<String> atStep = memory(grow(db).seconds(5));
    assertThat(atStep).containsOnlyOnce("128Mi");

    for (String pod : List.of("db-2", "db-1", "db-0")) {
      assertThat(memory(db.lose(pod).seconds(3))).isEqualTo(atStep);
    }
  }

  @Test
  void aPodThatIsLostInMidResizeReturnsNewAndAnotherReturnsOld() {
    World db = running(STEP);
    db.store.resizeAnswers.put("db-2", "Deferred");
    grow(db).seconds(3);

    assertThat(memory(db.lose("db-0").seconds(3))).containsOnly("64Mi");
    assertThat(memory(db.lose("db-2").seconds(3))).containsExactly("64Mi", "64Mi", "128Mi");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", STEP})
  void noPartitionIsLoweredUntilTheControllerHasSeenTheLabel(String rollout) {
    World db = grow(running(spec -> spec.replicas(rollout.equals(STEP) ? 3 : 1).rollout(rollout)));
    until(db, () -> !resized(db).isEmpty());
    String pod = resized(db).get(0);
    String gate = db.gate();

    db.store.controllerLags = true;
    db.seconds(70);

    assertThat(label(db, pod)).isEqualTo(db.set().at("/status/updateRevision").asText());
    assertThat(db.gate()).isEqualTo(gate).isIn("OnDelete", "2147483647");
    assertThat(db.endings.ended).isEmpty();
    db.store.controllerLags = false;
    assertThat(db.seconds(2).workload().status().updatedReplicas()).isOne();
  }

  /** The first of a pod's writes is its note, and the second its resize. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void aRevertAfterAnyWriteOfAResizeRestartsNothing(int writes) {
    World db = running("{}").edit(spec -> spec.sized("200m", "64Mi"));
    until(db, () -> db.writes.stream().filter(w -> w.startsWith("PATCH pods")).count() == writes);

    assertArrives(db.edit(spec -> spec.sized("100m", "64Mi")), "64Mi");

    assertThat(db.store.pods())
        .allMatch(pod -> Resizing.running(pod).at("/requests/cpu").asText().equals("100m"));
    assertThat(db.endings.ended).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"64Mi", "96Mi"})
  void anEditReplacesAResizeThatTheNodeHasDeferred(String memory) {
    World db = running("{}");
    db.store.resizeAnswers.put("db-2", "Deferred");
    grow(db).seconds(3).edit(spec -> spec.sized("100m", memory)).seconds(3);
    db.store.resizeAnswers.clear();

    assertArrives(db, memory);

    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aPodInMidResizeIsReplacedForANewImageOrOnceTheRolloutIsDropped() {
    for (UnaryOperator<Spec> edit :
        List.<UnaryOperator<Spec>>of(
            spec -> spec.image(Spec.NEXT), spec -> spec.spec("rollout: null"))) {
      World db = running("{}");
      db.store.resizeAnswers.put("db-2", "Deferred");

      assertArrives(grow(db).seconds(3).edit(edit), "128Mi");

      assertThat(db.endings.ended).containsExactly("db-2", "db-1", "db-0");
    }
  }

  @Test
  void aLongPauseBetweenTheNoteAndTheResizeRestartsNothing() {
    World db = grow(running("{}"));
    until(db, () -> label(db, "db-2").equals("resizing"));
    db.edit(spec -> spec.paused(true)).seconds(70);
    db.store.resizeAnswers.put("db-2", "");

    db.edit(spec -> spec.paused(false)).seconds(3).store.resizeAnswers.clear();

    assertArrives(db, "128Mi");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void anOperatorThatDiesAtEachWriteResizesEachPodOnce() {
    World db = grow(running(CHECK));
    db.losesReply =
        request ->
            request.method().equals("PATCH")
                && request.path().contains("/pods/")
                && !request.query().containsKey("dryRun");

    assertArrives(db.seconds(10), "128Mi");

    assertThat(resized(db)).containsExactly("db-2", "db-1", "db-0");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  @Tag("migration")
  void aPodThatAlsoMovesRestartsOnceAndIsNotResized() {
    World db =
        World.storing(1, spec -> spec.copying().sized("100m", "64Mi").rollout("inPlace: true"));

    assertArrives(grow(db).edit(spec -> spec.claim("spec: {storageClassName: other}")), "128Mi");

    assertThat(db.endings.ended).containsExactly("db-2", "db-1", "db-0");
    assertThat(resized(db)).isEmpty();
  }

  @Test
  void aBrokenPodIsReplacedAndTheOthersAreResized() {
    World db = running("{}").actAs("db-0", Spec.CRASHING);

    assertArrives(grow(db), "128Mi");

    assertThat(db.endings.ended).containsExactly("db-0");
  }
}
