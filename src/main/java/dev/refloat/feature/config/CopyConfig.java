package dev.refloat.feature.config;

import dev.refloat.api.ConfigTracking;
import dev.refloat.api.EventReason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.HoldsEdits;
import dev.refloat.core.Outcome;
import dev.refloat.core.Persist;
import dev.refloat.core.Phase;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.status.TracksConfig;
import dev.refloat.workload.render.PodTemplate;
import java.util.Map;
import java.util.Optional;

/** Copies an edited ConfigMap, and has status name the copy before any template does. */
public final class CopyConfig implements Phase, HoldsEdits, TracksConfig {

  @Override
  public Optional<Outcome> next(RolloutContext context) {
    return ConfigRelease.of(context).flatMap(CopyConfig::next);
  }

  private static Optional<Outcome> next(ConfigRelease release) {
    RolloutContext context = release.context();
    for (Map.Entry<String, String> copy : release.wanted().bySource().entrySet()) {
      Optional<Action.Write> creation =
          release.creation(copy.getKey()).filter(write -> context.refusal(write).isEmpty());
      if (creation.isPresent()) {
        return Optional.of(
            new Act(
                creation.get(),
                context.applying(),
                EventReason.ConfigCopied.saying(
                    "Copied ConfigMap " + copy.getKey() + " to " + copy.getValue() + ".")));
      }
    }
    return release.begins() ? Optional.of(new Persist(context.applying())) : Optional.empty();
  }

  /**
   * A new template waits for the config that came with it. A rollback and a return to the good
   * template have copies of their own, and never wait.
   */
  @Override
  public Optional<StatusMessage> holdOfEdit(RolloutContext context) {
    return ConfigRelease.of(context)
        .flatMap(
            release -> {
              PodTemplate template = context.desired().wanted().template();
              boolean goesBack =
                  context.desired().rolledBack().isPresent()
                      || !template.equals(context.desired().asked().template());
              if (goesBack
                  || (context.snapshot().child().isPresent()
                      && release.wanted().isNoRelease(template))) {
                return Optional.empty();
              }
              return release
                  .hold()
                  .or(
                      () ->
                          Optional.of(release)
                              .filter(ConfigRelease::isDue)
                              .map(ConfigRelease::status));
            });
  }

  @Override
  public Optional<ConfigTracking> config(RolloutContext context) {
    Optional<ConfigRelease> release = ConfigRelease.of(context);
    return release.isPresent()
        ? release.get().tracking()
        : Optional.ofNullable(context.workload().status().tracking().config());
  }
}
