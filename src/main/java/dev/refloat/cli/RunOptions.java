package dev.refloat.cli;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.json.Json;
import dev.refloat.operator.Settings;
import dev.refloat.operator.webhook.DrainWebhook;
import dev.refloat.task.http.PrometheusServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The settings of {@code run}. */
final class RunOptions {
  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

  @Option(
      names = "--namespaces",
      split = ",",
      paramLabel = "NAME",
      description = "Watch only these. Default: all.")
  List<String> namespaces = new ArrayList<>();

  @Option(
      names = "--selector",
      paramLabel = "LABELS",
      description =
          "Look after only the resources and labelled sets that match, as one shard. Default: all.")
  Optional<String> selector = Optional.empty();

  @Option(
      names = "--leader-elect",
      description = "Act only while holding the lease. Needed to run more than one copy.")
  boolean leaderElect;

  @Option(
      names = "--lease-name",
      paramLabel = "NAME",
      description = "Default: refloat, and with --selector a digest of that after it.")
  Optional<String> leaseName = Optional.empty();

  @Option(
      names = "--lease-namespace",
      paramLabel = "NAME",
      description = "Default: the pod's, or the context's.")
  Optional<String> leaseNamespace = Optional.empty();

  @Option(
      names = "--identity",
      paramLabel = "NAME",
      description = "This copy's name in the lease. Default: a random one.")
  String identity = "refloat-" + UUID.randomUUID();

  @Option(
      names = "--http-port",
      paramLabel = "PORT",
      description = "Serve /healthz, /readyz and /metrics. Default: off.")
  Optional<Integer> httpPort = Optional.empty();

  @Option(
      names = "--http-host",
      paramLabel = "ADDRESS",
      description = "Default: all of this machine's.")
  Optional<InetAddress> httpHost = Optional.empty();

  @Option(
      names = "--prometheus-url",
      paramLabel = "URL",
      description =
          "The server that prometheus checks ask, such as http://prometheus.monitoring:9090. It may"
              + " have USER:PASSWORD@ before the host.")
  Optional<String> prometheusUrl = Optional.empty();

  @Option(
      names = "--prometheus-token-file",
      paramLabel = "FILE",
      description = "A bearer token for it. The file is read for each query.")
  Optional<Path> prometheusTokenFile = Optional.empty();

  @Option(
      names = "--prometheus-ca-file",
      paramLabel = "FILE",
      description = "The authorities of its certificate, in PEM. Default: Java's.")
  Optional<Path> prometheusCaFile = Optional.empty();

  @Option(
      names = "--prometheus-header",
      paramLabel = "'NAME: VALUE'",
      description =
          "A header for it, in which $$namespace is the workload's. Repeat it, or give one on each"
              + " line.")
  List<String> prometheusHeaders = new ArrayList<>();

  @Option(
      names = "--copy-image",
      paramLabel = "IMAGE",
      description = "An image with sh and rsync, for the pods that copy PVCs.")
  String copyImage = "";

  @Option(
      names = "--drain-webhook",
      paramLabel = "NAME",
      description =
          "Answer evictions for the ValidatingWebhookConfiguration of this name. Default: off.")
  Optional<String> drainWebhook = Optional.empty();

  @Option(
      names = "--drain-host",
      paramLabel = "HOST",
      description =
          "The name by which the API server calls that webhook, such as SERVICE.NAMESPACE.svc.")
  Optional<String> drainHost = Optional.empty();

