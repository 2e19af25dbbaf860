package dev.refloat.gitops;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** With the component, kustomize must make of our kinds what it makes of the native ones. */
class KustomizeIT {
  private static final String GENERATORS =
      """
      configMapGenerator: [{name: config, literals: [k=v]}]
      secretGenerator: [{name: secret, literals: [k=v]}]
      """;

  private static final String PATCH =
      """
      patches:
        - patch: |
            {@TYPE@, metadata: {name: app, finalizers: [example.com/b]}, spec: {template: {spec: {
              initContainers: [{name: init, args: [quick]}],
              containers: [
                {name: app,
                  env: [{name: C, value: c}, {name: B, $patch: delete}],
                  ports: [{containerPort: 81, protocol: TCP}],
                  volumeMounts: [{name: tmp, mountPath: /tmp}]},
                {name: added, image: "added:1"}],
              volumes: [{name: tmp, emptyDir: {}}]}}}}
      """;

  private static final String EVERYTHING =
      GENERATORS
          + PATCH
          + """
          namespace: shop
          namePrefix: prod-
          images: [{name: app, newTag: "2"}]
          replicas: [{name: app, count: 5}]
          commonAnnotations: {note: a}
          labels:
            - {pairs: {own: a}}
            - {pairs: {template: a}, includeTemplates: true}
            - {pairs: {selector: a}, includeSelectors: true}
          """;

  private enum Component {
    NOWHERE,
    IN_BASE,
    IN_OVERLAY,
    IN_BOTH
  }

  @TempDir Path temporary;

  static Stream<Arguments> programsAndKinds() {
    return Stream.of(Kustomize.values())
        .flatMap(program -> Stream.of(Kind.values()).map(kind -> Arguments.of(program, kind)));
  }

