package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.render.Selector;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A model of the API server for one namespace: versions, preconditions, dry runs and finalizers. It
 * is for exploring orders of events quickly; what Kubernetes really does is tested on Kubernetes.
 */
public final class Store implements Api {
  static final String NAMESPACE = "model";
  public static final ApiType RESOURCE = ApiType.resource(Kind.STATEFUL_SET);
  static final ApiType SET = ApiType.child(Kind.STATEFUL_SET);

  /**
   * Every pass reads what is not there, and a stack trace costs more than the rest of the reply.
   */
  @SuppressWarnings("StaticAssignmentOfThrowable")
  private static final ApiException NOT_FOUND = new ApiException(404, "NotFound", "not found");

  public Instant now = Instant.parse("2030-01-01T00:00:00Z");

  /** The feature gate MaxUnavailableStatefulSet. */
  boolean keepsMaxUnavailable;

  /** From here on a partition no longer says what the controller takes. */
  public boolean templateEditedByHand;

  /** Whether the PriorityClass high exists. No other does. */
  public boolean hasPriorityClass = true;

  /** Holds the gap of a recreate open: the creation of a set passes as a dry run alone. */
  boolean refusesSets;

  /**
   * As from Kubernetes 1.37, the controller of a Parallel set deletes all unavailable old pods at
   * once.
   */
  public boolean deletesUnavailablePods;

  /** How long a pod that is deleted takes to stop. */
  public Duration timeToStop = Duration.ZERO;

  /** The StatefulSet controller hears of nothing. */
  public boolean controllerLags;

  public final Set<String> lostNodes = new HashSet<>();

  /** By node; the value of its label zone. */
  public final Map<String, String> zones = new HashMap<>();

  /** Whether claims get volumes, and pods wait for those. */
  public boolean hasVolumes;

  /** Whether pods wait for {@link Nodes} to place them. */
  boolean hasNodes;

  /** What admission does to each claim that is created. */
  public UnaryOperator<ObjectNode> claimAdmission = claim -> claim;

  /** What admission does to each pod that is created. */
  public UnaryOperator<ObjectNode> podAdmission = pod -> pod;

  /** Whether kubelets report their containers' resources, as from Kubernetes 1.33. */
  public boolean resizesPods = true;

  /**
   * By pod, what its kubelet says to a resize in place of making it: Infeasible, Deferred, or
   * nothing at all if that is empty.
   */
  public final Map<String, String> resizeAnswers = new HashMap<>();

  /** The pods that crash, since a later release has converted their data. */
  Predicate<JsonNode> cannotReadItsData = pod -> false;

  /** The writes that a policy denies. */
  public Predicate<Request> denies = request -> false;

  /** As without the chart's migration.enabled. */
  public boolean volumesForbidden;

  /** 403 as without the chart's snapshots.enabled, and 404 as without the CRDs. */
  public int snapshotsAnswer = 200;

  /** As for a user's command, or after the right was taken from the running operator. */
  public boolean namespaceForbidden;

  /** The namespace is being deleted, and so takes no new object. */
  boolean namespaceEnds;

  /** Whether the namespace has the annotation that pauses its workloads. */
  public boolean frozen;

  private List<Boolean> namespaceState = List.of();
  private ObjectNode namespace = Json.object();

  /** As under a full quota. */
  public Predicate<JsonNode> refusesHelper = pod -> false;

  /** What admission does to each set that is written. */
  public UnaryOperator<JsonNode> admission = set -> set;

  private final NavigableMap<String, ObjectNode> objects = new TreeMap<>();
  private int versions;

  /** What an earlier release stored has that release's words, which status may quote. */
  private boolean loaded;

  /** Hears of each change. */
  interface Watcher {
    void changed(String path, JsonNode object, boolean deleted);
  }

  Watcher watcher = (path, object, deleted) -> {};

  /** The nodes that were asked for while the model has none of its own, as they were last told. */
  private final Map<String, ObjectNode> impliedNodes = new TreeMap<>();

  private List<Object> announcedNodes = List.of();

  /** Counts their changes, which are no part of {@link #changes}. */
  private int nodeVersions;

