package dev.refloat.gitops;

import static dev.refloat.fixture.Spec.NEXT;
import static dev.refloat.fixture.Spec.UNPULLABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.fixture.App;
import dev.refloat.fixture.ClusterTest;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Tools;
import dev.refloat.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Argo CD's health script, in Lua 5.1, on resources as the API server returns them. */
class HealthScriptIT extends ClusterTest {
  private static final Path SCRIPT = Path.of("deploy/argocd/health.lua");

  private record Health(String status, String message) {
    void is(String expected, String... words) {
      assertThat(status).as(message).isEqualTo(expected);
      assertThat(message).contains(words);
    }
  }

  @ParameterizedTest
  @EnumSource(Kind.class)
  void healthFollowsAResourceThroughItsLife(Kind kind) {
    operator.close();
    App app = stage.apply(spec(kind));

    itIsProgressingUntilItIsSeenAndThenHealthy(app);
    aHeldChangeIsDegradedUntilTheSpecChangesAgain(app);
    theBrakeIsAWarningUntilItHoldsWorkBack(app);
    readyForAnEarlierGenerationIsNotHealthy(app);

    operator.start();
    app.awaitReason(Reason.PodNotReady);
    health(app).is("Progressing", "PodNotReady: ", UNPULLABLE);
  }

  private void itIsProgressingUntilItIsSeenAndThenHealthy(App app) {
    assertThat(app.status().observedGeneration()).isEqualTo(-1);
    health(app).is("Progressing", "has not seen this spec");

    operator.start();
    health(app.awaitReady()).is("Healthy", "RolledOut: " + app.ready().orElseThrow().message());
  }

  private void aHeldChangeIsDegradedUntilTheSpecChangesAgain(App app) {
    String cause =
        app.edit(spec -> spec.spec("priorityClassName: hihg")).awaitReason(Reason.PodRefused);
    health(app).is("Degraded", "PodRefused: " + cause);

    operator.close();
    app.edit(spec -> spec.spec("priorityClassName: null"));
    health(app).is("Progressing", "has not seen this spec");
    operator.start();
    app.awaitReady();
  }

  private static void theBrakeIsAWarningUntilItHoldsWorkBack(App app) {
    app.edit(spec -> spec.suspended(true))
        .await("to warn", () -> !app.status().warnings().isEmpty());
    health(app).is("Healthy", "Warning Suspended: " + app.status().warnings().get(0).message());

    String cause = app.setImage(NEXT).awaitReason(Reason.Suspended);
    health(app).is("Suspended", cause);
    app.setImage(Spec.GOOD).edit(spec -> spec.suspended(false)).awaitReady();
  }

  private void readyForAnEarlierGenerationIsNotHealthy(App app) {
    operator.close();
    health(app.setImage(UNPULLABLE)).is("Progressing", "has not seen this spec");
  }

  @Test
  void aPausedRolloutIsSuspended() {
    App web = stage.running(spec(Kind.DEPLOYMENT));

    health(web.edit(spec -> spec.spec("paused: true")).awaitReady()).is("Healthy", "RolledOut");

    String cause = web.setImage(NEXT).awaitReason(Reason.Paused);
    health(web).is("Suspended", "Paused: " + cause);
  }

  @Test
  void aWaitForApprovalIsSuspended() {
    App db =
        stage.running(spec(Kind.STATEFUL_SET).rollout("steps: [{replicas: 0, approval: true}]"));

    db.setImage(NEXT).awaitReason(Reason.AwaitingApproval);

    health(db).is("Suspended", "kubectl refloat promote");
  }

  @Test
  void aMissedDeadlineIsDegraded() {
    App web =
        stage.apply(spec(Kind.DEPLOYMENT).spec("progressDeadlineSeconds: 2").image(UNPULLABLE));

    web.awaitReason(Reason.ProgressDeadlineExceeded);

    health(web).is("Degraded", "ProgressDeadlineExceeded: ");
  }

  @Test
  void aManifestWithoutStatusIsProgressing() {
    run(SCRIPT, spec(Kind.STATEFUL_SET).object()).is("Progressing", "has not seen this spec");
  }

  @Test
  void theSandboxHasNoStringLibrary(@TempDir Path folder) throws IOException {
    for (String call : new String[] {"string.upper('a')", "('a'):upper()"}) {
      Path script =
          Files.writeString(
              folder.resolve("health.lua"), "return {status = 'Healthy', message = " + call + "}");

      assertThatThrownBy(() -> run(script, Json.object())).hasMessageContaining("attempt to index");
    }
  }

  private static Spec spec(Kind kind) {
    return (kind == Kind.STATEFUL_SET ? Spec.statefulSet("app") : Spec.deployment("app"))
        .replicas(1);
  }

  private static Health health(App app) {
    return run(SCRIPT, app.resource());
  }

  private static Health run(Path script, JsonNode object) {
    String[] answer =
        Tools.program("lua=5.1.5", "lua")
            .and("src/test/resources/gitops/argo-sandbox.lua", script.toString())
            .reading("return " + lua(object))
            .run()
            .orThrow()
            .split("\n", 2);
    return new Health(answer[0], answer[1]);
  }

  private static String lua(JsonNode node) {
    return switch (node.getNodeType()) {
      case OBJECT ->
          node.propertyStream()
              .map(field -> "[" + quoted(field.getKey()) + "]=" + lua(field.getValue()))
              .collect(joining(",", "{", "}"));
      case ARRAY -> node.valueStream().map(HealthScriptIT::lua).collect(joining(",", "{", "}"));
      case STRING -> quoted(node.asText());
      case NULL -> "nil";
      default -> node.asText();
    };
  }

  private static String quoted(String text) {
    StringBuilder escaped = new StringBuilder("'");
    for (byte b : text.getBytes(UTF_8)) {
      escaped.append(String.format(Locale.ROOT, "\\%03d", Byte.toUnsignedInt(b)));
    }
    return escaped.append("'").toString();
  }
}
