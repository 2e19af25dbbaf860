package dev.refloat.feature.recreate;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.render.Children;
import dev.refloat.workload.render.Immutables;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rule 8: the operator is stopped after each write of a recreate in turn. */
class CrashIT extends ClusterTest {
  private static final ApiType[] PRECIOUS = {ApiType.POD, ApiType.CLAIM, ApiType.REVISION};

  @Test
  void aSetThatDeletesItsClaimsLosesNoneInAnInterruptedRecreate() {
    App db =
        stage.running(
            statefulSet("db")
                .replicas(2)
                .deletingClaims()
                .claim("metadata: {labels: {app.kubernetes.io/instance: db}}"));
    List<String> before = db.identities(PRECIOUS);

    Set<String> seen =
        stoppedAfterEachWrite(
            db,
            spec -> spec.policy("Parallel"),
            () -> assertThat(db.identities(PRECIOUS)).as("while stopped").isEqualTo(before));

    assertFlipped(db, 1);
    assertThat(db.identities(PRECIOUS)).isEqualTo(before);
    assertThat(Children.deletesClaims(db.child())).isTrue();
    db.await(
        "to own its claims again",
        () ->
            db.all(ApiType.CLAIM).stream()
                .allMatch(claim -> Meta.of(claim).ownedBy(db.childUid())));

    assertThat(seen)
        .containsExactlyInAnyOrder(
            "POST controllerrevisions",
            "PATCH statefulsets",
            "PATCH persistentvolumeclaims",
            "PATCH controllerrevisions",
            "PATCH pods",
            "DELETE statefulsets",
            "POST statefulsets",
            "DELETE controllerrevisions");
  }

  @Test
  void aReplicaCountSetFromOutsideSurvivesAnInterruptedRecreate() {
    App db = stage.running(statefulSet("db").deletingClaims().spec("replicas: null"));
    scale(db, 3).awaitReady();
    List<String> before = db.identities(PRECIOUS);

    stoppedAfterEachWrite(db, spec -> spec.policy("Parallel"), () -> {});

    assertFlipped(db, 1);
    assertThat(db.child().at("/spec/replicas").asInt()).isEqualTo(3);
    assertThat(db.identities(PRECIOUS)).isEqualTo(before);
  }

  @Test
  void whatOthersWriteWhileTheOperatorIsDownSurvives() {
    afterEachWrite(
        n -> {
          App db = stage.running(statefulSet("db" + n).deletingClaims().spec("replicas: null"));
          List<String> before = db.identities(PRECIOUS);
          boolean died = flip(db, 1, n);
          boolean editable = db.findChild().filter(child -> !Meta.of(child).deleting()).isPresent();
          if (editable) {
            db.patchChild("metadata: {annotations: {team: storage}}");
            scale(db, 2);
          }
          operator.restart();
          db.awaitReady()
              .await(
                  "to count its pods",
                  () -> db.status().availableReplicas() == (editable ? 2 : 1) && db.isReady());
          assertFlipped(db, 1);
          assertThat(db.identities(PRECIOUS)).containsAll(before);
          assertThat(Meta.of(db.child()).annotation("team").isPresent()).isEqualTo(editable);
          assertThat(Children.deletesClaims(db.child())).isTrue();
          // Else each later start would look at it again.
          db.delete("Orphan");
          return died;
        });
  }

  @Test
  void anInterruptedRecoveryTakesTheStuckPodAndNoOther() {
    App db = stage.running(statefulSet("db").replicas(2));
    List<String> claims = db.identities(ApiType.CLAIM);

    db.setImage(CRASHING).awaitBroken("db-1").startAfresh().awaitReason(Reason.PodNotReady);

    Set<String> seen = stoppedAfterEachWrite(db, spec -> spec.image(GOOD), () -> {});

    assertNoLeftovers(db);
    assertThat(db.replacedPods()).containsExactly("db-1");
    assertThat(db.identities(ApiType.CLAIM)).isEqualTo(claims);

    assertThat(seen).contains("DELETE statefulsets", "DELETE pods", "POST statefulsets");
  }

  @Test
  void aPartitionedRolloutKeepsItsRevisionInForce() {
    App db = stage.running(statefulSet("db").replicas(2).partition(1));
    String inForce = db.status().currentRevision();
    db.setImage(NEXT).awaitReady();
    List<String> before = db.identities(PRECIOUS);

    stoppedAfterEachWrite(db, spec -> spec.policy("Parallel"), () -> {});

    assertFlipped(db, 1);
    assertThat(db.identities(PRECIOUS)).isEqualTo(before);
    assertThat(db.status().currentRevision()).isEqualTo(inForce);

    String lost = db.pod("db-0").orElseThrow().meta().uid();
    stage.cluster().delete(stage.find(ApiType.POD, "db-0").orElseThrow(), "Background");
    db.await(
        "to replace its pod",
        () -> db.pod("db-0").filter(pod -> !pod.meta().uid().equals(lost)).isPresent());
    assertThat(db.images()).containsExactly(GOOD, NEXT);
  }

