package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.State;
import dev.refloat.api.Workload;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.operator.Pass;
import dev.refloat.operator.execute.Calls;
import dev.refloat.operator.report.Metrics;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * One Deployment's world. Each write that lets Kubernetes take its pods, and each Ready, is judged
 * against the model's true state.
 */
public final class DeploymentWorld {
  private static final ApiType RESOURCE = ApiType.resource(Kind.DEPLOYMENT);
  private static final Metrics METRICS = new Metrics();
  private static final String CLAIM = DeploymentJudge.CLAIM;

  public final Store store = new Store();
  public final ModelWatches watches = new ModelWatches(store);
  public final UserCommands user = new UserCommands(store, Kind.DEPLOYMENT);

  /** How many writes have let Kubernetes take a pod. */
  public int rolloutsLetGo;

  /** The most pods that a release without an approval has had, extra pods included. */
  public int mostUnapproved;

  /** For a judge that must see every state that the operator leaves. */
  public Runnable afterWrite = () -> {};

  private final DeploymentController controller = new DeploymentController(store);
  private final GarbageCollector collector = new GarbageCollector(store);
  private final Kubelet kubelet = new Kubelet(store);
  public final Application app = new Application(store);
  private final DeploymentJudge judge = new DeploymentJudge(store);
  private Spec spec =
      Spec.deployment("db")
          .metadata("namespace: " + Store.NAMESPACE)
          .spec("strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}")
          .pod("volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]".formatted(CLAIM));

  private Instant operatorStarted = Instant.MIN;
  private int requestsLeft;
  private Calls calls = new Calls(app::ask);

  /** Rolled out. */
  public DeploymentWorld(UnaryOperator<Spec> first) {
    spec = first.apply(spec);
    restoreClaim();
    new ConfigMaps(store).set("first");
    store.put(spec.object());
    assertThat(settle()).as(this::message).isTrue();
  }

  public DeploymentWorld edit(UnaryOperator<Spec> change) {
    Spec before = spec;
    spec = change.apply(spec);
    World.EDITS.get().add(spec.equals(before) ? 0 : 1);
    ObjectNode resource = resource().deepCopy();
    resource.set("spec", spec.object().path("spec"));
    Json.assign(
        resource.withObjectProperty("metadata"),
        "annotations",
        spec.object().at("/metadata/annotations"));
    store.put(resource);
    return this;
  }

  /** As the command does it, if status asks for an approval of the latest spec. */
  public DeploymentWorld approve() {
    judge
        .noteApproval()
        .ifPresent(
            approval ->
                edit(
                    last ->
                        last.metadata(
                            "annotations: {refloat.dev/approved: '%s'}".formatted(approval))));
    return this;
  }

  public DeploymentWorld deleteClaim() {
    store.get(ApiType.CLAIM, CLAIM).ifPresent(claim -> store.delete(Cluster.path(claim), false));
    return this;
  }

  /** What a person does about a claim that is being deleted. */
  public DeploymentWorld restoreClaim() {
    if (store.get(ApiType.CLAIM, CLAIM).filter(claim -> !Fields.deleting(claim)).isEmpty()) {
      store.get(ApiType.CLAIM, CLAIM).ifPresent(store::remove);
      store.put(Store.object("v1", "PersistentVolumeClaim", CLAIM));
    }
    return this;
  }

  public DeploymentWorld crashPod(int which) {
    controller.pods().stream()
        .skip(which)
        .findFirst()
        .ifPresent(pod -> kubelet.behave(pod, Spec.CRASHING));
    return this;
  }

  public DeploymentWorld losePod(int which) {
    controller.pods().stream()
        .skip(which)
        .findFirst()
        .ifPresent(pod -> store.delete(Cluster.path(pod), false));
    return this;
  }

  /** Kubernetes goes on for that time with no operator, and then a new one starts. */
  public DeploymentWorld operatorDown(Duration time) {
    kubernetes().elapse(time).kubernetes();
    operatorStarted = store.now;
    return this;
  }

  public DeploymentWorld elapse(Duration time) {
    store.now = store.now.plus(time);
    return this;
  }

