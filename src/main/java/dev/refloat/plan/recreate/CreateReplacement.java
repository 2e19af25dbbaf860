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
import dev.refloat.plan.disruption.StuckPods;
import dev.refloat.plan.disruption.TakeDown;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Dependents;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Manifest;
import dev.refloat.render.MetadataChange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A recreate while there is no child: remove a stuck pod, relabel for a new selector, create the
 * replacement.
 */
public record CreateReplacement(PlanInput input, RecreateRecord record) {

  public Decision next() {
    // A record from a backup has a new UID, so it owns nothing; what it says may be long outdated.
    if (guarded().isEmpty()) {
      return RecreateDecisions.take(input, record, new Step.DropRecord(record.meta()))
          .announcing(
              Notice.Action.RecreateCancelled,
              "Discarded a record of " + input.title() + " that guards nothing.");
    }
    Optional<String> gaveUp = record.meta().annotation(Keys.REFUSED);
    return takeControl()
        .or(this::freeRevisions)
        .or(() -> gaveUp.isEmpty() ? removeStuckPod() : Optional.empty())
        .or(this::forAnotherResource)
        .or(() -> EditInGap.of(input, record).map(edit -> afterEdit(edit, gaveUp.isPresent())))
        .or(
            () ->
                gaveUp.map(
                    words ->
                        relabel(record.replacement(), record.old())
                            .orElseGet(() -> restoreOld(words, false))))
        .or(() -> relabel(record.old(), record.replacement()).map(this::orGiveUp))
        .orElseGet(this::createReplacement);
  }

  /**
   * Of what the old child made in its last instant, and of what an earlier release guarded less
   * closely.
   */
  private Optional<Decision> takeControl() {
    Dependents free =
        Dependents.candidates(input.snapshot())
            .where(
                dependent ->
                    dependent.controller().isEmpty()
                        && !dependent.deleting()
                        && (dependent.ownedBy(record.uid())
                            || record.old().selector().matches(dependent.labels())));
    Dependents exposed =
        record.kind() == Kind.STATEFUL_SET ? new Dependents(free.pods(), List.of()) : free;
    return exposed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            RecreateDecisions.take(input, record, new Step.Guard(record.meta(), exposed)));
  }

  /**
   * Another set may adopt revisions at any time, and the new one must find them at its first look.
   * A DaemonSet would take them again at once, and the gap would last as long as that fight; the
   * hand-over takes them from it in one write.
   */
  private Optional<Decision> freeRevisions() {
    Dependents stray =
        HandOver.strayRevisions(input, record, "")
            .where(
                revision ->
                    revision
                        .controller()
                        .filter(owner -> owner.kind().equals("DaemonSet"))
                        .isEmpty());
    return stray.isEmpty()
        ? Optional.empty()
        : Optional.of(RecreateDecisions.take(input, record, new Step.DropControllers(stray)));
  }

  /**
   * One that has taken the author's place asks for none of this. It adopts the child as that was.
   */
  private Optional<Decision> forAnotherResource() {
    return input
        .snapshot()
        .workload()
        .filter(workload -> !workload.meta().uid().equals(record.plan().resourceUid()))
        .map(
            any ->
                relabel(record.replacement(), record.old())
                    .orElseGet(
                        () ->
                            create(new Staging(input, record).staged(record.old(), Staging.OLD))));
  }

  /**
   * The first of the edit's children that the server takes. Labels go to a new selector and back
   * only once.
   */
  private Decision afterEdit(EditInGap edit, boolean gaveUp) {
    Staging staging = new Staging(input, record);
    Predicate<Child> hasOldSelector =
        child -> child.selector().toString().equals(record.old().selector().toString());
    Optional<Child> asAsked = edit.asAsked().filter(child -> !gaveUp || hasOldSelector.test(child));
    Optional<Child> other =
        edit.withOtherImmutables()
            .filter(child -> hasOldSelector.test(child) && child.kind() == Kind.STATEFUL_SET);
    Optional<Decision> question =
        Stream.of(asAsked, other)
            .flatMap(Optional::stream)
            .flatMap(child -> edit.obstacle(child).stream())
            .filter(obstacle -> !obstacle.stalls())
            .findFirst();
    if (question.isPresent()) {
      return question.get();
    }
    Predicate<Child> admitted = child -> edit.obstacle(child).isEmpty();
    List<Child> children =
        Stream.of(
                asAsked.filter(admitted).map(child -> staging.staged(child, Staging.EDITED)),
                Optional.of(staging.staged(edit.asBefore(), Staging.EDITED)),
                other.filter(admitted).map(staging::direct))
            .flatMap(Optional::stream)
            .toList();
    String words = "";
    for (Child child : children) {
      Decision decision =
          relabel(hasOldSelector.test(child) ? record.replacement() : record.old(), child)
              .orElseGet(() -> create(child));
      Optional<Answer.Refused> refusal = input.refusal(decision.step());
      if (refusal.isEmpty()) {
        return decision;
      }
      words = words.isEmpty() ? refusal.get().words() : words;
      if (refusal.get().byQuota()) {
        return awaitQuota(words);
      }
      if (!hasOldSelector.test(child)) {
        return giveUp(words);
      }
    }
    return allRefused(words);
  }

  private Decision create(Child child) {
    return RecreateDecisions.take(input, record, new Step.CreateChild(child, Freshness.FRESH))
        .announcing(Notice.Action.ChildRecreated, "Created " + input.title() + " again.");
  }

  /**
   * The quota takes a moment to notice that the old child is gone, and would refuse that one too.
   */
  private Decision awaitQuota(String words) {
    return input.now().isBefore(record.meta().created().plus(RecreateRecord.LONGEST_GAP))
        ? RecreateDecisions.awaiting(input, record, "room in a quota: " + words)
        : Decision.await(
            Reason.ReplacementRefused.saying(
                "The replacement of "
                    + input.title()
                    + " was refused: "
                    + words
                    + ". Its pods run on, but none is replaced. Raise the quota; Refloat keeps"
                    + " trying."));
  }

  private Decision allRefused(String words) {
    return Decision.await(
        Reason.ReplacementRefused.saying(
            "The replacement of "
                + input.title()
                + " was refused: "
                + words
                + ". So was the old one. Its pods run on, but none is replaced. Remove the cause or"
                + " correct the resource; Refloat keeps trying."));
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
    Child replacement =
        new Staging(input, record).staged(record.replacement(), Staging.REPLACEMENT);
    Decision create = create(replacement);
    Optional<Answer.Refused> refusal = input.refusal(create.step());
    if (refusal.isEmpty()) {
      return create;
    }
    String words = refusal.get().words();
    if (refusal.get().byQuota()) {
      return awaitQuota(words);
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
    Child old = new Staging(input, record).staged(record.old(), Staging.OLD);
    Step restore =
        new Step.CreateChild(
            dryRunShowsIt
                ? old
                : old.annotated(Keys.REFUSED, record.plan().wanted() + " " + Text.line(words)),
            Freshness.FRESH);
    String refused = "The replacement of " + input.title() + " was refused: " + words + ".";
    return input.refusal(restore).isPresent()
        ? allRefused(words)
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
}
