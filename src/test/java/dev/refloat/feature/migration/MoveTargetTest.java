package dev.refloat.feature.migration;

import static dev.refloat.feature.migration.MigrationTest.assertAtRest;
import static dev.refloat.feature.migration.MigrationTest.db;
import static dev.refloat.feature.migration.MigrationTest.ofClass;
import static dev.refloat.feature.migration.MigrationTest.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.Volumes;
import dev.refloat.model.World;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A move checks its target, and who may write to it, before a pod goes. */
class MoveTargetTest {
  private final World db = db(spec -> spec.replicas(1));

  private void assertHeld(String... words) {
    assertThat(db.seconds(5).reason()).as(db.message()).isEqualTo("MigrationHeld");
    assertThat(db.message()).contains(words);
    assertThat(db.endings.ended).isEmpty();
  }

  private void revertAndSettle(Spec first) {
    assertThat(db.edit(spec -> first).seconds(3).settle()).as(db.message()).isTrue();
    assertThat(db.seconds(3).endings.ended).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTargetWithFilesHoldsTheMoveAndOutlivesARevert(boolean forRename) {
    Spec first = db.spec();
    db.volumes.folderFor = claim -> "restored";
    db.volumes.content.put("restored", Volumes.FOREIGN);

    db.edit(forRename ? CopyFromTest::rename : MigrationTest::shrink);

    assertHeld("is not empty");
    revertAndSettle(first);
    assertThat(db.volumes.content).containsEntry("restored", Volumes.FOREIGN);
  }

  @Test
  void aTargetThatIsEmptiedIsUsedWithNoFurtherStep() {
    db.volumes.folderFor = claim -> "restored";
    db.volumes.content.put("restored", Volumes.FOREIGN);
    db.edit(MigrationTest::shrink);
    assertHeld("is not empty");

    db.volumes.content.remove("restored");

    assertAtRest(db, 1);
  }

  /** Before any copy pod has looked at it, and after. */
  @ParameterizedTest
  @CsvSource({"true, false", "false, false", "true, true"})
  void aTargetThatIsTheSourcesFolderIsNotReclaimed(boolean unchecked, boolean forRename) {
    Spec first = db.spec();
    String folder = Volumes.folder(db.volumeOf("data-db-0"));
    db.volumes.folderFor = claim -> folder;
    db.volumes.slow = unchecked;

    db.edit(forRename ? CopyFromTest::rename : MigrationTest::shrink).seconds(5);

    if (!unchecked) {
      assertHeld("is the folder that has the data of PVC data-db-0", "Remove nothing");
    }
    revertAndSettle(first);
  }

  @Test
  void aVolumeThatWasThereBeforeOutlivesARevertThatComesBeforeItsCheck() {
    Spec first = db.spec();
    db.volumes.slow = true;
    until(db.edit(MigrationTest::shrink), "POST pods");
    ObjectNode target =
        db.volumes.all().stream()
            .filter(volume -> volume.toString().contains("-next"))
            .findFirst()
            .orElseThrow();
    db.patch(target, "metadata: {annotations: null}")
        .volumes
        .content
        .put(Volumes.folder(target), Volumes.FOREIGN);

    revertAndSettle(first);

    assertThat(db.volumes.content).containsValue(Volumes.FOREIGN);
  }

  @Test
  void aProvisionerThatNamesFoldersAfterClaimsGivesEachMoveItsOwn() {
    db.volumes.folderFor = Fields::name;

    assertAtRest(db.edit(MigrationTest::shrink), 1);
    assertAtRest(db.edit(MigrationTest::revert), 2);
  }

  @Test
  void aTargetThatAdmissionMadeTooSmallHoldsBeforeThePodGoes() {
    db.store.claimAdmission =
        claim -> Yaml.merge(claim, Yaml.parse("spec: {resources: {requests: {storage: 1Gi}}}"));

    db.edit(ofClass("other"));

    assertHeld("is not as the PVC template asks");
  }

  @ParameterizedTest
  @CsvSource({
    "'{runAsUser: 999}', false, '0 999 999'",
    "'{runAsUser: 999}', true, '999 999'",
    "'{}', false, '0 999 999'",
    "'{runAsNonRoot: true}', true, '65534 999 999'"
  })
  void theCopyRunsAsTheProgramsUserOrTheFilesOwnerWhereRootMayNot(
      String context, boolean rootRefused, String users) {
    World own = db(spec -> spec.replicas(1).container("securityContext: " + context));
    own.volumes.onlyForOwner = true;
    own.store.denies = request -> rootRefused && request.body().toString().contains("DAC_OVERRIDE");

    assertAtRest(own.edit(MigrationTest::shrink), 1);

    assertThat(own.volumes.copies)
        .map(pod -> pod.at("/spec/containers/0/securityContext/runAsUser").asText())
        .containsExactly(users.split(" "));
  }

  @Test
  void storageThatKeepsNoOwnersNamesTheFieldForIt() {
    db.volumes.firstCopyEnds = 94;
    db.edit(MigrationTest::shrink);
    assertHeld("spec.storage.copy.keepOwners");
    db.volumes.firstCopyEnds = 0;

    db.edit(spec -> spec.spec("storage: {copy: {keepOwners: false}}")).seconds(20);

    assertThat(db.workload().isReady()).as("with no wait for the next try").isTrue();
    assertThat(db.volumes.copies).last().asString().contains("KEEP_OWNERS\",\"value\":\"false");
  }

  @Test
  void withoutWhileRunningTheSourceIsMountedOnlyOnceThePodHasStopped() {
    assertAtRest(
        db.edit(spec -> spec.size("1Gi").spec("storage: {copy: {whileRunning: false}}")), 1);

    assertThat(db.volumes.copies)
        .map(pod -> Fields.claims(pod).contains("data-db-0"))
        .containsExactly(false, true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "storage: {copy: {keepOwner: false}} | spec.storage.copy.keepOwner",
        "helperPods: {label: {a: b}} | spec.helperPods.label",
        "helperPods: {labels: {app: db}} | match the selector",
        "helperPods: {labels: {refloat.dev/task: x}} | Refloat's own"
      })
  void aMistakeInTheFieldsForCopyPodsIsNamed(String fields, String words) {
    assertThat(db.edit(spec -> spec.spec(fields)).seconds(2).reason()).isEqualTo("SpecRefused");
    assertThat(db.message()).contains(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{containerStatuses: [{name: data, state: {terminated: {exitCode: 137, reason:"
            + " OOMKilled}}}]} | ran out of memory",
        "{containerStatuses: [{name: data, state: {terminated: {exitCode: 97}}}]} | could not flush"
            + " the copy",
        "{phase: Failed, reason: OutOfmemory} | stopped or refused the copy pod"
      })
  void aCopyPodThatFailsIsNamedTrulyAndMadeAnewByItself(String status, String words) {
    db.volumes.slow = true;
    until(db.edit(MigrationTest::shrink), "POST pods");
    db.patch(
        db.store.all(ApiType.POD).stream().filter(Volumes::isCopy).findFirst().orElseThrow(),
        "status: " + status);
    assertHeld(words);

    db.volumes.slow = false;

    assertAtRest(db, 1);
  }

  @Test
  void aMoveThatIsBegunAgainGetsATargetOfAnotherName() {
    Spec first = db.spec();
    db.volumes.slow = true;
    for (int tries = 0; tries < 2; tries++) {
      db.edit(MigrationTest::shrink).seconds(5);
      revertAndSettle(first);
    }

    assertThat(db.writes)
        .filteredOn(write -> write.matches("DELETE .*/data-db-0-next.*"))
        .hasSize(2)
        .doesNotHaveDuplicates();
  }

  @Test
  void aCopyPodThatAnEditHasOutdatedIsMadeAnew() {
    db.volumes.slow = true;
    db.edit(MigrationTest::shrink).seconds(5);

    db.edit(spec -> spec.spec("helperPods: {labels: {mesh: skip}}")).seconds(5);

    assertThat(db.store.all(ApiType.POD))
        .filteredOn(Volumes::isCopy)
        .singleElement()
        .matches(pod -> pod.at("/metadata/labels").has("mesh"));
  }
}
