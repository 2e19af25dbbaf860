package dev.refloat.feature.config;

import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Warning;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.Child;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.PodTemplate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An edit of a ConfigMap brings no new generation, so the conditions themselves must say that the
 * last verdict is out of date.
 */
public final class ConfigStatus implements Reports {

  @Override
  public StatusMessage shown(RolloutContext context, StatusMessage now) {
    Optional<ConfigRelease> release = ConfigRelease.of(context);
    if (release.isEmpty()) {
      return now;
    }
    Optional<StatusMessage> hold = release.get().hold();
    if (hold.isPresent()) {
      boolean heldCure = release.get().isDue() && now.reason() == Reason.RolledBack;
      return now.stalls() && !heldCure ? now : hold.get();
    }
    // Also over a stall: the edit may be its cure, and Helm would fail on the old verdict.
    return release.get().isDue() ? release.get().status() : now;
  }

  @Override
  public Stream<Warning> warnings(RolloutContext context, Child child) {
    return ConfigRelease.of(context).filter(release -> !release.found().forbidden()).stream()
        .flatMap(
            release -> Stream.concat(release.wanted().warnings().stream(), damage(release, child)));
  }

  /** The wanted copies are left out: they are made again, or hold the workload. */
  private static Stream<Warning> damage(ConfigRelease release, Child child) {
    Stream<PodTemplate> templates =
        Stream.concat(
            Stream.of(child.template()),
            Fallback.rememberedBy(release.context().workload().status().tracking())
                .map(Fallback::template)
                .stream());
    List<String> ofWanted = release.damageIn(release.wanted().template()).toList();
    return templates
        .flatMap(release::damageIn)
        .distinct()
        .filter(words -> !ofWanted.contains(words))
        .map(
            words ->
                Warning.Cause.ConfigMissing.saying(
                    "A pod of "
                        + release.context().title()
                        + " that restarts or is rolled back may need "
                        + words));
  }
}