  /** A pass of an operator that dies before the given request. */
  public DeploymentWorld passDyingAt(int request) {
    requestsLeft = request;
    watches.deliver();
    try {
      new Pass(
              this::send,
              () -> store.now,
              METRICS,
              calls,
              "",
              watches.cache(),
              new Pass.Scheduling(
                  Optional.empty(), subject -> {}, () -> false, subject -> operatorStarted))
          .run(Kind.DEPLOYMENT, Store.NAMESPACE, "db");
    } catch (ApiException e) {
      assertThat(e.code()).as(e.words()).isEqualTo(ApiException.NO_ANSWER);
      watches.restart();
      calls = new Calls(app::ask);
    }
    return this;
  }

  public DeploymentWorld pass() {
    return passDyingAt(Integer.MAX_VALUE);
  }

  public DeploymentWorld kubernetes() {
    controller.sync();
    collector.catchUp();
    collector.collect();
    kubelet.run();
    // Those of a step run the application, unlike other helper pods.
    store.pods().stream()
        .filter(pod -> Application.isHelper(pod) && !pod.has("status"))
        .forEach(pod -> kubelet.behave(pod, new ConfigMaps(store).actsAs(pod)));
    app.run();
    store.all(ApiType.REPLICA_SET).stream()
        .filter(set -> Application.isHelper(set) && store.get(RESOURCE, "db").isEmpty())
        .forEach(set -> store.delete(Cluster.path(set), false));
    mostUnapproved = Math.max(mostUnapproved, judge.unapprovedPods());
    return this;
  }

  /** As Reloader or kubectl rollout restart does. */
  public DeploymentWorld reload(String hash) {
    store
        .get(DeploymentController.DEPLOYMENT, "db")
        .ifPresent(
            live ->
                store.put(
                    Yaml.merge(
                        live,
                        Yaml.parse(
                            "spec: {template: {metadata: {annotations: {settings: '%s'}}}}"
                                .formatted(hash)))));
    return this;
  }

  public List<ObjectNode> ownPods() {
    return controller.pods();
  }

  public List<ObjectNode> extraPods() {
    return store.pods().stream()
        .filter(pod -> Application.isHelper(pod) && !Fields.deleting(pod))
        .toList();
  }

  public String reason() {
    return workload().status().condition(State.Ready).orElseThrow().reason();
  }

  public DeploymentWorld rounds(int count) {
    for (int round = 0; round < count; round++) {
      pass().kubernetes();
    }
    return this;
  }

  /** Gives each approval that is asked for. Returns whether the resource became Ready. */
  public boolean settle() {
    for (int round = 0; round < 60 && (round == 0 || !workload().isReady()); round++) {
      rounds(1).approve().elapse(Duration.ofSeconds(1));
    }
    return workload().isReady();
  }

  public List<String> images() {
    return controller.pods().stream().map(Fields::image).toList();
  }

  public Workload workload() {
    return Workload.of(Kind.DEPLOYMENT, resource());
  }

  public String message() {
    return String.valueOf(workload().status().condition(State.Ready));
  }

  private JsonNode send(Request request) {
    if (--requestsLeft <= 0) {
      throw new ApiException(ApiException.NO_ANSWER, "", "never sent");
    }
    watches.deliver();
    Optional<ObjectNode> before = store.get(DeploymentController.DEPLOYMENT, "db");
    Workload was = workload();
    JsonNode answer = store.send(request);
    before
        .filter(old -> request.method().equals("PUT") && !old.equals(deployment()))
        .filter(judge::judgeUpdate)
        .ifPresent(any -> rolloutsLetGo++);
    if (workload().isReady() && !was.isReady()) {
      judge.judgeReady();
    }
    if (!request.method().equals("GET")) {
      afterWrite.run();
    }
    return answer;
  }

  private ObjectNode resource() {
    return store.get(RESOURCE, "db").orElseThrow();
  }

  public ObjectNode deployment() {
    return store.get(DeploymentController.DEPLOYMENT, "db").orElseThrow();
  }
}
