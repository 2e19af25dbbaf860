package dev.refloat.feature.snapshots;

import dev.refloat.api.StatusMessage;
import dev.refloat.core.DesiredState;
import dev.refloat.core.Restraint;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Manifest;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a release from the set while a PVC has no pod, as at zero replicas. Its pod would come on
 * the new template, with no stop in which to take a snapshot. So the pods wake on the last good
 * template first.
 */
public final class WakeBeforeRelease implements Restraint, Reports {
  @Override
  public Optional<Hold> hold(RolloutContext context) {
    DesiredState desired = context.desired();
    Manifest wanted = desired.wanted();
    if (Due.spec(context).isEmpty()
        || !desired.asksForUnproven()
        || context.snapshot().record().isPresent()) {
      return Optional.empty();
    }
    // A release that steps, checks or a partition limit has each pod wake on the template that it
    // had, which is the canary feature's work.
    if (context.options().rollout().testsReleases() || wanted.strategy().partition() > 0) {
      return Optional.empty();
    }
    return context
        .snapshot()
        .statefulSet()
        .filter(
            set ->
                desired.owns(set)
                    && set.immutableChanges(wanted).isEmpty()
                    && !set.lastApplied().template().equals(wanted.template())
                    && context.trackingIgnoringCrash().isGood(set.digests())
                    && isWaking(context, set, wanted.replicas().orElse(set.replicas())))
        .map(
            set ->
                new Hold(
                    WakeBeforeRelease.class,
                    wanted.with(set.lastApplied().template()),
                    Optional.of(context.applying())
                        .filter(any -> wanted.replicas().orElse(set.replicas()) > 0)));
  }

  /** Pods that cannot start may need the very release that is held. */
  private static boolean isWaking(RolloutContext context, StatefulSet set, int replicas) {
    Snapshot snapshot = context.snapshot();
    List<Pod> pods = snapshot.podsOf(set);
    boolean stuck =
        snapshot.facts().creationFailure().isPresent()
            || pods.stream()
                .anyMatch(
                    pod ->
                        pod.fails()
                            || pod.unreadyFor(context.options().stuckAfter(), context.now()));
    if (replicas == 0 || stuck) {
      return replicas == 0 && !snapshot.claimsOf(set).isEmpty();
    }
    return snapshot.claimsOf(set).stream()
        .filter(claim -> claim.live().bound() && !claim.live().doomed())
        .filter(
            claim ->
                snapshot.ordinal(claim.pod()).stream()
                    .anyMatch(
                        ordinal ->
                            ordinal >= set.firstOrdinal()
                                && ordinal - set.firstOrdinal() < replicas))
        .anyMatch(claim -> pods.stream().noneMatch(pod -> pod.name().equals(claim.pod())));
  }

  @Override
  public StatusMessage shown(RolloutContext context, StatusMessage status) {
    boolean held =
        context
            .ifResource()
            .flatMap(desired -> desired.heldBy(WakeBeforeRelease.class))
            .isPresent();
    return held
        ? status.followedBy(
            "The release begins once the pods exist, so that their PVCs can be snapshotted.")
        : status;
  }
}
