package dev.refloat.kube.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;

/**
 * Tells which credential plugins kubectl's preferences allow, since a kubeconfig may name any
 * program. fabric8 does not read that file; {@code PluginPolicyTest} has what kubectl forbids.
 */
record PluginPolicy(Map<String, String> environment) {
  /** Throws unless kubectl would run that program. */
  void require(String command) {
    JsonNode preferences = preferences();
    String policy = preferences.path("credentialPluginPolicy").asText("");
    JsonNode list = preferences.path("credentialPluginAllowlist");
    boolean allowed =
        switch (policy) {
          case "", "AllowAll" -> !preferences.hasNonNull("credentialPluginAllowlist");
          case "Allowlist" ->
              list.valueStream()
                  .map(entry -> entry.path("command").asText(entry.path("name").asText()))
                  .anyMatch(
                      name ->
                          name.equals(command)
                              || find(name)
                                  .filter(path -> find(command).equals(Optional.of(path)))
                                  .isPresent());
          default -> false;
        };
    if (!allowed) {
      throw new KubeconfigException(
          "the kubeconfig's exec plugin "
              + command
              + " is not allowed by credentialPluginPolicy in "
              + file());
    }
  }

  private Path file() {
    String named = environment.getOrDefault("KUBERC", "");
    return named.isEmpty()
        ? Path.of(environment.getOrDefault("HOME", ""), ".kube", "kuberc")
        : Path.of(named);
  }

  private JsonNode preferences() {
    if ("off".equals(environment.get("KUBERC"))
        || "false".equalsIgnoreCase(environment.get("KUBECTL_KUBERC"))
        || !Files.exists(file())) {
      return Json.object();
    }
    try (InputStream in = Files.newInputStream(file())) {
      // A file may have a document for each version of kubectl.
      for (Object document : new Yaml(new SafeConstructor(new LoaderOptions())).loadAll(in)) {
        if (document instanceof Map<?, ?> fields
            && fields.keySet().stream()
                .anyMatch(key -> String.valueOf(key).startsWith("credentialPlugin"))) {
          return Json.tree(fields);
        }
      }
      return Json.object();
    } catch (IOException | YAMLException e) {
      throw new KubeconfigException(
          "cannot read " + file() + ", which may forbid the exec plugin: " + e.getMessage());
    }
  }

  /** As a shell would, so that a name and a path of one program match. Links are not followed. */
  private Optional<Path> find(String command) {
    Stream<Path> places =
        command.contains("/")
            ? Stream.of(Path.of(command))
            : Stream.of(environment.getOrDefault("PATH", "").split(":", -1))
                .map(folder -> Path.of(folder, command));
    return places
        .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
        .findFirst()
        .map(path -> path.toAbsolutePath().normalize());
  }
}
