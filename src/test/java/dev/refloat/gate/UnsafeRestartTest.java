package dev.refloat.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Warning;
import dev.refloat.fixture.Spec;
import dev.refloat.model.World;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A set at rest is closed while a restart would cost it something, and opens again afterwards. */
class UnsafeRestartTest {
  private static final String RESTART =
      "spec: {template: {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: now}}}}";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRestartDoesNotTakeAPodWhoseClaimIsBeingDeleted(boolean gated) {
    World db =
        World.running(spec -> gated ? spec.gated() : spec).deleteClaim("data-db-2").rounds(4);

    assertThat(db.gate()).isNotEqualTo("Open");
    assertThat(db.workload().isReady()).isTrue();
    assertThat(warnings(db))
        .singleElement()
        .asString()
        .contains("Pod db-2", "data-db-2", "Terminating");

    db.patchSet(RESTART).seconds(3);
    db.assertBlocked("ClaimSurvives", "db-2");
    assertThat(db.endings.ended).isEmpty();
  }

  @Test
  void aCordonedNodeWithALocalVolumeClosesTheSetUntilItIsBack() {
    World db =
        World.onThreeNodes(1, spec -> spec.replicas(1).claim("spec: {storageClassName: local}"));
    String node = db.nodeOf("db-0");

    assertThat(warnings(db.cordon(node).rounds(4)))
        .singleElement()
        .asString()
        .contains(node, "is cordoned")
        .doesNotContain("promote", "revert");
    assertThat(db.gate()).isNotEqualTo("Open");

    assertThat(warnings(db.startNode(node).rounds(4))).isEmpty();
    assertThat(db.gate()).isEqualTo("Open");
  }

  @Test
  void theNodeOfTheLowestPodOfALargeSetCountsToo() {
    World db = World.running(spec -> spec.replicas(25).policy("Parallel"));
    db.store.lostNodes.add("node-db-3");

    assertThat(warnings(db.rounds(4))).singleElement().asString().contains("node-db-3");
  }

  @ParameterizedTest
  @CsvSource({"Parallel, false", "OrderedReady, true"})
  void aPodThatCrashesClosesOnlyASetWhoseControllerWouldNotWaitForIt(String policy, boolean open) {
    World db = World.running(spec -> spec.policy(policy)).actAs("db-0", Spec.CRASHING).rounds(4);

    assertThat(db.gate().equals("Open")).isEqualTo(open);
    assertThat(db.actAs("db-0", Spec.GOOD).rounds(4).gate()).isEqualTo("Open");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSetThatIsSuspendedOrOnDeleteIsLeftAsItIs(boolean suspended) {
    World db =
        World.running(spec -> suspended ? spec : spec.spec("updateStrategy: {type: OnDelete}"))
            .edit(spec -> spec.suspended(suspended));

    assertThat(db.deleteClaim("data-db-2").rounds(4).writes).isEmpty();
  }

  private static List<String> warnings(World db) {
    return db.workload().status().warnings().stream()
        .filter(warning -> warning.reason().equals("RestartUnsafe"))
        .map(Warning::message)
        .toList();
  }
}
