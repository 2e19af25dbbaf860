package dev.refloat.feature.canary;

import dev.refloat.api.Keys;
import dev.refloat.core.Action;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.read.HoldsPods;
import dev.refloat.workload.Pod;
import java.util.List;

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