  @Override
  public JsonNode send(Request request) {
    if (!loaded) {
      MessageJudge.judge(request);
    }
    String path = request.path().replace("/status", "");
    if (volumesForbidden
        && (path.contains("/persistentvolumes/")
            || (path.contains("claims/") && request.method().equals("DELETE")))) {
      throw new ApiException(
          403, "Forbidden", path + " is forbidden: User \"refloat\" cannot do that");
    }
    if (snapshotsAnswer != 200 && path.contains("/volumesnapshot")) {
      throw new ApiException(snapshotsAnswer, "", path + " cannot be had");
    }
    if (request.method().equals("GET")) {
      return read(request);
    }
    if (denies.test(request)) {
      throw new ApiException(403, "Forbidden", "a policy denies it");
    }
    if (namespaceEnds && request.method().equals("POST")) {
      throw new ApiException(403, "Forbidden", "no new content, because it is being terminated");
    }
    if (request.method().equals("PATCH")
        && !request.body().at("/spec/resources").isMissingNode()
        && existing(path).at("/spec/storageClassName").asText().equals("fixed")) {
      throw new ApiException(403, "Forbidden", "only dynamically provisioned pvc can be resized");
    }
    if (path.endsWith("/eviction")) {
      boolean dryRun = request.query().containsKey("dryRun");
      String pod = path.replace("/eviction", "");
      boolean meant = isMeant(existing(pod), request);
      new Disruptions(this).admit(dryRun);
      if (!meant) {
        throw new ApiException(409, "Conflict", pod);
      }
      return dryRun ? request.body() : delete(pod, false);
    }
    if (path.endsWith("/resize")) {
      path = path.replace("/resize", "");
      new Resizing(this).admit(existing(path), request.body());
    }
    if (path.endsWith("/events")) {
      return request.body();
    }
    JsonNode body =
        request.body().path("kind").asText().equals("StatefulSet")
            ? admitted(request.body())
            : request.body();
    if (request.method().equals("POST")) {
      body = path.endsWith("pods") ? podAdmission.apply(Json.copy(body)) : body;
      body = path.endsWith("claims") ? claimAdmission.apply(Json.copy(body)) : body;
      path += "/" + body.at("/metadata/name").asText();
      String priorityClass = body.at("/spec/priorityClassName").asText();
      if (!priorityClass.isEmpty() && !(priorityClass.equals("high") && hasPriorityClass)) {
        throw new ApiException(
            403, "Forbidden", "no PriorityClass with name " + priorityClass + " was found");
      }
      if (Application.isHelper(body) && refusesHelper.test(body)) {
        throw new ApiException(403, "Forbidden", "no room for it");
      }
      if (refusesSets
          && body.path("kind").asText().equals("StatefulSet")
          && !request.query().containsKey("dryRun")) {
        throw new ApiException(403, "Forbidden", "a policy denies it");
      }
      if (objects.containsKey(path)) {
        throw new ApiException(409, "AlreadyExists", path);
      }
    } else {
      String expected =
          body.at(
                  request.method().equals("DELETE")
                      ? "/preconditions/resourceVersion"
                      : "/metadata/resourceVersion")
              .asText();
      if (!Meta.of(existing(path)).resourceVersion().equals(expected) && !expected.isEmpty()) {
        throw new ApiException(409, "Conflict", path);
      }
    }
    if (request.query().containsKey("dryRun")) {
      return request.method().equals("PATCH") ? Patches.apply(existing(path), request) : body;
    }
    return switch (request.method()) {
      case "POST" -> {
        ObjectNode created = Json.copy(body);
        created.withObjectProperty("metadata").put("namespace", NAMESPACE);
        yield put(path, created);
      }
      case "PUT" -> put(path, Yaml.merge(body, Json.copy(existing(path)).retain("status")));
      case "PATCH" -> put(path, Patches.apply(existing(path), request));
      default -> delete(path, body.path("propagationPolicy").asText().equals("Orphan"));
    };
  }

  /** Whether an eviction's precondition, if it has one, lets it take that pod. */
  static boolean isMeant(JsonNode pod, Request eviction) {
    String uid = Fields.uid(pod);
    return eviction.body().at("/deleteOptions/preconditions/uid").asText(uid).equals(uid);
  }

  private JsonNode admitted(JsonNode set) {
    ObjectNode admitted = Json.copy(admission.apply(set));
    if (!keepsMaxUnavailable && Fields.rolling(admitted) instanceof ObjectNode rolling) {
      rolling.remove("maxUnavailable");
    }
    return admitted;
  }

