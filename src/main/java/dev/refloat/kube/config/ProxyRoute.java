package dev.refloat.kube.config;

import static dev.refloat.kube.config.KubeconfigException.refuseIf;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.IpAddressMatcher;
import java.net.URI;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Chooses the proxy by Go's rules, as kubectl does. fabric8 goes past an {@code http://} proxy-url
 * to an {@code https://} server ({@code KubeconfigIT.fabric8AloneDiffersFromKubectl}).
 */
final class ProxyRoute {
  private static final Pattern IP =
      Pattern.compile("[0-9]+(\\.[0-9]+){3}|[0-9a-f.]*(:[0-9a-f.]*){2,}");
  private static final Pattern WITH_PORT = Pattern.compile("(?:\\[(.*)]|([^:]*)):([0-9]+)");

  private ProxyRoute() {}

  static void set(Config config, Optional<String> proxyUrl, Map<String, String> environment) {
    URI server = URI.create(config.getMasterUrl());
    String variable = server.getScheme().toUpperCase(Locale.ROOT) + "_PROXY";
    String proxy =
        proxyUrl
            .map(url -> checked(url, "proxy-url"))
            .or(
                () ->
                    lookUp(variable, environment)
                        .filter(any -> !direct(server, lookUp("NO_PROXY", environment).orElse("")))
                        .map(url -> checked(url, variable)))
            .orElse(null);
    config.setHttpProxy(proxy);
    config.setHttpsProxy(proxy);
    config.setNoProxy(new String[0]);
  }

  private static Optional<String> lookUp(String variable, Map<String, String> environment) {
    return Stream.of(variable, variable.toLowerCase(Locale.ROOT))
        .flatMap(name -> Stream.ofNullable(environment.get(name)))
        .filter(value -> !value.isEmpty())
        .findFirst();
  }

  /** The URL may hold a password, so no message shows it. */
  private static String checked(String url, String source) {
    String whole = (url.contains("://") ? url : "http://" + url).replaceFirst("/+$", "");
    refuseIf(
        !whole.matches("http://([^/@\\s]*@)?[-.\\w:\\[\\]]+"),
        source
            + " must be an http:// proxy; Refloat can use none over SOCKS5 or TLS. Go through"
            + " kubectl proxy instead.");
    return URI.create(whole).getPort() < 0 ? whole + ":80" : whole;
  }

  static boolean direct(URI server, String noProxy) {
    String host = server.getHost().toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]", "");
    int port =
        server.getPort() >= 0 ? server.getPort() : server.getScheme().equals("https") ? 443 : 80;
    return host.equals("localhost")
        || Stream.of(("127.0.0.0/8,::1," + noProxy.toLowerCase(Locale.ROOT)).split(",", -1))
            .map(String::strip)
            .anyMatch(entry -> !entry.isEmpty() && matches(entry, host, port));
  }

  private static boolean matches(String entry, String host, int port) {
    Matcher withPort = WITH_PORT.matcher(entry);
    if (withPort.matches()) {
      return withPort.group(3).equals(Integer.toString(port))
          && matches(Objects.requireNonNullElse(withPort.group(1), withPort.group(2)), host, port);
    }
    if (entry.equals("*")) {
      return true;
    }
    if (IP.matcher(host).matches()) {
      return IP.matcher(entry.replaceFirst("/[0-9]{1,3}$", "")).matches()
          && new IpAddressMatcher(entry).matches(host);
    }
    String domain = entry.replaceFirst("^\\*\\.", ".");
    return domain.startsWith(".")
        ? host.endsWith(domain)
        : host.equals(domain) || host.endsWith("." + domain);
  }
}
