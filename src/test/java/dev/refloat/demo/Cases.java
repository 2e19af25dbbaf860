package dev.refloat.demo;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Await;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The stories behind {@link Case}. Each finding is read off the cluster. */
record Cases(Stage stage, Containers containers, boolean managed, Consumer<String> progress) {
  /** How long a native object is given to help itself. */
  private static final Duration NATIVE_CHANCE = Duration.ofSeconds(8);

  Finding badRelease() {
    Spec plain = containers.serving(Spec.statefulSet(name("release")));
    App app =
        start(
            managed
                ? plain
                    .spec("recovery: {autoRollback: true}")
                    .rollout(
                        "checks: [{name: serves, httpGet: {path: /health, port: 18080},"
                            + " failureLimit: 1}]")
                : plain);
    List<String> data = containers.data(stage, app);

    progress.accept("applying a release that passes its readiness probe, and fails requests");
    app.edit(containers::sick);
    app.await(
        "to end its rollout",
        () -> app.isReady() || (managed && app.reason().equals("RolledBack") && isWhole(app)));

    long reached = app.replacedPods().stream().distinct().count();
    return app.isReady()
        ? new Finding(
            false,
            "it reached %d of 3 pods, and the rollout counts as a success".formatted(reached))
        : keeping(
            data,
            app,
            reached == 1,
            "it reached %d of 3 pods, failed its check and was rolled back".formatted(reached));
  }

  private static boolean isWhole(App app) {
    Child set = Child.of(Kind.STATEFUL_SET, app.child());
    return set.countsAllAvailable()
        && app.all(ApiType.POD).stream()
            .map(Pod::of)
            .allMatch(pod -> pod.ready() && ((StatefulSet) set).hasUpdateRevision(pod));
  }

  Finding badConfig() {
    App app = start(Spec.statefulSet(name("config")).replicas(1));
    List<String> data = containers.data(stage, app);
    String pod = app.name() + "-0";
    progress.accept("applying a bad config");
    app.edit(containers::misconfigured).awaitBroken(pod);
    progress.accept("the pod crashes; applying the corrected config");
    app.edit(spec -> containers.version(spec, 2));
    if (!Await.within(patience(), app::isReady)) {
      return new Finding(
          false,
          "%d s after the fix, the pod %s"
              .formatted(
                  patience().toSeconds(), app.pod(pod).map(Pod::trouble).orElse("is missing")));
    }
    return keeping(data, app, true, "the broken pod was replaced and is Ready");
  }

  Finding versionInClaimLabels() {
    App app = start(chart(Spec.statefulSet(name("chart")).replicas(2), "db-1.0"));
    List<String> data = containers.data(stage, app);
    progress.accept("upgrading the chart from db-1.0 to db-1.1");
    try {
      app.edit(spec -> chart(spec, "db-1.1")).awaitReady();
    } catch (ApiException e) {
      return new Finding(
          false,
          "the upgrade is refused: "
              + e.words().replaceAll("other than .* are", "other than ... are"));
    }
    List<String> labels =
        app.all(ApiType.CLAIM).stream()
            .map(claim -> Meta.of(claim).labels().get("helm.sh/chart"))
            .toList();
    int restarted = app.replacedPods().size();
    return keeping(
        data,
        app,
        labels.equals(List.of("db-1.1", "db-1.1")) && restarted == 0,
        "upgraded; claims are labelled %s, %d pods restarted".formatted(labels, restarted));
  }

  Finding untypedStrategy() {
    App app =
        start(
            Spec.statefulSet(name("strategy"))
                .spec("updateStrategy: {rollingUpdate: {partition: 2, maxUnavailable: 2}}"));
    List<String> data = containers.data(stage, app);
    progress.accept("rolling out with partition: 2 and maxUnavailable: 2");
    app.edit(spec -> containers.version(spec, 2)).awaitReady();
    boolean partitioned = app.replacedPods().equals(List.of(app.name() + "-2"));
    boolean kept = app.child().at("/spec/updateStrategy/rollingUpdate").has("maxUnavailable");
    boolean warned =
        managed
            && app.status().warnings().stream()
                .anyMatch(warning -> warning.message().contains("maxUnavailable"));
    String fate =
        kept
            ? "kept"
            : warned ? "dropped by the server, and status warns of it" : "dropped without a word";
    return keeping(
        data,
        app,
        partitioned && (kept || warned),
        "partition %s; maxUnavailable %s".formatted(partitioned ? "held" : "ignored", fate));
  }

  Finding misspeltPriorityClass() {
    App app = start(Spec.statefulSet(name("priority")).replicas(2));
    List<String> data = containers.data(stage, app);
    progress.accept("setting priorityClassName: hihg");
    app.edit(
        spec ->
            managed ? spec.spec("priorityClassName: hihg") : spec.pod("priorityClassName: hihg"));
    Supplier<String> said =
        () -> (managed ? app.resource() : app.child()).path("status").toString();
    Await.within(patience(), () -> said.get().contains("hihg") || !app.replacedPods().isEmpty());
    // If the edit reached the set, its controller deletes a pod before it reports the generation.
    Await.within(patience(), () -> Child.of(Kind.STATEFUL_SET, app.child()).observed());
    Matcher cause =
        Pattern.compile("no PriorityClass with name hihg was found").matcher(said.get());
    boolean explained = cause.find();
    int lost = app.replacedPods().size();
    String seen =
        "%d of 2 pods lost; status says %s"
            .formatted(lost, explained ? "\"" + cause.group() + "\"" : "nothing of it");
    return lost > 0 ? new Finding(false, seen) : keeping(data, app, explained, seen);
  }

