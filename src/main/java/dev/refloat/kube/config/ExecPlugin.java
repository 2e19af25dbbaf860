package dev.refloat.kube.config;

import static dev.refloat.kube.config.KubeconfigException.refuseIf;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.CertUtils;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Runs a credential plugin. fabric8 would pass its arguments through a shell, and read its standard
 * error as part of the credential ({@code KubeconfigIT.fabric8AloneDiffersFromKubectl}).
 */
final class ExecPlugin {
  private static final String GROUP = "client.authentication.k8s.io/";

  private final ExecConfig exec;
  private final Path kubeconfig;
  private final boolean interactive;
  private final ObjectNode request;
  private JsonNode credential = MissingNode.getInstance();

  ExecPlugin(
      ExecConfig exec, Path kubeconfig, Cluster cluster, Config config, PluginPolicy policy) {
    this.exec = exec;
    this.kubeconfig = kubeconfig;
    String version = Objects.requireNonNullElse(exec.getApiVersion(), "");
    String mode = Objects.requireNonNullElse(exec.getInteractiveMode(), "IfAvailable");
    this.interactive = !mode.equals("Never") && hasTerminal();
    refuseIf(exec.getCommand() == null, "exec has no command");
    policy.require(program());
    refuseIf(
        !List.of(GROUP + "v1", GROUP + "v1beta1").contains(version),
        "exec.apiVersion must be " + GROUP + "v1 or v1beta1");
    refuseIf(
        mode.equals("Always") && !interactive,
        "exec.interactiveMode is Always, and there is no terminal");
    this.request = Json.object().put("apiVersion", version).put("kind", "ExecCredential");
    ObjectNode spec = request.putObject("spec").put("interactive", interactive);
    if (Boolean.TRUE.equals(exec.getProvideClusterInfo())) {
      spec.set("cluster", clusterInfo(cluster, config));
    }
  }

  /** Java's own console needs standard output to be one too, which kubectl does not ask. */
  private static boolean hasTerminal() {
    try {
      return new ProcessBuilder("test", "-t", "0").inheritIO().start().onExit().join().exitValue()
          == 0;
    } catch (IOException noSuchProgram) {
      return false;
    }
  }

  private static JsonNode clusterInfo(Cluster cluster, Config config) {
    ObjectNode info = Json.tree(cluster);
    info.remove(List.of("extensions", "certificate-authority"));
    if (config.getCaCertFile() != null) {
      try (InputStream file =
          CertUtils.getInputStreamFromDataOrFile(null, config.getCaCertFile())) {
        info.put(
            "certificate-authority-data", Base64.getEncoder().encodeToString(file.readAllBytes()));
      } catch (IOException e) {
        throw new KubeconfigException("cannot read the kubeconfig's certificate-authority: " + e);
      }
    }
    Stream.ofNullable(cluster.getExtensions())
        .flatMap(List::stream)
        .filter(extension -> (GROUP + "exec").equals(extension.getName()))
        .forEach(extension -> info.set("config", Json.tree(extension).path("extension")));
    return info;
  }

  /** Empty if the plugin gives a certificate alone. */
  String token() {
    return credential().path("token").asText("");
  }

  /** Unlike a token, it is not renewed: connections are made with the first. */
  void giveCertificateTo(Config config) {
    JsonNode given = credential();
    if (given.hasNonNull("clientCertificateData")) {
      config.setClientCertData(given.path("clientCertificateData").asText());
      config.setClientKeyData(given.path("clientKeyData").asText());
    }
  }

  synchronized void forget() {
    credential = MissingNode.getInstance();
  }

  private synchronized JsonNode credential() {
    String expiry = credential.path("expirationTimestamp").asText("");
    if (credential.isMissingNode()
        || (!expiry.isEmpty()
            && OffsetDateTime.parse(expiry).toInstant().isBefore(Instant.now()))) {
      JsonNode reply = Json.parseIfValid(run());
      JsonNode status = reply.path("status");
      if (!reply.path("apiVersion").equals(request.path("apiVersion"))
          || !(status.hasNonNull("token") || status.hasNonNull("clientCertificateData"))) {
        throw failed("printed no ExecCredential of " + exec.getApiVersion());
      }
      credential = status;
    }
    return credential;
  }

  private String program() {
    String command = exec.getCommand();
    return command.contains("/") ? kubeconfig.resolveSibling(command).toString() : command;
  }

  private String run() {
    List<String> words = new ArrayList<>(Objects.requireNonNullElse(exec.getArgs(), List.of()));
    words.add(0, program());
    ProcessBuilder builder =
        new ProcessBuilder(words)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .redirectInput(
                interactive ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.PIPE);
    Stream.ofNullable(exec.getEnv())
        .flatMap(List::stream)
        .forEach(
            variable ->
                builder
                    .environment()
                    .put(variable.getName(), Objects.requireNonNullElse(variable.getValue(), "")));
    builder.environment().put("KUBERNETES_EXEC_INFO", Json.write(request));
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.waitFor() != 0) {
        throw failed("exited with " + process.exitValue());
      }
      return output;
    } catch (IOException e) {
      throw failed(
          "cannot be run: "
              + e.getMessage()
              + (exec.getInstallHint() == null ? "" : ". " + exec.getInstallHint()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failed("was interrupted");
    }
  }

  private KubeconfigException failed(String how) {
    return new KubeconfigException("the kubeconfig's exec plugin " + exec.getCommand() + " " + how);
  }
}
