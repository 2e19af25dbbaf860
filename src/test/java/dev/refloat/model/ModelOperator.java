package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.operator.Pass;
import dev.refloat.operator.execute.Calls;
import dev.refloat.operator.report.Metrics;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Runs the real passes on a {@link World}, has each request judged, and lets Kubernetes cut in. */
final class ModelOperator {
  private static final Metrics METRICS = new Metrics();

  private final World world;
  private final Store store;
  private final PodEndings endings;
  private final ModelWatches watches;
  private final SafetyRules rules;
  private final Random chance;
  private int requestsLeft;
  private Store reads;
  private Calls calls;
  private Optional<Pass> living = Optional.empty();

  ModelOperator(World world, long seed) {
    this.world = world;
    this.store = world.store;
    this.endings = world.endings;
    this.watches = world.watches;
    this.rules = new SafetyRules(store, endings, watches);
    this.chance = new Random(seed);
    this.reads = store;
    this.calls = new Calls(world.app::ask);
  }

  void freezeReads() {
    reads = store.copy();
  }

  /**
   * A pass of a new operator, which dies at the given request: before it, or with its reply lost.
   */
  void passDyingAt(int request) {
    requestsLeft = request;
    endings.newCrashes.clear();
    watches.deliver();
    rules.passBeganBehind = !watches.caughtUp();
    boolean wholeLook =
        watches.caughtUp()
            && store.get(Store.RESOURCE, "db").isPresent()
            && store
                .get(Store.SET, "db")
                .filter(
                    set ->
                        set.at("/status/observedGeneration").equals(set.at("/metadata/generation")))
                .isPresent()
            && store.get(ApiType.REVISION, "db.msts.refloat").isEmpty()
            && !Fields.annotated(world.spec().object(), "suspend");
    List<String> visible =
        watches.caughtUp() ? store.pods().stream().map(Fields::uid).toList() : List.of();
    int before = world.writes.size();
    try {
      Optional<Duration> again = operator().run(Kind.STATEFUL_SET, Store.NAMESPACE, "db");
      endings.returning.seenByOperator.addAll(visible);
      boolean waits =
          again.filter(delay -> delay.compareTo(Duration.ofSeconds(1)) < 0).isEmpty()
              && world.writes.size() == before;
      endings.unseenTrouble &=
          !(wholeLook
              && waits
              && store.get(Store.RESOURCE, "db").isPresent()
              && world.workload().status().observedGeneration()
                  == world.workload().meta().generation());
    } catch (ApiException e) {
      assertThat(e.code()).as(e.words()).isEqualTo(ApiException.NO_ANSWER);
      living = Optional.empty();
      calls = new Calls(world.app::ask);
      if (requestsLeft <= 0) {
        watches.restart();
      }
    }
  }

  private Pass operator() {
    if (living.isEmpty() || !world.operatorRemembers) {
      living =
          Optional.of(
              new Pass(
                  this::send,
                  () -> store.now,
                  METRICS,
                  calls,
                  world.copyImage,
                  watches.cache(),
                  new Pass.Scheduling(
                      Optional.empty(),
                      subject -> {},
                      () -> false,
                      subject -> world.operatorStarted)));
    }
    return living.get();
  }

  private JsonNode send(Request request) {
    if (chance.nextInt(25) == 0) {
      world.controller.sync();
    }
    if (chance.nextInt(25) == 0) {
      world.collector.collect();
    }
    world.neighbour.sync();
    if (world.overtaken.test(request)) {
      catchUp();
    }
    watches.deliver();
    boolean dies = --requestsLeft <= 0;
    if (dies && (requestsLeft < 0 || chance.nextBoolean())) {
      throw new ApiException(ApiException.NO_ANSWER, "", "never sent");
    }
    rules.before(request);
    world.evictor.before(request);
    endings.gap.before(request);
    JsonNode answer = (request.method().equals("GET") ? reads : store).send(request);
    if (!request.method().equals("GET")) {
      world.afterWrite.run();
    }
    if (store.hasVolumes && !request.method().equals("GET") && chance.nextInt(3) == 0) {
      world.controller.sync();
      world.collector.collect();
      world.kubelet();
    }
    if (request.path().endsWith("/events") && request.method().equals("POST")) {
      world.events.add(
          request.body().path("reason").asText() + ": " + request.body().path("message").asText());
    } else if (!request.method().equals("GET")
        && !request.query().containsKey("dryRun")
        && !request.path().endsWith("/status")) {
      world.writes.add(
          request.method()
              + " "
              + request
                  .path()
                  .substring(
                      request.path().indexOf(Store.NAMESPACE) + Store.NAMESPACE.length() + 1));
    }
    if (dies || world.losesReply.test(request)) {
      throw new ApiException(ApiException.NO_ANSWER, "", "reply lost");
    }
    return answer;
  }

  private void catchUp() {
    for (int changes = -1, turn = 0; changes != store.changes() && turn < 10; turn++) {
      changes = store.changes();
      world.controller.sync();
      world.collector.collect();
      List<ObjectNode> before = store.pods();
      world.kubelet();
      store.pods().stream()
          .filter(pod -> Fields.crashes(pod) && !before.contains(pod))
          .forEach(pod -> endings.newCrashes.add(Fields.uid(pod)));
    }
  }
}
