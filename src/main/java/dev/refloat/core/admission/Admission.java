package dev.refloat.core.admission;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Workload;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.HoldsEdits;
import dev.refloat.core.Obstacle;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Writes;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Quota;
import dev.refloat.workload.Revision;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.Replacing;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Asks the server by dry run before anything is changed. Each check returns what stands in the way:
 * the dry run that has yet to be made, or the server's refusal. It returns nothing if the way is
 * clear.
 */
public final class Admission {

  private final RolloutContext context;
  private final Workload workload;

  public Admission(RolloutContext context) {
    this.context = context;
    this.workload = context.workload();
  }

  public Optional<Obstacle> ofOptions() {
    return workload
        .options()
        .problem()
        .map(this::specRefused)
        .or(
            () ->
                context.features().first(HoldsEdits.class, feature -> feature.holdOfEdit(context)))
        .map(Obstacle.Hold::new);
  }

  public Optional<Obstacle> ofChild(Action.DryRun dryRun) {
    Child child = ((Action.ChildWrite) dryRun.write()).child();
    return SizeLimits.ofChild(context, child)
        .or(() -> check(dryRun, refusal -> false, refusal -> specRefused(refusal.words())));
  }

  /** For a child that will take the place, and so the quota, of the live one. */
  public Optional<Obstacle> ofReplacement(Child replacement) {
    return SizeLimits.ofChild(context, replacement)
        .or(
            () ->
                check(
                    Writes.tryCreate(replacement),
                    QuotaFit::childFits,
                    refusal -> specRefused(refusal.words())));
  }

  public Optional<Obstacle> ofDeletion(Action.DryRun dryRun, String what) {
    return check(
        dryRun,
        refusal -> false,
        refusal ->
            Reason.WriteRefused.saying(
                what
                    + " must be deleted, which would be refused: "
                    + refusal.words()
                    + ". Nothing was changed. Allow Refloat to delete it."));
  }

  /** For any other write. */
  public Optional<Obstacle> of(Action.Write write, Function<String, StatusMessage> hold) {
    return check(
        new Action.DryRun(write), refusal -> false, refusal -> hold.apply(refusal.words()));
  }

  /** For a pod of the changed child, in place of the first one that a rollout would take. */
  public Optional<Obstacle> ofPodOf(Child live, Child changed) {
    Snapshot snapshot = context.snapshot();
    return ofPod(
        changed,
        snapshot.podsOf(live).stream()
            .max(Comparator.comparing(pod -> snapshot.ordinal(pod.name()).orElse(0))));
  }

  /** The child as the server would store it; call once its trial has passed. */
  public Child admitted(Action.DryRun dryRun) {
    if (context.answers().get(dryRun) instanceof Answer.Accepted accepted) {
      return accepted.child().orElseThrow();
    }
    throw new IllegalStateException("the dry run has not passed");
  }

  /** For a pod made from the child's template, which would take the place of {@code old}. */
  public Optional<Obstacle> ofPod(Child child, Optional<Pod> old) {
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
                    + context.title()
                    + " would be refused: "
                    + refusal.words()
                    + ". Nothing was changed. "
                    + podAdvice(refusal)));
  }

  /** Whether {@link #ofPod} tells if the pod fits that limit of that quota. */
  public boolean weighsPod(Child child, Pod old, Quota quota, String resource) {
    return workload.options().checkPodAdmission()
        && context
            .refusal(podTrial(child, Optional.of(old)))
            .flatMap(Answer.Refused::quota)
            .stream()
            .allMatch(first -> QuotaFit.weighs(first, child.podFootprint(), quota, resource));
  }

  /**
   * Some policies refuse a pod that has no owner, and others look its owner up. So it gets the real
   * one; where there is none yet a made-up one, and if a webhook refuses that, none.
   */
  private Action.DryRun podTrial(Child child, Optional<Pod> old) {
    Snapshot snapshot = context.snapshot();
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
    Action.DryRun owned =
        Writes.tryCreatePod(
            child,
            name,
            owner.map(Meta::name).orElse(snapshot.name()),
            owner.orElse(workload.meta()).uid());
    Action.DryRun ownerless = Writes.tryCreatePod(child, name, "", "");
    return owner.isEmpty()
            && context.refusal(owned).filter(Answer.Refused::byWebhook).isPresent()
            && context.refusal(ownerless).isEmpty()
        ? ownerless
        : owned;
  }

  /** For the first pod's claims. One that exists already needs no quota. */
  public Optional<Obstacle> ofClaims(Child child, List<ClaimTemplate> templates) {
    return ofClaims(child, templates, child.firstPodName(), "Nothing was changed");
  }

  /** For the claims that a pod will need when it returns. */
  public Optional<Obstacle> ofMissingClaims(Child set, String pod) {
    List<String> added = Replacing.notedOn(set.meta()).added();
    return ofClaims(
        set,
        set.claimTemplates().stream().filter(template -> added.contains(template.name())).toList(),
        pod,
        "Pod " + pod + " is left as it is");
  }

  private Optional<Obstacle> ofClaims(
      Child child, List<ClaimTemplate> templates, String pod, String outcome) {
    for (ClaimTemplate template : templates) {
      String name = template.claimOf(pod);
      boolean exists = context.snapshot().hasClaim(name);
      Optional<Obstacle> obstacle =
          check(
              new Action.DryRun(Writes.createClaim(child, template, pod)),
              refusal -> refusal.byQuota() && (exists || child.replicas() == 0),
              refusal ->
                  Reason.ClaimRefused.saying(
                      "PVC "
                          + name
                          + " of "
                          + context.title()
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

  private Optional<Obstacle> check(
      Action.DryRun dryRun,
      Predicate<Answer.Refused> harmless,
      Function<Answer.Refused, StatusMessage> hold) {
    if (!context.answers().containsKey(dryRun)) {
      return Optional.of(new Obstacle.Unasked(dryRun));
    }
    return context.refusal(dryRun).filter(harmless.negate()).map(hold).map(Obstacle.Hold::new);
  }

  private StatusMessage specRefused(String words) {
    return Reason.SpecRefused.saying(
        context.title()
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
    if (context.snapshot().unmanaged()) {
      return "Correct spec.template or remove the cause; if only Kubernetes' controllers may create"
          + " pods here, delete the stuck pod yourself.";
    }
    return "Correct spec.template or remove the cause; if only Kubernetes' controllers may create"
        + " pods here, set spec.checkPodAdmission to false.";
  }
}
