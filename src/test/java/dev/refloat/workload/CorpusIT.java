package dev.refloat.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.State;
import dev.refloat.api.Workload;
import dev.refloat.cluster.Await;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.render.Children;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Real manifests from the folder named by the property {@code corpus}; skipped if there is none.
 */
class CorpusIT extends ClusterTest {
  private static final Path CORPUS = Path.of(System.getProperty("corpus", ""));

  @Test
  void eachManifestYieldsTheSpecThatTheServerMakesOfItAndThenRests() throws IOException {
    assumeTrue(!CORPUS.toString().isEmpty() && Files.isDirectory(CORPUS), "no corpus");
    List<ObjectNode> originals = read(1);
    provideFor(originals);
    Map<JsonNode, JsonNode> expected = new LinkedHashMap<>();
    originals.forEach(original -> expected.put(original, byTheServer(original)));

    List<ObjectNode> resources = originals.stream().map(CorpusIT::converted).toList();
    List<JsonNode> byClientSideApply = specs(kubectl("apply --dry-run=server -o json", resources));
    assertThat(specs(kubectl("apply --server-side -o json", resources)))
        .hasSameSizeAs(originals)
        .isEqualTo(byClientSideApply);

    expected.forEach(
        (original, spec) -> {
          String name = Meta.of(original).name();
          // That warning is about the manifest itself; any other would be about what became of it.
          assertThat(awaitSettled(original).status().warnings())
              .as(name)
              .allMatch(warning -> warning.reason().equals("SurgeMayDeadlock"));
          JsonNode child = stage.find(ApiType.child(kind(original)), name).orElseThrow();
          assertThat(comparable(child.path("spec"))).as(name).isEqualTo(comparable(spec));
          assertThat(Meta.of(child).generation()).as(name).isEqualTo(1);
        });
    assertAtRest();
  }

  @ParameterizedTest
  @ValueSource(strings = {"apply", "create"})
  void eachManifestThatRunsNativelyKeepsItsRevisionWhenAdopted(String verb) throws IOException {
    assumeTrue(!CORPUS.toString().isEmpty() && Files.isDirectory(CORPUS), "no corpus");
    // A revision is its template, so no pod is needed to show it.
    List<ObjectNode> originals = read(0);
    provideFor(originals);
    kubectl(
        verb,
        originals.stream()
            .map(original -> Json.copy(Children.annotated(original, Keys.ADOPT, "true")))
            .toList());

    Function<JsonNode, JsonNode> child =
        original ->
            stage.find(ApiType.child(kind(original)), Meta.of(original).name()).orElseThrow();
    List<JsonNode> before = originals.stream().map(child).toList();

    kubectl("apply", originals.stream().map(CorpusIT::converted).toList());

    for (JsonNode was : before) {
      awaitSettled(was);
      JsonNode is = child.apply(was);
      assertThat(is.at("/spec/template"))
          .as(Meta.of(was).name())
          .isEqualTo(was.at("/spec/template"));
      assertThat(Meta.of(is).uid()).isEqualTo(Meta.of(was).uid());
      assertThat(Meta.of(is).flagged(Keys.ADOPTED)).isTrue();
    }
  }

  /** As the operator reads them. Warnings may come before the list. */
  private static List<JsonNode> specs(String output) {
    return Json.items(Json.parse(output.substring(output.indexOf("{\n"))).path("items")).stream()
        .map(resource -> Json.withoutNulls(resource.path("spec")))
        .toList();
  }

  private String kubectl(String command, List<ObjectNode> manifests) {
    ObjectNode list =
        Json.object()
            .put("apiVersion", "v1")
            .put("kind", "List")
            .set("items", Json.array(manifests));
    return stage
        .kubectl(command.split(" ", -1))
        .and("-f", "-")
        .reading(Json.write(list))
        .within(Duration.ofMinutes(5))
        .run()
        .orThrow();
  }

