package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.State;
import dev.refloat.api.Workload;
import dev.refloat.cli.inspect.Promotions;
import dev.refloat.cli.switches.Switches;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** One StatefulSet's world: its user, Kubernetes' models, and the real passes of the operator. */
public final class World {
  /** The edits that changed something. By thread, as jqwik shortens a failed story in another. */
  static final ThreadLocal<LongAdder> EDITS = ThreadLocal.withInitial(LongAdder::new);

  public static final List<String> THREE_NODES = List.of("a1", "a2", "b1");

  private static final Spec FIRST =
      Spec.statefulSet("db")
          .metadata("namespace: " + Store.NAMESPACE)
          .container("volumeMounts: null");

  public final Store store = new Store();
  public final PodEndings endings = new PodEndings(store);
  public final SetController controller = new SetController(store, endings);
  public final GarbageCollector collector = new GarbageCollector(store);
  final Neighbour neighbour = new Neighbour(store);
  final Disruptions disruptions = new Disruptions(store);
  public final Application app = new Application(store);
  final Nodes nodes = new Nodes(store);
  public final Volumes volumes = new Volumes(store);
  public final Snapshotter snapshots = new Snapshotter(store, volumes);
  public final ModelWatches watches = new ModelWatches(store);
  public final UserCommands user = new UserCommands(store, Kind.STATEFUL_SET);
  public final List<String> writes = new ArrayList<>();
  public final List<String> events = new ArrayList<>();

  public final Evictor evictor = new Evictor(store, this::lose);
  private final Kubelet kubelet = new Kubelet(store);

  private final IdentityHashMap<JsonNode, Workload> workloads = new IdentityHashMap<>();
  private final ModelOperator operator;
  private Spec spec = FIRST;
  public int gapsHeld;
  public String copyImage = "rsync";

  /** Whether a pass knows what earlier ones kept in memory, until the operator dies. */
  public boolean operatorRemembers;

  /** The requests that are carried out and get no reply, though the operator lives on. */
  public Predicate<Request> losesReply = request -> false;

  /** The requests before which controller, collector and kubelet do all that is left to do. */
  public Predicate<Request> overtaken = request -> false;

  /** For a judge that must see every state that the operator leaves. */
  public Runnable afterWrite = () -> {};

  Instant operatorStarted = Instant.MIN;

  public World(long seed) {
    operator = new ModelOperator(this, seed);
    endings.returning.operatorHasHeardAll = watches::caughtUp;
    kubelet.behave(store.put(Store.object("v1", "Pod", "db-stranger-0")), Spec.GOOD);
    store.put(Store.object("v1", "PersistentVolumeClaim", "data-db-stranger-0"));
    store.put(spec.object());
  }

  /** Rolled out; writes, Events and ended pods count from here. */
  public static World running(UnaryOperator<Spec> first) {
    World world = new World(1).edit(first);
    assertThat(world.settle()).isTrue();
    world.writes.clear();
    world.events.clear();
    return world;
  }

  /** The same, with data on volumes. */
  public static World storing(long seed, UnaryOperator<Spec> first) {
    World world = new World(seed).edit(first);
    world.store.hasVolumes = true;
    assertThat(world.settle()).isTrue();
    world.writes.clear();
    return world;
  }

  /** The same, on the nodes a1 and a2 in the zone a, and b1 in the zone b. */
  public static World onThreeNodes(long seed, UnaryOperator<Spec> first) {
    World world = new World(seed).edit(first);
    world.store.hasVolumes = true;
    THREE_NODES.forEach(world::startNode);
    assertThat(world.settle()).isTrue();
    world.writes.clear();
    return world;
  }

  /** Also after a delete, a stop or a drain. */
  public World startNode(String name) {
    nodes.start(name, name.substring(0, 1));
    if (!store.hasNodes) {
      nodes.add(name, name.substring(0, 1));
    }
    nodes.cordon(name, false);
    return this;
  }

  public World cordon(String node) {
    nodes.cordon(node, true);
    endings.unseenTrouble = true;
    return this;
  }

  public World drain(String node) {
    cordon(node);
    nodes.podsOn(node).stream()
        .filter(pod -> !Fields.deleting(pod))
        .forEach(
            pod -> {
              if (Volumes.isCopy(pod) || Application.isHelper(pod)) {
                store.delete(Cluster.path(pod), false);
              } else {
                evictor.take.accept(Fields.name(pod));
              }
            });
    return this;
  }

