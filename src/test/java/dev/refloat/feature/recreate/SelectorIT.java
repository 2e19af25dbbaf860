package dev.refloat.feature.recreate;

import static dev.refloat.fixture.Spec.deployment;
import static dev.refloat.fixture.Spec.statefulSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Policy;
import dev.refloat.fixture.Row;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorIT extends ClusterTest {
  private static final String TIER =
      "{selector: {matchLabels: {tier: %1$s}}, template: {metadata: {labels: {tier: %1$s}}}}";

  @ParameterizedTest
  @EnumSource(Kind.class)
  void aSelectorThatCatchesOthersPodsIsHeld(Kind kind) {
    App app =
        stage.running(
            (kind == Kind.STATEFUL_SET ? statefulSet("app") : deployment("app"))
                .replicas(1)
                .spec(TIER.formatted("a")));
    stage.apply(
        "{apiVersion: v1, kind: Pod, metadata: {name: bystander, labels: {tier: a}}, spec:"
            + " {containers: [{name: app, image: app}]}}");

    assertHeld(
        app,
        spec -> spec.spec("selector: {matchLabels: {app: null}}"),
        Reason.ImmutableChange,
        "bystander");
  }

  @Test
  void eachNewValueInADeploymentsSelectorArrivesWithinItsLimitsAndSoDoesARevert() {
    App web =
        stage.running(
            deployment("web")
                .replicas(2)
                .spec(TIER.formatted("a"))
                .spec("strategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}"));

    for (String tier : List.of("b", "c", "a")) {
      web.edit(spec -> spec.spec(TIER.formatted(tier))).awaitReady();
      web.await("to have no old pod", () -> web.all(ApiType.POD).size() == 2);
      assertThat(stage.list(ApiType.POD, "tier=" + tier)).hasSize(2);
    }

    assertThat(web.fewestReady()).isEqualTo(2);
    assertThat(web.replacedPods()).hasSize(6);
    assertThat(web.all(ApiType.REPLICA_SET))
        .hasSize(3)
        .allMatch(set -> Meta.of(set).controlledBy(web.childUid()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "null"})
  void underRecreateNoNewPodStartsBeforeTheOldOnesAreGone(String replicas) {
    App web =
        stage.running(
            deployment("web")
                .replicas(2)
                .spec(TIER.formatted("a"))
                .spec("strategy: {type: Recreate}"));
    web.edit(spec -> spec.spec("replicas: " + replicas)).awaitReady();
    String slow = Meta.of(web.all(ApiType.POD).get(0)).name();
    actAs(slow, "linger");

    web.edit(spec -> spec.spec(TIER.formatted("b")))
        .awaitMessage("Waiting for the old pods to end");
    web.await(
        "to have only that pod",
        () -> web.all(ApiType.POD).size() == 1 && web.child().at("/status/replicas").asInt() == 0);
    operator.restart();
    assertThat(stage.list(ApiType.POD, "tier=b")).isEmpty();
    actAs(slow, Spec.GOOD);

    web.awaitReady();
    assertThat(stage.list(ApiType.POD, "tier=b")).hasSize(2);
  }

  @Test
  void aRevertWhileTheOldPodsEndStartsNoneOfTheWithdrawnVersion() {
    App web =
        stage.running(
            deployment("web")
                .replicas(1)
                .spec(TIER.formatted("a"))
                .spec("strategy: {type: Recreate}"));
    String slow = Meta.of(web.all(ApiType.POD).get(0)).name();
    actAs(slow, "linger");
    web.edit(spec -> spec.spec(TIER.formatted("b"))).awaitMessage("such as " + slow);
    web.await("to count no pod", () -> "0/1".equals(web.status().ready()));

    web.edit(spec -> spec.spec(TIER.formatted("a"))).awaitMessage("such as " + slow);
    actAs(slow, Spec.GOOD);

    assertThat(web.awaitReady().replacedPods()).containsExactly(slow);
  }

  @Test
  void aNewSelectorValueCostsNoPodBeforeTheTrialHasPassed() {
    App web =
        stage.running(
            deployment("web")
                .replicas(1)
                .spec(TIER.formatted("a"))
                .spec(
                    "{strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}, rollout:"
                        + " {trialPod: true}}"));

    web.edit(spec -> spec.spec(TIER.formatted("b")).image(Spec.UNPULLABLE))
        .awaitReason(Reason.TrialFailed);

    assertThat(web.replacedPods()).isEmpty();
    web.setImage(Spec.NEXT).awaitReady();
  }

  @Test
  void aNewSelectorIsHeldIfItsRolloutWouldStartOnlyLater() {
    App web =
        stage.running(
            deployment("web")
                .replicas(1)
                .spec("{strategy: {type: Recreate}, rollout: {trialPod: true}}"));

    assertHeld(
        web, spec -> spec.spec(TIER.formatted("a")), Reason.ImmutableChange, "roll out at once");
  }

  @Test
  void aRefusedReplacementGetsItsOldLabelsBack() throws Exception {
    App db = stage.running(statefulSet("db").replicas(2).spec(TIER.formatted("a")));
    List<String> before = db.identities(ApiType.POD, ApiType.CLAIM);
    closing(
        new Policy(
            stage,
            "statefulsets",
            review -> {
              if (!review.dryRun()
                  && review.object().at("/spec/selector/matchLabels/tier").asText().equals("b")) {
                throw new Policy.Denial("not that tier");
              }
            }));

    db.edit(spec -> spec.spec(TIER.formatted("b"))).awaitEvent("RecreateFinished");

    assertThat(db.awaitReason(Reason.ReplacementRefused)).contains("not that tier");
    assertThat(stage.list(ApiType.CLAIM, "tier=a")).hasSize(2);
    assertThat(db.identities(ApiType.POD, ApiType.CLAIM)).isEqualTo(before);
    assertNoLeftovers(db);
  }

  @Test
  void aRecreateTouchesNoWorkloadWithASimilarNameOrInAnotherNamespace() {
    Stage elsewhere = closing(new Stage(stage.cluster(), stage.namespace() + "-b"));
    Spec spec = Row.ALL_AT_ONCE.start("db").replicas(1);
    elsewhere.running(spec.asNative());
    // The same labels too, so that only names and owners tell them apart.
    App longer =
        stage
            .apply(
                spec.metadata("name: db-1")
                    .spec("selector: {matchLabels: {copy: x}}")
                    .spec("template: {metadata: {labels: {copy: x}}}")
                    .asNative())
            .awaitReady();
    App db = stage.running(spec);
    Supplier<List<JsonNode>> theirs =
        () ->
            Stream.of(ApiType.POD, ApiType.CLAIM, ApiType.REVISION)
                .flatMap(
                    type ->
                        Stream.concat(
                            elsewhere.list(type, "").stream(), stage.list(type, "copy=x").stream()))
                .toList();
    List<JsonNode> before = theirs.get();
    JsonNode set = longer.child();

    db.edit(Row.ALL_AT_ONCE::edit).awaitReady();

    assertThat(theirs.get()).hasSize(6).isEqualTo(before);
    assertThat(longer.child()).isEqualTo(set);
  }
}
