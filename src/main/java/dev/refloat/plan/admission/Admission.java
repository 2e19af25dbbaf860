package dev.refloat.plan.admission;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.Standing;
import dev.refloat.api.Workload;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Quota;
import dev.refloat.observe.snapshot.Revision;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import dev.refloat.render.ClaimTemplate;
import dev.refloat.render.Replacing;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Rule 3: asks the server by dry run before acting.
 *
 * <p>Each check returns what stands in the way: the dry run that is still to be made, or the
 * server's refusal as a stalled decision. It returns nothing if the way is clear.
 */
public final class Admission {

  private final PlanInput input;
  private final Workload workload;

  public Admission(PlanInput input, Workload workload) {
    this.input = input;
    this.workload = workload;
  }

  public Optional<Decision> ofOptions() {
    return workload.options().problem().map(words -> Decision.await(specRefused(words)));
  }

  public Optional<Decision> ofChild(Step.Trial trial) {
    Child child =
        trial instanceof Step.TryUpdate update
            ? update.child()
            : ((Step.TryCreateChild) trial).child();
    return SizeLimits.ofChild(input, child)
        .or(() -> check(trial, refusal -> false, refusal -> specRefused(refusal.words())));
  }

  /** For a child that will take the place, and so the quota, of the live one. */
  public Optional<Decision> ofReplacement(Child replacement) {
    return SizeLimits.ofChild(input, replacement)
        .or(
            () ->
                check(
                    new Step.TryCreateChild(replacement),
                    QuotaFit::childFits,
                    refusal -> specRefused(refusal.words())));
  }

  public Optional<Decision> ofDeletion(Step.Trial trial, String what) {
    return check(
        trial,
        refusal -> false,
        refusal ->
            Reason.WriteRefused.saying(
                what
                    + " must be deleted, which would be refused: "
                    + refusal.words()
                    + ". Nothing was changed. Allow Refloat to delete it."));
  }

  /** For any other step. */
  public Optional<Decision> of(Step step, Function<String, Standing> hold) {
    return check(new Step.Try(step), refusal -> false, refusal -> hold.apply(refusal.words()));
  }

  /** For a pod of the changed child, in place of the first one that a rollout would take. */
  public Optional<Decision> ofPodOf(Child live, Child changed) {
    Snapshot snapshot = input.snapshot();
    return ofPod(
        changed,
        snapshot.podsOf(live).stream()
            .max(Comparator.comparing(pod -> snapshot.ordinal(pod.name()).orElse(0))));
  }

  /** The child as the server would store it; call once its trial has passed. */
  public Child admitted(Step.Trial trial) {
    if (input.answers().get(trial) instanceof Answer.Accepted accepted) {
      return accepted.child().orElseThrow();
    }
    throw new IllegalStateException("the dry run has not passed");
  }

  /** For a pod made from the child's template, which would take the place of {@code old}. */
  public Optional<Decision> ofPod(Child child, Optional<Pod> old) {
    if (!workload.options().checkPodAdmission()) {
      return Optional.empty();
    }
    return check(
        podTrial(child, old),
        refusal ->
            (refusal.byQuota() && child.replicas() == 0)
                || QuotaFit.podFits(refusal, child.podFootprint(), old.map(Pod::footprint)),
        refusal ->
            Reason.PodRefused.saying(
                "Pods of "
                    + input.title()
                    + " would be refused: "
                    + refusal.words()
                    + ". Nothing was changed. "
                    + podAdvice(refusal)));
  }

  /** Whether {@link #ofPod} tells if the pod fits that limit of that quota. */
  public boolean weighsPod(Child child, Pod old, Quota quota, String resource) {
    return workload.options().checkPodAdmission()
        && input.refusal(podTrial(child, Optional.of(old))).flatMap(Answer.Refused::quota).stream()
            .allMatch(first -> QuotaFit.weighs(first, child.podFootprint(), quota, resource));
  }

