package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.render.ClaimTemplate;
import java.util.stream.IntStream;

/**
 * Judges each write of the operator against the model's true state, with none of the planner's
 * code.
 */
final class SafetyRules {
  private final Store store;
  private final PodEndings endings;
  private final ModelWatches watches;

  /** The set as it last was, which speaks for its replacement in the gap. */
  private JsonNode set = MissingNode.getInstance();

  /** A pass may have read its cache before the watches caught up. */
  boolean passBeganBehind;

  SafetyRules(Store store, PodEndings endings, ModelWatches watches) {
    this.watches = watches;
    this.store = store;
    this.endings = endings;
  }

  void seeSet() {
    set = store.get(Store.SET, "db").map(JsonNode.class::cast).orElse(set);
  }

  void before(Request request) {
    seeSet();
    if (request.method().equals("GET")
        || request.query().containsKey("dryRun")
        || request.path().endsWith("/events")) {
      return;
    }

    assertThat(request.path()).as("touch only what is ours").doesNotContain("stranger");
    if (request.path().contains("persistentvolumeclaims")) {
      assertThat(request.method().equals("DELETE") && !store.hasVolumes)
          .as("only a migration deletes a claim")
          .isFalse();
      assertThat(request.body().at("/metadata/ownerReferences"))
          .as("never own a claim")
          .allMatch(owner -> owner.has("$patch"));
    }
    if (!request.body().at("/spec/claimRef").isMissingNode()) {
      checkRepointing(request);
    }
    if (request.body().path("kind").asText().equals("StatefulSet")) {
      assertThat(request.body().at("/spec/template").toString())
          .as("no pod that would be refused")
          .doesNotContain("hihg");
    }
    if (request.method().equals("PATCH") && request.path().contains("/pods/")) {
      new Resizing(store).judge(request, set);
    }
    if (request.path().endsWith("/eviction")) {
      // Only one that the server will grant ends the pod.
      new Disruptions(store).admit(true);
      JsonNode pod = store.existing(request.path().replace("/eviction", ""));
      if (Store.isMeant(pod, request)) {
        checkPodEnd(pod, true);
      }
    }
    if (request.method().equals("DELETE")) {
      assertThat(request.body().toString())
          .as("preconditions, no force")
          .contains("uid", "resourceVersion")
          .doesNotContain("gracePeriod");
      checkDelete(request);
    }
    if (request.body().at("/1/value/conditions/0/status").asText().equals("True")
        && !repeatsReady(request)) {
      checkReady();
    }
  }

  /** While a watch is behind, status may go on saying Ready for a time. It must never begin to. */
  private boolean repeatsReady(Request request) {
    JsonNode last = store.get(Store.RESOURCE, "db").orElseThrow().path("status");
    return (passBeganBehind || !watches.caughtUp())
        && last.at("/conditions/0/status").asText().equals("True")
        && last.path("observedGeneration").asLong()
            == request.body().at("/1/value/observedGeneration").asLong();
  }

  private void checkRepointing(Request request) {
    ObjectNode volume = store.existing(request.path());
    if (!volume
        .at("/metadata/resourceVersion")
        .equals(request.body().at("/metadata/resourceVersion"))) {
      return;
    }
    assertThat(volume.at("/spec/claimRef/namespace").asText())
        .as("the namespace from which volume %s is taken", Fields.name(volume))
        .isEqualTo(Store.NAMESPACE);
    assertThat(store.all(ApiType.CLAIM))
        .as("the claim from which volume %s is taken", Fields.name(volume))
        .noneMatch(
            claim ->
                !Fields.deleting(claim)
                    && Fields.uid(claim).equals(volume.at("/spec/claimRef/uid").asText()));
  }

  private void checkDelete(Request request) {
    ObjectNode target = store.existing(request.path());
    if (!target
        .at("/metadata/resourceVersion")
        .equals(request.body().at("/preconditions/resourceVersion"))) {
      return;
    }
    String name = target.at("/metadata/name").asText();
    switch (target.path("kind").asText()) {
      case "Pod" -> {
        // One that waits for its claims has never run.
        if (!target.at("/metadata/labels").has(Keys.TASK)
            && (!store.hasVolumes || Fields.started(target))) {
          checkPodEnd(target, false);
        } else if (store.pods().contains(target)) {
          endings.alsoJudge.accept(target);
        }
      }
      case "StatefulSet" -> checkSetDelete(request);
      case "PersistentVolumeClaim", "VolumeSnapshot", "ConfigMap" -> {}
      default -> assertThat(name).as("no revision is deleted").endsWith(".refloat");
    }
  }