  Finding deploymentNeverDips() {
    App app =
        start(
            Spec.deployment(name("web"))
                .spec("strategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}"));
    progress.accept("rolling out with maxUnavailable: 0 and maxSurge: 1");
    app.edit(spec -> containers.version(spec, 2)).awaitReady();
    int replaced = app.replacedPods().size();
    int fewest = app.fewestReady();
    return new Finding(
        replaced == 3 && fewest == 3,
        "%d pods replaced, never fewer than %d of 3 Ready".formatted(replaced, fewest));
  }

  /** A member answers its check only once its data is elsewhere, and its claim goes with it. */
  Finding scaleDown() {
    Spec plain =
        containers.serving(Spec.statefulSet(name("members")).policy("Parallel").deletingClaims());
    Spec first =
        containers.sick(
            containers.version(
                managed
                    ? plain.rollout(
                        "{membership: {}, checks: [{name: drained, when: Before, httpGet: {path:"
                            + " /health, port: 18080}, intervalSeconds: 1}]}")
                    : plain,
                1));
    App app = stage.running(managed ? first : first.asNative());
    progress.accept("scaling from 3 to 1 while no member is drained");
    app.edit(spec -> spec.replicas(1));
    app.await(
        "to be scaled or held",
        () -> app.isReady() || (managed && app.reason().equals("CheckFailing")));
    int undrained = app.replacedPods().size();
    if (undrained > 0) {
      return new Finding(
          false,
          "%d members went before they were drained, and their volumes with them"
              .formatted(undrained));
    }
    progress.accept("held; draining the two highest members");
    List.of(1, 2).forEach(ordinal -> containers.cure(stage, app.name() + "-" + ordinal));
    List<String> gone = app.awaitReady().replacedPods();
    return new Finding(
        gone.equals(List.of(app.name() + "-2", app.name() + "-1")),
        "no member went until it was drained; then %d did, one at a time".formatted(gone.size()));
  }

  Finding moreMemory() {
    Spec plain = Spec.statefulSet(name("memory")).policy("Parallel").sized("10m", "64Mi");
    App app = start(managed ? plain.rollout("inPlace: true") : plain);
    List<String> data = containers.data(stage, app);
    progress.accept("raising the memory from 64Mi to 128Mi");
    app.edit(spec -> spec.sized("10m", "128Mi")).awaitReady();
    long larger =
        app.all(ApiType.POD).stream()
            .map(pod -> pod.at("/status/containerStatuses/0/resources/limits/memory").asText())
            .filter("128Mi"::equals)
            .count();
    int restarted = app.replacedPods().size();
    String seen = "%d of 3 pods run with 128Mi, %d pods restarted".formatted(larger, restarted);
    return keeping(data, app, larger == 3 && restarted == 0, seen);
  }

  /** Only the ConfigMap is edited. Then a pod that the edit has not reached is lost. */
  Finding badConfigMap() {
    String name = name("settings");
    String configMap =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}, data: {CONFIG: %s}}";
    stage.apply(configMap.formatted("good"));
    Spec plain =
        containers
            .version(Spec.statefulSet(name).policy("Parallel"), 1)
            .container(
                "env: [{name: CONFIG, valueFrom: {configMapKeyRef: {name: %s, key: CONFIG}}}]"
                    .formatted(name));
    App app =
        stage.running(
            managed
                ? plain
                    .rollout("configMaps: [%s]".formatted(name))
                    .spec("{progressDeadlineSeconds: 5, recovery: {autoRollback: true}}")
                : plain.asNative());
    List<String> data = containers.data(stage, app);

    progress.accept("editing the ConfigMap to a value on which the program crashes");
    stage.apply(configMap.formatted("bad"));
    if (managed) {
      app.await("to be rolled back", () -> app.reason().equals("RolledBack") && isWhole(app));
    }
    long reached = app.replacedPods().stream().distinct().count();

    progress.accept("deleting another pod, as a drain would");
    String lost = name + "-0";
    app.lose(lost)
        .await(
            "to have " + lost + " start or crash",
            () -> app.pod(lost).filter(pod -> pod.ready() || pod.fails()).isPresent());
    if (app.pod(lost).filter(Pod::ready).isEmpty()) {
      return new Finding(
          false, "nothing shows until a pod restarts; it then crashes, with no rollout to undo");
    }
    return keeping(
        data,
        app,
        reached == 1,
        "it reached %d of 3 pods and was rolled back; a pod that restarts has the old value"
            .formatted(reached));
  }

  private String name(String app) {
    return app + (managed ? "-refloat" : "-native");
  }

  private App start(Spec spec) {
    Spec first = containers.version(spec, 1);
    App app = stage.running(managed ? first : first.asNative());
    progress.accept("running");
    return app;
  }

  private Duration patience() {
    return managed ? Await.PATIENCE : NATIVE_CHANCE;
  }

  private static Spec chart(Spec spec, String version) {
    return spec.claim("metadata: {labels: {helm.sh/chart: %s}}".formatted(version));
  }

  private Finding keeping(List<String> data, App app, boolean good, String seen) {
    boolean kept = !data.isEmpty() && data.equals(containers.data(stage, app));
    return new Finding(good && kept, seen + (kept ? "; volumes kept" : "; VOLUMES CHANGED"));
  }
}
