package dev.refloat.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiException;
import dev.refloat.soak.watcher.Watcher;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The user. Edits of one workload must come from one thread at a time. */
final class Editor {
  private static final Duration WAIT_FOR_RECREATE = Duration.ofSeconds(30);

  private final Cluster cluster;
  private final Watcher watcher;
  private final Map<String, Long> generations = new ConcurrentHashMap<>();

  Editor(Cluster cluster, Watcher watcher) {
    this.cluster = cluster;
    this.watcher = watcher;
  }

  /** One each: to list by label the server decodes a whole namespace, which would slow the run. */
  private static String namespace(Spec spec) {
    return Soak.NAMESPACE + "-" + spec.name();
  }

  void create(Spec spec) {
    cluster.createNamespace(namespace(spec));
    apply(spec);
  }

  void protect(Spec spec) {
    cluster.apply(
        """
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: %1$s, namespace: %2$s}
        spec: {maxUnavailable: 1, selector: {matchLabels: {app: %1$s}}}
        """
            .formatted(spec.name(), namespace(spec)));
  }

  void play(Script.Step step) {
    String name = step.spec().name();
    int children = watcher.childrenCreated().get(name);
    apply(step.spec());
    if (step.edit() == Edit.QUICK_RECREATE) {
      // A recreate may wait for good, as behind a broken pod; the next edit then overtakes it.
      Await.within(
          WAIT_FOR_RECREATE,
          () ->
              watcher.childrenCreated().get(name) > children
                  || watcher.declinesRecreate(name, generations.get(name)));
    }
  }

  void apply(Spec spec) {
    JsonNode object = spec.metadata("namespace: " + namespace(spec)).object();
    Patience.until(
        "the API server to take an edit of " + spec.name(),
        () -> {
          try {
            generations.put(spec.name(), cluster.apply(object).at("/metadata/generation").asLong());
            return true;
          } catch (ApiException e) {
            if (e.code() == 400 || e.code() == 422) {
              throw e;
            }
            return false;
          }
        });
  }

  /** Of each workload's last edit. */
  Map<String, Long> generations() {
    return Map.copyOf(generations);
  }
}
