package dev.refloat.cli;

import static dev.refloat.fixture.Spec.GOOD;
import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Row;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.render.Reapplied;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What plan says is what the operator then does. */
class PlanIT extends ClusterTest {
  private Cli plan(Spec spec, String... more) {
    return Cli.reading(
        Json.write(spec.object()),
        stage,
        Stream.concat(Stream.of("plan", "-f", "-"), Stream.of(more)).toArray(String[]::new));
  }

  private JsonNode forecast(Spec spec) {
    Cli plan = plan(spec, "-o", "json");
    JsonNode forecast = plan.json().at("/items/0");
    assertThat(plan.exitCode())
        .isEqualTo(Set.of("held", "refused").contains(forecast.path("outcome").asText()) ? 3 : 0);
    return forecast;
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  /** Plans the edit, makes it, and holds the plan against what became of child, pods and claims. */
  private JsonNode assertForeseen(App app, UnaryOperator<Spec> edit) {
    return assertForeseen(app, edit, app::awaitReady);
  }

  private JsonNode assertForeseen(App app, UnaryOperator<Spec> edit, Runnable seeItThrough) {
    JsonNode child = app.child();
    Map<String, JsonNode> claims = claims(app);
    JsonNode forecast = forecast(edit.apply(app.spec()));
    assertThat(app.child().path("spec")).isEqualTo(child.path("spec"));

    app.startAfresh().edit(edit);
    seeItThrough.run();

    String outcome =
        !app.childUid().equals(Meta.of(child).uid())
            ? "recreated"
            : Meta.of(app.child()).annotations().equals(Meta.of(child).annotations())
                ? "unchanged"
                : "updated";
    assertThat(forecast.path("outcome").asText()).isEqualTo(outcome);
    assertThat(app.replacedPods())
        .containsExactlyInAnyOrderElementsOf(
            Stream.of("restarts", "removes")
                .flatMap(list -> texts(forecast.path(list)).stream())
                .toList());
    List<String> foreseen =
        forecast
            .path("claims")
            .valueStream()
            .map(claim -> claim.path("claim").asText() + " " + claim.path("effect").asText())
            .toList();
    // A claim's labels and its end follow Ready.
    Await.within(Duration.ofSeconds(20), () -> Set.copyOf(foreseen).equals(effects(app, claims)));
    assertThat(foreseen).containsExactlyInAnyOrderElementsOf(effects(app, claims));
    return forecast;
  }

  private static Map<String, JsonNode> claims(App app) {
    return app.all(ApiType.CLAIM).stream()
        .collect(Collectors.toMap(claim -> Meta.of(claim).name(), claim -> claim));
  }

  /** The plan says so, and status does not warn of it. */
  private static boolean isLargerThanItsTemplate(App app, JsonNode claim) {
    return Child.of(app.spec().kind(), app.child()).claimTemplates().stream()
        .anyMatch(
            template ->
                Meta.of(claim).name().startsWith(template.name() + "-")
                    && Claim.of(claim).spec().bytes().compareTo(template.spec().bytes()) > 0);
  }

  private static Set<String> effects(App app, Map<String, JsonNode> before) {
    Map<String, JsonNode> after = claims(app);
    String pods = app.all(ApiType.POD).toString();
    String differing =
        app.status().warnings().stream()
            .filter(warning -> warning.reason().equals("ClaimDiffers"))
            .toList()
            .toString();
    Set<String> effects = new TreeSet<>();
    before.keySet().stream()
        .filter(name -> !after.containsKey(name))
        .forEach(name -> effects.add(name + " deleted"));
    after.forEach(
        (name, claim) -> {
          Predicate<String> changed =
              at -> before.containsKey(name) && !before.get(name).at(at).equals(claim.at(at));
          Map.of(
                  "created", !before.containsKey(name),
                  "grown", changed.test("/spec/resources"),
                  "reclassed", changed.test("/spec/volumeAttributesClassName"),
                  "labelled", changed.test("/metadata/labels"),
                  "differs", differing.contains(name) || isLargerThanItsTemplate(app, claim),
                  "unused", !pods.contains(name))
              .forEach(
                  (effect, holds) -> {
                    if (holds) {
                      effects.add(name + " " + effect);
                    }
                  });
        });
    return effects;
  }

  @ParameterizedTest
  @EnumSource(Row.class)
  void eachRowCostsWhatTheTableAndThePlanSayThoughTheOperatorIsStoppedAfterEachWrite(Row row) {
    App app = stage.running(row.start("app").replicas(2));
    operator.dieAfterWrites(1);

    row.assertCost(app, () -> assertForeseen(app, row::edit, () -> restartUntilReady(app)));
  }

  private void restartUntilReady(App app) {
    int stops = 0;
    while (app.awaitReadyOrEndOf(operator)) {
      assertThat(++stops).isLessThan(60);
      operator.close();
      operator.startForWrites(1);
    }
    assertThat(stops).isPositive();
  }

  @Test
  void planForeseesScalingPartitionsAndEditsThatChangeNothing() {
    allowClaimsToGo();
    App db = stage.running(statefulSet("db").deletingClaims());

    assertThat(assertForeseen(db, spec -> spec).path("outcome").asText()).isEqualTo("unchanged");
    assertThat(
            assertForeseen(db, spec -> spec.container("imagePullPolicy: IfNotPresent"))
                .path("restarts"))
        .isEmpty();
    assertThat(texts(assertForeseen(db, spec -> spec.image(NEXT).partition(2)).path("restarts")))
        .containsExactly("db-2");
    assertThat(texts(assertForeseen(db, spec -> spec.partition(0)).path("restarts")))
        .containsExactly("db-0", "db-1");
    assertThat(assertForeseen(db, spec -> spec.replicas(2)).at("/claims/0/effect").asText())
        .isEqualTo("deleted");
    assertForeseen(
        db,
        spec ->
            spec.replicas(3)
                .spec("updateStrategy: {type: OnDelete, rollingUpdate: null}")
                .image(GOOD));
  }

  @Test
  void aMovePassesTheStepsButNoTrialPodAlthoughItsTemplateIsTheGoodOne() {
    App db =
        stage.running(
            statefulSet("db")
                .replicas(2)
                .copying()
                .rollout("{trialPod: true, steps: [{replicas: 1, approval: true}]}"));

    assertThat(plan(db.spec().size("3Gi")).orThrow())
        .contains("PVC data-db-0: moved", "step 1: 1 pod(s), then an approval")
        .doesNotContain("trial pod", "no steps");
  }

  @Test
  void planSaysWhetherAFreezeHoldsAScaleDown() {
    App members = stage.running(statefulSet("members").replicas(2).rollout("membership: {}"));
    App plain = stage.running(statefulSet("plain").replicas(2));
    stage
        .kubectl("annotate", "namespace", stage.namespace(), "refloat.dev/paused=true")
        .run()
        .orThrow();

    assertThat(plan(members.spec().replicas(1)).orThrow())
        .contains("NotPaused holds pod members-1", "is frozen");
    assertThat(plan(plain.spec().replicas(1)).orThrow())
        .contains("The freeze of namespace", "does not hold this scale-down");
    assertThat(plain.edit(spec -> spec.replicas(1)).awaitReady().status().replicas()).isOne();
  }

  @Test
  void whatOthersSetOnTheResourceIsNoChange() {
    App web = stage.running(deployment("web").spec("replicas: null"));
    stage.kubectl("scale", "mdeploy/web", "--replicas=2").run().orThrow();
    Cli.run(stage, "restart", "mdeploy/web").orThrow();

    assertThat(assertForeseen(web.awaitReady(), spec -> spec).path("outcome").asText())
        .isEqualTo("unchanged");
  }

  @Test
  void aNewWorkloadThatTheServerWouldRefuseIsForeseen() {
    Spec misspelt = statefulSet("db").spec("replcas: 2");

    JsonNode forecast = forecast(misspelt);

    assertThat(forecast.path("why").asText())
        .isEqualTo(
            "SpecRefused: "
                + stage
                    .apply(misspelt)
                    .awaitReason(Reason.SpecRefused)
                    .replace(" Nothing was changed.", ""));
  }

  @Test
  void aHoldIsForeseenInTheOperatorsWords() {
    App db = stage.running(statefulSet("db").replicas(1).claim("spec: {storageClassName: fixed}"));
    Spec good = db.spec();
    Map<Reason, Spec> edits =
        Map.of(
            Reason.ClaimRefused, good.size("2Gi"),
            Reason.PodRefused, good.spec("priorityClassName: hihg"),
            Reason.SpecRefused, good.spec("replcas: 2"),
            Reason.ClaimRemovalNotAllowed, good.minusClaim("data"));
    edits.forEach(
        (reason, edited) -> {
          JsonNode forecast = forecast(edited);
          String status = db.edit(spec -> edited).awaitReason(reason);
          assertThat(forecast.path("outcome").asText()).isEqualTo("held");
          assertThat(forecast.path("why").asText())
              .isEqualTo(reason + ": " + status.replace(" Nothing was changed.", ""));
          db.edit(spec -> good).awaitReady();
        });
    assertThat(forecast(good.policy("Sideways")).path("outcome").asText()).isEqualTo("refused");
  }

  @Test
  void aCreationAndAnAdoptionAreForeseenAndNothingIsWritten() {
    stage.running(
        statefulSet("old")
            .replicas(1)
            .asNative()
            .metadata("annotations: {refloat.dev/adopt: 'true'}"));
    String files =
        Stream.of(
                statefulSet("old").replicas(1).image(NEXT).object(),
                statefulSet("new").replicas(1).pod("serviceAccountName: own").object(),
                Yaml.parse("{apiVersion: v1, kind: ServiceAccount, metadata: {name: own}}"))
            .map(Json::write)
            .collect(joining("\n"));

    assertThat(Cli.reading(files, stage, "plan", "-f", "-").orThrow())
        .isEqualTo(
            """
            ManagedStatefulSet %1$s/old: adopted
              pods restarted: old-0
            ManagedStatefulSet %1$s/new: created
              replicas: 0 -> 1
              PVC data-new-0: created
              warning: Its pods were not checked, since they need serviceaccount own from these files.
            """
                .formatted(stage.namespace()));
    assertThat(stage.list(ApiType.resource(Kind.STATEFUL_SET), "")).isEmpty();
    assertThat(stage.list(ApiType.child(Kind.STATEFUL_SET), "")).hasSize(1);
    assertThat(stage.list(ApiType.POD, "")).hasSize(1);
  }

  @Test
  void aConversionThatWouldHaveHelmDeleteTheSetNeedsAPerson() {
    stage.running(
        statefulSet("db")
            .replicas(1)
            .asNative()
            .metadata("annotations: {refloat.dev/adopt: 'true', meta.helm.sh/release-name: db}"));

    Cli before = plan(statefulSet("db").replicas(1));
    Cli.run(stage, "adopt", "sts/db").orThrow();

    assertThat(before.exitCode()).isEqualTo(3);
    assertThat(before.out()).contains("unguarded", "Helm may delete StatefulSet db");
    assertThat(plan(statefulSet("db").replicas(1)).orThrow())
        .contains("adopted", "restarted: none");
  }

  @Test
  void planCountsThePodsAndClaimsThatAnEarlierSetLeft() {
    App old = stage.running(statefulSet("db").replicas(2).asNative());
    old.delete("Orphan");
    old.await("to be gone", () -> old.findChild().isEmpty());
    Spec smaller = statefulSet("db").replicas(1).deletingClaims();

    assertThat(plan(smaller).orThrow())
        .contains("pods removed: db-1", "PVC data-db-1: deleted")
        .doesNotContain("restarted");
    assertThat(plan(smaller.image(NEXT)).orThrow()).contains("pods restarted: db-0");
  }

  @Test
  void aClientSideApplyThatDropsARestartsMarkIsARestart() {
    Spec annotated =
        deployment("web").replicas(1).spec("template: {metadata: {annotations: {a: b}}}");
    stage.kubectl("apply", "-f", "-").reading(Json.write(annotated.object())).run().orThrow();
    App web = stage.watching(annotated).awaitReady();
    Cli.run(stage, "restart", "mdeploy/web").orThrow();
    web.awaitReady();
    Spec bare = deployment("web").replicas(1);

    assertThat(forecast(annotated).path("outcome").asText()).isEqualTo("unchanged");
    assertThat(forecast(bare).path("restarts")).hasSize(1);
    JsonNode foreseen =
        Reapplied.of(
            stage.find(ApiType.resource(Kind.DEPLOYMENT), "web").orElseThrow(), bare.object());
    stage.kubectl("apply", "-f", "-").reading(Json.write(bare.object())).run().orThrow();
    assertThat(web.resource().path("spec")).isEqualTo(foreseen.path("spec"));
  }
}
