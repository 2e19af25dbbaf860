package dev.refloat.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.SpecField.Refused;
import dev.refloat.api.SpecField.Supplied;
import dev.refloat.json.Json;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A way to ask something about a pod. */
public sealed interface Probe {
  /** An empty {@code contains} leaves the body unread. */
  record HttpGet(
      @JsonPropertyDescription("A number, or the name of a container's port.")
          @Required
          @SchemaFrom(type = IntOrString.class)
          @Min(1)
          @Max(65_535)
          @Pattern("^[-a-z0-9]{1,15}$")
          String port,
      @JsonPropertyDescription("With its query, if any. / by default.")
          @Size(max = 2048)
          @Pattern("^([-A-Za-z0-9._~!$&'()*+,;=:@/?]|%[0-9A-Fa-f]{2})*$")
          String path,
      @JsonPropertyDescription("HTTP by default. With HTTPS the certificate is not verified.")
          @Default("HTTP")
          Scheme scheme,
      @JsonPropertyDescription("Text that the first MiB of the body must have.") @Size(max = 1024)
          String contains,
      @JsonPropertyDescription("After this there is no answer. 5 by default.")
          @Default("5")
          @Min(1)
          @Max(60)
          int timeoutSeconds,
      @Refused(because = "a check goes to the pod's own IP") String host)
      implements Probe {
    static final String DESCRIPTION =
        "A request from the operator to the pod's IP. A status of 2xx passes.";

    /** Spelt as in the resource. */
    public enum Scheme {
      HTTP,
      HTTPS
    }

    public HttpGet {
      // Without the slash it could continue the address, and name another host.
      path = path.startsWith("/") ? path : "/" + path;
    }

    public Duration timeout() {
      return Duration.ofSeconds(timeoutSeconds);
    }

    /** The number of its port, given a pod's ports by name. */
    public Optional<Integer> portAmong(Map<String, Integer> named) {
      return port.matches("[0-9]{1,5}")
          ? Optional.of(Integer.parseInt(port)).filter(number -> number > 0 && number < 65_536)
          : Optional.ofNullable(named.get(port));
    }

    public String url(String ip, int number) {
      return (scheme == Scheme.HTTPS ? "https://" : "http://")
          + (ip.contains(":") ? "[" + ip + "]" : ip)
          + ":"
          + number
          + path;
    }
  }

  /** It needs a command, since the image's own program would be a second copy of the workload. */
  record Run(
      @JsonPropertyDescription("It gets REFLOAT_POD and REFLOAT_POD_IP.") @Required @Size(min = 1)
          List<@Nullable String> command,
      @JsonPropertyDescription("As in a container.") List<@Nullable String> args,
      @JsonPropertyDescription("By default that of the workload's first container.") String image,
      @JsonPropertyDescription(
              "As in a container; added to those of the workload's first container.")
          List<JsonNode> env,
      @JsonPropertyDescription("As in a container. By default it requests nothing.")
          JsonNode resources,
      @JsonPropertyDescription("After this there is no answer. 300 by default.")
          @Default("300")
          @Min(1)
          int timeoutSeconds,
      @Supplied JsonNode source)
      implements Probe {
    /** The fields of a container that the user set, and no defaults. */
    public JsonNode container() {
      return Json.copy(source).retain("command", "args", "image", "env", "resources");
    }

    public Duration timeout() {
      return Duration.ofSeconds(timeoutSeconds);
    }
  }

  /** A query whose samples must lie within bounds. */
  record Prometheus(
      @JsonPropertyDescription("$pod and $namespace are filled in within quotes.")
          @Required
          @Size(min = 1, max = 4096)
          String query,
      @JsonPropertyDescription("No sample may be below this.") Optional<BigDecimal> min,
      @JsonPropertyDescription("No sample may be above this.") Optional<BigDecimal> max,
      @JsonPropertyDescription("After this there is no answer. 5 by default.")
          @Default("5")
          @Min(1)
          @Max(60)
          int timeoutSeconds)
      implements Probe {
    public Duration timeout() {
      return Duration.ofSeconds(timeoutSeconds);
    }

    boolean minIsAboveMax() {
      return min.isPresent() && max.isPresent() && min.get().compareTo(max.get()) > 0;
    }
  }

  /** A label selector. Its fields are declared so that a misspelt one does not select every pod. */
  record Labels(
      Map<String, String> matchLabels, List<JsonNode> matchExpressions, @Supplied JsonNode source)
      implements Probe {
    public JsonNode selector() {
      return source;
    }
  }
}
