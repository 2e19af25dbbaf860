package dev.refloat.plan.recreate;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.Text;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Freshness;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.RecreatePlan;
import dev.refloat.observe.snapshot.RecreateRecord;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.disruption.GatedWrites;
import dev.refloat.plan.disruption.StuckPods;
import dev.refloat.plan.disruption.TakeDown;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Dependents;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Manifest;
import dev.refloat.render.MetadataChange;
import dev.refloat.render.ResourceOwner;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A recreate while there is no child: remove a stuck pod, relabel for a new selector, create the
 * replacement.
 */
public record CreateReplacement(PlanInput input, RecreateRecord record) {
  static final String REPLACEMENT = "replacement";
  static final String OLD = "old";

  public Decision next() {
    // A record from a backup has a new UID, so it owns nothing; what it says may be long outdated.
    if (guarded().isEmpty()) {
      return RecreateDecisions.take(input, record, new Step.DropRecord(record.meta()))
          .announcing(
              Notice.Action.RecreateCancelled,
              "Discarded a record of " + input.title() + " that guards nothing.");
    }
    return record
        .meta()
        .annotation(Keys.REFUSED)
        .map(
            words ->
                relabel(record.replacement(), record.old())
                    .orElseGet(() -> restoreOld(words, false)))
        .or(this::removeStuckPod)
        .or(() -> relabel(record.old(), record.replacement()).map(this::orGiveUp))
        .orElseGet(this::createReplacement);
  }

  /** The pod that a recovery is for, unless it has gone or come round. */
  static Optional<Pod> stuckPod(Snapshot snapshot, RecreatePlan plan) {
    return snapshot.pods().stream()
        .filter(
            pod ->
                pod.meta().uid().equals(plan.stuckPodUid())
                    && !pod.ready()
                    && !pod.meta().deleting())
        .findFirst();
  }

  /** Else the new set would take the pod over, and be as stuck as the old one. */
  private Optional<Decision> removeStuckPod() {
    Snapshot snapshot = input.snapshot();
    Child coming = record.replacement();
    List<Pod> guarded =
        snapshot.pods().stream().filter(pod -> pod.meta().ownedBy(record.uid())).toList();

    return stuckPod(snapshot, record.plan())
        .filter(pod -> StuckPods.safeToDelete(input, coming, guarded, pod))
        .map(pod -> TakeDown.deleteStuck(input, pod, ""))
        .filter(decision -> input.refusal(decision.step()).isEmpty());
  }

  /** Here, where no controller would let go of a pod whose label changes. */
  private Optional<Decision> relabel(Child from, Child to) {
    Step.Relabel dependents = SelectorChange.relabel(guarded(), to);
    if (!dependents.dependents().isEmpty()) {
      return Optional.of(
          RecreateDecisions.take(input, record, dependents)
              .announcing(
                  Notice.Action.Relabelled,
                  "Relabelled what " + input.title() + " owns, for its selector."));
    }
    Map<String, String> labels = to.selector().matchLabels();
    Map<Meta, MetadataChange> claims = new LinkedHashMap<>();
    input.snapshot().claimsOf(from.withUid(record.plan().oldUid())).stream()
        .filter(claim -> !claim.meta().labels().entrySet().containsAll(labels.entrySet()))
        .forEach(claim -> claims.put(claim.meta(), MetadataChange.ofLabels(labels)));
    return claims.isEmpty()
        ? Optional.empty()
        : Optional.of(RecreateDecisions.take(input, record, new Step.LabelClaims(claims)));
  }

  private Dependents guarded() {
    return Dependents.candidates(input.snapshot())
        .where(dependent -> dependent.ownedBy(record.uid()));
  }

  private Decision orGiveUp(Decision decision) {
    return input.refusal(decision.step()).map(refusal -> giveUp(refusal.words())).orElse(decision);
  }

  /** Labels must go back before the old child can, and that takes passes that remember why. */
  private Decision giveUp(String words) {
    return RecreateDecisions.take(
        input, record, new Step.AnnotateRecord(record.meta(), Keys.REFUSED, Text.line(words)));
  }

  private Decision createReplacement() {
    Child replacement = staged(record.replacement(), REPLACEMENT);
    Step create = new Step.CreateChild(replacement, Freshness.FRESH);
    Optional<Answer.Refused> refusal = input.refusal(create);
    if (refusal.isEmpty()) {
      return RecreateDecisions.take(input, record, create)
          .announcing(Notice.Action.ChildRecreated, "Created " + input.title() + " again.");
    }
    String words = refusal.get().words();
    if (refusal.get().byQuota()) {
      // The quota takes a moment to notice that the old child is gone, and would refuse that one
      // too.
      return RecreateDecisions.awaiting(input, record, "room in a quota: " + words);
    }
    if (relabel(record.replacement(), record.old()).isPresent()) {
      return giveUp(words);
    }
    Step.Trial again = new Step.TryCreateChild(replacement);
    return input.answers().containsKey(again)
        ? restoreOld(words, input.refusal(again).isPresent())
        : Decision.ask(again);
  }

  /**
   * A cause that dry runs show holds the change by itself. Any other must be noted, or it would
   * recur.
   */
  private Decision restoreOld(String words, boolean dryRunShowsIt) {
    Child old = staged(record.old(), OLD);
    Step restore =
        new Step.CreateChild(
            dryRunShowsIt
                ? old
                : old.annotated(Keys.REFUSED, record.plan().wanted() + " " + Text.line(words)),
            Freshness.FRESH);
    String refused = "The replacement of " + input.title() + " was refused: " + words + ".";
    return input.refusal(restore).isPresent()
        ? Decision.await(
            Reason.ReplacementRefused.saying(
                refused
                    + " So was the old one. Its pods run on, but none is replaced. Remove the"
                    + " cause; Refloat keeps trying."))
        : Decision.take(
                restore,
                Reason.ReplacementRefused.saying(
                    refused + " The old one was put back. Remove the cause."))
            .announcing(
                Notice.Action.ChildRestored, "Created " + input.title() + " again as it was.");
  }

  /** The server's words, if the note on a restored child is about this manifest. */
  public static Optional<String> refusalOf(String note, Manifest wanted) {
    String prefix = wanted.digest() + " ";
    return note.startsWith(prefix)
        ? Optional.of(note.substring(prefix.length()))
        : Optional.empty();
  }

  private Child staged(Child child, String which) {
    RecreatePlan plan = record.plan();
    // The record's owner is the resource's latest word, and is gone after a delete that orphans.
    Optional<ResourceOwner> owner =
        record.meta().ownedBy(plan.resourceUid())
            ? Optional.of(
                new ResourceOwner(input.snapshot().kind(), record.childName(), plan.resourceUid()))
            : Optional.empty();
    Child owned = child.opened().ownedBy(owner);
    return record
        .templateInForce()
        .filter(inForce -> owned.strategy().rolling())
        .map(inForce -> owned.interim(inForce).annotated(Keys.INTERIM, which))
        .orElseGet(() -> gated(owned));
  }

  private Child gated(Child child) {
    Snapshot snapshot = input.snapshot();
    List<Pod> pods =
        snapshot.pods().stream()
            .filter(pod -> snapshot.kind() == Kind.DEPLOYMENT || pod.meta().ownedBy(record.uid()))
            .toList();
    return snapshot
        .workload()
        .map(
            workload ->
                GatedWrites.ofCreation(input, DesiredState.of(workload, snapshot), child, pods))
        .orElseGet(() -> GatedWrites.like(record.old(), child));
  }
}
