package dev.refloat.plan.recreate;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.RecreatePlan;
import dev.refloat.observe.snapshot.RecreateRecord;
import dev.refloat.observe.snapshot.TemplatedClaim;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Dependents;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.MetadataChange;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A recreate while the old child is still there: make its deletion harmless, then delete it. */
record DeleteOldChild(
    PlanInput input, Optional<DesiredState> desired, RecreateRecord record, Child old) {
  /** Far longer than the garbage collector needs to learn of an owner reference. */
  private static final Duration COLLECTOR_CATCH_UP = Duration.ofSeconds(10);

  private static final Duration LONGEST_ORPHANING = Duration.ofMinutes(1);

  Decision next() {
    if (old.meta().deleting()) {
      List<String> others =
          old.meta().finalizers().stream().filter(name -> !name.equals("orphan")).toList();
      return guard()
          .orElseGet(
              () ->
                  others.isEmpty()
                      ? awaitOrphaning()
                      : RecreateDecisions.awaiting(
                          input, record, "the finalizers " + others + " of the old one"));
    }
    return outdated()
        .map(this::cancel)
        .or(this::retainClaims)
        .or(this::shieldClaimsFromArgo)
        .or(this::pauseDeployment)
        .or(this::settle)
        .or(this::outwaitCollector)
        .or(this::guard)
        .orElseGet(
            () ->
                take(new Step.OrphanChild(old.meta()))
                    .announcing(
                        Notice.Action.ChildOrphaned,
                        "Deleted " + input.title() + " and left its pods running."));
  }

  /**
   * A collector that missed the replacement of a pod tries to orphan the earlier pod of that name
   * for ever, and the users of a managed cluster cannot restart it. The finalizer is that of
   * Refloat's own delete, and protects nothing once all that the child owns has another owner.
   */
  private Decision awaitOrphaning() {
    if (input.now().isBefore(old.meta().deletion().orElseThrow().plus(LONGEST_ORPHANING))) {
      return RecreateDecisions.pause(input, record);
    }
    Optional<List<String>> exposed = input.snapshot().surroundings().soleDependents();
    if (exposed.filter(List::isEmpty).isPresent()) {
      return take(new Step.FinishOrphaning(old.meta()))
          .announcing(
              Notice.Action.OrphaningFinished,
              "Removed the finalizer orphan from the old "
                  + input.title()
                  + ", since the garbage collector did not.");
    }
    Decision stalled =
        Decision.await(
            Reason.ChildProtected.saying(
                "The recreate of "
                    + input.title()
                    + " has waited over a minute for Kubernetes' garbage collector. Its pods run"
                    + " on, but none is replaced."
                    + exposed
                        .map(
                            names ->
                                " Remove the old one from the ownerReferences of these, which would"
                                    + " else go with it: "
                                    + String.join(", ", names))
                        .orElse("")));
    return exposed.isPresent() ? stalled : stalled.recheckAfter(Decision.AT_ONCE);
  }

  /**
   * A record cannot be changed, so one that no longer fits is dropped; the next pass starts afresh.
   */
  private Optional<String> outdated() {
    RecreatePlan plan = record.plan();
    if (active().filter(i -> !i.wanted().digest().equals(plan.wanted())).isPresent()) {
      return Optional.of("the resource was changed meanwhile");
    }
    if (plan.stuckPodUid() != null
        && CreateReplacement.stuckPod(input.snapshot(), plan).isEmpty()) {
      return Optional.of("the pod is no longer stuck");
    }
    return comparable(old.reborn()).equals(comparable(record.old()))
        ? Optional.empty()
        : Optional.of("it was changed meanwhile");
  }

  /** Leaves out what a recreate changes itself, and what the record's own owner stands for. */
  private Child comparable(Child child) {
    Child unowned =
        (child.kind() == Kind.DEPLOYMENT
                ? child.opened().withPaused(child.opened().paused())
                : child)
            .ownedBy(Optional.empty());
    return record.old().deletesClaims() ? unowned.retainingClaims() : unowned;
  }

  private Optional<DesiredState> active() {
    return desired.filter(i -> !i.suspended());
  }

  private Decision cancel(String why) {
    // Another copy, such as the shard that had the resource until now, may be about to delete the
    // child. That fails once the child has changed, so it must change before it is left unguarded.
    Step fence = new Step.AnnotateChild(old.meta(), Keys.NUDGED, Optional.of(record.uid()));
    if (!old.meta().annotation(Keys.NUDGED).equals(Optional.of(record.uid()))
        && input.refusal(fence).isEmpty()) {
      return take(fence);
    }
    HandOver back = new HandOver(input, record, old);
    Optional<Decision> handOver = back.next();
    if (handOver.isPresent()) {
      return handOver.get();
    }
    if (old.kind() == Kind.DEPLOYMENT && old.closed() && !record.old().paused()) {
      return back.counted()
          ? take(new Step.PauseDeployment(old.meta(), false))
          : RecreateDecisions.pause(input, record);
    }
    // With an active resource, its next update or recreate brings the policy that it wants.
    if (active().isEmpty() && record.old().deletesClaims() && !old.deletesClaims()) {
      return take(whenDeleted("Delete"));
    }
    return take(new Step.DropRecord(record.meta()))
        .announcing(
            Notice.Action.RecreateCancelled,
            "Called off the recreate of " + input.title() + ": " + why + ".");
  }

  private Optional<Decision> retainClaims() {
    return old.deletesClaims()
        ? Optional.of(
            take(whenDeleted("Retain"))
                .announcing(
                    Notice.Action.ClaimsProtected,
                    "Set whenDeleted to Retain on " + input.title() + " for its recreate."))
        : Optional.empty();
  }

  /** Once its ReplicaSets are the record's, it would make new ones. */
  private Optional<Decision> pauseDeployment() {
    return old.kind() == Kind.DEPLOYMENT && !old.paused()
        ? Optional.of(take(new Step.PauseDeployment(old.meta(), true)))
        : Optional.empty();
  }

  private Step whenDeleted(String policy) {
    return new Step.SetWhenDeleted(old.meta(), policy);
  }

  /**
   * Argo CD knows a claim's owner only from the live set, and would prune a tracked claim in the
   * gap.
   */
  private Optional<Decision> shieldClaimsFromArgo() {
    Map<Meta, MetadataChange> patches = new LinkedHashMap<>();
    for (TemplatedClaim claim : input.snapshot().claimsOf(old)) {
      Meta meta = claim.meta();
      String options = meta.annotation(Keys.ARGO_SYNC_OPTIONS).orElse("");
      boolean tracked =
          meta.labels().containsKey(Keys.INSTANCE) || meta.labels().containsKey(Keys.ARGO_INSTANCE);
      if (tracked && !options.contains("Prune=false")) {
        patches.put(
            meta,
            MetadataChange.ofAnnotation(
                Keys.ARGO_SYNC_OPTIONS,
                Optional.of(options.isBlank() ? "Prune=false" : "Prune=false," + options)));
      }
    }
    return patches.isEmpty()
        ? Optional.empty()
        : Optional.of(
            take(new Step.LabelClaims(patches))
                .announcing(
                    Notice.Action.ClaimsProtected,
                    "Marked "
                        + patches.size()
                        + " claim(s) of "
                        + input.title()
                        + " Prune=false for Argo CD."));
  }

  private Optional<Decision> settle() {
    return Settling.of(input, old).map(obstacle -> RecreateDecisions.pause(input, record));
  }

  /**
   * The controller lets go of a claim only when it reaches its pod, which in an unhealthy set may
   * be never. Orphaning frees such a claim too, but only if the collector knows of it by then.
   */
  private Optional<Decision> outwaitCollector() {
    boolean mayOwnUnlistedClaims =
        record.old().deletesClaims() && Ordinals.of(input, old).firstUnavailable().isPresent();
    if (!mayOwnUnlistedClaims && !Settling.ownsClaims(input.snapshot(), old)) {
      return Optional.empty();
    }
    Optional<Instant> since = record.meta().annotation(Keys.RETAINED_AT).map(Instant::parse);
    if (since.isEmpty()) {
      return Optional.of(
          take(new Step.AnnotateRecord(record.meta(), Keys.RETAINED_AT, input.now().toString())));
    }
    return input.now().isBefore(since.get().plus(COLLECTOR_CATCH_UP))
        ? Optional.of(
            RecreateDecisions.awaiting(
                input, record, "the garbage collector to learn of its claims"))
        : Optional.empty();
  }

  private Optional<Decision> guard() {
    Dependents controlled =
        Dependents.candidates(input.snapshot())
            .where(dependent -> dependent.controlledBy(old.uid()));
    // A new set must find the revisions at its first look, so those only get a second owner.
    Dependents exposed =
        old.kind() == Kind.STATEFUL_SET
            ? new Dependents(
                controlled.pods(),
                controlled.where(dependent -> !dependent.ownedBy(record.uid())).history())
            : controlled;
    return exposed.isEmpty()
        ? Optional.empty()
        : Optional.of(take(new Step.Guard(record.meta(), exposed)));
  }

  private Decision take(Step step) {
    return RecreateDecisions.take(input, record, step);
  }
}
