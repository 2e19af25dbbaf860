package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Cluster;
import dev.refloat.kube.ApiType;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One workload of a real cluster, copied write by write into a {@link World} whose own controllers
 * never run. So the model's judges judge what the real controllers and the real operator did.
 */
public final class Mirror {
  /** Who ends a pod. etcd does not say, so whoever sees the request must. */
  public enum Ender {
    /** A user, by a delete or by an eviction. */
    USER,
    EVICTION_BY_OPERATOR,
    DELETE_BY_OPERATOR,
    CONTROLLER
  }

  /**
   * One write.
   *
   * @param before missing for a creation
   * @param after missing for a removal
   * @param raced whether it may rest on a read from before somebody's change; see {@link Races}
   */
  record Change(JsonNode before, JsonNode after, boolean raced) {
    JsonNode object() {
      return after.isMissingNode() ? before : after;
    }

    boolean isOf(String kind) {
      return object().path("kind").asText().equals(kind);
    }

    boolean differsAt(String pointer) {
      return !before.at(pointer).equals(after.at(pointer));
    }

    /** Not of a trial, check or copy pod. */
    boolean isOfOwnPod() {
      return isOf("Pod") && Fields.name(object()).matches("db-[0-9]+");
    }

    boolean endsPod() {
      return isOfOwnPod()
          && !before.isMissingNode()
          && !Fields.deleting(before)
          && (after.isMissingNode() || Fields.deleting(after));
    }

    boolean isOfResource() {
      return object().path("kind").asText().startsWith("Managed");
    }

    /** For the first time, or for another generation. */
    boolean saysReady() {
      return isOfResource()
          && isReady(after)
          && !(isReady(before) && !differsAt("/status/observedGeneration"));
    }

    private static boolean isReady(JsonNode resource) {
      return resource.at("/status/conditions/0/status").asText().equals("True")
          && resource.at("/status/observedGeneration").equals(resource.at("/metadata/generation"));
    }
  }

  /** Calls the judges of one kind of workload. */
  interface Judges {
    /** The store is as it was before the write. */
    void before(Change change);

    void after(Change change);

    /** Notes the approval that status asks for as given, and returns it. */
    Optional<String> approve();
  }

  /** Told what the judges did. */
  public interface Log {
    void judged(String what);

    void violated(String words);
  }

  public static final String EXCUSED = "excused, as somebody came between read and write: ";

  final World world = new World(1);
  final Races races = new Races();
  final RealObjects real;
  Optional<Mirror> partner = Optional.empty();

  private final Kind kind;
  private final Log log;
  private final Map<String, ObjectNode> objects = new HashMap<>();
  private final Map<String, String> pathsByKey = new HashMap<>();
  private final Map<String, Ender> endersByUid = new HashMap<>();
  private Optional<Judges> judges = Optional.empty();
  private volatile long revision;
  private long writes;

  public Mirror(Kind kind, String name, Log log) {
    this.kind = kind;
    this.log = log;
    this.real = new RealObjects(name);
    world.store.hasVolumes = true;
    world.store.load(objects, Instant.now());
  }

  /** The two sets are one group. */
  public void groupWith(Mirror other) {
    partner = Optional.of(other);
    other.partner = Optional.of(this);
  }

  /** This workload, and the other set of its group if it has one. */
  public Stream<Mirror> group() {
    return Stream.concat(Stream.of(this), partner.stream());
  }

  /** Call it once the workload is Ready on its first template. */
  public synchronized void beginJudging() {
    judges =
        Optional.of(
            kind == Kind.STATEFUL_SET ? new MirroredSet(this) : new MirroredDeployment(this));
  }

  /**
   * Takes a write of the workload's.
   *
   * @param key as "pods/db-0"
   * @param json empty for a removal
   */
  public synchronized void write(long at, String key, String json) {
    JsonNode after = json.isEmpty() ? MissingNode.getInstance() : real.translate(json);
    String path = after.isMissingNode() ? pathsByKey.remove(key) : Cluster.path(after);
    Change change =
        new Change(
            objects.containsKey(path) ? objects.get(path) : MissingNode.getInstance(),
            after,
            races.overtook(key));
    world.store.now = Instant.now();
    writes++;
    judges.ifPresent(some -> some.before(change));
    if (after instanceof ObjectNode object) {
      objects.put(path, object);
      pathsByKey.put(key, path);
    } else {
      objects.remove(path);
      races.forget(key);
    }
    world.store.load(objects, Instant.now());
    judges.ifPresent(some -> some.after(change));
    if (disturbs(change)) {
      races.disturb(at);
    }
    // The other set's turn does not hold a scale-up or a recreate.
    if (disturbs(change)
        || (change.isOf("StatefulSet") && change.differsAt("/metadata/generation"))) {
      partner.ifPresent(other -> other.races.disturb(at));
    }
  }

