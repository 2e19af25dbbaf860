package dev.refloat.feature.claims;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The template data-pg of a set main names the same claims as the template data of a set pg-main.
 */
class ClaimOwnershipIT extends ClusterTest {
  private static final Spec MAIN =
      Spec.statefulSet("main")
          .replicas(0)
          .minusClaim("data")
          .plusClaim("data-pg")
          .claim("metadata: {labels: {team: a}}")
          .spec(
              "selector: {matchLabels: null, matchExpressions: [{key: app, operator: In, values:"
                  + " [main]}]}");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aClaimThatMayBelongToAnotherSetIsNeverWritten(boolean otherSetIsGone) {
    App other = stage.running(Spec.statefulSet("pg-main").replicas(1).asNative());
    if (otherSetIsGone) {
      other.delete("Background");
      other.await("to be gone", () -> other.all(ApiType.POD).isEmpty());
    }

    stage.running(MAIN).edit(spec -> spec.size("50Gi")).awaitReady();

    assertThat(operator.writes())
        .contains("DELETE statefulsets")
        .doesNotContain("PATCH persistentvolumeclaims");
    assertThat(
            stage
                .find(ApiType.CLAIM, "data-pg-main-0")
                .orElseThrow()
                .at("/spec/resources/requests/storage")
                .asText())
        .isEqualTo("1Gi");
  }

  @Test
  void aClaimThatOurPodMountsGrowsEvenIfTheSelectorCannotTellWhoseItIs() {
    stage.running(MAIN.replicas(1)).edit(spec -> spec.size("2Gi")).awaitReady();

    assertThat(
            stage
                .find(ApiType.CLAIM, "data-pg-main-0")
                .orElseThrow()
                .at("/spec/resources/requests/storage")
                .asText())
        .isEqualTo("2Gi");
  }

  @Test
  void aMountedClaimIsProtectedWhateverItsLabels() {
    App db = stage.running(Spec.statefulSet("db").replicas(1).deletingClaims());
    stage.patch(
        ApiType.CLAIM,
        "data-db-0",
        "metadata: {labels: {app: null, app.kubernetes.io/instance: db}}");

    db.edit(spec -> spec.policy("Parallel")).awaitReady();

    Meta claim = Meta.of(stage.find(ApiType.CLAIM, "data-db-0").orElseThrow());
    assertThat(claim.annotation(Keys.ARGO_SYNC_OPTIONS)).contains("Prune=false");
    assertThat(claim.deleting()).isFalse();
  }
}
