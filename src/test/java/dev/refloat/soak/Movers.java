package dev.refloat.soak;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Cluster;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Sets whose data is kept on the move, under the same operators and faults as the fleet. Their
 * claims come and go, so the disks judge them and not the watcher.
 */
final class Movers {
  private static final String NAMESPACE = "moving";

  private final Cluster cluster;
  private final Random random;
  private final Tally tally;
  private final List<Spec> specs = new ArrayList<>();

  Movers(Cluster cluster, long seed, int count, Tally tally) {
    this.cluster = cluster;
    this.random = new Random(seed);
    this.tally = tally;
    cluster.createNamespace(NAMESPACE);
    for (int i = 0; i < count; i++) {
      Spec spec =
          Spec.statefulSet("mover" + i)
              .replicas(2)
              .size("2Gi")
              // Not whenScaled, under which a scale-down deletes data by the user's own wish.
              .spec("persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}")
              .claim("spec: {storageClassName: standard}")
              .spec("storage: {migration: Copy}");
      specs.add(apply(i % 2 == 0 ? spec : spec.policy("Parallel").rollout("{}")));
    }
  }

  /** So that a short soak cannot end where it began, with nothing moved. */
  void moveAll() {
    specs.replaceAll(spec -> apply(spec.claim("spec: {storageClassName: fixed}")));
  }

  /** It comes in whatever phase the last one has got to. */
  void edit() {
    int which = random.nextInt(specs.size());
    int choice = random.nextInt(6);
    Spec spec = specs.get(which);
    Spec edited =
        switch (random.nextInt(5)) {
          case 0, 1 -> spec.size(1 + choice % 3 + "Gi");
          case 2 ->
              spec.claim(
                  "spec: {storageClassName: %s}".formatted(choice % 2 == 0 ? "standard" : "fixed"));
          case 3 -> choice < 3 ? spec.replicas(1 + choice) : spec.image("app:" + choice);
          default -> {
            persistently(
                () ->
                    cluster
                        .api()
                        .find(ApiType.POD, NAMESPACE, spec.name() + "-" + choice % 2)
                        .ifPresent(pod -> cluster.delete(pod, "Background")));
            yield spec;
          }
        };
    specs.set(which, apply(edited));
    tally.count(Tally.Section.WORK, "edits and lost pods of sets that move", spec.name());
  }

  private Spec apply(Spec spec) {
    ObjectNode object = spec.object().deepCopy();
    object.withObjectProperty("metadata").put("namespace", NAMESPACE);
    persistently(() -> cluster.apply(object));
    return spec;
  }

  private static void persistently(Runnable request) {
    Patience.until(
        "the API server",
        () -> {
          try {
            request.run();
            return true;
          } catch (ApiException away) {
            return false;
          }
        });
  }

  /** Whatever is not Ready, not as its template asks, or left over. */
  List<String> unfinished() {
    List<String> problems = new ArrayList<>();
    List<JsonNode> claims = cluster.api().list(ApiType.CLAIM, NAMESPACE, "");
    for (JsonNode resource :
        cluster.api().list(ApiType.resource(Kind.STATEFUL_SET), NAMESPACE, "")) {
      String name = Meta.of(resource).name();
      JsonNode ready = Pod.condition(resource, "Ready");
      if (!ready.path("status").asText().equals("True")
          || !resource
              .at("/status/observedGeneration")
              .equals(resource.at("/metadata/generation"))) {
        problems.add(name + ": " + ready.path("message").asText());
      }
      JsonNode template = resource.at("/spec/volumeClaimTemplates/0/spec");
      claims.stream()
          .filter(claim -> Meta.of(claim).name().matches("data-" + name + "-[0-9]"))
          .filter(
              claim ->
                  Stream.of("/storageClassName", "/resources")
                      .anyMatch(field -> !claim.at("/spec" + field).equals(template.at(field))))
          .forEach(
              claim ->
                  problems.add("claim " + Meta.of(claim).name() + " differs from its template"));
    }
    Stream.of(ApiType.POD, ApiType.CLAIM, ApiType.REVISION)
        .flatMap(type -> cluster.api().list(type, NAMESPACE, "").stream())
        .map(Meta::of)
        .filter(
            meta ->
                meta.labels().containsKey("refloat.dev/copy-for")
                    || meta.finalizers().contains("refloat.dev/migration"))
        .forEach(meta -> problems.add(meta.name() + " is left over"));
    return problems;
  }
}
