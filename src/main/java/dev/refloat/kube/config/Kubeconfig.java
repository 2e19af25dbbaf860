package dev.refloat.kube.config;

import static dev.refloat.kube.config.KubeconfigException.refuseIf;
import static io.fabric8.kubernetes.client.utils.Utils.isNotNullOrEmpty;

import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.AuthInfoBuilder;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ClusterBuilder;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.ContextBuilder;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses a context. For one that does not exist, fabric8 takes the current one, which may be
 * another cluster ({@code KubeconfigIT.fabric8AloneTakesTheCurrentContextForAMisspeltOne}).
 */
public final class Kubeconfig {
  private static final String OF_FLAGS = "(flags)";

  private record Source(Path path, io.fabric8.kubernetes.api.model.Config content) {}

  private final List<Source> sources;

  private Kubeconfig(Stream<Path> files) {
    this.sources =
        files
            .map(Path::toAbsolutePath)
            .filter(file -> file.toFile().length() > 0)
            .map(file -> new Source(file, parse(file)))
            .collect(Collectors.toCollection(ArrayList::new));
  }

  /** kubectl writes a null for an empty list. */
  private static io.fabric8.kubernetes.api.model.Config parse(Path file) {
    var content = KubeConfigUtils.parseConfig(file.toFile());
    content.setClusters(Objects.requireNonNullElse(content.getClusters(), List.of()));
    content.setContexts(Objects.requireNonNullElse(content.getContexts(), List.of()));
    content.setUsers(Objects.requireNonNullElse(content.getUsers(), List.of()));
    return content;
  }

  /** Empty if no context is given or current, and this is no pod. */
  public static Optional<Access> find(
      Optional<Path> file,
      Optional<String> context,
      Overrides overrides,
      Map<String, String> environment) {
    if (file.filter(given -> !Files.exists(given)).isPresent()) {
      throw new KubeconfigException("there is no kubeconfig at " + file.get());
    }
    Kubeconfig merged =
        new Kubeconfig(
            file.map(Stream::of)
                .orElseGet(() -> Config.getKubeconfigFilenames().stream().map(Path::of)));
    Optional<String> chosen = context.or(merged::currentContext);
    boolean inPod =
        chosen.isEmpty()
            && file.isEmpty()
            && environment.containsKey(Config.KUBERNETES_SERVICE_HOST_PROPERTY);
    if (overrides.isEmpty() && inPod) {
      Config inCluster = Config.autoConfigure(null);
      ProxyRoute.set(inCluster, Optional.empty(), environment);
      return Optional.of(Access.of(inCluster));
    }
    if (overrides.isEmpty()) {
      return chosen.map(name -> merged.open(name, environment));
    }
    merged.sources.add(
        new Source(
            Path.of(OF_FLAGS).toAbsolutePath(),
            inPod ? ofPod() : blank(new Context(), new Cluster(), new AuthInfo())));
    String name = chosen.orElse(OF_FLAGS);
    Context changed = merged.context(name);
    String ownUser = changed.getUser();
    overrides.applyTo(changed);
    if (merged.user(changed, new PluginPolicy(environment)).isEmpty()) {
      refuseIf(!Objects.equals(ownUser, changed.getUser()), "it has no user " + changed.getUser());
      changed.setUser(OF_FLAGS);
    }
    overrides.applyTo(merged.clusterOf(name, changed));
    overrides.applyTo(merged.user(changed, new PluginPolicy(environment)).orElseThrow().info());
    return Optional.of(merged.open(name, environment));
  }

  /** The pod's own account as a kubeconfig, so that flags can change it. */
  private static io.fabric8.kubernetes.api.model.Config ofPod() {
    Config own = Config.autoConfigure(null);
    return blank(
        new ContextBuilder().withNamespace(own.getNamespace()).build(),
        new ClusterBuilder()
            .withServer(own.getMasterUrl())
            .withCertificateAuthority(own.getCaCertFile())
            .build(),
        new AuthInfoBuilder().withToken(own.getAutoOAuthToken()).build());
  }