  private void checkSetDelete(Request request) {
    assertThat(request.body().path("propagationPolicy").asText()).isEqualTo("Orphan");
    assertThat(set.at("/spec/persistentVolumeClaimRetentionPolicy/whenDeleted").asText())
        .isNotEqualTo("Delete");
    JsonNode resource = store.get(Store.RESOURCE, "db").orElseThrow();
    boolean newPolicy =
        parallel(resource) != parallel(set)
            || !resource.at("/spec/serviceName").equals(set.at("/spec/serviceName"))
            || !ClaimTemplate.allOf(resource.path("spec")).stream()
                .map(template -> template.name() + template.spec().size())
                .toList()
                .equals(
                    ClaimTemplate.allOf(set.path("spec")).stream()
                        .map(template -> template.name() + template.spec().size())
                        .toList());
    boolean stuck =
        IntStream.range(0, set.at("/spec/replicas").asInt()).anyMatch(index -> !ready(index));
    boolean finishing = resource.at("/metadata/annotations").has(Keys.SUSPEND);
    newPolicy |=
        !resource
            .at("/spec/volumeClaimTemplates")
            .findValuesAsText("storageClassName")
            .equals(set.at("/spec/volumeClaimTemplates").findValuesAsText("storageClassName"));
    assertThat(newPolicy || stuck || finishing).as("no recreate without a cause").isTrue();
  }

  void checkPodEnd(JsonNode pod, boolean evicted) {
    int index = Fields.index(pod, set);
    endings.byOperator(pod, set, evicted);
    if (Fields.surplus(pod, set)) {
      assertThat(ready(index)).as("a surplus pod that Refloat takes is Ready").isFalse();
      return;
    }
    // It returns as a lost pod would, whatever the strategy.
    if (Fields.isToBeReseeded(pod, set)) {
      assertThat(
              !ready(index)
                  || IntStream.range(0, Fields.replicas(set))
                      .anyMatch(other -> other != index && ready(other)))
          .as("a peer for pod %d to refill from", index)
          .isTrue();
      return;
    }
    boolean outdated =
        !Fields.revision(pod).equals(Fields.revisionOf(set))
            || Fields.annotated(set, "replacing")
            || Fields.annotated(set, "grown")
            || store
                .get(Store.RESOURCE, "db")
                .filter(resource -> resource.at("/status/tracking/stages").has("suspects"))
                .isPresent()
            || Fields.hasFinalizer(pod, "migration");
    assertThat(outdated).as("a cause for pod %d to go", index).isTrue();
    assertThat(rolls(Fields.asked(set))).as("pods are Refloat's to take").isTrue();
    assertThat(index)
        .as("the partition is a floor")
        .isGreaterThanOrEqualTo(partition(Fields.asked(set)));
    assertThat(
            index >= partition(set)
                || Fields.hasFinalizer(pod, "canary")
                || set.at("/status/currentRevision").asText().equals(Fields.revisionOf(set))
                || store.get(Store.SET, "db").isEmpty())
        .as("it returns on the update revision")
        .isTrue();
    assertThat(parallel(set) || IntStream.range(0, index).allMatch(this::ready))
        .as("it returns now")
        .isTrue();
  }

  private boolean rolls(JsonNode asked) {
    return !Fields.onDelete(asked)
        || store.get(Store.RESOURCE, "db").orElseThrow().path("spec").has("rollout");
  }

  void checkReady() {
    JsonNode resource = store.get(Store.RESOURCE, "db").orElseThrow();
    boolean rolls = rolls(resource);
    assertThat(parallel(set)).as("Ready: the policy has arrived").isEqualTo(parallel(resource));
    for (int index = 0;
        index < resource.at("/spec/replicas").asInt(set.at("/spec/replicas").asInt());
        index++) {
      assertThat(ready(index)).as("Ready: pod %d is", index).isTrue();
      assertThat(Fields.revision(pod(index)))
          .as("Ready: the label of pod %d", index)
          .isNotEqualTo("resizing");
      if (rolls && index >= partition(resource)) {
        assertThat(pod(index).at("/spec/containers/0/image"))
            .isEqualTo(resource.at("/spec/template/spec/containers/0/image"));
      }
    }
  }

  private static boolean parallel(JsonNode object) {
    return object.at("/spec/podManagementPolicy").asText().equals("Parallel");
  }

  private static int partition(JsonNode object) {
    return object.at("/spec/updateStrategy/rollingUpdate/partition").asInt();
  }

  private JsonNode pod(int index) {
    return store.get(ApiType.POD, Fields.podAt(index, set)).orElse(Json.object());
  }

  private boolean ready(int index) {
    return pod(index).at("/status/conditions/0/status").asText().equals("True")
        && !pod(index).path("metadata").has("deletionTimestamp");
  }
}
