package dev.refloat.story;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.kube.ApiType;
import dev.refloat.model.Fields;
import dev.refloat.model.Store;
import dev.refloat.model.World;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Every change arrives, waits for the user, or is Stalled by its deadline. */
final class DeadlineJudge {
  private final World db;

  /** By its name, the revision on which a pod was last seen healthy. */
  private final Map<String, String> cameUpOn = new HashMap<>();

  private long lastReadyGeneration = -1;
  private boolean wasHeld;

  DeadlineJudge(World db) {
    this.db = db;
  }

  void look() {
    db.store
        .get(Store.RESOURCE, "db")
        .ifPresent(
            resource -> {
              JsonNode ready = resource.at("/status/conditions/0");
              if (ready.path("status").asText().equals("True")) {
                lastReadyGeneration = resource.at("/status/observedGeneration").asLong();
              }
              wasHeld |= ready.path("reason").asText().equals("MigrationHeld");
            });
    db.store.pods().stream()
        .filter(Fields::healthy)
        .forEach(pod -> cameUpOn.put(Fields.name(pod), Fields.revision(pod)));
    if (!db.inGap()) {
      cameUpOn.keySet().retainAll(wantedPods());
    }
  }

  void requireVerdict() {
    db.watches.heal();
    // A drain that does not ask while the clock jumps would begin anew, and stop the deadline
    // again.
    db.evictor.giveUp();
    wasHeld = false;
    int deadlines = 0;
    do {
      db.seconds(2).elapse(Duration.ofSeconds(601)).seconds(1);
    } while (!hasVerdict() && ++deadlines < 12);
    assertThat(hasVerdict()).as("after the deadline: %s", db.workload().status()).isTrue();
  }

  private boolean hasVerdict() {
    JsonNode status = resource().path("status");
    return status
            .path("conditions")
            .valueStream()
            .anyMatch(
                condition ->
                    condition.path("type").asText().equals("Reconciling")
                        && condition.path("status").asText().equals("False"))
        // A failed copy is Stalled between its tries.
        || wasHeld
        || db.reason().equals("AwaitingApproval")
        || (namesFailingPod() && (hasArrived() || awaitsApproval(status)))
        || db.workload().meta().flagged(Keys.PAUSED)
        || db.store.frozen;
  }

  private boolean namesFailingPod() {
    return List.of("PodNotReady", "PodTerminating").contains(db.reason());
  }

  private static boolean awaitsApproval(JsonNode status) {
    return status.at("/rollout/steps").toString().contains("AwaitingApproval");
  }

  /** A pod that fails after that keeps no change waiting, and has no deadline. */
  private boolean hasArrived() {
    return lastReadyGeneration == db.workload().meta().generation()
        || (!db.inGap() && setIsAsAsked() && podsHaveComeUp() && dataIsInItsClass());
  }

  private boolean setIsAsAsked() {
    return Fields.parallel(db.set()) == Fields.parallel(resource())
        && List.of("/spec/replicas", "/spec/template/spec/containers/0/image").stream()
            .allMatch(field -> db.set().at(field).equals(resource().at(field)));
  }

  private boolean podsHaveComeUp() {
    String revision = db.set().at("/status/updateRevision").asText();
    return wantedPods().containsAll(db.store.pods().stream().map(Fields::name).toList())
        && wantedPods().stream().allMatch(pod -> revision.equals(cameUpOn.get(pod)));
  }

  private boolean dataIsInItsClass() {
    JsonNode asked = resource().at("/spec/volumeClaimTemplates/0/spec/storageClassName");
    return asked.isMissingNode()
        || wantedPods().stream()
            .flatMap(pod -> db.store.get(ApiType.CLAIM, "data-" + pod).stream())
            .allMatch(claim -> claim.at("/spec/storageClassName").equals(asked));
  }

  private List<String> wantedPods() {
    return IntStream.range(0, Fields.replicas(db.set())).mapToObj(index -> "db-" + index).toList();
  }

  private JsonNode resource() {
    return db.store.get(Store.RESOURCE, "db").orElseThrow();
  }
}
