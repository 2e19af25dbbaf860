package dev.refloat.feature.config;

import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Assessment;
import dev.refloat.core.Outcome;
import dev.refloat.core.Pace;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.core.WhenIdle;
import dev.refloat.kube.ApiType;
import java.time.Duration;
import java.util.Optional;

/**
 * Uses an idle pass to delete the copies that nothing names, and keeps a workload from resting
 * while an edit of its ConfigMaps is due or held.
 */
public final class TendCopies implements WhenIdle {

  @Override
  public Optional<Outcome> whenIdle(RolloutContext context, Assessment idle) {
    return ConfigRelease.of(context)
        .flatMap(release -> prune(release, idle).or(() -> stayAwake(release, idle)));
  }

  private static Optional<Outcome> prune(ConfigRelease release, Assessment idle) {
    RolloutContext context = release.context();
    if (release.found().unused().isEmpty() || context.desired().suspended()) {
      return Optional.empty();
    }
    Action.Write delete =
        new Action.Batch(
            release.found().unused().stream()
                .<Action.Write>map(copy -> new Action.Delete(ApiType.CONFIG_MAP, copy, false))
                .toList(),
            false);
    return context.refusal(delete).isPresent()
        ? Optional.empty()
        : Optional.of(new Act(delete, idle.status()));
  }

  /** No watch tells that the quiet time is over, or that a quota has room. */
  private static Optional<Outcome> stayAwake(ConfigRelease release, Assessment idle) {
    if (release.hold().isPresent()) {
      return idle.pace().isPresent()
          ? Optional.empty()
          : Optional.of(new Wait(idle.at(Pace.USUAL)));
    }
    boolean slow = idle.pace().filter(pace -> !pace.slowsDown()).isEmpty();
    return release.isDue() && slow
        ? Optional.of(new Wait(idle.at(Pace.steady(Duration.ofSeconds(1)))))
        : Optional.empty();
  }
}