  private JsonNode read(Request request) {
    String path = request.path();
    String last = path.substring(path.lastIndexOf('/') + 1);
    if (path.equals(ApiType.NODE.in(""))) {
      return list(nodes().stream().filter(selectedBy(request)));
    }
    if (path.equals(ApiType.VOLUME.in(""))) {
      return list(volumes().stream());
    }
    if (path.equals(ApiType.STORAGE_CLASS.in(""))) {
      return Volumes.CLASSES;
    }
    if (path.equals(ApiType.SNAPSHOT_CLASS.in(""))) {
      return Snapshotter.CLASSES;
    }
    if (path.startsWith("/api/v1/nodes/") && !hasNodes) {
      return impliedNode(last);
    }
    if (path.equals(ApiType.NAMESPACE.at("", NAMESPACE))) {
      if (namespaceForbidden) {
        throw new ApiException(403, "Forbidden", "cannot get namespaces");
      }
      return namespace();
    }
    if (!path.endsWith("/" + NAMESPACE + "/" + last)) {
      return Optional.ofNullable(objects.get(path)).orElseThrow(() -> NOT_FOUND);
    }
    return list(under(path).stream().filter(selectedBy(request)));
  }

  private JsonNode list(Stream<ObjectNode> items) {
    ObjectNode list = Json.object().set("items", Json.array(items.toList()));
    list.putObject("metadata").put("resourceVersion", "" + versions);
    return list;
  }

  /** Tests change it through {@link #frozen} and {@link #namespaceEnds}. This tells the watch. */
  ObjectNode namespace() {
    List<Boolean> state = List.of(frozen, namespaceEnds);
    if (!state.equals(namespaceState)) {
      namespaceState = state;
      namespace = Json.object();
      ObjectNode meta =
          namespace
              .putObject("metadata")
              .put("name", NAMESPACE)
              .put("resourceVersion", "" + ++nodeVersions);
      meta.putObject("annotations").put(Keys.PAUSED, Boolean.toString(frozen));
      if (namespaceEnds) {
        meta.put("deletionTimestamp", now.toString());
      }
      watcher.changed(ApiType.NAMESPACE.at("", NAMESPACE), namespace, false);
    }
    return namespace;
  }

  private ObjectNode impliedNode(String name) {
    ObjectNode node = Json.object();
    ObjectNode meta = node.putObject("metadata").put("name", name);
    if (zones.containsKey(name)) {
      meta.putObject("labels").put("zone", zones.get(name));
    }
    node.withArray("/status/conditions")
        .addObject()
        .put("type", "Ready")
        .put("status", lostNodes.contains(name) ? "Unknown" : "True");
    ObjectNode last = impliedNodes.get(name);
    meta.set("resourceVersion", last == null ? null : last.at("/metadata/resourceVersion"));
    if (!node.equals(last)) {
      meta.put("resourceVersion", "" + ++nodeVersions);
      impliedNodes.put(name, node);
      watcher.changed(ApiType.NODE.at("", name), node, false);
    }
    return node;
  }

  /**
   * Tests change those nodes through {@link #lostNodes} and {@link #zones}, of which no watch hears
   * by itself.
   */
  void announceNodes() {
    List<Object> state = List.of(Set.copyOf(lostNodes), Map.copyOf(zones));
    if (!state.equals(announcedNodes)) {
      announcedNodes = state;
      List.copyOf(impliedNodes.keySet()).forEach(this::impliedNode);
    }
  }

  private static Predicate<JsonNode> selectedBy(Request list) {
    Predicate<Map<String, String>> labels =
        Selector.matcherOf(list.query().getOrDefault("labelSelector", ""));
    String fields = list.query().getOrDefault("fieldSelector", "");
    return object ->
        (fields.isEmpty() || fields.equals("metadata.name=" + Fields.name(object)))
            && labels.test(Json.strings(labelsOf(object)));
  }

  private static JsonNode labelsOf(JsonNode object) {
    return object.path("metadata").path("labels");
  }

  public static ObjectNode object(String apiVersion, String kind, String name) {
    ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    object
        .putObject("metadata")
        .put("namespace", NAMESPACE)
        .put("name", name)
        .putObject("labels")
        .put("app", "db");
    return object;
  }

