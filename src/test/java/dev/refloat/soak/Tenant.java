package dev.refloat.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.cluster.StandInDisks;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.model.ConfigMaps;
import dev.refloat.model.Fields;
import dev.refloat.model.Mirror;
import dev.refloat.soak.Tally.Section;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The user of one workload that has many features at once. For one thread to use. */
final class Tenant {
  private static final List<UserAction> ACTIONS =
      Stream.of(UserAction.values())
          .flatMap(action -> Collections.nCopies(action.weight, action).stream())
          .toList();

  /** Some edits overtake the last at once, some in its middle, and some wait for its end. */
  private static final List<Integer> WRITES_BETWEEN_ACTIONS =
      List.of(0, 2, 4, 7, 10, 15, 20, 30, 45, 70, 400);

  /** About so many come between an edit and the return of its first pod. */
  private static final int WRITES_OF_A_RESTART = 45;

  final String namespace;
  final String name;
  final Mirror mirror;

  private final Cluster cluster;
  private final StandInDisks disks;
  private final Random dice;
  private final Tally tally;
  private final Mirror.Log log;
  private final List<Spec> wereReady = new ArrayList<>();
  private Spec spec;
  private long generation;
  private int releases;
  private String config = "first";
  private boolean frozen;
  private final AtomicInteger edits = new AtomicInteger();

  Tenant(LocalCluster local, String namespace, Spec first, long seed, Tally tally, Mirror.Log log) {
    this.cluster = local.cluster();
    this.disks = local.disks();
    this.namespace = namespace;
    this.name = first.name();
    this.spec = first.metadata("namespace: " + namespace);
    this.dice = new Random(seed);
    this.tally = tally;
    this.log = log;
    this.mirror = new Mirror(first.kind(), name, log);
  }

  void begin() {
    if (has("configMaps")) {
      apply(Manifests.configMap(namespace, config));
    }
    apply();
    Patience.until(this + " to start", this::isReady);
    wereReady.add(spec);
    mirror.beginJudging();
  }

  /** Acts until it has made an edit, which changes the resource or its ConfigMap. */
  void playAnEdit() {
    for (boolean edited = false; !edited; ) {
      UserAction action = ACTIONS.get(dice.nextInt(ACTIONS.size()));
      int choice = dice.nextInt(120);
      int writes = WRITES_BETWEEN_ACTIONS.get(dice.nextInt(WRITES_BETWEEN_ACTIONS.size()));
      // Else most of a run would be spent in a hold.
      if (dice.nextBoolean() || writes > 30) {
        heal();
      }
      List<Object> before = List.of(spec.object().path("spec"), config, isPaused());
      play(action, choice);
      edited = !before.equals(List.of(spec.object().path("spec"), config, isPaused()));
      if (edited) {
        edits.incrementAndGet();
        tally.count(Section.EDITS, spec.kind().nativeKind() + " " + action, toString());
      }
      awaitWrites(edited ? writes : writes / 3);
    }
  }

  int edits() {
    return edits.get();
  }

  private void play(UserAction action, int choice) {
    boolean isSet = spec.kind() == Kind.STATEFUL_SET;

    switch (action) {
      case RELEASE -> edit(last -> last.image("app:r" + ++releases));
      case BAD_RELEASE -> edit(last -> last.image(choice % 2 == 0 ? Spec.SICK : Spec.CRASHING));
      case SCALE -> edit(last -> last.replicas(choice % 10 == 0 ? 0 : 1 + choice % 4));
      case RESIZE -> edit(last -> isSet ? last.sized(100 + ++releases + "m", "64Mi") : last);
      case CONFIG -> configure(choice % 8 == 0 ? ConfigMaps.BAD : "mode-" + choice % 5);
      case MOVE_DATA ->
          edit(
              last ->
                  !isSet
                      ? last
                      : choice % 2 == 0
                          ? last.size(1 + choice / 2 % 3 + "Gi")
                          : last.claim(
                              "spec: {storageClassName: %s}"
                                  .formatted(choice % 4 == 1 ? "fixed" : "standard")));
      case RECREATE ->
          edit(
              last ->
                  isSet
                      ? last.policy(choice % 2 == 0 ? "Parallel" : "OrderedReady")
                      : last.spec(
                          "selector: {matchLabels: {tier: %s}}"
                              .formatted(choice % 2 == 0 ? "front" : "null")));
      case UNDO ->
          edit(
              last ->
                  last.container(
                      wereReady
                          .get(wereReady.size() - 1)
                          .object()
                          .at("/spec/template/spec/containers/0")
                          .toString()));
      case PAUSE -> edit(last -> last.paused(!isPaused()));
      case FREEZE -> freeze(!frozen);
      case ABORT -> command("abort", target());
      case RESTORE -> releaseAndRestore();
      case RESEED -> reseed(name + "-" + choice % 3);
      case LOSE_POD -> losePod(choice);
      case ELECT ->
          mirror.change(
              app -> {
                app.leaders.clear();
                app.leaders.add("db-" + choice % 4);
              });
      case SICKEN -> mirror.change(app -> app.sick.add("db-" + choice % 4));
      case BREAK_HOOK ->
          mirror.change(app -> app.failingHooks.add(choice % 2 == 0 ? "leave" : "join"));
    }
  }

