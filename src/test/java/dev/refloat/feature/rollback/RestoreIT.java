package dev.refloat.feature.rollback;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Cluster;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Operator;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A backup of a workload that was rolled back, restored without owners or status. */
class RestoreIT extends ClusterTest {
  private static final List<String> ORDERS =
      List.of("pods history resource", "pods resource history", "pods history child resource");

  @ParameterizedTest
  @CsvSource({"STATEFUL_SET, false", "STATEFUL_SET, true", "DEPLOYMENT, false"})
  void aWorkloadThatWasRolledBackStaysRolledBackAfterARestore(Kind kind, boolean adopted) {
    Spec spec = RollbackIT.app(kind);
    if (adopted) {
      stage.running(
          spec.minusClaim("data").asNative().metadata("annotations: {refloat.dev/adopt: 'true'}"));
    }
    App old = stage.running(kind == Kind.STATEFUL_SET ? spec.minusClaim("data") : spec);
    RollbackIT.failThenExpire(old, Spec.CRASHING);
    RollbackIT.awaitRolledBack(old);
    Map<String, List<JsonNode>> backup =
        Map.of(
            "pods", typed(old.all(ApiType.POD), "v1", "Pod"),
            "history",
                typed(
                    old.all(ApiType.history(kind)),
                    "apps/v1",
                    kind == Kind.STATEFUL_SET ? "ControllerRevision" : "ReplicaSet"),
            "child", List.of(old.child()),
            "resource", List.of(old.resource()));
    operator.close();

    for (String order : adopted ? ORDERS.subList(0, 1) : ORDERS) {
      assertStaysRolledBack(old, backup, order);
    }
  }

  private void assertStaysRolledBack(App old, Map<String, List<JsonNode>> backup, String order) {
    Stage target =
        closing(new Stage(stage.cluster(), stage.namespace() + "-" + order.replace(' ', '-')));
    closing(new Operator(target)).start();
    App app = target.watching(old.spec());
    for (String part : order.split(" ", -1)) {
      backup.get(part).forEach(object -> restore(object, target));
      if (part.equals("pods")) {
        app.await("to run", () -> app.all(ApiType.POD).stream().map(Pod::of).allMatch(Pod::ready))
            .startAfresh();
      } else if (part.equals("resource")) {
        app.await("to be seen", () -> app.ready().isPresent());
      }
    }

    assertThat(RollbackIT.awaitRolledBack(app)).contains("last good template");
    assertThat(app.replacedPods()).isEmpty();
    assertThat(app.child().at("/spec/template/spec/containers/0/image").asText())
        .isEqualTo(Spec.GOOD);
  }

  /** The items of a list do not say what they are. */
  private static List<JsonNode> typed(List<JsonNode> items, String apiVersion, String kind) {
    return items.stream()
        .<JsonNode>map(item -> Json.copy(item).put("apiVersion", apiVersion).put("kind", kind))
        .toList();
  }

  private static void restore(JsonNode saved, Stage target) {
    ObjectNode object = Json.copy(saved).without("status");
    object
        .withObjectProperty("metadata")
        .retain("name", "labels", "annotations")
        .put("namespace", target.namespace());
    String path = Cluster.path(object);
    target.cluster().api().send(Request.create(path.substring(0, path.lastIndexOf('/')), object));
  }
}