  /** The set's, and not the stranger's. */
  public List<ObjectNode> pods() {
    return podsOf("db");
  }

  List<ObjectNode> podsOf(String set) {
    String prefix = ApiType.POD.at(NAMESPACE, set + "-");
    // The colon follows the digits.
    return objects.subMap(prefix + "0", prefix + ":").values().stream()
        .filter(pod -> Fields.name(pod).lastIndexOf('-') == set.length())
        .toList();
  }

  List<ObjectNode> nodes() {
    return under(ApiType.NODE.in(""));
  }

  List<ObjectNode> volumes() {
    return under(ApiType.VOLUME.in(""));
  }

  public Optional<ObjectNode> volume(String name) {
    return Optional.ofNullable(objects.get(ApiType.VOLUME.at("", name)));
  }

  public List<ObjectNode> helpers() {
    return all(ApiType.POD).stream().filter(Application::isHelper).toList();
  }

  public static ObjectNode withOwner(JsonNode object, JsonNode owner) {
    ObjectNode changed = Json.copy(object);
    changed.withArray("/metadata/ownerReferences").add(owner);
    return changed;
  }

  public static ObjectNode withoutOwner(JsonNode object, String uid) {
    ObjectNode changed = Json.copy(object);
    changed
        .withArray("/metadata/ownerReferences")
        .removeIf(owner -> owner.path("uid").asText().equals(uid));
    return changed;
  }

  ObjectNode existing(String path) {
    return Optional.ofNullable(objects.get(path))
        .orElseThrow(() -> new ApiException(404, "NotFound", path));
  }

  public Optional<ObjectNode> get(ApiType type, String name) {
    return Optional.ofNullable(objects.get(type.at(NAMESPACE, name)));
  }

  public List<ObjectNode> all(ApiType type) {
    return under(type.in(NAMESPACE));
  }

  public List<ObjectNode> all() {
    return List.copyOf(objects.values());
  }

  private List<ObjectNode> under(String collection) {
    return List.copyOf(objects.subMap(collection + "/", collection + "0").values());
  }

  public ObjectNode put(JsonNode object) {
    return put(Cluster.path(object), Json.copy(object));
  }

  private ObjectNode put(String path, ObjectNode object) {
    ObjectNode before = objects.get(path);
    if (object.equals(before)) {
      return before;
    }
    ObjectNode meta = object.withObjectProperty("metadata").put("resourceVersion", "" + ++versions);
    if (before == null) {
      meta.put("uid", "uid-" + versions)
          .put("generation", 1)
          .put("creationTimestamp", now.toString());
    } else if (!object.path("spec").equals(before.path("spec"))) {
      meta.put("generation", meta.path("generation").asInt() + 1);
    }
    boolean gone =
        (path.contains("/controllerrevisions/") || path.contains("/configmaps/"))
            && Fields.deleting(object)
            && meta.path("finalizers").isEmpty();
    if (gone) {
      objects.remove(path);
    } else {
      objects.put(path, object);
    }
    watcher.changed(path, object, gone);
    return object;
  }

  /** Marks it; the model's kubelet or collector removes it later. */
  public ObjectNode delete(String path, boolean orphan) {
    ObjectNode object = existing(path).deepCopy();
    object.withObjectProperty("metadata").put("deletionTimestamp", now.toString());
    if (orphan) {
      object.withObjectProperty("metadata").putArray("finalizers").add("orphan");
    }
    ObjectNode marked = put(path, object);
    return marked;
  }

  public void remove(JsonNode object) {
    ObjectNode last = objects.remove(Cluster.path(object));
    if (last != null) {
      ObjectNode gone = last.deepCopy();
      gone.withObjectProperty("metadata").put("resourceVersion", "" + ++versions);
      watcher.changed(Cluster.path(object), gone, true);
    }
  }

  /** In place of all that it has, with their UIDs and versions. */
  public void load(Map<String, ObjectNode> byPath, Instant time) {
    objects.clear();
    objects.putAll(byPath);
    versions = 1_000_000;
    loaded = true;
    now = time;
  }

  Store copy() {
    Store copy = new Store();
    copy.objects.putAll(objects);
    copy.versions = versions;
    copy.lostNodes.addAll(lostNodes);
    return copy;
  }

  public int changes() {
    return versions;
  }
}
