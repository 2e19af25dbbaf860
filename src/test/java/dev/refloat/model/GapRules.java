package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.refloat.kube.Request;
import java.util.HashMap;
import java.util.Map;

/** Judges the set that ends the gap of a recreate, and the pods that return after it. */
public final class GapRules {
  private final Store store;

  /** The last set before the gap. */
  private JsonNode old = MissingNode.getInstance();

  /** The images of the pods that were lost in the gap. */
  private final Map<String, String> lost = new HashMap<>();

  GapRules(Store store) {
    this.store = store;
  }

  void before(Request request) {
    if (request.method().equals("PATCH")
        && request.path().contains("/pods/")
        && request.body().findValuesAsText("kind").contains("StatefulSet")) {
      JsonNode set = store.get(Store.SET, "db").orElseThrow();
      // The controller's watch on sets may lag while that on pods does not.
      assertThat(Math.max(1, set.at("/status/observedGeneration").asInt()))
          .as("the spec by which the controller may judge the pods that it is given")
          .isEqualTo(set.at("/metadata/generation").asInt());
    }
    if (request.query().containsKey("dryRun") || !request.path().contains("/statefulsets")) {
      return;
    }
    if (request.method().equals("DELETE")) {
      old = store.existing(request.path());
    } else if (!old.isMissingNode() && !store.refusesSets && request.method().equals("POST")) {
      checkAsked(request.body());
    } else if (request.method().equals("PUT")
        && Fields.annotated(store.existing(request.path()), "interim")) {
      checkAsked(request.body());
    }
  }

  /**
   * It may cost a healthy pod only if the old set would have, or the resource still asks for that.
   */
  private void checkAsked(JsonNode set) {
    if (Fields.annotated(set, "interim")) {
      // It is given no pod.
      return;
    }
    JsonNode resource = resource();
    int fewest =
        Math.min(Fields.replicas(old), resource.at("/spec/replicas").asInt(Fields.replicas(old)));
    assertThat(Fields.replicas(set)).as("replicas after the gap").isGreaterThanOrEqualTo(fewest);
    assertThat(Fields.firstOrdinal(set))
        .as("the first ordinal after the gap")
        .isIn(Fields.firstOrdinal(old), Fields.firstOrdinal(resource));
    boolean rolls =
        !Fields.annotated(set, "gate")
            && !Fields.onDelete(set)
            && store.pods().stream()
                .anyMatch(
                    pod ->
                        Fields.healthy(pod)
                            && Fields.index(pod, set) >= Fields.partition(set)
                            && !Fields.surplus(pod, set)
                            && !Fields.image(pod).equals(image(set)));
    boolean mayRollBack = resource.at("/spec/recovery/autoRollback").asBoolean();
    if (rolls && !Fields.annotated(resource, "suspend") && !mayRollBack) {
      assertThat(image(set))
          .as("the image that is rolled out after the gap")
          .isEqualTo(image(resource));
    }
  }

  void lost(JsonNode pod) {
    if (store.get(Store.SET, "db").isEmpty()
        && Fields.image(pod).equals(image(old))
        && Fields.index(pod, old) >= Fields.partition(Fields.asked(old))) {
      lost.put(Fields.name(pod), Fields.image(pod));
    }
  }

  /**
   * A pod that had the newest template returns on that, unless the resource has asked for another
   * since.
   */
  void returns(JsonNode pod) {
    String had = lost.remove(Fields.name(pod));
    if (had != null) {
      assertThat(Fields.image(pod))
          .as("the image on which %s returns", Fields.name(pod))
          .isEqualTo(had);
    }
  }

  /** After an edit, what is older is no longer clear. */
  void edited() {
    lost.entrySet().removeIf(pod -> !pod.getValue().equals(image(resource())));
  }

  private JsonNode resource() {
    return store.get(Store.RESOURCE, "db").orElseThrow();
  }

  private static String image(JsonNode workload) {
    return Fields.image(workload.at("/spec/template"));
  }

  /** The user has deleted the set, which is no gap. */
  void forget() {
    old = MissingNode.getInstance();
  }
}
