package dev.refloat.kube.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Cli;
import dev.refloat.fixture.Tools;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.Clients;
import dev.refloat.kube.HttpApi;
import dev.refloat.kube.Request;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The same kubeconfigs for kubectl and for Refloat. 0.0.0.0 is this machine, but not exempt from
 * proxies.
 */
class KubeconfigIT {
  private static final Pattern SEEN = Pattern.compile("<<(.*)>>");
  private static final String PLUGIN =
      """
      #!/bin/sh
      echo 'Log in first, perhaps' >&2
      info=$(printf %s "$KUBERNETES_EXEC_INFO" | grep -oE '"(interactive|server|tenant|kind)": ?[^,}]*|certificate-authority-data' | sort | tr -d '"\\n ')
      pem() { awk '{printf "%s\\\\n", $0}' "$(dirname "$0")/$1"; }
      case $1 in
        fail) exit 1 ;;
        certificate) status="\\"clientCertificateData\\": \\"$(pem ec.crt)\\", \\"clientKeyData\\": \\"$(pem ec.key)\\"" ;;
        *) status="\\"token\\": \\"$1/$TEAM/$info\\"" ;;
      esac
      printf '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {%s}}' "$status"
      """;

  @TempDir static Path folder;
  private static WhoAmI server;

  @BeforeAll
  static void start() throws Exception {
    server = new WhoAmI(folder);
    Files.writeString(folder.resolve("token"), "from-file\n");
    assertThat(Files.writeString(folder.resolve("login"), PLUGIN).toFile().setExecutable(true))
        .isTrue();
  }

  @AfterAll
  static void stop() throws IOException {
    server.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
              | token: t | | Bearer t
              | tokenFile: token | | Bearer from-file
              | token: t, tokenFile: token | | Bearer
              | username: u, password: p | | Basic dTpw
              | token: t, as: ann, as-uid: '7', as-groups: [a, b], as-user-extra: {example.com/team: [x, z]} | | impersonate-user=ann
              | client-certificate: rsa.crt, client-key: rsa.key | | CN=rsa
              | client-certificate: ec.crt, client-key: ec.key | | CN=ec
              | client-certificate: ed25519.crt, client-key: ed25519.key | | CN=ed25519
              | exec: {$EXEC, args: ['$HOME; *'], env: [{name: TEAM, value: a b}]} | | Bearer $HOME; */a b/interactive:false
              | exec: {$EXEC, args: [certificate]} | | CN=ec
          extensions: null | exec: {$EXEC, args: null, env: null, provideClusterInfo: true} | | Bearer //
              | token: t, exec: {$EXEC, args: [fail]} | | Bearer t
              extensions: [{name: client.authentication.k8s.io/exec, extension: {tenant: blue}}] | exec: {$EXEC, args: [t], provideClusterInfo: true} | | tenant:blue
              certificate-authority: null, insecure-skip-tls-verify: true | token: t | | direct
              server: 'https://localhost:$PORT', tls-server-name: localhost | token: t | | direct
              server: 'http://127.0.0.1:$PLAIN', certificate-authority: null | token: t, as: ann | | direct, impersonate-user=ann
              proxy-url: 'http://$PROXY' | token: t | NO_PROXY=* | proxy
              | token: t | HTTPS_PROXY=http://$PROXY | direct
              server: 'https://cluster.test:$PORT' | token: t | https_proxy=$PROXY no_proxy=*.cluster.test,uster.test,cluster.test:1 | proxy
              server: 'https://0.0.0.0:$PORT' | token: t | HTTPS_PROXY=http://$PROXY NO_PROXY=10.0.0.0/8 | proxy
              server: 'https://0.0.0.0:$PORT' | token: t | HTTPS_PROXY=http://$PROXY NO_PROXY=*.example.com,0.0.0.0/8 | direct
              server: 'https://0.0.0.0:$PORT' | token: t | HTTPS_PROXY=socks5://$PROXY no_proxy=* | direct
              server: 'https://0.0.0.0:$PORT' | token: t | HTTP_PROXY=http://$PROXY | direct
          """)
  void theServerSeesTheSameIdentityByTheSameRoute(
      String cluster, String user, String variables, String expected) throws IOException {
    Path file = kubeconfig(cluster, user);

    assertThat(seenIn(byRefloat(file, variables)))
        .isEqualTo(seenIn(byKubectl(file, variables)))
        .contains(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          tls-server-name: cluster.test | token: t | | tls-server-name | true
          | token: t, as: änn | | only ASCII in as | true
          proxy-url: 'socks5://u:hunter2@127.0.0.1:1' | token: t | | proxy-url | false
          server: 'https://0.0.0.0:$PORT' | token: t | https_proxy=socks5://127.0.0.1:1 | HTTPS_PROXY | false
          insecure-skip-tls-verify: true | token: t | | insecure-skip-tls-verify | false
          | token: t, as-groups: [a] | | as-groups | false
          | token: t, username: u, password: p | | username | false
          | tokenFile: absent | | tokenFile | false
          | client-certificate: ec.crt | | client-key | false
          | auth-provider: {name: gcp} | | auth-provider | false
          | exec: {$EXEC, args: [fail]} | | exec plugin ./login exited with 1 | false
          | exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: absent, installHint: Get it.} | | Get it. | false
          | exec: {apiVersion: client.authentication.k8s.io/v1, command: ./login, interactiveMode: Always} | | interactiveMode | false
          """)
  void orRefloatRefusesByName(
      String cluster, String user, String variables, String field, boolean kubectlConnects)
      throws IOException {
    Path file = kubeconfig(cluster, user);

    assertThatThrownBy(() -> byRefloat(file, variables))
        .isInstanceOf(KubeconfigException.class)
        .hasMessageContaining(field)
        .hasMessageNotContaining("hunter2");
    assertThat(SEEN.matcher(byKubectl(file, variables)).find()).isEqualTo(kubectlConnects);
  }

