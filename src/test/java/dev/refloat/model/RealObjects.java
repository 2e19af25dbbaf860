package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Gives a real workload's objects the names and the shape that the model's have. */
final class RealObjects {
  /** Kubernetes writes the digits of a revision's hash as these characters. */
  private static final Pattern REVISION = Pattern.compile("\\bdb-[4-9b-f]{6,10}\\b");

  private final String workload;
  private final Map<String, String> revisions = new HashMap<>();
  private final Map<String, String> deploymentPods = new HashMap<>();

  RealObjects(String workload) {
    this.workload = workload;
  }

  ObjectNode translate(String json) {
    String named =
        REVISION
            .matcher(json.replace(workload, "db"))
            .replaceAll(name -> revisions.getOrDefault(name.group(), name.group()));
    ObjectNode object = (ObjectNode) Json.parse(named);
    ObjectNode meta = object.withObjectProperty("metadata").put("namespace", Store.NAMESPACE);
    meta.remove("managedFields");
    switch (object.path("kind").asText()) {
      case "Pod" -> translatePod(object);
      case "StatefulSet" -> sortTemplate(object);
      case "ControllerRevision" -> translateRevision(object);
      default -> {}
    }
    return object;
  }

  /** An approval names its revision. */
  String approval(String translated) {
    String approval = translated;
    for (Map.Entry<String, String> revision : revisions.entrySet()) {
      approval = approval.replace(revision.getValue(), revision.getKey());
    }
    return approval.replaceFirst("^db-", workload + "-");
  }

  /** The model numbers a Deployment's pods too. */
  String podName(String real) {
    String name = real.replace(workload, "db");
    return deploymentPods.getOrDefault(name, name);
  }

  private void translatePod(ObjectNode pod) {
    if (pod.at("/metadata/ownerReferences/0/kind").asText().equals("ReplicaSet")) {
      deploymentPods.putIfAbsent(Fields.name(pod), "db-" + deploymentPods.size());
    }
    pod.withObjectProperty("metadata").put("name", podName(Fields.name(pod)));
    ObjectNode status = pod.withObjectProperty("status");
    List<JsonNode> ready =
        status
            .path("conditions")
            .valueStream()
            .filter(condition -> condition.path("type").asText().equals("Ready"))
            .toList();
    status.set("conditions", Json.array(ready));
    if (status.has("containerStatuses")) {
      status.put("startedAt", "");
    }
    // In the model only a pod that has ended has a phase.
    if (!Set.of("Succeeded", "Failed").contains(status.path("phase").asText())) {
      status.remove("phase");
    }
  }

  /** The model names a revision by the digest of its template. */
  private void translateRevision(ObjectNode revision) {
    String name = Fields.name(revision);
    if (REVISION.matcher(name).matches()) {
      ObjectNode data = revision.withObjectProperty("data");
      sortTemplate(data);
      revisions.put(name, "db-" + Json.digest(data.at("/spec/template")));
      revision.withObjectProperty("metadata").put("name", revisions.get(name));
    }
  }

  /** A set and its revision store the same template with the fields in different orders. */
  private static void sortTemplate(ObjectNode object) {
    ObjectNode template = object.withObject("/spec/template");
    template.remove("$patch");
    template.withObjectProperty("metadata").remove("creationTimestamp");
    sort(template);
  }

  private static void sort(JsonNode node) {
    node.forEach(RealObjects::sort);
    if (node instanceof ObjectNode object) {
      List<Map.Entry<String, JsonNode>> fields =
          object.deepCopy().propertyStream().sorted(Map.Entry.comparingByKey()).toList();
      object.removeAll();
      fields.forEach(field -> object.set(field.getKey(), field.getValue()));
    }
  }
}