  /** Somebody asks to evict that pod through the webhook, again and again until it is gone. */
  public World drainPod(String pod) {
    evictor.drain(pod);
    evictor.sync();
    return this;
  }

  public World stopNode(String node) {
    nodes.stop(node);
    endings.unseenTrouble = true;
    return this;
  }

  public World deleteNode(String node) {
    stopNode(node).nodes.delete(node);
    return this;
  }

  public Spec spec() {
    return spec;
  }

  public String nodeOf(String pod) {
    return store.get(ApiType.POD, pod).map(Fields::node).orElse("");
  }

  /** Merges YAML into an object, as somebody's patch would. */
  public World patch(JsonNode object, String yaml) {
    store.put(Yaml.merge(object, Yaml.parse(yaml)));
    return this;
  }

  public ObjectNode claim(String name) {
    return store.get(ApiType.CLAIM, name).orElseThrow();
  }

  public ObjectNode volumeOf(String claim) {
    return store.volume(volumes.of(claim)).orElseThrow();
  }

  public World edit(UnaryOperator<Spec> change) {
    Spec before = spec;
    spec = change.apply(spec);
    EDITS.get().add(spec.equals(before) ? 0 : 1);
    ObjectNode resource = store.get(Store.RESOURCE, "db").orElseThrow().deepCopy();
    resource.set("spec", spec.object().path("spec"));
    Json.assign(
        resource.withObjectProperty("metadata"),
        "annotations",
        spec.object().at("/metadata/annotations"));
    store.put(resource);
    endings.gap.edited();
    // The controller of an open set knows nothing of these until the operator has closed it.
    endings.unseenTrouble |=
        Fields.annotated(resource, "paused") || Fields.annotated(resource, "suspend");
    return this;
  }

  /** From now on any read of a pass may be {@link #overtaken}. */
  public World tearReads(long seed) {
    Random tears = new Random(seed);
    overtaken = request -> request.method().equals("GET") && tears.nextInt(10) == 0;
    return this;
  }

  public World setImage(String image) {
    return edit(last -> last.image(image));
  }

  /** Makes a running pod behave as if it had that image. */
  public World actAs(String pod, String image) {
    store.get(ApiType.POD, pod).ifPresent(found -> kubelet.behave(found, image));
    endings.unseenTrouble = true;
    return this;
  }

  public World lose(String pod) {
    store
        .get(ApiType.POD, pod)
        .filter(found -> !Fields.deleting(found))
        .ifPresent(
            found -> {
              endings.lost(found);
              store.delete(Cluster.path(found), false);
            });
    return this;
  }

  public World deleteClaim(String claim) {
    store.get(ApiType.CLAIM, claim).ifPresent(found -> store.delete(Cluster.path(found), false));
    endings.unseenTrouble = true;
    return this;
  }

  /** Its first moments: nothing new is made, and the pods go. All else stays for now. */
  public World deleteNamespace() {
    store.namespaceEnds = true;
    store.controllerLags = true;
    store.pods().forEach(pod -> lose(Fields.name(pod)));
    return this;
  }

  public World protect(String budget, String limit) {
    disruptions.protect(budget, limit);
    endings.unseenTrouble = true;
    return this;
  }

  public World patchSet(String yaml) {
    store.put(Yaml.merge(set(), Yaml.parse(yaml)));
    return this;
  }

  /** Makes an edit that needs a recreate, and keeps that in its gap if it gets there. */
  public World holdGap(UnaryOperator<Spec> change) {
    store.refusesSets = true;
    edit(
        last ->
            change
                .apply(last)
                .policy(Fields.parallel(last.object()) ? "OrderedReady" : "Parallel"));
    for (int round = 0; round < 12 && !inGap(); round++) {
      int before = writes.size();
      rounds(1).elapse(Duration.ofSeconds(2));
      if (writes.size() == before && round > 1) {
        break;
      }
    }
    return this;
  }

  public boolean inGap() {
    return store.get(Store.SET, "db").isEmpty();
  }

  public World endGap() {
    store.refusesSets = false;
    return this;
  }

  /** As the command does it. */
  public World promote() {
    Child set = Child.of(Kind.STATEFUL_SET, set());
    new Switches(store, workload())
        .annotateChild(
            set, Keys.PROMOTED, Promotions.of(store, workload(), (StatefulSet) set).note());
    return this;
  }

  /** As the command does it. */
  public World approve() {
    String approval = workload().status().rollout().approval();
    assertThat(approval).as(message()).isNotNull();
    return annotate(approval);
  }

