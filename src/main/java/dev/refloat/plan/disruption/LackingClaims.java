package dev.refloat.plan.disruption;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.OutdatedPods;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.RolloutPolicy;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Replacing;
import java.util.List;
import java.util.Optional;

/** The controller fails at the lowest pod that lacks a claim, and does nothing beyond it. */
public record LackingClaims(PlanInput input, Child set) {
  /** Creates a pod that was lost beyond that one. Also during a hold: the controller would too. */
  public Optional<Decision> returnLostPod() {
    if (set.kind() != Kind.STATEFUL_SET || !set.observed()) {
      return Optional.empty();
    }
    Ordinals ordinals = Ordinals.of(input, set);
    OutdatedPods pods = new OutdatedPods(set, ordinals);
    boolean onUpdateRevision =
        RolloutPolicy.of(input, set).partition() == 0
            || set.currentRevision().equals(set.updateRevision());
    return ordinals.down().stream()
        .filter(index -> !set.parallel() || ordinals.at(index).isEmpty())
        .findFirst()
        .filter(pods::beyondController)
        .map(ordinals::name)
        .filter(name -> input.snapshot().pods().stream().noneMatch(pod -> pod.name().equals(name)))
        .filter(
            name ->
                input.snapshot().claimsOf(set).stream()
                    .noneMatch(claim -> claim.pod().equals(name) && isGoing(claim.meta())))
        .map(name -> onUpdateRevision ? create(name) : blocked());
  }

  /** Where that pod is not Refloat's to replace. */
  static Optional<Decision> outOfReach(SetRollout rollout) {
    return rollout
        .outdated()
        .lowestLackingClaim()
        .filter(pod -> rollout.ordinals().down().isEmpty())
        .filter(
            pod ->
                !rollout.outdated().lacksAddedClaim(pod)
                    || !rollout.policy().reaches(rollout.ordinals(), pod))
        .map(pod -> new LackingClaims(rollout.input(), rollout.set()).blocked());
  }

  private static boolean isGoing(Meta claim) {
    return claim.deleting()
        || claim.owners().stream().anyMatch(owner -> owner.kind().equals("Pod"));
  }

  private Decision blocked() {
    Ordinals ordinals = Ordinals.of(input, set);
    List<String> names =
        ordinals.wanted().stream()
            .filter(new OutdatedPods(set, ordinals)::lacksClaim)
            .map(Pod::name)
            .toList();
    return Decision.await(
        Reason.PodStuck.saying(
            "The pods "
                + names
                + " of "
                + input.title()
                + " lack a claim of its templates, and until they have it Kubernetes does nothing"
                + " for any higher pod. "
                + (Replacing.notedOn(set.meta()).added().isEmpty()
                    ? "Delete"
                    : "Use RollingUpdate with partition 0, or delete")
                + " them one at a time, lowest first."));
  }

  private Decision create(String name) {
    // A quota would count a claim that exists once more.
    Step create =
        new Step.CreatePod(
            set,
            name,
            set.claimTemplates().stream()
                .filter(template -> !input.snapshot().hasClaim(template.claimOf(name)))
                .toList());
    String subject =
        "Pod " + name + " of " + input.title() + " was lost while lower pods still lack a claim";
    return input
        .refusal(create)
        .map(
            refusal ->
                Decision.await(
                    Reason.PodRefused.saying(
                        subject
                            + ", and Refloat could not create it: "
                            + refusal.words()
                            + ". Remove the cause, or revert the addition.")))
        .orElseGet(
            () ->
                Decision.take(
                        create, Reason.ReplacingPods.saying(subject + "; Refloat created it."))
                    .announcing(Notice.Action.PodCreated, subject + ", so Refloat created it."));
  }
}
