package dev.refloat.cli;

import dev.refloat.kube.config.Overrides;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Context;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The global flags of kubectl. Most are left out of the help, as they are of kubectl's. */
final class KubectlFlags implements Overrides {
  @Option(
      names = "--as",
      paramLabel = "USER",
      description = "Act as this user. The other flags of kubectl options work too.")
  Optional<String> as = Optional.empty();

  @Option(
      names = "--as-group",
      paramLabel = "GROUP",
      description = "With --as; repeat it for several.")
  List<String> asGroups = new ArrayList<>();

  @Option(names = "--as-uid", hidden = true)
  Optional<String> asUid = Optional.empty();

  @Option(names = "--cluster", hidden = true)
  Optional<String> cluster = Optional.empty();

  @Option(names = "--user", hidden = true)
  Optional<String> user = Optional.empty();

  @Option(
      names = {"-s", "--server"},
      hidden = true)
  Optional<String> server = Optional.empty();

  @Option(names = "--tls-server-name", hidden = true)
  Optional<String> tlsServerName = Optional.empty();

  @Option(names = "--certificate-authority", hidden = true)
  Optional<Path> authority = Optional.empty();

  @Option(names = "--client-certificate", hidden = true)
  Optional<Path> certificate = Optional.empty();

  @Option(names = "--client-key", hidden = true)
  Optional<Path> key = Optional.empty();

  @Option(names = "--token", hidden = true)
  Optional<String> token = Optional.empty();

  @Option(names = "--username", hidden = true)
  Optional<String> username = Optional.empty();

  @Option(names = "--password", hidden = true)
  Optional<String> password = Optional.empty();

  @Option(names = "--kuberc", hidden = true)
  Optional<String> kuberc = Optional.empty();

  @Option(names = "--insecure-skip-tls-verify", hidden = true)
  boolean insecure;

  @Option(names = "--request-timeout", hidden = true, converter = Timeouts.class)
  Duration requestTimeout = Duration.ZERO;

  // These are about kubectl's own cache and log. They are taken, so that an alias can give them to
  // any command.
  @Option(
      names = {
        "--cache-dir",
        "-v",
        "--v",
        "--vmodule",
        "--log-flush-frequency",
        "--profile",
        "--profile-output"
      },
      hidden = true)
  List<String> ignored = new ArrayList<>();

  @Option(
      names = {"--disable-compression", "--match-server-version", "--warnings-as-errors"},
      hidden = true)
  List<Boolean> ignoredSwitches = new ArrayList<>();

  @Override
  public boolean isEmpty() {
    return !insecure
        && asGroups.isEmpty()
        && Stream.of(
                as,
                asUid,
                cluster,
                user,
                server,
                tlsServerName,
                authority,
                certificate,
                key,
                token,
                username,
                password)
            .allMatch(Optional::isEmpty);
  }

  @Override
  public void applyTo(Context context) {
    cluster.ifPresent(context::setCluster);
    user.ifPresent(context::setUser);
  }

  @Override
  public void applyTo(Cluster entry) {
    server.ifPresent(
        url -> {
          entry.setServer(url);
          entry.setTlsServerName(null);
        });
    tlsServerName.ifPresent(entry::setTlsServerName);
    if (insecure || authority.isPresent()) {
      entry.setInsecureSkipTlsVerify(insecure);
      entry.setCertificateAuthority(authority.map(KubectlFlags::absolute).orElse(null));
      entry.setCertificateAuthorityData(null);
    }
  }

  @Override
  public void applyTo(AuthInfo entry) {
    as.ifPresent(entry::setAs);
    asUid.ifPresent(entry::setAsUid);
    if (!asGroups.isEmpty()) {
      entry.setAsGroups(asGroups);
    }
    token.ifPresent(
        given -> {
          entry.setToken(given);
          entry.setTokenFile(null);
        });
    username.ifPresent(entry::setUsername);
    password.ifPresent(entry::setPassword);
    certificate.map(KubectlFlags::absolute).ifPresent(entry::setClientCertificate);
    key.map(KubectlFlags::absolute).ifPresent(entry::setClientKey);
  }

  /** A path in a kubeconfig would start from that file's folder. */
  private static String absolute(Path path) {
    return path.toAbsolutePath().toString();
  }
}
