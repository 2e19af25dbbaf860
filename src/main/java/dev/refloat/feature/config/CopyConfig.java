package dev.refloat.feature.config;

import dev.refloat.api.ConfigTracking;
import dev.refloat.api.EventReason;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Tracking;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.HoldsEdits;
import dev.refloat.core.Outcome;
import dev.refloat.core.Persist;
import dev.refloat.core.Phase;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.core.status.TracksConfig;
import dev.refloat.workload.render.PodTemplate;
import java.util.Map;
import java.util.Optional;

/** Copies an edited ConfigMap, and has status name the copy before any template does. */
public final class CopyConfig implements Phase, HoldsEdits, TracksConfig {

  @Override
  public Optional<Outcome> next(RolloutContext context) {
    return ConfigRelease.of(context)
        .flatMap(CopyConfig::next)
        .or(() -> holdOfEdit(context).filter(any -> wakesInARelease(context)).map(Wait::new));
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
   * In any other hold the count follows. But a StatefulSet that was scaled to zero in a release has
   * its last good template, and the pods that had the new one must not wake on that.
   */
  private static boolean wakesInARelease(RolloutContext context) {
    Tracking tracking = context.workload().status().tracking();
    return tracking.stages() != null
        && tracking.stages().staged()
        && context.snapshot().record().isEmpty()
        && context
            .snapshot()
            .statefulSet()
            .filter(
                set ->
                    tracking.isGood(set.digests())
                        && context.desired().wanted().replicas().orElse(0) > set.replicas())
            .isPresent();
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