  public World annotate(String approval) {
    return edit(
        last -> last.metadata("annotations: {refloat.dev/approved: '%s'}".formatted(approval)));
  }

  /** A second at a time, with everybody's turns between. */
  public World seconds(int count) {
    for (int second = 0; second < count; second++) {
      elapse(Duration.ofSeconds(1)).rounds(30);
    }
    return this;
  }

  /** Kubernetes goes on for that time with no operator, and then a new one starts. */
  public World operatorDown(Duration time) {
    kubernetes().elapse(time).kubernetes();
    operatorStarted = store.now;
    return this;
  }

  public World elapse(Duration time) {
    store.now = store.now.plus(time);
    collector.catchUp();
    return this;
  }

  public void kubelet() {
    nodes.sync(endings.goesWithNode);
    endings.unseenTrouble |= kubelet.run();
    app.run();
    volumes.sync();
    snapshots.sync();
  }

  /**
   * A pass of a new operator, which dies at the given request: before it, or with its reply lost.
   */
  public void passDyingAt(int request) {
    operator.passDyingAt(request);
  }

  public World pass() {
    passDyingAt(Integer.MAX_VALUE);
    return this;
  }

  /**
   * Everybody gets that many turns, with no time for the collector to catch up. Once a round has
   * changed nothing and the watches have told nothing, the next would be the same: the clock
   * stands.
   */
  public World rounds(int count) {
    int changes = -1;
    for (int round = 0;
        round < count && changes != store.changes() + app.answers + watches.wakeUps;
        round++) {
      changes = store.changes() + app.answers + watches.wakeUps;
      pass().kubernetes();
    }
    return this;
  }

  public void setController() {
    controller.sync();
  }

  /** Each of its parts gets one turn. */
  public World kubernetes() {
    controller.sync();
    collector.collect();
    neighbour.sync();
    kubelet();
    disruptions.sync();
    evictor.sync();
    return this;
  }

  /** From now on the operator reads the cluster as it is now, whatever happens to that. */
  public void freezeReads() {
    operator.freezeReads();
  }

  /** Returns whether the resource became Ready. */
  public boolean settle() {
    for (int rounds = 0; rounds < 150 && (rounds == 0 || !workload().isReady()); rounds++) {
      rounds(1).elapse(Duration.ofSeconds(20));
    }
    return workload().isReady();
  }

  public Workload workload() {
    JsonNode resource = store.get(Store.RESOURCE, "db").orElseThrow();
    return workloads.computeIfAbsent(resource, version -> Workload.of(Kind.STATEFUL_SET, version));
  }

  public ObjectNode set() {
    return store.get(Store.SET, "db").orElseThrow();
  }

  public String reason() {
    return workload().status().condition(State.Ready).orElseThrow().reason();
  }

  public String message() {
    return workload().status().condition(State.Ready).orElseThrow().message();
  }

  public List<String> images() {
    return store.pods().stream().map(pod -> pod.at("/spec/containers/0/image").asText()).toList();
  }

  /** The name and the image of each pod that is created from now on. */
  public List<String> starts() {
    List<String> started = new ArrayList<>();
    endings.alsoJudgeCreation =
        endings.alsoJudgeCreation.andThen(
            pod -> started.add(Fields.name(pod) + " " + Application.image(pod)));
    return started;
  }

  /** "Open", or how the set is closed: "OnDelete" or its partition. */
  public String gate() {
    return !Fields.annotated(set(), "gate")
        ? "Open"
        : Fields.onDelete(set()) ? "OnDelete" : Integer.toString(Fields.partition(set()));
  }

  /** Those that the operator deleted, as against evicted. */
  public List<String> deletedPods() {
    return writes.stream()
        .filter(write -> write.startsWith("DELETE pods/"))
        .map(write -> write.substring("DELETE pods/".length()))
        .toList();
  }

  /** In status.rollout, and in the message unless that tells of a rollback. */
  public void assertBlocked(String rule, String pod) {
    assertThat(workload().status().rollout()).as(message()).isNotNull();
    assertThat(workload().status().rollout().blockedBy())
        .as(message())
        .isNotNull()
        .extracting("rule", "pod")
        .containsExactly(rule, pod);
    if (!reason().equals("RolledBack")) {
      assertThat(message()).contains("Rule " + rule + " holds pod " + pod);
    }
  }

  public World deleteSet(boolean orphans) {
    endings.gap.forget();
    if (orphans) {
      user.orphanChild();
    } else {
      user.deleteChild();
    }
    return this;
  }
}
