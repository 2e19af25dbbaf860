package dev.refloat.core;

import dev.refloat.api.RefloatSpec;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.workload.Child;
import dev.refloat.workload.render.Renderer;
import java.util.Objects;
import java.util.Optional;

/**
 * Helm does not remember a post-renderer's arguments. An upgrade that forgets {@code --fields}
 * would take away every check and step, and so send a release that they hold to all pods.
 */
public final class ForgottenFields {
  private ForgottenFields() {}

  /** To drop the fields on purpose, upgrade with a good template. */
  public static boolean hold(Workload workload) {
    Tracking tracking = workload.status().tracking();
    return Objects.equals(tracking.hadFields(), true)
        && isPostRendered(workload)
        && !workload.hasRolloutOrRecovery()
        && tracking.wayBack().filter(good -> good.asked().equals(asked(workload))).isEmpty();
  }

  /**
   * A hold is over once the child has the resource's template, and that has turned out to be good.
   */
  public static boolean toRemember(Workload workload, Optional<Child> child) {
    return (isPostRendered(workload) && workload.hasRolloutOrRecovery())
        || (hold(workload)
            && child
                .map(Child::digests)
                .filter(
                    digests ->
                        digests.asked().equals(asked(workload))
                            && workload.status().tracking().isGood(digests))
                .isEmpty());
  }

  private static String asked(Workload workload) {
    return Renderer.render(workload, RefloatSpec.DeletionPolicy.Delete).template().digest();
  }

  private static boolean isPostRendered(Workload workload) {
    return !workload.options().releaseDigest().isEmpty();
  }
}
