package dev.refloat.workload.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.RefloatSpec;
import dev.refloat.api.Workload;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RendererTest {
  private static Manifest render(Spec spec) {
    return Renderer.render(
        Workload.of(spec.kind(), spec.object()), RefloatSpec.DeletionPolicy.Delete);
  }

  /** A difference here restarts every pod of every user on upgrade. */
  @Test
  void theTemplateIsTheUsersOwn() {
    Spec spec =
        Spec.statefulSet("db")
            .pod("fieldOfTheFuture: {a: 1}")
            .spec("{priorityClassName: '', recovery: {strategy: None}}");

    assertThat(render(spec).template().node()).isEqualTo(spec.object().at("/spec/template"));
    assertThat(Json.keys(render(spec).spec()))
        .containsExactlyInAnyOrder(
            "replicas",
            "selector",
            "template",
            "serviceName",
            "volumeClaimTemplates",
            "updateStrategy");
  }

  @Test
  void rollingUpdateWithoutATypeKeepsEveryField() {
    Manifest manifest =
        render(Spec.statefulSet("db").spec("updateStrategy: {rollingUpdate: {maxUnavailable: 2}}"));

    assertThat(manifest.spec().path("updateStrategy"))
        .isEqualTo(
            Yaml.parse("{type: RollingUpdate, rollingUpdate: {partition: 0, maxUnavailable: 2}}"));
  }

  @ParameterizedTest
  @CsvSource({"1Ti, 1024Gi, false", "1G, 1e9, false", "1Gi, 1073741824, false", "1Gi, 1G, true"})
  void claimSizesAreComparedByValue(String before, String after, boolean changed) {
    Function<String, Manifest> sized =
        size ->
            render(
                Spec.statefulSet("db")
                    .claim("spec: {resources: {requests: {storage: '%s'}}}".formatted(size)));

    assertThat(
            Immutables.changes(sized.apply(before), sized.apply(after), sized.apply(before).spec()))
        .hasSize(changed ? 1 : 0);
  }

  @Test
  void whatAdmissionDidToAnImmutableFieldIsNoChange() {
    Manifest asked = render(Spec.statefulSet("db"));

    assertThat(
            Immutables.changes(
                asked, asked, render(Spec.statefulSet("db").policy("Parallel")).spec()))
        .isEmpty();
  }

  @Test
  void droppedFieldsAreFoundButOmittedZeroValuesAreNot() {
    Spec live = Spec.statefulSet("db");
    Spec asked =
        live.pod("{hostNetwork: false, hostUsers: false, tolerations: []}")
            .container("resizePolicy: [{resourceName: cpu}]")
            .claim("metadata: {labels: {version: v1}}");

    assertThat(DroppedFields.of(render(asked), render(live).content()))
        .containsExactlyInAnyOrder(
            "spec.template.spec.hostUsers", "spec.template.spec.containers[0].resizePolicy");
  }
}
