package dev.refloat.plan.disruption;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.OutdatedPods;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Replacing;
import java.util.List;
import java.util.Optional;

/**
 * Replaces the pods that lack a change which no revision shows: other claims, or another Service.
 *
 * <ol>
 *   <li>A pod is evicted only while all are available, so at most one is down (rule 7).
 *   <li>The controller fails at the lowest pod that lacks a claim, and does nothing beyond it. So
 *       those go lowest first, and a pod that is lost beyond it is created here in its stead.
 *   <li>Otherwise the controller's own rollout comes first, so that no pod is replaced twice.
 * </ol>
 */
public final class Replacement {
  private final PlanInput input;
  private final Child set;
  private final Replacing pending;
  private final Ordinals ordinals;
  private final OutdatedPods pods;

  public Replacement(PlanInput input, Child set) {
    this.input = input;
    this.set = set;
    this.pending = Replacing.notedOn(set.meta());
    this.ordinals = Ordinals.of(input, set);
    this.pods = new OutdatedPods(input, set);
  }

  /** Also during a hold: this only does what the controller would. */
  public Optional<Decision> returnLostPod() {
    if (!set.observed() || !pods.blocksController()) {
      return Optional.empty();
    }
    boolean onUpdateRevision =
        set.partition() == 0 || set.currentRevision().equals(set.updateRevision());
    return (set.parallel() ? ordinals.firstMissing() : ordinals.firstUnavailable())
        .filter(
            name ->
                pods.beyondController(name)
                    && input.snapshot().pods().stream().noneMatch(pod -> pod.name().equals(name)))
        .filter(
            name ->
                input.snapshot().claimsOf(set).stream()
                    .noneMatch(claim -> claim.pod().equals(name) && isGoing(claim.meta())))
        .map(name -> onUpdateRevision ? create(name) : blocked());
  }

  private static boolean isGoing(Meta claim) {
    return claim.deleting()
        || claim.owners().stream().anyMatch(owner -> owner.kind().equals("Pod"));
  }

  /** Empty if there is nothing to replace now; the progress report then says what is awaited. */
  public Optional<Decision> next(DesiredState desired) {
    if (set.kind() != Kind.STATEFUL_SET
        || !set.observed()
        || input.snapshot().record().isPresent()
        || ordinals.firstUnavailable().isPresent()) {
      return Optional.empty();
    }
    if (!pods.remaining().equals(pending) && !desired.suspended()) {
      return Optional.of(note(pods.remaining()));
    }
    Optional<Pod> blocking = ordinals.wanted().stream().filter(pods::lacksClaim).findFirst();
    if (blocking.isPresent()) {
      return Optional.of(
          blocking
              .filter(pod -> pods.lacksAddedClaim(pod) && pods.inReach(pod))
              .map(pod -> evict(desired, pod))
              .orElseGet(this::blocked));
    }
    return controllerRolls()
        ? Optional.empty()
        : pods.outdated().stream()
            .filter(pods::inReach)
            .reduce((lower, higher) -> higher)
            .map(pod -> evict(desired, pod));
  }

  private boolean controllerRolls() {
    return ordinals.surplus().isPresent()
        || (set.rollsByItself()
            && ordinals.fromPartition().stream()
                .anyMatch(pod -> !pod.revision().equals(set.updateRevision())));
  }

  private Decision evict(DesiredState desired, Pod pod) {
    String subject =
        "Pod "
            + pod.name()
            + " of "
            + input.title()
            + " must be replaced to get its new claims or Service";
    if (desired.suspended()) {
      return Decision.await(
          Reason.Suspended.saying(
              subject
                  + ", and Refloat is suspended. Remove the annotation "
                  + Keys.SUSPEND
                  + " to go on."));
    }
    if (set.count("availableReplicas") < set.replicas()) {
      return Decision.await(
          Reason.ReplacingPods.saying(subject + ", once all pods count as available."));
    }
    Admission admission = new Admission(input, desired.workload());
    return Restraint.claimThatWouldGo(input.snapshot(), set, pod)
        .map(
            claim ->
                Decision.await(
                    Reason.PodStuck.saying(
                        subject
                            + ", but its claim "
                            + claim
                            + " would go with it. Save the data, then delete the pod.")))
        .or(() -> admission.ofPod(set, Optional.of(pod)))
        .or(() -> admission.ofMissingClaims(set, pod.name()))
        .orElseGet(
            () ->
                new Eviction(
                        pod, Reason.ReplacingPods, subject, "give it its new claims or Service")
                    .next(
                        input,
                        words ->
                            ", but could not be evicted: " + words + ". Allow one disruption."));
  }

  private Decision blocked() {
    List<String> names =
        ordinals.wanted().stream().filter(pods::lacksClaim).map(Pod::name).toList();
    return Decision.await(
        Reason.PodStuck.saying(
            "The pods "
                + names
                + " of "
                + input.title()
                + " lack a claim of its templates, and until they have it Kubernetes does nothing"
                + " for any higher pod. "
                + (pending.added().isEmpty()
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

  private Decision note(Replacing remaining) {
    return Decision.take(
        new Step.AnnotateChild(set.meta(), Keys.REPLACING, remaining.note()), input.applying());
  }
}
