package dev.refloat.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.SharedCluster;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/**
 * No object that the server stores stops the jar, under the heap that the chart's memory limit
 * gives.
 */
class OddObjectsIT extends ClusterTest {
  private static final long SEED = Long.getLong("odd.seed", 1);

  @Test
  void eachOddObjectIsServedOrRefusedByNameAndANeighbourIsServedThroughout() throws Exception {
    App neighbour = stage.running(Spec.deployment("neighbour").replicas(0));
    Command jar = jar().with("JAVA_TOOL_OPTIONS", "-Xmx256m -XX:+ExitOnOutOfMemoryError");
    Daemon process = closing(SharedCluster.get().background("odd-" + SEED, jar));
    OddObjects odd = new OddObjects(SEED);

    for (OddObjects.Oddity oddity : odd.oddities()) {
      String name = oddity.name().toLowerCase(Locale.ROOT).replace('_', '-');
      Spec spec =
          (name.length() + SEED) % 2 == 0
              ? Spec.statefulSet(name).replicas(0)
              : Spec.deployment(name).replicas(0);
      create(ApiType.resource(spec.kind()), odd.resource(spec, oddity));
      awaitAnswer(process, spec);

      Spec parent = Spec.statefulSet(name + "-child").replicas(0);
      create(
          ApiType.child(Kind.STATEFUL_SET),
          odd.workload(parent.metadata("labels: {refloat.dev/managed: 'true'}"), oddity));
      stage.apply(parent);
      awaitAnswer(process, parent);

      create(ApiType.REVISION, odd.record(name + "-record", oddity));
      Await.until(
          () -> "a word on the record " + name + "\n" + process.log(),
          () -> process.log().contains(name + "-record"));

      // Its controller cannot create the pod, so there is something to say of it.
      create(
          ApiType.child(Kind.STATEFUL_SET),
          odd.workload(
              Spec.statefulSet(name + "-labelled")
                  .replicas(1)
                  .minusClaim("data")
                  .pod("serviceAccountName: absent")
                  .metadata("labels: {refloat.dev/recover: 'true'}"),
              oddity));
      Await.until(
          () -> "a word on the labelled set " + name + "\n" + process.log(),
          () -> process.log().contains(name + "-labelled"));
      // Else its controller would send the large pod again and again.
      stage
          .cluster()
          .api()
          .send(
              Request.mergePatch(
                  ApiType.child(Kind.STATEFUL_SET).at(stage.namespace(), name + "-labelled")
                      + "/scale",
                  Yaml.parse("spec: {replicas: 0}")));

      neighbour.setImage("app:" + name).awaitReady();
    }

    // Now each is in the first list of a watch.
    process.restart();
    neighbour.setImage("app:last").awaitReady();

    assertThat(process.running()).isTrue();
    assertThat(process.log()).doesNotContain("java.lang.", "the pass failed", "has ended");
  }

  private void awaitAnswer(Daemon process, Spec spec) {
    App app = stage.watching(spec);
    Await.until(
        () -> "an answer to " + spec.name() + "\n" + process.log(),
        stage.sparing(
            () ->
                app.ready()
                    .filter(
                        ready ->
                            ready.status().equals("True")
                                || (ready.reason().equals("SpecRefused")
                                    && ready.message().contains(spec.name())))
                    .isPresent()));
  }

  private void create(ApiType type, String json) {
    JsonNode raw = JsonNodeFactory.instance.rawValueNode(new RawValue(json));
    stage.cluster().api().send(Request.create(type.in(stage.namespace()), raw));
  }
}
