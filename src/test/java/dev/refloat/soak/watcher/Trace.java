package dev.refloat.soak.watcher;

import com.fasterxml.jackson.databind.JsonNode;

/** One line for each write, by which to tell afterwards how a violation came about. */
final class Trace {
  private Trace() {}

  static String of(String plural, JsonNode object) {
    JsonNode meta = object.path("metadata");
    String head =
        "%s/%s %.6s%s owners=%s"
            .formatted(
                plural,
                meta.path("name").asText(),
                meta.path("uid").asText(),
                meta.has("deletionTimestamp") ? " DELETING" : "",
                meta.path("ownerReferences")
                    .valueStream()
                    .map(
                        owner ->
                            "%s:%.6s"
                                .formatted(owner.path("kind").asText(), owner.path("uid").asText()))
                    .toList());
    if (plural.equals("pods")) {
      Pod pod = new Pod(object, Shape.ofPod(object));
      return "%s healthy=%s evicted=%s %s %s"
          .formatted(
              head,
              pod.healthy(),
              pod.evicted(),
              meta.at("/labels/controller-revision-hash").asText(),
              pod.shape());
    }
    if (!object.path("spec").has("template")) {
      return head;
    }
    JsonNode ready = Workload.condition(object, "Ready");
    return "%s generation=%s/%s ready=%s/%s %s %s %s"
        .formatted(
            head,
            object.at("/status/observedGeneration"),
            meta.path("generation"),
            object.at("/status/readyReplicas").asInt(),
            object.at("/status/replicas").asInt(),
            Wish.of(object, -1).essence(),
            ready.path("reason").asText(),
            ready.path("message").asText());
  }
}
