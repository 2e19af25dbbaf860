package dev.refloat.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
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
  private final Tampering tampering;
  private final Map<String, Long> generations = new ConcurrentHashMap<>();

  Editor(Cluster cluster, Watcher watcher, Tampering tampering) {
    this.tampering = tampering;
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

  /** One that selects the workload's pods or ReplicaSets too, and would delete any that it got. */
  private void addNeighbour(Spec spec) {
    persist(
        "a neighbour of " + spec.name(),
        () ->
            cluster.apply(
                """
                apiVersion: apps/v1
                kind: %s
                metadata: {name: %s, namespace: %s}
                spec:
                  replicas: 0
                  selector: {matchLabels: {app: %4$s}}
                  template:
                    metadata: {labels: {app: %4$s}}
                    spec: {containers: [{name: app, image: "app:1"}]}
                """
                    .formatted(
                        spec.kind() == Kind.STATEFUL_SET ? "ReplicaSet" : "Deployment",
                        Watcher.NEIGHBOUR,
                        namespace(spec),
                        spec.name())));
  }

  private void playInGap(Spec spec) {
    String name = spec.name();
    tampering.holdGap(namespace(spec), true);
    apply(Edit.toWithdraw(spec));
    Await.within(
        WAIT_FOR_RECREATE,
        () -> watcher.inGap(name) || watcher.declinesRecreate(name, generations.get(name)));
    apply(spec);
    if (watcher.inGap(name)) {
      addNeighbour(spec);
      watcher
          .podToLose(name)
          .ifPresent(pod -> persist("the loss of a pod", () -> cluster.delete(pod, "Background")));
      Patience.until(
          "the operator to see an edit in the gap",
          () -> watcher.answeredInGap(name, generations.get(name)));
    }
    tampering.holdGap(namespace(spec), false);
  }

  void play(Script.Step step) {
    if (step.edit() == Edit.IN_GAP) {
      playInGap(step.spec());
      return;
    }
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
    persist(
        "an edit of " + spec.name(),
        () ->
            generations.put(
                spec.name(), cluster.apply(object).at("/metadata/generation").asLong()));
  }

  private static void persist(String what, Runnable write) {
    Patience.until(
        "the API server to take " + what,
        () -> {
          try {
            write.run();
            return true;
          } catch (ApiException e) {
            if (e.code() == 400 || e.code() == 422) {
              throw e;
            }
            return e.code() == 404;
          }
        });
  }

  /** Of each workload's last edit. */
  Map<String, Long> generations() {
    return Map.copyOf(generations);
  }
}
