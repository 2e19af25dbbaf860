package dev.refloat.feature.canary;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.core.Action;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Writes;
import dev.refloat.core.read.HoldsPods;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.MetadataChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The finalizer on a pod that must return on the new template. A label finds such pods, and an
 * annotation tells users what to do.
 */
public final class Pins implements HoldsPods {
  static boolean isPinned(Pod pod) {
    return pod.meta().finalizers().contains(Keys.CANARY);
  }

  static Action.Write pin(List<Pod> pods) {
    return new Pins().hold(pods);
  }

  /** Whether the server has refused a pin in this pass, as a policy may. */
  static boolean areRefused(RolloutContext context) {
    return context.answers().keySet().stream()
        .anyMatch(
            action ->
                context.refusal(action).isPresent()
                    && action instanceof Action.Batch batch
                    && batch.writes().stream()
                        .anyMatch(
                            write ->
                                write instanceof Action.Patch patch
                                    && patch
                                        .patch()
                                        .at("/metadata/labels")
                                        .hasNonNull(Keys.CANARY)));
  }

  static Action.Write unpin(List<Pod> pods) {
    return new Pins().lift(pods);
  }

  @Override
  public String label() {
    return Keys.CANARY;
  }

  @Override
  public String until() {
    return "it can return on the new template";
  }
}
