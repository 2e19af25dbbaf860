package dev.refloat.soak;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.StandInNode;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One set in a namespace of its own, as its user works on it while the cluster fails. It is judged
 * by the UIDs of its pods and claims, and knows nothing of the planner.
 */
final class SoakedSet {
  /** A promise was broken. */
  static final class Broken extends RuntimeException {
    Broken(String words) {
      super(words);
    }
  }

  static final int MOST_WAITS = 3;

  final String namespace;
  private final Cluster cluster;
  private Spec spec;
  private Map<String, String> pods = Map.of();
  private Map<String, String> claims = Map.of();

  SoakedSet(Cluster cluster, String namespace, Spec spec) {
    this.cluster = cluster;
    this.namespace = namespace;
    this.spec = spec.metadata("namespace: " + namespace);
    persist(() -> cluster.createNamespace(namespace));
  }

  static void persist(Runnable request) {
    Patience.until(
        "the API server",
        () ->
            holds(
                () -> {
                  request.run();
                  return true;
                }));
  }

  private static boolean holds(BooleanSupplier condition) {
    try {
      return condition.getAsBoolean();
    } catch (ApiException away) {
      return false;
    }
  }

  /** Another, in a namespace beside this one. Nothing is applied yet. */
  SoakedSet twin() {
    return new SoakedSet(cluster, namespace + "-restored", spec);
  }

  SoakedSet edit(UnaryOperator<Spec> change) {
    spec = change.apply(spec);
    persist(() -> cluster.apply(spec.object()));
    return this;
  }

  void create(JsonNode object) {
    persist(() -> cluster.apply(object));
  }

  void delete(JsonNode object) {
    persist(
        () -> {
          try {
            cluster.delete(object, "Background");
          } catch (ApiException e) {
            if (e.code() != 404) {
              throw e;
            }
          }
        });
  }

  void deleteResource() {
    delete(spec.object());
  }

  void setNode(String name, boolean ready) {
    persist(() -> StandInNode.setNode(cluster, name, ready));
  }

  /** As Git would. Unlike the command, that can be repeated with no risk to the next step. */
  void approve() {
    // After a lost reply, status may go back a step for a moment.
    AtomicReference<String> approval = new AtomicReference<>("");
    await(
        "an approval to give",
        () -> {
          approval.set(
              all(ApiType.resource(spec.kind())).get(0).at("/status/rollout/approval").asText());
          return !approval.get().isEmpty();
        });
    edit(
        last ->
            last.metadata("annotations: {refloat.dev/approved: '%s'}".formatted(approval.get())));
  }

  /** Each can be run again after a failure. */
  void command(String verb, String target) {
    await(
        verb,
        () ->
            Cli.offline(
                        "",
                        verb,
                        target,
                        "-n",
                        namespace,
                        "--kubeconfig",
                        cluster.kubeconfig().toString())
                    .exitCode()
                == 0);
  }

  List<JsonNode> all(ApiType type) {
    AtomicReference<List<JsonNode>> found = new AtomicReference<>();
    persist(() -> found.set(cluster.api().list(type, namespace, "")));
    return found.get();
  }

  /** The reason and the message for the latest generation. */
  private String says() {
    return all(ApiType.resource(spec.kind())).stream()
        .filter(
            resource ->
                resource
                    .at("/status/observedGeneration")
                    .equals(resource.at("/metadata/generation")))
        .map(resource -> resource.at("/status/conditions/0"))
        .map(ready -> ready.path("reason").asText() + ": " + ready.path("message").asText())
        .collect(joining());
  }

  SoakedSet awaitSaying(String... words) {
    return await(String.join(" ", words), () -> Stream.of(words).allMatch(says()::contains));
  }

  SoakedSet awaitReady() {
    return awaitSaying("RolledOut:");
  }

  SoakedSet awaitImages(String... images) {
    return await(
        "the images " + List.of(images),
        () ->
            all(ApiType.POD).stream()
                .filter(pod -> isOwn(pod.path("metadata")))
                .map(pod -> pod.at("/spec/containers/0/image").asText())
                .toList()
                .equals(List.of(images)));
  }

  /** A run of faults can slow a long step down, so it goes on waiting while pods come and go. */
  SoakedSet await(String what, BooleanSupplier condition) {
    for (int waits = 1; ; waits++) {
      Map<String, String> before = uids(ApiType.POD);
      if (Patience.suffices(
          () -> {
            Await.sleep(Duration.ofMillis(500));
            return holds(condition);
          })) {
        return this;
      }
      if (waits == MOST_WAITS || uids(ApiType.POD).equals(before)) {
        throw new Broken("it never came to " + what + " (" + says() + ")");
      }
    }
  }

  /** Losses count from here. */
  SoakedSet note() {
    pods = uids(ApiType.POD);
    claims = uids(ApiType.CLAIM);
    return this;
  }

  /** Since the last note, just these pods are gone or new, and no claim. */
  SoakedSet expectReplaced(String... names) {
    List<String> lostClaims = lost(claims, uids(ApiType.CLAIM));
    List<String> lostPods = lost(pods, uids(ApiType.POD));
    if (!lostClaims.isEmpty() || !lostPods.equals(List.of(names))) {
      throw new Broken(
          "it lost the claims %s and the pods %s, and was to lose %s"
              .formatted(lostClaims, lostPods, List.of(names)));
    }
    return note();
  }

  private static List<String> lost(Map<String, String> before, Map<String, String> now) {
    return before.keySet().stream()
        .filter(name -> !before.get(name).equals(now.get(name)))
        .sorted()
        .toList();
  }

  private Map<String, String> uids(ApiType type) {
    return all(type).stream()
        .map(object -> object.path("metadata"))
        .filter(SoakedSet::isOwn)
        .collect(
            Collectors.toMap(
                meta -> meta.path("name").asText(), meta -> meta.path("uid").asText()));
  }

  /** A pod or claim of the workload that is not going; no helper, canary or copy. */
  private static boolean isOwn(JsonNode meta) {
    return !meta.has("deletionTimestamp")
        && (meta.path("name").asText().matches("(.*-)?db-[0-9]")
            || (meta.at("/ownerReferences/0/kind").asText().equals("ReplicaSet")
                && !meta.path("name").asText().startsWith("db-canary-")));
  }
}
