package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.operator.webhook.DrainNotes;
import dev.refloat.operator.webhook.EvictionRequest;
import dev.refloat.operator.webhook.Reply;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Somebody who evicts pods through the webhook, and asks again as {@code kubectl drain} does. It
 * also judges each grant, and each pod that Refloat takes meanwhile, against the model's true
 * state.
 */
public final class Evictor {
  /** The pods that it has evicted, in order. */
  public final List<String> evicted = new ArrayList<>();

  /** By pod, why its eviction was last refused. */
  public final Map<String, String> refusals = new HashMap<>();

  /** Ends the pod whose eviction has passed. */
  public Consumer<String> take;

  private final Store store;
  private final DrainNotes webhook;
  private final Map<String, String> wantedUids = new LinkedHashMap<>();
  private final Map<String, Instant> grants = new HashMap<>();

  Evictor(Store store, Consumer<String> take) {
    this.store = store;
    this.take = take;
    this.webhook = new DrainNotes(store, () -> store.now, Optional.empty());
  }

  /** It asks in each of Kubernetes' turns, until that pod is gone. */
  public void drain(String pod) {
    store.get(ApiType.POD, pod).ifPresent(found -> wantedUids.put(pod, Fields.uid(found)));
  }

  public void giveUp() {
    wantedUids.clear();
  }

  public boolean isDone() {
    return wantedUids.isEmpty();
  }

  /** One call of the webhook, and no eviction. */
  public Reply ask(String pod) {
    return webhook.ask(new EvictionRequest(Store.NAMESPACE, pod, "", "admin", false));
  }

  void sync() {
    wantedUids
        .entrySet()
        .removeIf(
            wanted ->
                store
                        .get(ApiType.POD, wanted.getKey())
                        .filter(
                            pod ->
                                Fields.uid(pod).equals(wanted.getValue()) && !Fields.deleting(pod))
                        .isEmpty()
                    || evict(wanted.getKey()));
  }

  private boolean evict(String pod) {
    Reply reply = ask(pod);
    if (!reply.allowed()) {
      refusals.put(pod, reply.message());
      return false;
    }
    try {
      new Disruptions(store).admit(false);
    } catch (ApiException byBudget) {
      refusals.put(pod, byBudget.words());
      return false;
    }
    evicted.add(pod);
    take.accept(pod);
    return true;
  }

  void before(Request request) {
    if (request.method().equals("GET")
        || request.query().containsKey("dryRun")
        || !request.path().matches(".*/pods/db-[0-9]+(/eviction)?")) {
      return;
    }
    Optional<ObjectNode> found =
        store
            .get(ApiType.POD, request.path().replaceFirst(".*/(db-[0-9]+).*", "$1"))
            .filter(Fields::healthy);
    if (found.isEmpty()) {
      return;
    }
    ObjectNode pod = found.get();
    JsonNode answer =
        Json.parseIfValid(
            request.body().at("/metadata/annotations").path("refloat.dev/drain-answer").asText());
    boolean grant =
        answer.has("rule")
            && answer.path("rule").asText().isEmpty()
            && request
                .body()
                .at("/metadata/resourceVersion")
                .equals(pod.at("/metadata/resourceVersion"));
    Optional<ObjectNode> set =
        store.get(Store.SET, "db").filter(live -> !Fields.surplus(pod, live));
    if (set.isPresent()
        && (grant || request.path().endsWith("/eviction") || request.method().equals("DELETE"))) {
      assertThat(store.pods())
          .as("pods with a grant, when %s is let go", Fields.name(pod))
          .noneMatch(
              other ->
                  !other.equals(pod)
                      && !Fields.deleting(other)
                      && store.now.isBefore(
                          grants.getOrDefault(Fields.uid(other), Instant.EPOCH).plusSeconds(30)));
    }
    if (set.isPresent() && grant) {
      long healthy =
          store.pods().stream()
              .filter(other -> Fields.healthy(other) && !Fields.surplus(other, set.get()))
              .count();
      assertThat(Fields.replicas(set.get()) - healthy)
          .as("pods that were down when %s got a grant", Fields.name(pod))
          .isLessThan(Fields.rolling(Fields.asked(set.get())).path("maxUnavailable").asInt(1));
      grants.put(Fields.uid(pod), store.now);
    }
  }
}