  private boolean disturbs(Change change) {
    if (change.isOfResource()) {
      return change.differsAt("/spec") || change.differsAt("/metadata/annotations");
    }
    if (change.endsPod()) {
      return enderOf(change.before()) == Ender.USER;
    }
    return change.isOf("ConfigMap")
        ? Fields.name(change.object()).equals(ConfigMaps.SOURCE)
        : change.isOfOwnPod() && Fields.healthy(change.before()) && !Fields.healthy(change.after());
  }

  public synchronized void nodeChanged(long at, String name, boolean ready) {
    if (ready) {
      world.store.lostNodes.remove(name);
    } else {
      world.store.lostNodes.add(name);
    }
    races.disturb(at);
  }

  /** It has seen every write up to that one, whosever it was. */
  public void reached(long at) {
    revision = at;
  }

  public synchronized long writes() {
    return writes;
  }

  public boolean hasSeen(JsonNode realObject) {
    return revision >= realObject.at("/metadata/resourceVersion").asLong();
  }

  public void operatorReads() {
    races.operatorReads(revision);
  }

  public void operatorWrites(String key) {
    races.operatorWrites(key);
  }

  public void operatorWasRefused(String key) {
    races.operatorWasRefused(key);
  }

  /** Call it before the request is sent. A user's request counts before the operator's. */
  public synchronized void willEnd(String podUid, Ender ender) {
    endersByUid.merge(podUid, ender, (first, second) -> first == Ender.USER ? first : second);
  }

  /** The user's request was refused. */
  public synchronized void stays(String podUid) {
    endersByUid.remove(podUid, Ender.USER);
  }

  Ender enderOf(JsonNode pod) {
    return endersByUid.getOrDefault(Fields.uid(pod), Ender.CONTROLLER);
  }

  public synchronized Optional<String> approve() {
    return judges.flatMap(Judges::approve).map(real::approval);
  }

  /** To read the objects, or to change how the program answers. */
  public synchronized <T> T read(Function<World, T> reader) {
    return reader.apply(world);
  }

  public synchronized void change(Consumer<Application> change) {
    change.accept(world.app);
  }

  public synchronized JsonNode resource() {
    return world
        .store
        .get(ApiType.resource(kind), "db")
        .map(JsonNode.class::cast)
        .orElse(MissingNode.getInstance());
  }

  /** What the model's program says when that pod is asked. It elects a leader if it has none. */
  public synchronized boolean answers(String pod, String path) {
    List<String> healthy =
        world.store.pods().stream().filter(Fields::healthy).map(Fields::name).toList();
    if (world.app.leaders.stream().noneMatch(healthy::contains)) {
      world.app.leaders.clear();
      healthy.stream().findFirst().ifPresent(world.app.leaders::add);
    }
    return world.app.answer(path.equals("/leader") ? "leader" : "check", real.podName(pod));
  }

  /** Whether the model's program lets that check, handover or hook pass. */
  public synchronized boolean succeeds(JsonNode helper) {
    Map<String, String> env = Application.envOf(helper);
    env.replaceAll((variable, value) -> real.podName(value));
    return !env.containsKey("REFLOAT_POD") || world.app.passes(Application.taskOf(helper), env);
  }

  /** Returns whether the judge found nothing wrong. A write that was overtaken is excused. */
  boolean judge(String what, boolean raced, Runnable judge) {
    try {
      judge.run();
      log.judged(what);
      return true;
    } catch (AssertionError violation) {
      if (raced) {
        log.judged(EXCUSED + what);
      } else {
        log.violated(what + ": " + String.valueOf(violation.getMessage()).replaceAll("\\s+", " "));
      }
      return false;
    }
  }
}
