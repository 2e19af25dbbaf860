package dev.refloat.cli;

import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.Release;
import dev.refloat.kube.Api;
import dev.refloat.kube.Backpressure;
import dev.refloat.kube.Clients;
import dev.refloat.kube.HttpApi;
import dev.refloat.kube.LeaseTenure;
import dev.refloat.kube.WatchPulse;
import dev.refloat.kube.config.Access;
import dev.refloat.operator.Endpoints;
import dev.refloat.operator.Preflight;
import dev.refloat.operator.Refloat;
import dev.refloat.operator.Settings;
import dev.refloat.operator.report.Metrics;
import dev.refloat.operator.webhook.DrainWebhook;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;

@CommandLine.Command(
    name = "run",
    description =
        "Run the operator, on the cluster that kubectl would use or the one that it runs in.",
    footer = "%nEach flag is also an environment variable: --log-level is REFLOAT_LOG_LEVEL.",
    defaultValueProvider = RunOptions.FromEnvironment.class)
final class RunCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);

  private static final String USER_AGENT = "refloat/" + Release.VERSION;

  /** A Service takes a moment to stop sending to a pod that terminates. */
  private static final Duration WEBHOOK_LINGERS = Duration.ofSeconds(5);

  @CommandLine.Mixin RunOptions options = new RunOptions();

  @Override
  public Integer call() throws InterruptedException {
    Optional<String> misuse = options.problem();
    if (misuse.isPresent()) {
      throw new Failure(misuse.get(), Exit.MISUSE);
    }
    Logs.configure(options.logLevel, options.logFormat);
    WatchPulse pulse = new WatchPulse(Duration.ofSeconds(options.watchSeconds), Instant::now);
    Backpressure backpressure = new Backpressure();
    LeaseTenure tenure = new LeaseTenure(Instant::now);
    KubernetesClient client =
        connect(
            access -> Clients.connectForWatches(access, USER_AGENT, pulse, backpressure, tenure));
    start(client, pulse, backpressure, tenure);
    Thread.currentThread().join();
    return 0;
  }

  private void start(
      KubernetesClient client, WatchPulse pulse, Backpressure backpressure, LeaseTenure tenure) {
    String ownNamespace = requireNonNullElse(client.getNamespace(), "default");
    Settings settings = options.settings(ownNamespace);
    Api api = new HttpApi(client);
    Optional<String> problem = Preflight.problem(new PatientApi(api), settings);
    if (problem.isPresent()) {
      throw Failure.uncut(problem.get());
    }
    Metrics metrics = new Metrics();
    Refloat refloat =
        new Refloat(
            client, settings.lease().isPresent() ? tenure.guard(api) : api, settings, metrics);
    backpressure.listen(refloat::slowDown);
    Optional<InetSocketAddress> address = options.httpAddress();
    Optional<DrainWebhook> webhook;
    try {
      // Before the operator is Ready, so that its Service never leads to a copy that cannot answer.
      webhook =
          options
              .webhook(ownNamespace)
              .map(
                  reach ->
                      new DrainWebhook(
                          apiOfWebhook(), reach, settings.lease(), refloat::guardsDrains, metrics));
      webhook.ifPresent(DrainWebhook::start);
      if (address.isPresent()) {
        Endpoints.serve(
            address.get(),
            () -> pulse.problem().or(refloat::whyDead),
            refloat::whyUnready,
            metrics);
      }
      refloat.start();
    } catch (IOException e) {
      throw new Failure("cannot listen on " + address.orElseThrow() + ": " + Failure.rootCause(e));
    } catch (RuntimeException e) {
      throw new Failure("cannot start: " + Failure.rootCause(e));
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(refloat, webhook)));
    String scope =
        settings.namespaces().isEmpty()
            ? "all namespaces"
            : String.join(", ", settings.namespaces());
    LOG.info("Refloat {} is watching {} of {}", Release.VERSION, scope, client.getMasterUrl());
  }

  /**
   * A drain evicts this copy and a database's pod in the same instant. If the webhook stopped at
   * once, that eviction could reach a closed port, and pass unguarded.
   */
  private static void stop(Refloat refloat, Optional<DrainWebhook> webhook) {
    webhook.ifPresent(DrainWebhook::leave);
    refloat.close();
    if (webhook.isPresent()) {
      try {
        Thread.sleep(WEBHOOK_LINGERS.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
      webhook.get().close();
    }
  }

  /**
   * The webhook has a client of its own, since {@link LeaseTenure} would take its reads of the
   * lease for the elector's.
   */
  private static Api apiOfWebhook() {
    return new HttpApi(connect(access -> Clients.connect(access, USER_AGENT)));
  }

  private static KubernetesClient connect(Function<Access, KubernetesClient> how) {
    return ClusterOptions.open(
        Optional.empty(),
        Optional.empty(),
        new KubectlFlags(),
        "Set KUBECONFIG, or run inside a pod.",
        how);
  }
}
