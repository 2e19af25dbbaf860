package dev.refloat.kube.config;

import static dev.refloat.kube.config.KubeconfigException.refuseIf;
import static io.fabric8.kubernetes.client.utils.Utils.isNotNullOrEmpty;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A kubeconfig's user: its credentials, and whom it acts as. fabric8 would also send the
 * credentials to an {@code http://} server ({@code KubeconfigIT.fabric8AloneDiffersFromKubectl}).
 *
 * @param file the kubeconfig that defines it, from which relative paths start
 */
record User(AuthInfo info, Path file, PluginPolicy policy) {

  /** The configuration has all that the client reads rightly by itself. */
  Access signIn(Config config, Cluster cluster, boolean secure) {
    refuseConflicts();
    Optional<ExecPlugin> plugin =
        Optional.ofNullable(info.getExec())
            .filter(any -> secure && !hasToken() && !hasPassword() && !hasCertificate())
            .map(exec -> new ExecPlugin(exec, file, cluster, config, policy));
    plugin.ifPresent(found -> found.giveCertificateTo(config));
    Supplier<String> token =
        plugin.<Supplier<String>>map(found -> found::token).orElse(() -> secure ? token() : "");
    // Now, so that a file or a plugin that fails is named before any request.
    String unused = token.get();
    Identity identity =
        new Identity(token, () -> plugin.ifPresent(ExecPlugin::forget), impersonation());
    return new Access(
        config,
        Tls.adapt(config).andThen(http -> http.addOrReplaceInterceptor("IDENTITY", identity)));
  }

  private void refuseConflicts() {
    refuseIf(hasToken() && hasPassword(), "give a token or a username and password, not both");
    refuseIf(
        isNotNullOrEmpty(info.getUsername()) != isNotNullOrEmpty(info.getPassword()),
        "username and password go together");
    refuseIf(
        isNotNullOrEmpty(info.getClientCertificate())
            && isNotNullOrEmpty(info.getClientCertificateData()),
        "give client-certificate or client-certificate-data, not both");
    refuseIf(
        isNotNullOrEmpty(info.getClientKey()) && isNotNullOrEmpty(info.getClientKeyData()),
        "give client-key or client-key-data, not both");
    refuseIf(
        hasCertificate()
            && !isNotNullOrEmpty(info.getClientKey())
            && !isNotNullOrEmpty(info.getClientKeyData()),
        "client-certificate needs a client-key");
    refuseIf(
        info.getAuthProvider() != null
            && (!"oidc".equals(info.getAuthProvider().getName())
                || info.getExec() != null
                || hasToken()),
        "auth-provider must be oidc, and stand without exec or a token");
    refuseIf(
        !isNotNullOrEmpty(info.getAs()) && !impersonation().isEmpty(),
        "as-uid, as-groups and as-user-extra need a user in as");
  }

  private boolean hasToken() {
    return isNotNullOrEmpty(info.getToken()) || isNotNullOrEmpty(info.getTokenFile());
  }

  private boolean hasPassword() {
    return isNotNullOrEmpty(info.getUsername()) || isNotNullOrEmpty(info.getPassword());
  }

  private boolean hasCertificate() {
    return isNotNullOrEmpty(info.getClientCertificate())
        || isNotNullOrEmpty(info.getClientCertificateData());
  }

  /** A file is read for each request, since its token is rotated. */
  private String token() {
    if (!isNotNullOrEmpty(info.getTokenFile())) {
      return Objects.requireNonNullElse(info.getToken(), "");
    }
    try {
      return Files.readString(file.resolveSibling(info.getTokenFile())).strip();
    } catch (IOException e) {
      throw new KubeconfigException("cannot read the kubeconfig's tokenFile: " + e);
    }
  }

  private List<Map.Entry<String, String>> impersonation() {
    Map<String, List<String>> headers = new LinkedHashMap<>();
    headers.put("Impersonate-User", Stream.ofNullable(info.getAs()).toList());
    headers.put("Impersonate-Uid", Stream.ofNullable(info.getAsUid()).toList());
    headers.put("Impersonate-Group", Objects.requireNonNullElse(info.getAsGroups(), List.of()));
    Objects.requireNonNullElse(info.getAsUserExtra(), Map.<String, List<String>>of())
        .forEach(
            (key, values) ->
                headers.put(
                    "Impersonate-Extra-" + URLEncoder.encode(key, UTF_8).replace("+", "%20"),
                    values));
    List<Map.Entry<String, String>> all =
        headers.entrySet().stream()
            .flatMap(
                header ->
                    header.getValue().stream()
                        .filter(value -> !value.isEmpty())
                        .map(value -> Map.entry(header.getKey(), value)))
            .toList();
    // The JDK's client would send a question mark, and so name somebody else.
    refuseIf(
        all.stream().anyMatch(header -> !header.getValue().matches("[ -~]*")),
        "Refloat takes only ASCII in as, as-uid, as-groups and as-user-extra");
    return all;
  }
}
