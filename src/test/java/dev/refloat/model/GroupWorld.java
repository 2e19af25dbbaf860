package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.State;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.cli.inspect.Promotions;
import dev.refloat.cli.switches.Switches;
import dev.refloat.cluster.Cluster;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.operator.Pass;
import dev.refloat.operator.execute.Calls;
import dev.refloat.operator.report.Metrics;
import dev.refloat.workload.StatefulSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * The sets a, b and c of one group, under one operator. {@link GroupJudge} sees each of its
 * requests.
 */
public final class GroupWorld {
  public static final List<String> SETS = List.of("a", "b", "c");
  private static final Metrics METRICS = new Metrics();

  public final Store store = new Store();
  public final Application app = new Application(store);
  public final ModelWatches watches = new ModelWatches(store);

  /** The Ready pods that the operator took, in order. */
  public final List<String> taken = new ArrayList<>();

  /** The pods that may be down while another set's goes. */
  public final Set<String> excused = new HashSet<>();

  public Optional<String> shard = Optional.empty();

  /** Runs before each request of a pass, as another thread would. */
  public Consumer<Request> beforeRequest = request -> {};

  public final Evictor evictor = new Evictor(store, this::evicted);
  private final Volumes volumes = new Volumes(store);
  private final Kubelet kubelet = new Kubelet(store);
  private final GarbageCollector collector = new GarbageCollector(store);
  private final Map<String, Spec> specs = new TreeMap<>();
  private final GroupJudge judge = new GroupJudge(this, specs);
  private final Set<String> inPass = new HashSet<>();

  private Calls calls = new Calls(app::ask);
  private Optional<Random> deaths = Optional.empty();
  private boolean dead;

  /** All three are rolled out, with two pods each. */
  public static GroupWorld running(UnaryOperator<Spec> first) {
    GroupWorld world = new GroupWorld();
    SETS.forEach(name -> world.create(name, first));
    assertThat(world.settle()).isTrue();
    return world;
  }

  public GroupWorld create(String name, UnaryOperator<Spec> first) {
    specs.put(
        name,
        first.apply(
            Spec.statefulSet(name)
                .metadata("{namespace: %s, labels: {shard: one}}".formatted(Store.NAMESPACE))
                .container("volumeMounts: null")
                .replicas(2)
                .rollout("group: zones")));
    store.put(specs.get(name).object());
    return this;
  }

  public GroupWorld edit(String name, UnaryOperator<Spec> change) {
    ObjectNode asked =
        specs.merge(name, specs.get(name), (last, same) -> change.apply(last)).object();
    ObjectNode resource = store.get(Store.RESOURCE, name).orElseThrow().deepCopy();
    resource.set("spec", asked.path("spec"));
    for (String field : List.of("annotations", "labels")) {
      Json.assign(resource.withObjectProperty("metadata"), field, asked.at("/metadata/" + field));
    }
    store.put(resource);
    return this;
  }

  public GroupWorld editAll(UnaryOperator<Spec> change) {
    List.copyOf(specs.keySet()).forEach(name -> edit(name, change));
    return this;
  }

  public GroupWorld delete(String name) {
    specs.remove(name);
    store.remove(store.get(Store.RESOURCE, name).orElseThrow());
    return this;
  }

  /** Makes a running pod behave as if it had that image. */
  public GroupWorld actAs(String pod, String image) {
    kubelet.behave(store.get(ApiType.POD, pod).orElseThrow(), image);
    return this;
  }

  public GroupWorld lose(String pod) {
    judge.replaced.remove(pod);
    remove(pod);
    return this;
  }

  private void remove(String pod) {
    store.get(ApiType.POD, pod).ifPresent(found -> store.delete(Cluster.path(found), false));
  }

  /** The pod fails its checks until it is replaced. */
  public GroupWorld failChecks(String pod) {
    store.get(ApiType.POD, pod).ifPresent(found -> app.failingUntilReplaced.add(Fields.uid(found)));
    return this;
  }

  /** Keeps each recreate in its gap, or ends that. */
  public GroupWorld holdGaps(boolean held) {
    store.refusesSets = held;
    return this;
  }

