package dev.refloat.cli;

import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.Release;
import dev.refloat.kube.Clients;
import dev.refloat.kube.HttpApi;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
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

  /**
   * The client's own search lets the environment override a context, and guesses at a missing one.
   */
  private Config config() {
    if (kubeconfig.filter(file -> !Files.isRegularFile(file)).isPresent()) {
      throw new Failure("there is no kubeconfig at " + kubeconfig.get());
    }
    var files =
        kubeconfig
            .map(file -> Stream.of(file.toAbsolutePath().toFile()))
            .orElseGet(
                () ->
                    Config.getKubeconfigFilenames().stream()
                        .map(File::new)
                        .map(File::getAbsoluteFile))
            .filter(file -> file.length() > 0)
            .map(KubeConfigUtils::parseConfig)
            .toList();
    Optional<String> wanted =
        context.or(
            () ->
                files.stream()
                    .flatMap(file -> Stream.ofNullable(file.getCurrentContext()))
                    .filter(name -> !name.isEmpty())
                    .findFirst());
    if (wanted.isEmpty()) {
      if (files.isEmpty()
          && kubeconfig.isEmpty()
          && System.getenv(Config.KUBERNETES_SERVICE_HOST_PROPERTY) != null) {
        return Config.autoConfigure(null);
      }
      throw new Failure(
          "found no cluster: no kubeconfig has a current context. Set KUBECONFIG, or give"
              + " --kubeconfig or --context.");
    }
    String cluster =
        files.stream()
            .flatMap(file -> file.getContexts().stream())
            .filter(named -> wanted.get().equals(named.getName()))
            .findFirst()
            .orElseThrow(() -> new Failure("the kubeconfig has no context " + wanted.get()))
            .getContext()
            .getCluster();
    if (files.stream()
        .flatMap(file -> file.getClusters().stream())
        .noneMatch(named -> named.getName().equals(cluster))) {
      throw new Failure(
          "the kubeconfig has no cluster "
              + cluster
              + ", which context "
              + wanted.get()
              + " names");
    }
    Config config = withProxy();
    KubeConfigUtils.merge(
        config, wanted.get(), files.toArray(io.fabric8.kubernetes.api.model.Config[]::new));
    return config;
  }

  /** HTTPS_PROXY and NO_PROXY count, and nothing else of the environment. */
  private static Config withProxy() {
    Config environment = Config.empty();
    Config.configFromSysPropsOrEnvVars(environment);
    Config config = Config.empty();
    config.setHttpProxy(environment.getHttpProxy());
    config.setHttpsProxy(environment.getHttpsProxy());
    config.setNoProxy(
        Stream.concat(
                Stream.of("localhost", "127.0.0.1"),
                Stream.ofNullable(environment.getNoProxy()).flatMap(Stream::of))
            .toArray(String[]::new));
    return config;
  }
}
