package dev.refloat.feature.recreate;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Notice;
import dev.refloat.core.Action;
import dev.refloat.core.DesiredState;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Writes;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.RecreatePlan;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.MetadataChange;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A recreate while the old child is still there: make its deletion harmless, then delete it. */
record DeleteOldChild(RolloutContext context, RecreateRecord record, Child old) {
  /** Far longer than the garbage collector needs to learn of an owner reference. */
  private static final Duration COLLECTOR_CATCH_UP = Duration.ofSeconds(10);

  Outcome next() {
    if (old.meta().deleting()) {
      List<String> others =
          old.meta().finalizers().stream().filter(name -> !name.equals("orphan")).toList();
      return guard()
          .or(() -> StuckOrphaning.end(context, record, ApiType.child(old.kind()), old.meta()))
          .orElseGet(
              () ->
                  others.isEmpty()
                      ? RecreateOutcomes.pause(context, record)
                      : RecreateOutcomes.awaiting(
                          context, record, "the finalizers " + others + " of the old one"));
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
                take(
                    RecreateWrites.orphan(old),
                    EventReason.ChildOrphaned.saying(
                        "Deleted " + context.title() + " and left its pods running.")));
  }

  /**
   * A record cannot be changed, so one that no longer fits is dropped; the next pass starts afresh.
   */
  private Optional<String> outdated() {
    RecreatePlan plan = record.plan();
    if (active().filter(desired -> !desired.wanted().digest().equals(plan.wanted())).isPresent()) {
      return Optional.of("the resource was changed meanwhile");
    }
    if (plan.stuckPodUid() != null
        && CreateReplacement.stuckPod(context.snapshot(), plan).isEmpty()) {
      return Optional.of("the pod is no longer stuck");
    }
    return comparable(old.reborn()).equals(comparable(record.old()))
        ? Optional.empty()
        : Optional.of("it was changed meanwhile");
  }

  /** Leaves out what a recreate changes itself, and what the record's own owner stands for. */
  private Child comparable(Child child) {
    Child unowned =
        (child.opened() instanceof Deployment open ? open.withPaused(open.paused()) : child)
            .ownedBy(Optional.empty());
    return record.old().deletesClaims() ? unowned.retainingClaims() : unowned;
  }

  private Optional<DesiredState> active() {
    return context.ifResource().filter(desired -> !desired.suspended());
  }

  private Outcome cancel(String why) {
    // Another copy, such as the shard that had the resource until now, may be about to delete the
    // child. That fails once the child has changed, so it must change before it is left unguarded.
    Action.Write fence = Writes.annotate(old, Keys.NUDGED, Optional.of(record.uid()));
    if (!old.meta().annotation(Keys.NUDGED).equals(Optional.of(record.uid()))
        && context.refusal(fence).isEmpty()) {
      return take(fence);
    }
    TransferOwnership back = new TransferOwnership(context, record, old);
    Optional<Outcome> transfer = back.next();
    if (transfer.isPresent()) {
      return transfer.get();
    }
    if (old.closed() && record.old() instanceof Deployment recorded && !recorded.paused()) {
      return back.counted()
          ? take(RecreateWrites.pause(old, false))
          : RecreateOutcomes.pause(context, record);
    }
    // With an active resource, its next update or recreate brings the policy that it wants.
    if (active().isEmpty() && record.old().deletesClaims() && !old.deletesClaims()) {
      return take(whenDeleted("Delete"));
    }
    return take(
        RecreateWrites.dropRecord(record.meta()),
        EventReason.RecreateCancelled.saying(
            "Called off the recreate of " + context.title() + ": " + why + "."));
  }

  private Optional<Outcome> retainClaims() {
    return old.deletesClaims()
        ? Optional.of(
            take(
                whenDeleted("Retain"),
                EventReason.ClaimsProtected.saying(
                    "Set whenDeleted to Retain on " + context.title() + " for its recreate.")))
        : Optional.empty();
  }

  /**
   * Pauses a Deployment, which would otherwise make new ReplicaSets once the record controls its
   * own.
   */
  private Optional<Outcome> pauseDeployment() {
    return old instanceof Deployment deployment && !deployment.paused()
        ? Optional.of(take(RecreateWrites.pause(old, true)))
        : Optional.empty();
  }

  private Action.Write whenDeleted(String policy) {
    return RecreateWrites.setWhenDeleted(old, policy);
  }

  /**
   * Argo CD knows a claim's owner only from the live set, and would prune a tracked claim in the
   * gap.
   */
  private Optional<Outcome> shieldClaimsFromArgo() {
    Map<Meta, MetadataChange> patches = new LinkedHashMap<>();
    for (TemplatedClaim claim : context.snapshot().claimsOf(old)) {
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
            take(
                Writes.labelClaims(patches),
                EventReason.ClaimsProtected.saying(
                    "Marked "
                        + patches.size()
                        + " PVC(s) of "
                        + context.title()
                        + " Prune=false for Argo CD.")));
  }

  private Optional<Outcome> settle() {
    return Settling.of(context, old).map(obstacle -> RecreateOutcomes.pause(context, record));
  }

  /**
   * The controller lets go of a claim only when it reaches its pod, which in an unhealthy set may
   * be never. Orphaning frees such a claim too, but only if the collector knows of it by then.
   */
  private Optional<Outcome> outwaitCollector() {
    boolean mayOwnUnlistedClaims =
        old instanceof StatefulSet set
            && record.old().deletesClaims()
            && Ordinals.of(context, set).firstUnavailable().isPresent();
    if (!mayOwnUnlistedClaims && !Settling.ownsClaims(context.snapshot(), old)) {
      return Optional.empty();
    }
    Optional<Instant> since = record.meta().annotation(Keys.RETAINED_AT).map(Instant::parse);
    if (since.isEmpty()) {
      return Optional.of(
          take(Writes.annotateRevision(record.meta(), Keys.RETAINED_AT, context.now().toString())));
    }
    return context.now().isBefore(since.get().plus(COLLECTOR_CATCH_UP))
        ? Optional.of(
            RecreateOutcomes.awaiting(
                context, record, "the garbage collector to learn of its PVCs"))
        : Optional.empty();
  }

  private Optional<Outcome> guard() {
    Dependents controlled =
        Dependents.candidates(context.snapshot())
            .where(dependent -> dependent.controlledBy(old.uid()));
    // A new set must find the revisions at its first look, so those only get a second owner.
    Dependents exposed =
        old instanceof StatefulSet
            ? controlled.with(
                controlled.pods(),
                controlled.where(dependent -> !dependent.ownedBy(record.uid())).history())
            : controlled;
    return exposed.isEmpty()
        ? Optional.empty()
        : Optional.of(take(RecreateWrites.guard(record.meta(), exposed)));
  }

  private Outcome take(Action.Write write, Notice... events) {
    return RecreateOutcomes.take(context, record, write, events);
  }
}
