package dev.refloat.soak.watcher;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** All that a soak edits and that only a new pod can get. */
record Shape(
    String image,
    String priorityClass,
    Map<String, String> labels,
    Set<String> mounts,
    Set<String> claims,
    String service) {
  private static final Set<String> USERS_LABELS = Set.of("app", "tier", "zone");

  /** Of the pods that a resource's or a child's spec describes. */
  static Shape ofSpec(JsonNode spec) {
    Set<String> claims = new TreeSet<>();
    spec.path("volumeClaimTemplates")
        .forEach(template -> claims.add(template.at("/metadata/name").asText()));
    return of(spec.path("template"), claims, spec.path("serviceName").asText());
  }

  static Shape ofPod(JsonNode pod) {
    Set<String> claims = new TreeSet<>();
    for (JsonNode volume : pod.at("/spec/volumes")) {
      if (volume.has("persistentVolumeClaim")) {
        claims.add(volume.path("name").asText());
      }
    }
    return of(pod, claims, pod.at("/spec/subdomain").asText());
  }

  private static Shape of(JsonNode pod, Set<String> claims, String service) {
    Map<String, String> labels = new TreeMap<>();
    pod.at("/metadata/labels").forEachEntry((key, value) -> labels.put(key, value.asText()));
    labels.keySet().retainAll(USERS_LABELS);
    JsonNode container = pod.at("/spec/containers/0");
    Set<String> mounts = new TreeSet<>(container.path("volumeMounts").findValuesAsText("name"));
    mounts.removeIf(name -> name.startsWith("kube-api-access"));
    return new Shape(
        container.path("image").asText(),
        pod.at("/spec/priorityClassName").asText(),
        labels,
        mounts,
        claims,
        service);
  }

  boolean neverReady() {
    return image.matches(".*(missing|crash|unready).*");
  }

  /** A soak creates no PriorityClass. */
  boolean podRefused() {
    return !priorityClass.isEmpty();
  }

  boolean specRefused() {
    return image.isEmpty();
  }
}