  /**
   * The next action comes after so many writes of the workload, or at its verdict if that is first.
   */
  private void awaitWrites(int writes) {
    long until = mirror.writes() + writes;
    if (!comesTo(() -> mirror.writes() >= until || hasVerdict())) {
      log.violated("it is neither Ready nor Stalled long after its deadline: " + says());
    } else if (isReady()) {
      wereReady.add(spec);
    }
  }

  /** A move of several pods under faults takes long, so it waits on while pods come and go. */
  private boolean comesTo(BooleanSupplier condition) {
    for (int waits = 0; waits < SoakedSet.MOST_WAITS; waits++) {
      List<String> before = podUids();
      if (Patience.suffices(() -> approveAnd(condition))) {
        return true;
      }
      if (podUids().equals(before)) {
        return false;
      }
    }
    return false;
  }

  /** Those of the whole group, since a set rightly waits while the other one rolls. */
  private List<String> podUids() {
    return mirror
        .group()
        .flatMap(
            set ->
                set.read(world -> world.store.pods().stream().map(Fields::uid).toList()).stream())
        .toList();
  }

  private boolean approveAnd(BooleanSupplier condition) {
    String given = spec.object().at("/metadata/annotations").path("refloat.dev/approved").asText();
    mirror
        .approve()
        .filter(approval -> !approval.equals(given))
        .ifPresent(
            approval -> {
              edit(
                  last ->
                      last.metadata(
                          "annotations: {refloat.dev/approved: '%s'}".formatted(approval)));
              tally.count(Section.WORK, "approvals", toString());
            });
    return condition.getAsBoolean();
  }

  private boolean hasVerdict() {
    JsonNode resource = mirror.resource();
    return resource.at("/status/observedGeneration").asLong() >= generation
        && (frozen
            || Fields.annotated(resource, "paused")
            || resource.at("/status/conditions/0/reason").asText().equals("AwaitingGroup")
            || resource
                .at("/status/conditions")
                .valueStream()
                .anyMatch(
                    condition ->
                        Set.of("Ready", "Stalled").contains(condition.path("type").asText())
                            && condition.path("status").asText().equals("True")));
  }

  private boolean isReady() {
    JsonNode status = mirror.resource().path("status");
    return status.path("observedGeneration").asLong() >= generation
        && status.at("/conditions/0/status").asText().equals("True");
  }

  private String says() {
    JsonNode ready = mirror.resource().at("/status/conditions/0");
    return ready.path("reason").asText() + ": " + ready.path("message").asText();
  }

  /** Whatever came before, a good release must arrive and leave nothing behind. */
  void endWithGoodRelease() {
    heal();
    configure("last");
    edit(last -> last.replicas(3).image("app:final").spec("progressDeadlineSeconds: 600"));
    if (!comesTo(() -> isReady() && leftovers().isEmpty())) {
      log.violated("a good release does not arrive: " + says() + " " + leftovers());
    }
    tally.count(
        Section.ENDINGS, mirror.resource().at("/status/conditions/0/reason").asText(), toString());
  }

  private List<String> leftovers() {
    return mirror.read(world -> Leftovers.of(world, spec));
  }

  private void heal() {
    mirror.change(
        app -> {
          app.sick.clear();
          app.failingHooks.clear();
        });
    freeze(false);
    if (isPaused()) {
      spec = spec.paused(false);
      apply();
    }
  }