  /** As the command does it. */
  public GroupWorld promote(String name) {
    judge.promoted.add(name);
    StatefulSet set = new StatefulSet(store.get(Store.SET, name).orElseThrow());
    new Switches(store, workload(name))
        .annotateChild(set, Keys.PROMOTED, Promotions.of(store, workload(name), set).note());
    return this;
  }

  /** From now on the operator is killed after some of its writes, or lives on if this is empty. */
  public void killByChance(Optional<Random> chance) {
    deaths = chance;
  }

  /** Returns when it wants the next. It does nothing while that set is in a pass. */
  public Optional<Duration> pass(String name) {
    if (!inPass.add(name)) {
      return Optional.empty();
    }
    watches.deliver();
    Map<String, Integer> counts = judge.counts();
    try {
      return new Pass(
              request -> send(request, counts),
              () -> store.now,
              METRICS,
              calls,
              "rsync",
              watches.cache(),
              new Pass.Scheduling(shard, subject -> {}, () -> false, subject -> Instant.MIN))
          .run(Kind.STATEFUL_SET, Store.NAMESPACE, name);
    } catch (ApiException e) {
      assertThat(e.code() == ApiException.NO_ANSWER || e.outdated()).as(e.words()).isTrue();
      return Optional.of(Duration.ZERO);
    } finally {
      inPass.remove(name);
      if (dead && inPass.isEmpty()) {
        dead = false;
        calls = new Calls(app::ask);
        watches.restart();
      }
    }
  }

  private JsonNode send(Request request, Map<String, Integer> countsAtStart) {
    beforeRequest.accept(request);
    watches.deliver();
    if (dead) {
      throw new ApiException(ApiException.NO_ANSWER, "", "never sent");
    }
    JsonNode reply = judge.send(request, countsAtStart);
    if (!request.method().equals("GET") && deaths.filter(by -> by.nextInt(12) == 0).isPresent()) {
      dead = true;
      throw new ApiException(ApiException.NO_ANSWER, "", "reply lost");
    }
    return reply;
  }

  private void evicted(String pod) {
    judge.evicted(pod);
    remove(pod);
  }

  /** Each of its parts gets one turn. */
  public GroupWorld kubernetes() {
    store
        .all(Store.SET)
        .forEach(set -> new SetController(store, Optional.empty(), Fields.name(set)).sync());
    collector.collect();
    kubelet.run();
    app.run();
    volumes.sync();
    evictor.sync();
    return this;
  }

  /** A second at a time, in each of which everybody gets turns until nothing changes. */
  public GroupWorld seconds(int count) {
    for (int second = 0; second < count; second++) {
      elapse(Duration.ofSeconds(1));
      for (int round = 0, changes = -1;
          round < 30 && changes != store.changes() + app.answers;
          round++) {
        changes = store.changes() + app.answers;
        List.copyOf(specs.keySet()).forEach(this::pass);
        kubernetes();
      }
    }
    return this;
  }

  public GroupWorld elapse(Duration time) {
    store.now = store.now.plus(time);
    collector.catchUp();
    return this;
  }

  /** Returns whether all resources became Ready. */
  public boolean settle() {
    for (int turn = 0; turn < 40 && (turn == 0 || !allReady()); turn++) {
      seconds(1).elapse(Duration.ofSeconds(10));
    }
    return allReady();
  }

  private boolean allReady() {
    return specs.keySet().stream().allMatch(name -> workload(name).isReady());
  }

  public Workload workload(String name) {
    return Workload.of(Kind.STATEFUL_SET, store.get(Store.RESOURCE, name).orElseThrow());
  }

  public WorkloadStatus.Condition ready(String name) {
    return workload(name).status().condition(State.Ready).orElseThrow();
  }

  public List<String> images(String set) {
    return store.podsOf(set).stream().map(Fields::image).toList();
  }

  @Override
  public String toString() {
    return specs.keySet().stream()
        .map(name -> ready(name).message() + " " + workload(name).status().tracking().turn())
        .toList()
        .toString();
  }
}