  /** Once a row fails, fabric8 has been corrected, and the code that it names can go. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Identity | | tokenFile: token | Bearer from-file
          Identity | | token: t, as: ann | impersonate-user=ann
          ExecPlugin | | exec: {$EXEC, args: [t]} | Bearer t/
          ProxyRoute | proxy-url: 'http://$PROXY' | token: t | proxy
          User | server: 'http://127.0.0.1:$PLAIN', certificate-authority: null | token: t | <<direct>>
          """)
  void fabric8AloneDiffersFromKubectl(
      String correctedBy, String cluster, String user, String expected) throws IOException {
    Path file = kubeconfig(cluster, user);

    assertThat(byKubectl(file, null)).contains(expected);
    assertThat(byFabric8(file)).as(correctedBy).containsPattern(SEEN).doesNotContain(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ec", "ed25519"})
  void fabric8AloneCannotLoadAPkcs8KeyThatIsNotRsa(String name) throws IOException {
    Path file =
        kubeconfig("", "client-certificate: %1$s.crt, client-key: %1$s.key".formatted(name));

    assertThatThrownBy(() -> byFabric8(file)).hasStackTraceContaining("PKCS1Util");
  }

  @Test
  void fabric8AloneTakesTheCurrentContextForAMisspeltOne() throws IOException {
    Config config = Config.fromKubeconfig("misspelt", kubeconfig("", "token: t").toFile());

    assertThat(config.getCurrentContext().getName()).isEqualTo("c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"status", "run"})
  void thePluginAndTheOperatorAgreeWithKubectl(String command) throws IOException {
    Path file = kubeconfig("proxy-url: 'http://u:p@$PROXY'", "as: ann, exec: {$EXEC, args: [t]}");

    String output =
        Cluster.jar(command)
            .with("KUBECONFIG", file)
            .with("KUBERNETES_MASTER", "https://127.0.0.1:1")
            .run()
            .output();

    assertThat(output).contains("Log in first");
    assertThat(seenIn(output))
        .isEqualTo(seenIn(byKubectl(file, null)))
        .contains("proxy dTpw", "ann");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true | --as=ann --as-group=a --as-group b --as-uid=7 -v=0 --request-timeout=30s --disable-compression | impersonate-user=ann
          true | --token=other --insecure-skip-tls-verify | Bearer other
          true | --client-certificate=$HERE/ec.crt --client-key=$HERE/ec.key | CN=ec
          false | -s https://127.0.0.1:$PORT --certificate-authority=$HERE/rsa.crt --token=alone --as=ann | Bearer alone
          """)
  void theGlobalFlagsOfKubectlMeanTheSame(boolean withFile, String flags, String expected)
      throws IOException {
    Path file = withFile ? kubeconfig("", "token: t") : Files.createTempFile(folder, "empty", "");
    String[] words = filled(flags).replace("$HERE", folder.toString()).split(" ", -1);

    Cli refloat =
        Cli.offline(
            "",
            Stream.concat(Stream.of("status", "--kubeconfig=" + file), Stream.of(words))
                .toArray(String[]::new));
    Command kubectl =
        Command.of(
                Tools.cluster().program("kubectl"), "get", "--raw", "/who", "--kubeconfig=" + file)
            .and(words);

    assertThat(seenIn(refloat.err())).isEqualTo(seenIn(kubectl.run().output())).contains(expected);
  }

  @Test
  void aUserThatTheKubeconfigLacksIsRefusedByName() throws IOException {
    assertThat(
            Cli.offline("", "status", "--kubeconfig=" + kubeconfig("", "token: t"), "--user=nobody")
                .err())
        .contains("no user nobody");
  }

  @Test
  void oneThatKubectlWroteWithNoUserWorks() {
    Path file = folder.resolve("written");
    for (String words :
        List.of(
            "set-cluster c --server=http://127.0.0.1:$PLAIN",
            "set-context c --cluster=c",
            "use-context c")) {
      Command.of(Tools.cluster().program("kubectl"), "config")
          .and(filled(words).split(" ", -1))
          .with("KUBECONFIG", file)
          .run()
          .orThrow();
    }

    assertThat(seenIn(byRefloat(file, null))).isEqualTo(seenIn(byKubectl(file, null)));
  }

  @Test
  void theClientHasNoFileToReadAgainByItsOwnRules() throws IOException {
    Access access =
        Kubeconfig.find(
                Optional.of(kubeconfig("", "exec: {$EXEC}")),
                Optional.empty(),
                Overrides.NONE,
                Map.of())
            .orElseThrow();

    assertThat(access.config().refresh()).isSameAs(access.config());
  }

  @Test
  void noAuthorityButTheKubeconfigsIsTrusted() throws IOException {
    String trustingIt =
        "-Djavax.net.ssl.trustStorePassword=secret -Djavax.net.ssl.trustStore="
            + folder.resolve("rsa.p12");
    Command status = Cluster.jar("status").with("JAVA_TOOL_OPTIONS", trustingIt);

    assertThat(
            status
                .with("KUBECONFIG", kubeconfig("certificate-authority: null", "token: t"))
                .run()
                .output())
        .containsPattern(SEEN);
    assertThat(
            status
                .with("KUBECONFIG", kubeconfig("certificate-authority: ec.crt", "token: t"))
                .run()
                .output())
        .contains("PKIX")
        .doesNotContainPattern(SEEN);
  }

  @ParameterizedTest
  @CsvSource({
    "example.com, true",
    ".example.com, true",
    "*.example.com, true",
    "API.example.com:443, true",
    "' a , example.com', true",
    "ample.com, false",
    ".api.example.com, false",
    "example.com:80, false",
    "10.0.0.0/8, false"
  })
  void noProxyMatchesNamesAsGoDoes(String noProxy, boolean direct) {
    assertThat(ProxyRoute.direct(URI.create("https://api.example.com"), noProxy)).isEqualTo(direct);
  }

  private static String seenIn(String output) {
    return SEEN.matcher(output)
        .results()
        .findFirst()
        .orElseThrow(() -> new AssertionError(output))
        .group(1);
  }

  private static String byKubectl(Path file, String variables) {
    Command kubectl =
        Command.of(Tools.cluster().program("kubectl"), "get", "--raw", "/who")
            .with("KUBECONFIG", file);
    for (String name : List.of("HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY")) {
      kubectl = kubectl.with(name, "").with(name.toLowerCase(Locale.ROOT), "");
    }
    for (Map.Entry<String, String> variable : environment(variables).entrySet()) {
      kubectl = kubectl.with(variable.getKey(), variable.getValue());
    }
    return kubectl.run().output();
  }

  private static String byRefloat(Path file, String variables) {
    return ask(
        Kubeconfig.find(Optional.of(file), Optional.empty(), Overrides.NONE, environment(variables))
            .orElseThrow());
  }

  private static String byFabric8(Path file) {
    return ask(Access.of(Config.fromKubeconfig(file.toFile())));
  }

  private static String ask(Access access) {
    try (KubernetesClient client = Clients.connect(access, "test")) {
      return new HttpApi(client).send(Request.get("/who")).toString();
    } catch (ApiException refused) {
      return refused.words();
    }
  }

  private static Map<String, String> environment(String variables) {
    return Stream.ofNullable(variables)
        .flatMap(all -> Stream.of(filled(all).split(" ", -1)))
        .map(pair -> pair.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  /** Saved as an editor on Windows would. */
  private static Path kubeconfig(String cluster, String user) throws IOException {
    JsonNode where =
        Yaml.merge(
            Yaml.parse(
                filled("{server: 'https://127.0.0.1:$PORT', certificate-authority: rsa.crt}")),
            Yaml.parse("{" + filled(Objects.toString(cluster, "")) + "}"));
    String text =
        """
        apiVersion: v1
        kind: Config
        current-context: c
        contexts: [{name: c, context: {cluster: c, user: u}}]
        clusters: [{name: c, cluster: %s}]
        users: [{name: u, user: {%s}}]
        """
            .formatted(where, filled(user));
    return Files.writeString(
        Files.createTempFile(folder, "kubeconfig", ""), "\uFEFF" + text.replace("\n", "\r\n"));
  }

  private static String filled(String text) {
    return text.replace("$PORT", "" + server.secure.getAddress().getPort())
        .replace("$PLAIN", "" + server.plain.getAddress().getPort())
        .replace("$PROXY", "127.0.0.1:" + server.proxy.getLocalPort())
        .replace(
            "$EXEC",
            "apiVersion: client.authentication.k8s.io/v1, command: ./login, interactiveMode:"
                + " Never");
  }
}
