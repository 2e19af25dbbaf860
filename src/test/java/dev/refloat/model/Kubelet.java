package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import java.time.Instant;
import java.util.List;

/** A pod does what its image says; a claim that is being deleted goes once no pod names it. */
public record Kubelet(Store store) {
  /** Crashes unless the pod has the claim template logs. */
  public static final String NEEDS_LOGS = "app:needs-logs";

  /** Returns whether a pod came up broken. */
  boolean run() {
    boolean broke = false;
    for (ObjectNode pod : store.all(ApiType.POD)) {
      if (!new Nodes(store).runs(pod) && !(Fields.node(pod).isEmpty() && Fields.deleting(pod))) {
        continue;
      }
      if (Meta.of(pod)
          .deletion()
          .filter(at -> store.now.isBefore(at.plus(store.timeToStop)))
          .isPresent()) {
        continue;
      }
      if (Fields.deleting(pod) && !pod.at("/metadata/finalizers").isEmpty()) {
        store.put(
            Yaml.merge(
                pod,
                Yaml.parse(
                    "{metadata: {deletionGracePeriodSeconds: 0}, status: {phase: Succeeded,"
                        + " containerStatuses: null}}")));
      } else if (Fields.deleting(pod)) {
        store.remove(pod);
      } else if (!pod.has("status")
          && !pod.at("/metadata/labels").has(Keys.TASK)
          && Volumes.mountable(store, pod)) {
        broke |= !Fields.healthy(behave(pod, new ConfigMaps(store).actsAs(pod)));
      } else if (pod.has("status") && !pod.at("/metadata/labels").has(Keys.TASK)) {
        new Resizing(store).answer(pod);
      }
    }
    List<String> used =
        store.all(ApiType.POD).stream().flatMap(pod -> Fields.claims(pod).stream()).toList();
    store.all(ApiType.CLAIM).stream()
        .filter(claim -> Fields.deleting(claim) && !used.contains(Fields.name(claim)))
        .filter(claim -> claim.at("/metadata/finalizers").isEmpty())
        .forEach(store::remove);
    store.all(Store.SET).stream()
        .filter(set -> Fields.deleting(set) && set.at("/metadata/finalizers").isEmpty())
        .forEach(store::remove);
    return broke;
  }

  JsonNode behave(JsonNode pod, String image) {
    boolean crashes =
        image.equals(Spec.CRASHING)
            || image.equals(DataJudge.CONVERTS_AND_CRASHES)
            || store.cannotReadItsData.test(pod)
            || image.equals(Spec.UNPULLABLE)
            || (image.equals(NEEDS_LOGS)
                && !Fields.claims(pod).contains("logs-" + Fields.name(pod)));
    ObjectNode status = Json.object().put("podIP", Fields.name(pod));
    status
        .putArray("conditions")
        .addObject()
        .put("type", "Ready")
        .put("status", crashes || image.equals(Spec.NEVER_READY) ? "False" : "True")
        .put("lastTransitionTime", store.now.toString());
    if (store.hasVolumes) {
      status.put("startedAt", store.now.toString());
      // No pod is Ready in the second of its start.
      Instant start = Meta.time(pod.at("/status/startTime")).orElse(store.now);
      boolean ready = !crashes && !image.equals(Spec.NEVER_READY);
      status.put("startTime", (ready ? start.minusSeconds(1) : start).toString());
    }
    if (crashes) {
      status
          .putArray("containerStatuses")
          .addObject()
          .put("name", "app")
          .withObject("/state/waiting")
          .put("reason", "CrashLoopBackOff");
      if (!image.equals(Spec.UNPULLABLE)) {
        status
            .withObject("/containerStatuses/0/lastState/terminated")
            .put("exitCode", 1)
            .put("finishedAt", store.now.toString());
      }
    }
    return store.put(new Resizing(store).started(Json.copy(pod).set("status", status)));
  }
}
