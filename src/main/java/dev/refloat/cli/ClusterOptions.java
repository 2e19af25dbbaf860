package dev.refloat.cli;

import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.Release;
import dev.refloat.kube.Clients;
import dev.refloat.kube.HttpApi;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;

/** Finds the cluster and the namespace as kubectl does. */
final class ClusterOptions {
  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "Default: the context's.")
  Optional<String> namespace = Optional.empty();

  @Option(names = "--context", paramLabel = "NAME", description = "Default: the current one.")
  Optional<String> context = Optional.empty();

  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "Default: KUBECONFIG, or ~/.kube/config.")
  Optional<Path> kubeconfig = Optional.empty();

  Connection connect() {
    try {
      Config config = config();
      KubernetesClient client = Clients.connect(config, "refloat-cli/" + Release.VERSION);
      return new Connection(
          client,
          new HttpApi(client),
          namespace
              .filter(name -> !name.isEmpty())
              .orElse(requireNonNullElse(config.getNamespace(), "default")));
    } catch (Failure clear) {
      throw clear;
    } catch (RuntimeException e) {
      throw new Failure("cannot use the kubeconfig: " + Failure.rootCause(e));
    }
  }

  private Config fromFile(Path file) {
    Config config = Config.empty();
    KubeConfigUtils.merge(
        config, context.orElse(null), KubeConfigUtils.parseConfig(file.toAbsolutePath().toFile()));
    return config;
  }

  private Config config() {
    if (kubeconfig.filter(file -> !Files.isRegularFile(file)).isPresent()) {
      throw new Failure("there is no kubeconfig at " + kubeconfig.get());
    }
    Config config =
        kubeconfig.map(this::fromFile).orElseGet(() -> Config.autoConfigure(context.orElse(null)));
    Optional<String> found =
        Optional.ofNullable(config.getCurrentContext()).map(NamedContext::getName);
    // The client falls back on the current context, which may be another cluster.
    if (context.isPresent() && !context.equals(found)) {
      throw new Failure("the kubeconfig has no context " + context.get());
    }
    if (found.isEmpty()
        && (kubeconfig.isPresent()
            || System.getenv(Config.KUBERNETES_SERVICE_HOST_PROPERTY) == null)) {
      throw new Failure(
          "found no cluster: no kubeconfig has a current context. Set KUBECONFIG, or give"
              + " --kubeconfig or --context.");
    }
    return config;
  }
}
