package dev.refloat.feature.recovery;

import static dev.refloat.fixture.Spec.CRASHING;
import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Helm;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Twins;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Recovery of native sets that ask for it by a label. */
class LabelIT extends ClusterTest {
  private static Spec plain(String name) {
    return statefulSet(name).asNative();
  }

  private static Spec labelled(String name, boolean value) {
    return plain(name).metadata("labels: {refloat.dev/recover: '%s'}".formatted(value));
  }

  private App stuck(Spec spec) {
    App app = stage.running(spec);
    return app.setImage(UNPULLABLE)
        .awaitBroken(spec.name() + "-" + (app.child().at("/spec/replicas").asInt() - 1));
  }

  /**
   * A set that the operator must ignore gets no pass to wait for. This one stays stuck, so it gets
   * one for each change, and the operator hears of changes to sets in their order.
   */
  private App witness() {
    App witness = stuck(labelled("witness", true).replicas(1));
    witness.awaitEvent("PodNotReady");
    return witness;
  }

  private void labelNamespace(String label) {
    stage.cluster().kubectl("label", "namespace", stage.namespace(), label).run().orThrow();
  }

  @Test
  void aChartWithTheLabelRecoversByAnUpgradeAloneAndItsTwinDoesNot() {
    Twins.assertOnlyTheLabelledOneRecovers(stage, Helm.V3, GOOD, app -> List.of());
  }

  @Test
  void aLabelledSetsStuckPodIsDeletedAndNothingElseIsWritten() {
    App db = stuck(labelled("db", true));
    assertThat(db.awaitEvent("PodNotReady")).contains("db-2", "cannot pull image");

    db.setImage(GOOD).awaitReady();

    assertThat(db.replacedPods()).containsOnly("db-2");
    assertThat(db.fewestReady()).isEqualTo(2);
    assertThat(operator.writes()).containsExactly("DELETE pods");
    db.awaitEvent("StuckPodDeleted");
    assertThat(operator.metrics())
        .containsPattern("refloat_recoveries_total.kind=\"StatefulSet\".* 1.0");
    assertAtRest(witness());
  }

  @Test
  void aNamespacesLabelCoversItsSetsButForThoseThatOptOut() {
    App covered = stuck(plain("db").replicas(1)).setImage(NEXT);
    App optedOut = stuck(labelled("out", false).replicas(1)).setImage(NEXT);
    App witness = witness();
    optedOut.awaitControllers();
    operator.awaitPasses(witness);
    assertThat(operator.writes()).isEmpty();

    labelNamespace(Keys.RECOVER + "=true");

    covered.awaitReady();
    operator.awaitPasses(witness);
    assertThat(optedOut.images()).containsExactly(UNPULLABLE);
    assertThat(optedOut.events()).isEmpty();

    covered.setImage(UNPULLABLE).awaitBroken("db-0");
    labelNamespace(Keys.RECOVER + "-");
    covered.setImage(GOOD).awaitControllers();
    operator.awaitPasses(witness);
    assertThat(covered.images())
        .as("at once, whatever is still watched")
        .containsExactly(UNPULLABLE);
  }

  @Test
  void aPodThatWouldReturnOnTheOldRevisionIsOnlyReported() {
    App db = stage.running(labelled("db", true).spec("updateStrategy: {type: RollingUpdate}"));
    actAs("db-0", CRASHING);
    db.awaitBroken("db-0").setImage(NEXT);

    assertThat(db.awaitEvent("PodStuck"))
        .contains("db-0", "would return on revision", "partition to 0");
    operator.restart();
    operator.awaitPasses(db);
    assertThat(operator.writes()).isEmpty();
    assertThat(db.events())
        .filteredOn(event -> event.startsWith("PodStuck"))
        .as("also after a restart")
        .hasSize(1);

    assertThat(db.edit(spec -> spec.partition(0)).awaitReady().images()).containsOnly(NEXT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{spec: {template: {spec: {priorityClassName: hihg}}}} | PodRefused",
        "{metadata: {annotations: {refloat.dev/suspend: 'true'}}} | Suspended"
      })
  void aLabelledSetIsHeldByTheSameRulesAsAResource(String edit, String reason) {
    App db = stuck(labelled("db", true).replicas(1));

    db.edit(spec -> spec.image(NEXT).at("", edit)).awaitEvent(reason);

    assertThat(operator.writes()).isEmpty();
  }

  @Test
  void aResourcesRecoveryStrategyOverridesTheLabel() {
    labelNamespace(Keys.RECOVER + "=true");
    stuck(plain("witness").replicas(1)).setImage(NEXT).awaitReady();
    App db = stuck(statefulSet("db").replicas(1).spec("recovery: {strategy: None}"));

    db.setImage(NEXT).awaitReason(Reason.PodStuck);

    operator.awaitPasses();
    assertThat(db.images()).containsExactly(UNPULLABLE);
  }

  @Test
  void aFixThatAlsoScalesDownArrives() {
    App db = stage.running(labelled("db", true));
    actAs("db-0", CRASHING);
    operator.close();
    db.awaitBroken("db-0").edit(spec -> spec.image(NEXT).replicas(2));

    operator.start();

    assertThat(db.awaitReady().images()).containsExactly(NEXT, NEXT);
  }
}