  private void freeze(boolean freezes) {
    if (frozen != freezes) {
      frozen = freezes;
      SoakedSet.persist(
          () ->
              cluster.apply(
                  "{apiVersion: v1, kind: Namespace, metadata: {name: %s, annotations: {refloat.dev/paused: '%s'}}}"
                      .formatted(namespace, freezes)));
      tally.count(Section.WORK, "freezes and thaws", toString());
    }
  }

  private void configure(String mode) {
    if (has("configMaps")) {
      config = mode;
      apply(Manifests.configMap(namespace, mode));
    }
  }

  private void releaseAndRestore() {
    if (spec.object().at("/spec/storage").has("snapshots")) {
      edit(last -> last.image("app:r" + ++releases));
      awaitWrites(WRITES_OF_A_RESTART);
      disks.allowRestores(namespace);
      command("abort", target(), "--restore", "--force");
      awaitWrites(WRITES_OF_A_RESTART);
    }
  }

  private void reseed(String pod) {
    if (spec.kind() == Kind.STATEFUL_SET) {
      boolean wasAllowed = disks.allowReseed(namespace, "data-" + pod, true);
      Cli reseed = command("reseed", pod, "--force");
      // With the server away, the request may have been written all the same.
      if (reseed.exitCode() != 0 && !reseed.err().contains("no answer")) {
        disks.allowReseed(namespace, "data-" + pod, wasAllowed);
      }
      awaitWrites(WRITES_OF_A_RESTART);
    }
  }

  private String target() {
    return (spec.kind() == Kind.STATEFUL_SET ? "msts/" : "mdeploy/") + name;
  }

  /** It may well refuse, as when there is nothing to abort. */
  private Cli command(String... words) {
    Stream<String> where =
        Stream.of("-n", namespace, "--kubeconfig", cluster.kubeconfig().toString());
    Cli ended = Cli.offline("", Stream.concat(Stream.of(words), where).toArray(String[]::new));
    tally.count(
        Section.WORK,
        "the command %s%s, exit code %d"
            .formatted(words[0], words.length > 2 ? " " + words[2] : "", ended.exitCode()),
        this + " " + ended.err().strip());
    if (ended.exitCode() == 2) {
      log.violated("a wrong flag: " + ended.err());
    }
    return ended;
  }

  private void losePod(int choice) {
    List<JsonNode> pods = pods();
    if (!pods.isEmpty()) {
      lose(pods.get(choice % pods.size()));
    }
  }

  /** Any thread may call it. No trial, check or copy pod is among them. */
  List<JsonNode> pods() {
    List<JsonNode> pods = new ArrayList<>();
    SoakedSet.persist(() -> pods.addAll(cluster.api().list(ApiType.POD, namespace, "app=" + name)));
    return pods.stream().filter(pod -> !Fields.deleting(pod)).toList();
  }

  /** Any thread may call it. */
  void lose(JsonNode pod) {
    mirror.willEnd(Fields.uid(pod), Mirror.Ender.USER);
    JsonNode options = Yaml.parse("preconditions: {uid: '%s'}".formatted(Fields.uid(pod)));
    SoakedSet.persist(
        () -> {
          try {
            cluster
                .api()
                .send(
                    new Request(
                        "DELETE",
                        ApiType.POD.at(namespace, Fields.name(pod)),
                        Map.of(),
                        "application/json",
                        options));
          } catch (ApiException e) {
            if (e.code() != 404 && e.code() != 409) {
              throw e;
            }
          }
        });
    tally.count(Section.WORK, "lost pods", this + " " + Fields.name(pod));
  }

  private boolean isPaused() {
    return Fields.annotated(spec.object(), "paused");
  }

  private boolean has(String feature) {
    return spec.object().at("/spec/rollout").has(feature);
  }

  private void edit(UnaryOperator<Spec> change) {
    Spec before = spec;
    spec = change.apply(spec);
    if (!spec.equals(before)) {
      apply();
    }
  }

  private void apply() {
    SoakedSet.persist(
        () -> generation = cluster.apply(spec.object()).at("/metadata/generation").asLong());
  }

  private void apply(JsonNode object) {
    SoakedSet.persist(() -> cluster.apply(object));
  }

  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
