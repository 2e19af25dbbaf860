package dev.refloat.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.feature.rollback.RollbackIT;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** history, undo and abort. */
class HistoryIT extends ClusterTest {
  @ParameterizedTest
  @EnumSource(Kind.class)
  void undoWritesAnEarlierTemplateAsTheResourceHadIt(Kind kind) {
    String target = kind.shortName() + "/app";
    App app =
        stage.running(
            RollbackIT.app(kind)
                .replicas(1)
                .metadata("annotations: {argocd.argoproj.io/tracking-id: app}"));
    JsonNode first = app.resource().at("/spec/template");
    assertThat(Cli.run(stage, "undo", target).err()).contains("has no earlier template");
    app.edit(spec -> spec.image(Spec.NEXT).container("env: [{name: PASSWORD, value: hush}]"))
        .awaitReady();

    assertThat(Cli.run(stage, "history", target).orThrow())
        .containsPattern("\n1 +\\S+Z +app:1\n2 \\* +\\S+Z +app:2 +")
        .contains("spec.containers[app].env[PASSWORD], spec.containers[app].image")
        .doesNotContain("hush");
    Cli undone = Cli.run(stage, "undo", target);

    assertThat(undone.orThrow()).contains("returned to revision 1");
    assertThat(undone.err()).contains("Argo CD", "will undo this");
    assertThat(app.awaitReady().resource().at("/spec/template")).isEqualTo(first);
    assertThat(Cli.run(stage, "undo", target, "--to-revision=1").err())
        .contains("has no revision 1");
    Cli.run(stage, "undo", target, "--to-revision=2").orThrow();
    assertThat(app.awaitReady().child().at("/spec/template/spec/containers/0/image").asText())
        .isEqualTo(Spec.NEXT);
    assertThat(
            Cli.run(stage, "history", target, "-o", "json")
                .json()
                .at("/items/0/revisions")
                .findValuesAsText("revision"))
        .containsExactly("3", "4");
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void abortGoesBackWithTheSpecUntouched(Kind kind) {
    String target = kind.shortName() + "/app";
    App app = stage.running(RollbackIT.app(kind));
    String good = app.status().updateRevision();
    assertThat(Cli.run(stage, "abort", target).orThrow()).contains("has no rollout to abort");
    app.setImage(Spec.CRASHING).awaitReason(Reason.PodNotReady);

    assertThat(Cli.run(stage, "abort", target).orThrow()).isEqualTo(target + " aborted\n");

    assertThat(RollbackIT.awaitRolledBack(app)).contains("was aborted");
    assertThat(app.status().updateRevision()).isEqualTo(good);
    assertThat(app.resource().path("spec")).isEqualTo(app.spec().object().path("spec"));
    assertThat(app.fewestReady()).isEqualTo(kind == Kind.STATEFUL_SET ? 1 : 2);
    assertThat(app.startAfresh().setImage(Spec.GOOD).awaitReady().replacedPods()).isEmpty();
  }

  @Test
  void abortLetsNoHeldRecreateGoAhead() {
    App db = stage.running(Spec.statefulSet("db").replicas(1));
    db.edit(spec -> spec.spec("{serviceName: other, priorityClassName: hihg}"))
        .awaitReason(Reason.PodRefused);

    assertThat(Cli.run(stage, "abort", "msts/db").err()).contains("also changes its serviceName");
    assertThat(Meta.of(db.child()).annotations()).doesNotContainKey(Keys.FALLBACK);
  }

  @Test
  void undoFindsTheReleaseBeforeAnAdoptionAndARestart() {
    Spec spec = Spec.statefulSet("db").replicas(1);
    stage
        .running(spec.asNative().metadata("annotations: {refloat.dev/adopt: 'true'}"))
        .setImage(Spec.NEXT)
        .awaitReady();
    App db = stage.running(spec.image(Spec.NEXT));
    stage.kubectl("rollout", "restart", "sts/db").run().orThrow();
    db.await("to restart", () -> db.all(ApiType.REVISION).size() == 3);

    assertThat(Cli.run(stage, "undo", "msts/db").orThrow()).contains("returned to revision 1");
  }

  @Test
  void abortSaysThatThereIsNoGoodTemplateToReturnTo() {
    stage
        .apply(Spec.deployment("web").replicas(1).image(Spec.CRASHING))
        .awaitReason(Reason.PodNotReady);

    assertThat(Cli.run(stage, "abort", "mdeploy/web").err())
        .contains("no template that is known to be good");
  }
}