  private static ObjectNode converted(ObjectNode original) {
    return original
        .deepCopy()
        .put("apiVersion", Kind.API_VERSION)
        .put("kind", kind(original).managedKind());
  }

  private Workload awaitSettled(JsonNode original) {
    String name = Meta.of(original).name();
    Supplier<Workload> resource =
        () ->
            Workload.of(
                kind(original), stage.find(ApiType.resource(kind(original)), name).orElseThrow());
    Await.until(
        () -> name + " to settle: " + resource.get().status(),
        stage.sparing(() -> settled(resource.get())));
    return resource.get();
  }

  /** Read by kubectl, so that the YAML means what it means to users. Names are made unique. */
  private List<ObjectNode> read(int replicas) throws IOException {
    String json =
        stage
            .cluster()
            .kubectl(
                "create",
                "--dry-run=client",
                "--validate=false",
                "-o",
                "json",
                "-f",
                CORPUS.toString())
            .run()
            .orThrow();
    List<ObjectNode> manifests =
        new ObjectMapper().readerFor(ObjectNode.class).<ObjectNode>readValues(json).readAll();
    try (Stream<Path> files = Files.list(CORPUS)) {
      assertThat(manifests)
          .isNotEmpty()
          .hasSize((int) files.filter(file -> file.toString().endsWith(".yaml")).count());
    }
    int number = 0;
    for (ObjectNode manifest : manifests) {
      ObjectNode meta = manifest.withObjectProperty("metadata").put("namespace", stage.namespace());
      meta.put("name", "m" + number++ + "-" + meta.path("name").asText())
          .remove(List.of("resourceVersion", "uid"));
      if (manifest.at("/spec/replicas").asInt(1) > replicas) {
        manifest.withObjectProperty("spec").put("replicas", replicas);
      }
    }
    return manifests;
  }

  /** What the manifest's own project would have installed beside it. */
  private void provideFor(List<ObjectNode> manifests) {
    List<JsonNode> pods =
        manifests.stream().map(manifest -> manifest.at("/spec/template/spec")).toList();
    pods.stream()
        .map(
            pod ->
                pod.path("serviceAccountName").asText(pod.path("serviceAccount").asText("default")))
        .distinct()
        .forEach(
            account ->
                stage.apply(
                    "{apiVersion: v1, kind: ServiceAccount, metadata: {name: %s}}"
                        .formatted(account)));
    pods.stream()
        .map(pod -> pod.path("priorityClassName").asText(""))
        .distinct()
        .filter(priority -> !priority.isEmpty() && !priority.startsWith("system-"))
        .forEach(
            priority ->
                stage
                    .cluster()
                    .apply(
                        "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: %s}, value: 1}"
                            .formatted(priority)));
  }

  private JsonNode byTheServer(JsonNode original) {
    return stage
        .cluster()
        .api()
        .send(
            Request.create(ApiType.child(kind(original)).in(stage.namespace()), original).dryRun())
        .path("spec");
  }

  /** Some are paused, and some ask for nodes that the stand-in does not have. */
  private static boolean settled(Workload workload) {
    return workload
        .status()
        .condition(State.Ready)
        .filter(
            ready ->
                ready.status().equals("True")
                    || ready.reason().equals("Paused")
                    || ready.message().contains("cannot be scheduled"))
        .isPresent();
  }

  private static JsonNode comparable(JsonNode spec) {
    ObjectNode copy = Json.copy(spec);
    copy.path("volumeClaimTemplates")
        .forEach(claim -> ((ObjectNode) claim.path("metadata")).remove("labels"));
    if (copy.at("/updateStrategy/type").asText().equals("RollingUpdate")) {
      copy.withObject("/updateStrategy/rollingUpdate").putIfAbsent("partition", copy.numberNode(0));
    }
    return copy;
  }

  private static Kind kind(JsonNode manifest) {
    return manifest.path("kind").asText().equals("StatefulSet")
        ? Kind.STATEFUL_SET
        : Kind.DEPLOYMENT;
  }
}
