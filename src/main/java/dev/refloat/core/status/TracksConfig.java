package dev.refloat.core.status;

import dev.refloat.api.ConfigTracking;
import dev.refloat.core.Feature;
import dev.refloat.core.RolloutContext;
import java.util.Optional;

/** The feature that chooses the copies of {@code rollout.configMaps}. */
public interface TracksConfig extends Feature {
  /** What status is to remember after this pass. The next pass renders the template with it. */
  Optional<ConfigTracking> config(RolloutContext context);

  /** Whether an edit of a ConfigMap waits for its release. Status then shows that, and no stall. */
  static boolean editIsDue(RolloutContext context) {
    return context
        .features()
        .first(TracksConfig.class, feature -> feature.config(context))
        .map(ConfigTracking::due)
        .isPresent();
  }
}
