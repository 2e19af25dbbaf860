package dev.refloat.plan.input;

import dev.refloat.api.Options;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.render.Renderer;
import java.util.Objects;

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
        && tracking
            .wayBack()
            .filter(
                good ->
                    good.asked()
                        .equals(
                            Renderer.render(workload, Options.DeletionPolicy.Delete)
                                .template()
                                .digest()))
            .isEmpty();
  }

  public static boolean toRemember(Workload workload) {
    return (isPostRendered(workload) && workload.hasRolloutOrRecovery()) || hold(workload);
  }

  private static boolean isPostRendered(Workload workload) {
    return !workload.options().releaseDigest().isEmpty();
  }
}
