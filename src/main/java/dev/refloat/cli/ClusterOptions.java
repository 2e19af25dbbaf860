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
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine;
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

  @CommandLine.Mixin KubectlFlags flags = new KubectlFlags();

  Connection connect() {
    KubernetesClient client =
        open(
            kubeconfig,
            context,
            flags,
            "Set KUBECONFIG, or give --kubeconfig or --context.",
            access -> {
              if (!flags.requestTimeout.isZero()) {
                access
                    .config()
                    .setRequestTimeout(
                        Math.toIntExact(
                            Math.min(Integer.MAX_VALUE, flags.requestTimeout.toMillis())));
              }
              return Clients.connect(access, "refloat-cli/" + Release.VERSION);
            });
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
      KubectlFlags flags,
      String advice,
      Function<Access, KubernetesClient> connect) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    flags.kuberc.ifPresent(file -> environment.put("KUBERC", file));
    try {
      return Kubeconfig.find(kubeconfig, context, flags, environment)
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