  /**
   * Some policies refuse a pod that has no owner, and others look its owner up. So it gets the real
   * one; where there is none yet a made-up one, and if a webhook refuses that, none.
   */
  private Step.Trial podTrial(Child child, Optional<Pod> old) {
    Snapshot snapshot = input.snapshot();
    boolean ofSet = workload.kind() == Kind.STATEFUL_SET;
    String name = old.filter(pod -> ofSet).map(Pod::name).orElse(child.firstPodName());
    Optional<Meta> owner =
        snapshot
            .child()
            .flatMap(
                live ->
                    ofSet
                        ? Optional.of(live.meta())
                        : snapshot.historyOf(live).stream()
                            .max(Comparator.comparingLong(Revision::number))
                            .map(Revision::meta));
    Step.Trial owned =
        new Step.TryCreatePod(
            child,
            name,
            owner.map(Meta::name).orElse(snapshot.name()),
            owner.orElse(workload.meta()).uid());
    Step.Trial ownerless = new Step.TryCreatePod(child, name, "", "");
    return owner.isEmpty()
            && input.refusal(owned).filter(Answer.Refused::byWebhook).isPresent()
            && input.refusal(ownerless).isEmpty()
        ? ownerless
        : owned;
  }

  /** For the first pod's claims. One that exists already needs no quota. */
  public Optional<Decision> ofClaims(Child child, List<ClaimTemplate> templates) {
    return ofClaims(child, templates, child.firstPodName(), "Nothing was changed");
  }

  /** For the claims that a pod will need when it returns. */
  public Optional<Decision> ofMissingClaims(Child set, String pod) {
    List<String> added = Replacing.notedOn(set.meta()).added();
    return ofClaims(
        set,
        set.claimTemplates().stream().filter(template -> added.contains(template.name())).toList(),
        pod,
        "Pod " + pod + " is left as it is");
  }

  private Optional<Decision> ofClaims(
      Child child, List<ClaimTemplate> templates, String pod, String outcome) {
    for (ClaimTemplate template : templates) {
      String name = template.claimOf(pod);
      boolean exists = input.snapshot().hasClaim(name);
      Optional<Decision> obstacle =
          check(
              new Step.TryCreateClaim(child, template, pod),
              refusal -> refusal.byQuota() && (exists || child.replicas() == 0),
              refusal ->
                  Reason.ClaimRefused.saying(
                      "Claim "
                          + name
                          + " of "
                          + input.title()
                          + " would be refused: "
                          + refusal.words()
                          + ". "
                          + outcome
                          + ". Correct spec.volumeClaimTemplates or remove the cause."));
      if (obstacle.isPresent()) {
        return obstacle;
      }
    }
    return Optional.empty();
  }

  private Optional<Decision> check(
      Step.Trial trial,
      Predicate<Answer.Refused> harmless,
      Function<Answer.Refused, Standing> hold) {
    if (!input.answers().containsKey(trial)) {
      return Optional.of(Decision.ask(trial));
    }
    return input.refusal(trial).filter(harmless.negate()).map(hold).map(Decision::await);
  }

  private Standing specRefused(String words) {
    return Reason.SpecRefused.saying(
        input.title()
            + " would be refused: "
            + words
            + ". Nothing was changed. Correct the resource or remove the cause.");
  }

  private String podAdvice(Answer.Refused refusal) {
    if (refusal.missing().filter(missing -> missing.kind().equals("PriorityClass")).isPresent()) {
      boolean ours = !workload.options().priorityClassName().isEmpty();
      return "Create the class or correct "
          + (ours ? "spec" : "spec.template.spec")
          + ".priorityClassName.";
    }
    if (refusal.byQuota()) {
      return "Raise the quota or ask for less.";
    }
    if (input.snapshot().unmanaged()) {
      return "Correct spec.template or remove the cause. If only Kubernetes' controllers may create"
          + " pods here, delete the stuck pod yourself.";
    }
    return "Correct spec.template or remove the cause. If only Kubernetes' controllers may create"
        + " pods here, set spec.checkPodAdmission to false.";
  }
}