  @ParameterizedTest
  @CsvSource({"Orphan, Background, 1", "Delete, Orphan, 2"})
  void aResourceThatIsDeletedWithOrphanDuringARecreateLeavesItsChildWhole(
      String policy, String propagation, int replicas) {
    afterEachWrite(
        n -> {
          App db =
              stage.running(
                  statefulSet("db" + n)
                      .replicas(replicas)
                      .deletingClaims()
                      .spec("deletionPolicy: " + policy));
          List<String> before = db.identities(PRECIOUS);
          boolean died = flip(db, 1, n);
          operator.close();
          db.delete(propagation);
          db.await(
              "to be gone",
              () -> stage.find(ApiType.resource(Kind.STATEFUL_SET), db.name()).isEmpty());
          operator.start();
          db.await("to be finished", () -> db.record().isEmpty());
          assertFlipped(db, 1);
          assertThat(db.identities(PRECIOUS)).isEqualTo(before);
          assertThat(Meta.of(db.child()).owners()).isEmpty();
          assertThat(Children.deletesClaims(db.child())).isTrue();
          return died;
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"Background", "Foreground"})
  void aResourceThatIsDeletedWithItsChildDuringARecreateLeavesOnlyRetainedClaims(
      String propagation) {
    afterEachWrite(
        n -> {
          App db = stage.running(statefulSet("db" + n).replicas(1));
          List<String> claims = db.identities(ApiType.CLAIM);
          boolean died = flip(db, 1, n);
          operator.close();
          db.delete(propagation);
          operator.start();
          db.await(
              "to be gone",
              () ->
                  db.findChild().isEmpty()
                      && db.record().isEmpty()
                      && db.identities(PRECIOUS).equals(claims));
          return died;
        });
  }

  @Test
  void theOrphanPolicyTakesEffectFirstAtAnyStepOfARecreate() {
    afterEachWrite(
        n -> {
          App db = stage.running(statefulSet("db" + n).replicas(1).deletingClaims());
          List<String> before = db.identities(PRECIOUS);
          boolean died = flip(db, 1, n);
          operator.close();
          db.edit(spec -> spec.spec("deletionPolicy: Orphan"));
          // One write for the child and one for the record.
          operator.startForWrites(2);
          db.await(
              "to be free",
              () ->
                  Stream.concat(db.findChild().stream(), db.record().stream())
                      .map(Meta::of)
                      .allMatch(meta -> meta.owners().isEmpty() || meta.deleting()));
          operator.close();

          db.delete("Foreground");
          db.await(
              "to be gone",
              () -> stage.find(ApiType.resource(Kind.STATEFUL_SET), db.name()).isEmpty());
          operator.start();

          assertNoLeftovers(db.await("to be finished", () -> db.record().isEmpty()));
          assertThat(db.identities(PRECIOUS)).isEqualTo(before);
          return died;
        });
  }

  @Test
  void suspendingLetsARecreateFinish() {
    App db = stage.running(statefulSet("db").replicas(1));
    List<String> before = db.identities(PRECIOUS);
    flip(db, 1, 2);
    db.edit(spec -> spec.suspended(true).image(NEXT));

    operator.restart();

    db.await("to be finished", () -> db.record().isEmpty()).awaitReason(Reason.Suspended);
    assertFlipped(db, 1);
    assertThat(db.identities(PRECIOUS)).isEqualTo(before);
  }

  @Test
  void aRecordFromABackupIsDiscarded() {
    App db = stage.running(statefulSet("db").replicas(1));
    flip(db, 1, 1);
    JsonNode backup = Children.ownedBy(db.record().orElseThrow(), Optional.empty());
    operator.restart();
    db.awaitReady().edit(spec -> spec.policy("OrderedReady").image(NEXT)).awaitReady();
    List<String> before = db.identities(PRECIOUS);
    operator.close();
    stage.cluster().delete(db.child(), "Orphan");
    db.await("to lose its child", () -> db.findChild().isEmpty());
    ((ObjectNode) backup.path("metadata")).retain("name", "namespace", "labels");
    stage.cluster().api().send(Request.create(ApiType.REVISION.in(stage.namespace()), backup));

    operator.start();

    db.awaitEvent("RecreateCancelled");
    db.await("to be whole", () -> db.record().isEmpty() && db.findChild().isPresent()).awaitReady();
    assertFlipped(db, 2);
    assertThat(db.identities(PRECIOUS)).isEqualTo(before);
  }

  /** Plays the story for n = 1, 2, ... until the operator ends without reaching its nth write. */
  private static void afterEachWrite(IntPredicate story) {
    int n = 1;
    while (story.test(n)) {
      n++;
      assertThat(n).as("writes of one recreate").isLessThan(30);
    }
    assertThat(n).as("writes of one recreate").isGreaterThan(8);
  }

  /** One edit, of which no operator makes more than one write. Returns the kinds of write. */
  private Set<String> stoppedAfterEachWrite(
      App app, UnaryOperator<Spec> edit, Runnable whileStopped) {

    for (boolean died = stopAfter(1, app, () -> app.edit(edit)); died; died = dies(app)) {
      assertThat(operator.writes()).hasSizeLessThan(30);
      whileStopped.run();
      operator.close();
      operator.startForWrites(1);
    }
    assertThat(operator.writes()).hasSizeGreaterThan(8);
    return Set.copyOf(operator.writes());
  }

  private boolean flip(App app, int flip, int writes) {
    return stopAfter(writes, app, () -> app.edit(spec -> spec.policy(policyAfter(flip))));
  }

  private boolean stopAfter(int writes, App app, Runnable edit) {
    operator.dieAfterWrites(writes);
    edit.run();
    return dies(app);
  }

  private boolean dies(App app) {
    if (!app.awaitReadyOrEndOf(operator)) {
      return false;
    }

    // The garbage collector gets its chance to delete what the last write left without an owner.
    stage.awaitCollector();
    return true;
  }

  private static String policyAfter(int flips) {
    return flips % 2 == 1 ? "Parallel" : "OrderedReady";
  }

  private static void assertFlipped(App app, int flips) {
    assertThat(Immutables.policy(app.child().path("spec"))).isEqualTo(policyAfter(flips));
    assertNoLeftovers(app);
  }

  private App scale(App app, int replicas) {
    app.patchChild("spec: {replicas: %d}".formatted(replicas));
    return operator.dead()
        ? app
        : app.await("to scale", () -> app.status().availableReplicas() == replicas);
  }
}
