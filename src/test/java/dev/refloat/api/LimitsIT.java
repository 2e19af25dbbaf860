package dev.refloat.api;

import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.feature.rollback.RollbackIT;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** All works up to the stated limits, and what lies beyond is refused with its cause. */
class LimitsIT extends ClusterTest {
  /** With a script full of quotes and line breaks, which grow each time that they are escaped. */
  private static Spec ofKibibytes(int size, Spec spec) {
    String line = "echo \"step\" >>\"$LOG\"\n";
    ObjectNode large = spec.object().deepCopy();
    large
        .withArray("/spec/template/spec/containers/0/args")
        .removeAll()
        .add(line.repeat((size - 1) * 1024 / (Json.write(TextNode.valueOf(line)).length() - 2)));
    assertThat(Json.write(large).length() / 1024).isEqualTo(size - 1);
    return new Spec(spec.kind(), large);
  }

  @Test
  void aResourceOf100KibibytesIsRecreatedInTheMiddleOfARolloutThatMayRollBack() {
    App db =
        stage.running(
            ofKibibytes(100, statefulSet("db").replicas(2).spec("recovery: {autoRollback: true}")));
    db.edit(spec -> spec.image(NEXT).partition(1)).awaitReady().startAfresh();
    assertThat(Meta.of(db.child()).annotations()).containsKey(Keys.FALLBACK);

    db.edit(spec -> spec.policy("Parallel")).awaitReady().awaitEvent("RecreateFinished");

    assertThat(db.replacedPods()).isEmpty();
  }

  @Test
  void aSpecThatTheChildHasNoRoomForIsHeld() {
    assertHeld(
        stage.running(statefulSet("db").replicas(1)),
        spec -> ofKibibytes(300, spec),
        Reason.SpecRefused,
        "is too large");
  }

  @Test
  void aRecreateThatItsRecordHasNoRoomForIsHeld() {
    assertHeld(
        stage.running(ofKibibytes(240, statefulSet("db").replicas(1))),
        spec -> spec.size("2Gi"),
        Reason.SpecRefused,
        "the record of its recreate");
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void moreThanTenThousandReplicasAreRefusedAtApplyAndAtScale(Kind kind) {
    operator.close();
    App app = stage.apply(RollbackIT.app(kind).replicas(10_000));

    assertThatThrownBy(() -> app.edit(spec -> spec.replicas(10_001)))
        .hasMessageContainingAll("spec.replicas", "10000");
    assertThat(stage.kubectl("scale", kind.shortName() + "/app", "--replicas=10001").run().output())
        .contains("spec.replicas", "10000");
  }

  @Test
  void aListOfSeveralPagesIsReadWhole() {
    Set<String> names =
        IntStream.range(0, 5).mapToObj(index -> "map" + index).collect(Collectors.toSet());
    names.forEach(
        name ->
            stage.apply(
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, labels: {a: b}}}"
                    .formatted(name)));

    assertThat(
            stage
                .cluster()
                .api()
                .paged(new ApiType("v1", "configmaps"), stage.namespace(), "a=b", 2))
        .map(map -> Meta.of(map).name())
        .containsExactlyInAnyOrderElementsOf(names);
  }
}
