package dev.refloat.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** A way to ask something about a pod. */
public sealed interface Probe {
  /** The port is a number or a name. An empty {@code contains} leaves the body unread. */
  record HttpGet(boolean https, String port, String path, String contains, Duration timeout)
      implements Probe {
    /** The number of its port, given a pod's ports by name. */
    public Optional<Integer> portAmong(Map<String, Integer> named) {
      return port.matches("[0-9]{1,5}")
          ? Optional.of(Integer.parseInt(port)).filter(number -> number > 0 && number < 65_536)
          : Optional.ofNullable(named.get(port));
    }

    public String url(String ip, int number) {
      return (https ? "https://" : "http://")
          + (ip.contains(":") ? "[" + ip + "]" : ip)
          + ":"
          + number
          + path;
    }
  }

  /** The container holds only what the user set: command, args, image, env and resources. */
  record Run(JsonNode container, Duration timeout) implements Probe {
    /** Empty if it is the workload's own. */
    public String image() {
      return container.path("image").asText();
    }
  }

  /** The bounds hold for every sample. */
  record Prometheus(
      String query, Optional<BigDecimal> min, Optional<BigDecimal> max, Duration timeout)
      implements Probe {}

  /** A label selector. */
  record Labels(JsonNode selector) implements Probe {}
}
