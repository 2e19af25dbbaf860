package dev.refloat.cli.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.Spec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** convert --fields. */
class OwnFieldsTest {
  private static final String MANIFESTS =
      Spec.statefulSet("db").asNative().object()
          + "\n---\n"
          + Spec.deployment("web").object()
          + "\n";

  @TempDir Path folder;

  private Cli convert(byte[] fields) throws IOException {
    return Cli.offline(
        MANIFESTS,
        "convert",
        "--fields",
        Files.write(folder.resolve("fields.yaml"), fields).toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void eachWorkloadGetsItsFieldsHoweverTheFileWasSaved(String encoding) throws IOException {
    String fields =
        """
        \uFEFF# ours
        db:
          rollout: {}
          recovery: &back {autoRollback: on}
        web:
          recovery: *back
          progressDeadlineSeconds: 60
        """
            .replace("\n", "\r\n");

    assertThat(Yaml.parseAll(convert(fields.getBytes(encoding)).orThrow()))
        .containsExactly(
            Spec.statefulSet("db").gated().spec("recovery: {autoRollback: true}").object(),
            Spec.deployment("web")
                .spec("{recovery: {autoRollback: true}, progressDeadlineSeconds: 60}")
                .object());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "bd: {rollout: {}} | no StatefulSet or Deployment bd; they have [db, web]",
        "db: {rolout: {}} | no field rolout",
        "db: {replicas: 1} | no field replicas",
        "db: {recovery: {autorollback: true}} | no field recovery.autorollback",
        "web: {recovery: {strategy: None}} | no field recovery.strategy",
        "db: {deletionPolicy: orphan} | must be one of [Delete, Orphan]",
        "db: {rollout: {steps: [{replicas: 1, aproval: true}]}} | no field"
            + " rollout.steps[0].aproval",
        "db: {rollout: {checks: [{name: a}]}} | must have exactly one of",
        "web: {rollout: {zoneKey: zone}} | no field rollout.zoneKey",
        "db: true | there must be fields",
        "[db] | expected a mapping"
      })
  void fieldsThatMatchNothingAreAnError(String fields, String words) throws IOException {
    Cli failed = convert(fields.getBytes(UTF_8));

    assertThat(failed.err()).contains("fields.yaml:1: ", words).hasLineCount(1);
    assertThat(failed.out()).isEmpty();
    assertThat(failed.exitCode()).isEqualTo(1);
  }

  @Test
  void anEmptyFileOfFieldsIsAnError() throws IOException {
    assertThat(convert(new byte[0]).err()).contains("fields.yaml: is empty");
  }
}