  @Option(
      names = "--drain-port",
      paramLabel = "PORT",
      description = "The webhook's port, on the address of --http-host. Default: 9443.")
  int drainPort = 9443;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "Passes that run at once. Default: 8.")
  int workers = Settings.DEFAULT_WORKERS;

  @Option(
      names = "--watch-seconds",
      paramLabel = "N",
      description = "Renew each watch this often; three misses fail /healthz. Default: 60.")
  int watchSeconds = 60;

  @Option(
      names = "--log-level",
      paramLabel = "LEVEL",
      description = "${COMPLETION-CANDIDATES}. Default: info.")
  Logs.Verbosity logLevel = Logs.Verbosity.info;

  @Option(
      names = "--log-format",
      paramLabel = "FORMAT",
      description = "${COMPLETION-CANDIDATES}. Default: text.")
  Logs.Format logFormat = Logs.Format.text;

  /** What is wrong with values that are of the right type. */
  Optional<String> problem() {
    if (workers < 1 || watchSeconds < 1) {
      return Optional.of((workers < 1 ? "--workers" : "--watch-seconds") + " must be at least 1");
    }
    if (httpPort.filter(port -> port < 1 || port > 65_535).isPresent()) {
      return Optional.of("--http-port must be from 1 to 65535");
    }
    if (drainPort < 1 || drainPort > 65_535) {
      return Optional.of("--drain-port must be from 1 to 65535");
    }
    if (drainWebhook.isPresent()
        && drainHost.filter(host -> host.matches("[-.:a-z0-9]{1,253}")).isEmpty()) {
      return Optional.of("--drain-webhook needs --drain-host, with a host name or an address");
    }
    if (prometheusUrl.isEmpty()
        && (prometheusTokenFile.isPresent()
            || prometheusCaFile.isPresent()
            || !prometheusHeaders.isEmpty())) {
      return Optional.of("the other flags for Prometheus need --prometheus-url");
    }
    try {
      Optional<PrometheusServer> unused = prometheus();
    } catch (IllegalArgumentException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
    return Stream.concat(watched().stream(), leaseNamespace.stream())
        .filter(name -> !NAMESPACE.matcher(name).matches())
        .findFirst()
        .map(name -> "\"" + name + "\" cannot be the name of a namespace");
  }

  Settings settings(String ownNamespace) {
    Optional<String> shard = selector.map(String::strip).filter(labels -> !labels.isEmpty());
    String ownLease =
        "refloat" + shard.map(labels -> "-" + Json.digest(TextNode.valueOf(labels))).orElse("");
    Settings.Lease lease =
        new Settings.Lease(
            leaseNamespace.orElse(ownNamespace), leaseName.orElse(ownLease), identity);
    return new Settings(
        watched(),
        workers,
        leaderElect ? Optional.of(lease) : Optional.empty(),
        shard,
        prometheus(),
        copyImage.strip());
  }

  private Optional<PrometheusServer> prometheus() {
    return prometheusUrl.map(
        url ->
            new PrometheusServer(
                url,
                prometheusTokenFile,
                prometheusCaFile,
                prometheusHeaders.stream().flatMap(String::lines).toList()));
  }

  Optional<InetSocketAddress> httpAddress() {
    return httpPort.map(port -> new InetSocketAddress(httpHost.orElse(null), port));
  }

  Optional<DrainWebhook.Options> webhook(String ownNamespace) {
    return drainWebhook.map(
        name ->
            new DrainWebhook.Options(
                name,
                drainHost.orElseThrow(),
                new InetSocketAddress(httpHost.orElse(null), drainPort),
                watched().stream().findFirst().orElse(ownNamespace)));
  }

  private Set<String> watched() {
    return namespaces.stream().map(String::strip).collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * Gives --log-level the default REFLOAT_LOG_LEVEL, and so for every flag. An empty variable, as a
   * chart may render it, counts as unset. A default that picocli looks up itself would fail on that
   * ({@code LibraryFaultsTest.picocliTakesAnEmptyVariableForAValue}).
   */
  static final class FromEnvironment implements CommandLine.IDefaultValueProvider {
    @Override
    public @Nullable String defaultValue(CommandLine.Model.ArgSpec argument) {
      if (!(argument instanceof CommandLine.Model.OptionSpec flag)
          || flag.usageHelp()
          || flag.versionHelp()) {
        return null;
      }
      String value =
          System.getenv(
              "REFLOAT"
                  + flag.longestName().substring(1).replace('-', '_').toUpperCase(Locale.ROOT));
      // picocli expands ${…} and $$ in a default, which would change a password.
      return value == null || value.isEmpty() ? null : value.replace("$", "$$");
    }
  }
}
