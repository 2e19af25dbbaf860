package dev.refloat.cli.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.cli.adoption.live.AdoptionRunner;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReleaseIT extends ClusterTest {
  /** The resource owns the set, which owns its claims: one wrong delete takes all. */
  private static final Spec DB =
      Spec.statefulSet("db")
          .replicas(2)
          .deletingClaims()
          .claim("metadata: {labels: {helm.sh/chart: db-1}}");

  private Cli releaseTo(Spec spec, String... more) {
    return Cli.reading(
        spec.asNative().object().toString(),
        stage,
        Stream.concat(Stream.of("release", "-f", "-"), Stream.of(more)).toArray(String[]::new));
  }

  private void assertReleased(App app) {
    assertThat(stage.find(ApiType.resource(app.spec().kind()), app.name())).isEmpty();
    assertThat(app.record()).isEmpty();
    assertThat(Meta.of(app.child()).owners()).isEmpty();
    assertThat(app.child().path("metadata").toString()).doesNotContain("refloat");
    assertThat(Meta.of(app.child()).annotations()).containsEntry("helm.sh/resource-policy", "keep");
    assertThat(app.replacedPods()).isEmpty();
  }

  /** Server-side and without force, as Helm 4 applies. */
  private void applyNatively(Spec spec) {
    stage
        .kubectl("apply", "--server-side", "--field-manager=helm", "-f", "-")
        .reading(spec.asNative().object().toString())
        .run()
        .orThrow();
  }

  @Test
  void releaseAllNeedsNoOperatorAndLeavesNativeWorkloadsAlone() {
    App db = stage.running(DB);
    App web = stage.running(Spec.deployment("web"));
    App left = stage.running(Spec.deployment("left").spec("deletionPolicy: Orphan"));
    App other = stage.running(Spec.deployment("other").asNative());
    left.delete("Background");
    operator.close();

    JsonNode report = Cli.run(stage, "release", "--all", "-o", "json").json();
    operator.start();
    // No pass is due for what was released, so wait for that of a resource that comes later.
    App later = stage.running(Spec.deployment("later").replicas(0));
    later.delete("Foreground");
    operator.awaitLastPass(later.awaitResourceGone());
    List.of(db, web, left).forEach(App::awaitControllers);

    assertThat(report.findValuesAsText("name")).containsExactly("db", "web", "left");
    List.of(db, web, left).forEach(this::assertReleased);
    assertThat(Meta.of(other.child()).annotations()).doesNotContainKey("helm.sh/resource-policy");
    assertThat(Cli.run(stage, "release", "--all").orThrow()).contains("manages nothing");
    assertThat(Cli.run(stage, "release", "msts/db").orThrow()).contains("nothing to do");
  }

  @Test
  void aReleaseThatIsKilledAfterEachWriteEndsAtTheManifest() {
    App db = stage.running(DB);
    Spec grown = DB.size("2Gi");

    List<String> writes = new ArrayList<>();
    for (int run = 0; run < 5; run++) {
      Request write = Killed.after(1, stage, new Releasing(Optional.of(grown.asNative().object())));
      writes.add(
          write.method()
              + write.path()
              + write.body().toString().replaceAll("\"resourceVersion\":\"[0-9]*\"", ""));
      operator.awaitPasses();
      db.awaitControllers();
    }
    assertThat(writes).as("each run goes on where the last one ended").doesNotHaveDuplicates();
    releaseTo(grown).orThrow();

    assertReleased(db);
    assertNoLeftovers(db);
    assertThat(db.all(ApiType.CLAIM))
        .hasSize(2)
        .allMatch(claim -> claim.at("/spec/resources/requests/storage").asText().equals("2Gi"));
    assertThat(db.child().at("/spec/persistentVolumeClaimRetentionPolicy/whenDeleted").asText())
        .isEqualTo("Delete");
    assertThat(releaseTo(grown).orThrow()).contains("nothing to do");
    applyNatively(grown);
    assertThat(stage.watching(grown.asNative()).awaitReady().replacedPods()).isEmpty();
    applyNatively(grown.spec("minReadySeconds: 1").replicas(3));
  }

  @Test
  void anEqualManifestNeedsNoRecreate() {
    Spec plain = Spec.statefulSet("db").replicas(1);
    App db = stage.running(plain);
    String uid = db.childUid();

    releaseTo(plain.size("1024Mi")).orThrow();

    assertReleased(db);
    assertThat(db.childUid()).isEqualTo(uid);
    applyNatively(plain.size("1024Mi"));
  }

  @Test
  void aNewSelectorBringsItsTemplateAlong() {
    App web = stage.running(Spec.deployment("web"));
    Spec narrowed =
        Spec.deployment("web")
            .spec("selector: {matchLabels: {tier: a}}")
            .spec("template: {metadata: {labels: {tier: a}}}");

    releaseTo(narrowed).orThrow();
    applyNatively(narrowed);

    stage.watching(narrowed.asNative()).awaitReady();
    assertThat(stage.find(ApiType.resource(narrowed.kind()), "web")).isEmpty();
    assertThat(web.all(ApiType.REPLICA_SET))
        .allMatch(set -> Meta.of(set).controlledBy(web.childUid()));
    assertThat(web.fewestReady()).isEqualTo(3);
  }

  @Test
  void aChangeThatAToolPutsBackIsNotMadeAgain() {
    App db = stage.running(DB);
    operator.close();
    AtomicInteger syncs = new AtomicInteger();
    AdoptionRunner mover =
        new AdoptionRunner(
            stage.cluster().api(),
            new AdoptionState.Subject(Kind.STATEFUL_SET, stage.namespace(), "db"),
            new Releasing(Optional.of(DB.spec("serviceName: other").asNative().object())));

    AdoptionRunner.Outcome outcome =
        mover.run(
            () -> {
              db.edit(spec -> spec);
              return syncs.incrementAndGet() < 5;
            });

    assertThat(outcome.problem()).contains("put the resource back");
    assertThat(syncs).hasValue(1);
    assertThat(db.resource().at("/spec/serviceName").asText()).isEqualTo("db");
  }

  @Test
  void aHeldChangeIsTakenBack() {
    Spec fixed = DB.claim("spec: {storageClassName: fixed}");
    App db = stage.running(fixed);
    JsonNode before = db.resource();

    Cli failed = releaseTo(fixed.size("2Gi"));

    assertThat(failed.exitCode()).isEqualTo(1);
    assertThat(failed.err()).contains("held", "data-db-0").hasLineCount(1);
    assertThat(db.awaitReady().resource().path("spec")).isEqualTo(before.path("spec"));
    assertThat(db.resource().at("/metadata/managedFields"))
        .filteredOn(entry -> !entry.has("subresource"))
        .map(entry -> entry.path("manager").asText())
        .containsExactly("user");
  }

  @Test
  void aRolloutThatAPartitionHoldsIsNotRecreated() {
    App db = stage.running(DB).edit(spec -> spec.partition(1).image(Spec.NEXT)).awaitReady();

    assertThat(releaseTo(db.spec()).err()).contains("partition");

    assertThat(Meta.of(db.child()).controlledBy(Meta.of(db.resource()).uid())).isTrue();
  }

  @Test
  void aRecreateWaitsForTheOperator() {
    App db = stage.running(DB);
    operator.close();

    Cli first = releaseTo(DB, "--timeout=1s");
    operator.start();
    releaseTo(DB).orThrow();

    assertThat(first.exitCode()).isEqualTo(4);
    assertThat(first.err()).contains("wait for the operator");
    assertReleased(db);
    applyNatively(DB);
  }

  @Test
  void aResourceThatIsAppliedAgainDoesNotTakeTheReleasedSetBack() {
    App db = stage.running(DB);

    Killed.after(2, stage, new Releasing(Optional.empty()));
    db.edit(same -> same).awaitReason(Reason.Suspended);
    Cli.run(stage, "release", "msts/db").orThrow();
    db.edit(same -> same).awaitReason(Reason.NameTaken);
    db.delete("Foreground");
    db.await("to go", () -> stage.list(ApiType.resource(DB.kind()), "").isEmpty());

    assertReleased(db);
  }

  @Test
  void aDryRunListsTheStepsAndWritesNothing() {
    App db = stage.running(DB);

    String steps = releaseTo(DB, "--dry-run").orThrow();

    assertThat(steps)
        .containsSubsequence("would detach", "would delete", "recreated", "would remove");
    assertThat(db.record()).isEmpty();
    assertThat(Meta.of(db.child()).controlledBy(Meta.of(db.resource()).uid())).isTrue();
    assertThat(Meta.of(db.child()).annotations()).doesNotContainKey(Keys.SUSPEND);
  }

  @Test
  void aManifestThatTheServerRefusesChangesNothing() {
    App db = stage.running(DB);

    Cli failed = releaseTo(DB.claim("metadata: {labels: {a: 1}}"));

    assertThat(failed.exitCode()).isEqualTo(1);
    assertThat(Meta.of(db.child()).controlledBy(Meta.of(db.resource()).uid())).isTrue();
  }
}
