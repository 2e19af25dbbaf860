package dev.refloat.cli;

import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.Release;
import dev.refloat.kube.Clients;
import dev.refloat.kube.HttpApi;
import dev.refloat.kube.config.Access;
import dev.refloat.kube.config.Kubeconfig;
import dev.refloat.kube.config.KubeconfigException;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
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
    KubernetesClient client =
        open(
            kubeconfig,
            context,
            "Set KUBECONFIG, or give --kubeconfig or --context.",
            access -> Clients.connect(access, "refloat-cli/" + Release.VERSION));
    return new Connection(
        client,
        new PatientApi(new HttpApi(client)),
        namespace
            .filter(name -> !name.isEmpty())
            .orElse(requireNonNullElse(client.getNamespace(), "default")));
  }

  static KubernetesClient open(
      Optional<Path> kubeconfig,
      Optional<String> context,
      String advice,
      Function<Access, KubernetesClient> connect) {
    try {
      return Kubeconfig.find(kubeconfig, context, System.getenv())
          .map(connect)
          .orElseThrow(
              () ->
                  new Failure("found no cluster: no kubeconfig has a current context. " + advice));
    } catch (Failure | KubeconfigException clear) {
      throw clear;
    } catch (RuntimeException e) {
      throw new Failure("cannot use the kubeconfig: " + Failure.rootCause(e));
    }
  }
}