  /** The entries that flags fill in where no kubeconfig has any. */
  private static io.fabric8.kubernetes.api.model.Config blank(
      Context context, Cluster cluster, AuthInfo user) {
    context.setCluster(OF_FLAGS);
    context.setUser(OF_FLAGS);
    var content = new io.fabric8.kubernetes.api.model.Config();
    content.setContexts(List.of(new NamedContext(context, OF_FLAGS)));
    content.setClusters(List.of(new NamedCluster(cluster, OF_FLAGS)));
    content.setUsers(List.of(new NamedAuthInfo(OF_FLAGS, user)));
    return content;
  }

  private Optional<String> currentContext() {
    return sources.stream()
        .flatMap(source -> Stream.ofNullable(source.content().getCurrentContext()))
        .filter(name -> !name.isEmpty())
        .findFirst();
  }

  private Context context(String name) {
    return sources.stream()
        .flatMap(source -> source.content().getContexts().stream())
        .filter(named -> name.equals(named.getName()) && named.getContext() != null)
        .findFirst()
        .orElseThrow(() -> new KubeconfigException("the kubeconfig has no context " + name))
        .getContext();
  }

  private Access open(String name, Map<String, String> environment) {
    Context context = context(name);
    Cluster cluster = cluster(name, context);
    Config config = Config.empty();
    Optional<User> user = user(context, new PluginPolicy(environment));
    // These two are followed here: the client would run the plugin through a shell.
    sources.stream()
        .flatMap(source -> source.content().getUsers().stream())
        .filter(named -> named.getUser() != null)
        .forEach(
            named ->
                named.setUser(
                    isSecure(cluster)
                        ? named.getUser().edit().withExec(null).withToken(null).build()
                        : new AuthInfo()));
    KubeConfigUtils.merge(
        config,
        name,
        sources.stream()
            .map(Source::content)
            .toArray(io.fabric8.kubernetes.api.model.Config[]::new));
    config.setTlsServerName(null);
    if (config.getAuthProvider() == null) {
      // With its context the client would read the file again every minute, and by its own rules.
      config.setCurrentContext(null);
    }
    ProxyRoute.set(
        config,
        Optional.ofNullable(cluster.getProxyUrl()).filter(url -> !url.isEmpty()),
        environment);
    return user.map(known -> known.signIn(config, cluster, isSecure(cluster)))
        .orElseGet(() -> new Access(config, Tls.adapt(config)));
  }

  /** kubectl sends no credentials in the clear. */
  private static boolean isSecure(Cluster cluster) {
    return cluster.getServer().startsWith("https://");
  }

  private Cluster clusterOf(String name, Context context) {
    return sources.stream()
        .flatMap(source -> source.content().getClusters().stream())
        .filter(
            named ->
                Objects.equals(named.getName(), context.getCluster()) && named.getCluster() != null)
        .findFirst()
        .orElseThrow(
            () ->
                new KubeconfigException(
                    "the kubeconfig has no cluster %s, which context %s names"
                        .formatted(context.getCluster(), name)))
        .getCluster();
  }

  private Cluster cluster(String name, Context context) {
    Cluster cluster = clusterOf(name, context);
    refuseIf(
        cluster.getServer() == null || !cluster.getServer().matches("https?://.+"),
        "server must start with https:// or http://");
    boolean file = isNotNullOrEmpty(cluster.getCertificateAuthority());
    boolean data = isNotNullOrEmpty(cluster.getCertificateAuthorityData());
    refuseIf(file && data, "give certificate-authority or certificate-authority-data, not both");
    refuseIf(
        (file || data) && Boolean.TRUE.equals(cluster.getInsecureSkipTlsVerify()),
        "insecure-skip-tls-verify does not go with a certificate-authority");
    refuseIf(
        isNotNullOrEmpty(cluster.getTlsServerName())
            && !cluster
                .getTlsServerName()
                .equalsIgnoreCase(URI.create(cluster.getServer()).getHost()),
        "Refloat cannot follow a tls-server-name that differs from the server's host. Put that name"
            + " into server, or go through kubectl proxy.");
    return cluster;
  }

  private Optional<User> user(Context context, PluginPolicy policy) {
    for (Source source : sources) {
      for (NamedAuthInfo named : source.content().getUsers()) {
        if (Objects.equals(named.getName(), context.getUser()) && named.getUser() != null) {
          return Optional.of(new User(named.getUser(), source.path(), policy));
        }
      }
    }
    return Optional.empty();
  }
}
