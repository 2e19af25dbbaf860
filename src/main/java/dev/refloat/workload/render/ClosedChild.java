package dev.refloat.workload.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.json.Json;
import java.util.Optional;

/**
 * Closes and opens a child. The last manifest on a closed child still has the resource's own
 * strategy, so it can be opened with no resource at hand.
 */
public final class ClosedChild {
  private static final String CLOSED = "closed";

  private ClosedChild() {}

  public static boolean isClosed(JsonNode child) {
    return child.path("metadata").path("annotations").has(Keys.GATE);
  }

  /** Empty if the child is open, or a Deployment that somebody has resumed by hand. */
  public static Optional<Closure> closureOf(Kind kind, JsonNode child) {
    if (!isClosed(child)) {
      return Optional.empty();
    }
    if (kind == Kind.DEPLOYMENT) {
      return Optional.of(Closure.PAUSED).filter(paused -> child.at("/spec/paused").asBoolean());
    }
    UpdateStrategy strategy = UpdateStrategy.of(child.path("spec"));
    return Optional.of(
        strategy.rolling() ? new Closure.Partition(strategy.partition()) : Closure.ON_DELETE);
  }

  public static ObjectNode closed(JsonNode child, Closure closure) {
    ObjectNode closed = Children.annotated(child, Keys.GATE, CLOSED);
    ObjectNode spec = closed.withObjectProperty("spec");
    if (closure instanceof Closure.Partition partition) {
      spec.putObject("updateStrategy")
          .put("type", "RollingUpdate")
          .putObject("rollingUpdate")
          .put("partition", partition.at());
    } else if (closure instanceof Closure.OnDelete) {
      spec.putObject("updateStrategy").put("type", "OnDelete");
    } else {
      spec.put("paused", true);
    }
    return closed;
  }

  public static ObjectNode opened(JsonNode child, Manifest last) {
    ObjectNode open = Children.withoutAnnotation(child, Keys.GATE);
    String field = field(last.kind());
    Json.assign(open.withObjectProperty("spec"), field, last.spec().path(field));
    return open;
  }

  /** The merge patch that closes a Deployment which is not paused, or opens it again. */
  public static ObjectNode pausing(boolean paused) {
    ObjectNode patch = Json.object();
    patch.withObject("/metadata/annotations").put(Keys.GATE, paused ? CLOSED : null);
    patch.putObject("spec").put("paused", paused);
    return patch;
  }

  /** The field of a closed child's spec that is Refloat's. */
  public static String field(Kind kind) {
    return kind == Kind.STATEFUL_SET ? "updateStrategy" : "paused";
  }
}
