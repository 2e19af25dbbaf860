package dev.refloat.feature.canary;

import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Pause;
import dev.refloat.core.Restraint;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Manifest;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Keeps a scale-up, or a scale to zero and back, from delivering a release that a pause or a freeze
 * has kept from all pods. The set has its last good template until the added pods exist. A release
 * that must prove itself needs none of this, since {@link AtZero} and {@link HeldScaleUp} guard it.
 */
public final class ScalingInAPause implements Restraint {
  @Override
  public Optional<Hold> hold(RolloutContext context) {
    Snapshot snapshot = context.snapshot();
    Pause pause = Pause.of(snapshot);
    if (!pause.isOn()
        || context.options().rollout().testsReleases()
        || !context.desired().asksForUnproven()
        || snapshot.record().isPresent()) {
      return Optional.empty();
    }
    Manifest wanted = context.desired().wanted();
    StatusMessage status =
        Reason.Paused.saying(
            context.title()
                + " is paused, so added pods get its last good template. "
                + pause.wayOut(context.command("resume")));
    return snapshot
        .statefulSet()
        .filter(
            set ->
                context.desired().owns(set)
                    && set.immutableChanges(wanted).isEmpty()
                    && pause.holds(set.promotion()))
        .flatMap(
            set ->
                GoodTemplate.beforeRelease(context, Optional.of(set))
                    .filter(
                        good ->
                            set.misfit(good).isEmpty()
                                && isNeeded(
                                    context, set, set.lastApplied().template().equals(good))))
        .map(good -> new Hold(ScalingInAPause.class, wanted.with(good), Optional.of(status)));
  }

  private static boolean isNeeded(RolloutContext context, StatefulSet set, boolean hasGood) {
    OptionalInt count = context.desired().wanted().replicas();
    int asked = count.orElse(set.replicas());
    // An autoscaler of the set itself adds pods before Refloat hears of it. A mere pause lets the
    // template through all the same, since a promotion names the set's revision.
    boolean scales =
        (count.isEmpty() && Pause.of(context.snapshot()).frozen())
            || asked == 0
            || asked > set.replicas()
            || (hasGood && (!set.observed() || !Ordinals.of(context, set).complete()));
    boolean allOld =
        Revisions.currentIsGood(context, set)
            && context.snapshot().podsOf(set).stream()
                .allMatch(pod -> pod.revision().equals(set.currentRevision()));
    // A pod that had the release, and that a scale-down took, must not return on the old template.
    return scales && allOld && !context.trackingIgnoringCrash().releaseHasBegun();
  }
}
