package dev.refloat.gate;

import dev.refloat.api.EventReason;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.ChildPhase;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.core.Writes;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.OutdatedPods;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Replacing;
import java.util.List;
import java.util.Optional;

/**
 * Stands in for the StatefulSet controller while pods lack a PVC of their claim templates. The
 * controller fails at the lowest such pod, and does nothing for any higher pod.
 */
public final class LackingClaims implements ChildPhase {
  /**
   * Creates a lost pod whose ordinal is above that of a pod which lacks a PVC. It comes before an
   * edit and its hold, since the controller would not wait either.
   */
  @Override
  public Optional<Outcome> next(RolloutContext context, Child child) {
    if (!(child instanceof StatefulSet set)
        || !set.observed()
        || !context.desired().owns(set)
        || context.desired().suspended()) {
      return Optional.empty();
    }
    Ordinals ordinals = Ordinals.of(context, set);
    OutdatedPods pods = new OutdatedPods(set, ordinals);
    boolean onUpdateRevision =
        RolloutPolicy.of(context, set).partition() == 0 || set.hasOneRevision();
    return ordinals.down().stream()
        .filter(index -> !set.parallel() || ordinals.at(index).isEmpty())
        .findFirst()
        .filter(pods::beyondController)
        .map(ordinals::name)
        .filter(
            name -> context.snapshot().pods().stream().noneMatch(pod -> pod.name().equals(name)))
        .filter(
            name ->
                context.snapshot().claimsOf(set).stream()
                    .noneMatch(claim -> claim.pod().equals(name) && isGoing(claim.meta())))
        .flatMap(
            name ->
                onUpdateRevision
                    ? create(context, set, name)
                    : hold(context, set, blocked(context, set)));
  }

  /** An edit may be the cure, and so must not wait behind this hold. */
  private static Optional<Outcome> hold(
      RolloutContext context, StatefulSet set, StatusMessage status) {
    return context.desired().appliedTo(set) ? Optional.of(new Wait(status)) : Optional.empty();
  }

  /** Tells the user what to do if the lowest pod that lacks a PVC is not Refloat's to replace. */
  static Optional<StatusMessage> outOfReach(SetRollout rollout) {
    return rollout
        .outdated()
        .lowestLackingClaim()
        .filter(pod -> rollout.ordinals().down().isEmpty())
        .filter(
            pod ->
                !rollout.outdated().lacksAddedClaim(pod)
                    || !rollout.policy().reaches(rollout.ordinals(), pod))
        .map(pod -> blocked(rollout.context(), rollout.set()));
  }

  private static boolean isGoing(Meta claim) {
    return claim.deleting()
        || claim.owners().stream().anyMatch(owner -> owner.kind().equals("Pod"));
  }

  private static StatusMessage blocked(RolloutContext context, StatefulSet set) {
    Ordinals ordinals = Ordinals.of(context, set);
    List<String> names =
        ordinals.wanted().stream()
            .filter(new OutdatedPods(set, ordinals)::lacksClaim)
            .map(Pod::name)
            .toList();
    return Reason.PodStuck.saying(
        "The pods "
            + names
            + " of "
            + context.title()
            + " lack a PVC of its PVC templates, and until they have it Kubernetes does nothing"
            + " for any higher pod. "
            + (Replacing.notedOn(set.meta()).added().isEmpty()
                ? "Delete"
                : "Use RollingUpdate with partition 0, or delete")
            + " them one at a time, lowest first.");
  }

  private static Optional<Outcome> create(RolloutContext context, StatefulSet set, String name) {
    // A quota would count a claim that exists once more.
    Action.Write create =
        Writes.createPod(
            set,
            name,
            set.claimTemplates().stream()
                .filter(template -> !context.snapshot().hasClaim(template.claimOf(name)))
                .toList());
    String subject =
        "Pod " + name + " of " + context.title() + " was lost while lower pods still lack a PVC";
    return context
        .refusal(create)
        .map(
            refusal ->
                hold(
                    context,
                    set,
                    Reason.PodRefused.saying(
                        subject
                            + ", and Refloat could not create it: "
                            + refusal.words()
                            + ". Remove the cause, or revert the addition.")))
        .orElseGet(
            () ->
                Optional.of(
                    new Act(
                        create,
                        Reason.ReplacingPods.saying(subject + "; Refloat created it."),
                        EventReason.PodCreated.saying(subject + ", so Refloat created it."))));
  }
}