  @ParameterizedTest
  @MethodSource("programsAndKinds")
  void managedKindsAreBuiltLikeNativeOnesAndNativeOnesAreBuiltAsBefore(Kustomize program, Kind kind)
      throws IOException {
    List<JsonNode> expected = program.build(overlay(kind, false, Component.NOWHERE, EVERYTHING));

    assertThat(program.build(overlay(kind, false, Component.IN_BASE, EVERYTHING)))
        .isEqualTo(expected);
    for (Component where : List.of(Component.IN_BASE, Component.IN_OVERLAY, Component.IN_BOTH)) {
      assertThat(asNative(kind, program.build(overlay(kind, true, where, EVERYTHING))))
          .as(where.name())
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @ParameterizedTest
  @MethodSource("programsAndKinds")
  void onlyWithTheComponentDoesAPatchMergeAndANameFollow(Kustomize program, Kind kind)
      throws IOException {
    String edits = GENERATORS + PATCH;

    JsonNode with = pod(kind, program.build(overlay(kind, true, Component.IN_BASE, edits)));
    assertThat(names(with.path("containers"))).containsExactlyInAnyOrder("app", "added", "sidecar");
    assertThat(names(with.at("/containers/0/env"))).containsExactlyInAnyOrder("A", "C");
    assertThat(with.at("/imagePullSecrets/0/name").asText()).startsWith("secret-");

    JsonNode without = pod(kind, program.build(overlay(kind, true, Component.NOWHERE, edits)));
    assertThat(names(without.path("containers"))).containsExactly("app", "added");
    assertThat(without.at("/containers/0").has("image")).isFalse();
    assertThat(without.at("/imagePullSecrets/0/name").asText()).isEqualTo("secret");
  }

  /** What keep-built-in-schema is for. One unfamiliar kind or generator would hide its absence. */
  @ParameterizedTest
  @EnumSource(Kustomize.class)
  void aLoneNativeWorkloadIsStillMerged(Kustomize program) throws IOException {
    String manifest =
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: app}, spec: {template: {spec:"
            + " {containers: [{name: %s}]}}}}";
    Files.writeString(temporary.resolve("app.yaml"), manifest.formatted("app"));
    Files.writeString(temporary.resolve("patch.yaml"), manifest.formatted("added"));
    Files.writeString(
        temporary.resolve("kustomization.yaml"),
        "resources: [app.yaml]\npatches: [{path: patch.yaml}]\n"
            + Kustomize.using("deploy/kustomize", temporary));

    assertThat(names(program.build(temporary).get(0).at("/spec/template/spec/containers")))
        .containsExactlyInAnyOrder("app", "added");
  }

  @ParameterizedTest
  @EnumSource(Kustomize.class)
  void ourOwnFieldsArePatchedAndFollowARename(Kustomize program) throws IOException {
    String edits =
        """
        namePrefix: prod-
        patches:
          - patch: |
              {@TYPE@, metadata: {name: app}, spec: {priorityClassName: high, recovery: {strategy: None}}}
          - patch: |
              {@TYPE@, metadata: {name: app}, spec: {recovery: {stuckAfterSeconds: 5}, rollout: {configMaps: [config]}}}
        """;
    Kind kind = Kind.STATEFUL_SET;

    JsonNode spec =
        spec(kind, program.build(overlay(kind, true, Component.IN_BASE, GENERATORS + edits)));

    assertThat(spec.at("/rollout/configMaps/0").asText()).startsWith("prod-config-");

    assertThat(spec.path("priorityClassName").asText()).isEqualTo("prod-high");
    assertThat(Json.keys(spec.path("recovery")))
        .containsExactlyInAnyOrder("strategy", "stuckAfterSeconds");
  }

  /** Writes a base that holds the workload, and returns an overlay that makes the edits. */
  private Path overlay(Kind kind, boolean managed, Component where, String edits)
      throws IOException {
    String type =
        managed
            ? "apiVersion: refloat.dev/v1alpha1, kind: " + kind.managedKind()
            : "apiVersion: apps/v1, kind: " + kind.nativeKind();
    String only =
        kind == Kind.STATEFUL_SET
            ? "serviceName: service, volumeClaimTemplates: [{metadata: {name: data}, spec:"
                + " {storageClassName: fast}}],"
            : "";
    Path root = Files.createTempDirectory(temporary, "app");
    Path base = Files.createDirectory(root.resolve("base"));
    Path overlay = Files.createDirectory(root.resolve("overlay"));
    String component = Kustomize.using("deploy/kustomize", base);
    Files.writeString(
        base.resolve("workload.yaml"),
        Files.readString(Path.of("src/test/resources/gitops/workload.yaml"))
            .replace("@TYPE@", type)
            .replace("@ONLY@", only));
    Files.writeString(
        base.resolve("kustomization.yaml"),
        "resources: [workload.yaml]\n"
            + (where == Component.IN_BASE || where == Component.IN_BOTH ? component : ""));
    Files.writeString(
        overlay.resolve("kustomization.yaml"),
        "resources: [../base]\n"
            + (where == Component.IN_OVERLAY || where == Component.IN_BOTH ? component : "")
            + edits.replace("@TYPE@", type));
    return overlay;
  }

  private static List<JsonNode> asNative(Kind kind, List<JsonNode> objects) {
    return objects.stream()
        .map(Json::write)
        .map(text -> text.replace("refloat.dev/v1alpha1", "apps/v1"))
        .map(text -> Json.parse(text.replace(kind.managedKind(), kind.nativeKind())))
        .toList();
  }

  private static JsonNode spec(Kind kind, List<JsonNode> objects) {
    return objects.stream()
        .filter(object -> object.path("kind").asText().equals(kind.managedKind()))
        .findFirst()
        .orElseThrow()
        .path("spec");
  }

  private static JsonNode pod(Kind kind, List<JsonNode> objects) {
    return spec(kind, objects).at("/template/spec");
  }

  private static List<String> names(JsonNode list) {
    return list.valueStream().map(item -> item.path("name").asText()).toList();
  }
}
