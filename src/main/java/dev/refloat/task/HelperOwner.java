package dev.refloat.task;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Text;
import dev.refloat.api.Workload;
import dev.refloat.json.Json;
import dev.refloat.workload.render.ResourceOwner;

/**
 * The resource that trial, check and canary pods belong to, and by whose label they are found.
 *
 * @param controls whether the resource is also their controller
 */
public record HelperOwner(ResourceOwner resource, boolean controls) {
  private static final int LONGEST_NAME = 40;

  public HelperOwner(ResourceOwner resource) {
    this(resource, true);
  }

  /**
   * A PodDisruptionBudget expects as many pods as each controller of its pods has replicas. So a
   * helper pod that it covers must have no controller, or the workload's replicas would count
   * twice. Elsewhere the pod has one, since {@code kubectl drain} refuses a running pod that has
   * none.
   */
  public HelperOwner ofPod(boolean underBudget) {
    return new HelperOwner(resource, !underBudget);
  }

  public static HelperOwner of(Workload workload) {
    return new HelperOwner(
        new ResourceOwner(workload.kind(), workload.meta().name(), workload.meta().uid()));
  }

  /** For a set whose resource may be gone. */
  public static HelperOwner ofSet(String name) {
    return new HelperOwner(new ResourceOwner(Kind.STATEFUL_SET, name, ""));
  }

  /** By name and not by UID, so that what an earlier resource left is found too. */
  public String label() {
    String name = resource.name();
    return resource.kind().shortName() + "." + (name.length() <= 55 ? name : Text.digest(name));
  }

  /** Ends in a letter, so that it is never taken for a StatefulSet's pod. */
  public String name(String task, String attempt, String target) {
    String name = resource.name().replace('.', '-');
    return name.substring(0, Math.min(name.length(), LONGEST_NAME))
        + "-"
        + task
        + "-"
        + Text.digest(resource.uid(), attempt, target)
        + "x";
  }

  public ObjectNode labels(String task, String attempt) {
    return Json.object()
        .put(Keys.HELPER_OF, label())
        .put(Keys.TASK, task)
        .put(Keys.ATTEMPT, attempt);
  }

  public ObjectNode object(String apiVersion, String kind, String name, ObjectNode labels) {
    ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    ObjectNode meta = object.putObject("metadata").put("name", name).set("labels", labels);
    meta.putArray("ownerReferences")
        .add(
            Json.copy(resource.reference())
                .put("controller", controls)
                .<JsonNode>without("blockOwnerDeletion"));
    return object;
  }
}
