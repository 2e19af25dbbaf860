package dev.refloat.kube.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A credential plugin runs only if kubectl's preferences allow it. */
class PluginPolicyTest {
  @TempDir Path home;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "kind: Preference | true",
        "credentialPluginPolicy: AllowAll | true",
        "credentialPluginPolicy: DenyAll | false",
        "credentialPluginPolicy: Alowlist | false",
        "credentialPluginAllowlist: [{command: sh}] | false",
        "{credentialPluginPolicy: Allowlist, credentialPluginAllowlist: [{command: sh}]} | true",
        "{credentialPluginPolicy: Allowlist, credentialPluginAllowlist: [{name: /bin/sh}]} | true",
        "{credentialPluginPolicy: Allowlist, credentialPluginAllowlist: [{command: ls}]} | false",
        "{credentialPluginPolicy: | false"
      })
  void aPluginThatIsNotAllowedIsRefusedBeforeItRuns(String preferences, boolean allowed)
      throws IOException {
    Files.writeString(
        Files.createDirectories(home.resolve(".kube")).resolve("kuberc"), preferences);
    Path kubeconfig =
        Files.writeString(
            home.resolve("config"),
            """
            current-context: c
            contexts: [{name: c, context: {cluster: c, user: u}}]
            clusters: [{name: c, cluster: {server: 'https://127.0.0.1:1'}}]
            users: [{name: u, user: {exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never,
               command: sh, args: [-c, 'touch %s/ran']}}}]
            """
                .formatted(home));

    assertThatThrownBy(
            () ->
                Kubeconfig.find(
                    Optional.of(kubeconfig),
                    Optional.empty(),
                    Overrides.NONE,
                    Map.of("HOME", home.toString(), "PATH", "/bin")))
        .hasMessageContaining(allowed ? "printed no ExecCredential" : "kuberc");
    assertThat(Files.exists(home.resolve("ran"))).isEqualTo(allowed);
  }
}
