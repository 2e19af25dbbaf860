package dev.refloat.feature.recreate;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.Text;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Ask;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Wait;
import dev.refloat.core.Writes;
import dev.refloat.gate.StuckPods;
import dev.refloat.gate.method.DeletePod;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.RecreatePlan;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.MetadataChange;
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
public record CreateReplacement(RolloutContext context, RecreateRecord record) {

  public Outcome next() {
    // A record from a backup has a new UID, so it owns nothing; what it says may be long outdated.
    if (guarded().isEmpty()) {
      return RecreateOutcomes.take(
          context,
          record,
          RecreateWrites.dropRecord(record.meta()),
          EventReason.RecreateCancelled.saying(
              "Discarded a record of " + context.title() + " that guards nothing."));
    }
    Optional<String> gaveUp = record.meta().annotation(Keys.REFUSED);
    return takeControl()
        .or(this::freeRevisions)
        .or(() -> gaveUp.isEmpty() ? removeStuckPod() : Optional.empty())
        .or(this::forAnotherResource)
        .or(() -> EditInGap.of(context, record).map(edit -> afterEdit(edit, gaveUp.isPresent())))
        .or(
            () ->
                gaveUp.map(
                    words ->
                        relabel(record.replacement(), record.old())
                            .orElseGet(() -> restoreOld(words, false))))
        .or(this::relabelForReplacement)
        .orElseGet(this::createReplacement);
  }

  /**
   * Makes the record the controller of pods and ReplicaSets that have none. The old child may have
   * made them just before its delete, or an earlier release of Refloat may have guarded them less
   * closely.
   */
  private Optional<Outcome> takeControl() {
    Dependents free =
        Dependents.candidates(context.snapshot())
            .where(
                dependent ->
                    dependent.controller().isEmpty()
                        && !dependent.deleting()
                        && (dependent.ownedBy(record.uid())
                            || record.old().selector().matches(dependent.labels())));
    Dependents exposed =
        record.kind() == Kind.STATEFUL_SET ? free.with(free.pods(), List.of()) : free;
    return exposed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            RecreateOutcomes.take(context, record, RecreateWrites.guard(record.meta(), exposed)));
  }

  /**
   * Frees revisions that another set has adopted, since the new set must find them at its first
   * look. Those that a DaemonSet has adopted are skipped: it would take them again at once, and the
   * gap would last as long as that fight. {@link TransferOwnership} later takes them from it in one
   * write.
   */
  private Optional<Outcome> freeRevisions() {
    Dependents stray =
        TransferOwnership.strayRevisions(context, record, "")
            .where(
                revision ->
                    revision
                        .controller()
                        .filter(owner -> owner.kind().equals("DaemonSet"))
                        .isEmpty());
    return stray.isEmpty()
        ? Optional.empty()
        : Optional.of(
            RecreateOutcomes.take(context, record, RecreateWrites.dropControllers(stray)));
  }

  /**
   * Puts the old child back if another resource of the same name has replaced the one that began
   * the recreate. The new resource did not ask for the change, and adopts the child as it was.
   */
  private Optional<Outcome> forAnotherResource() {
    return context
        .snapshot()
        .workload()
        .filter(workload -> !workload.meta().uid().equals(record.plan().resourceUid()))
        .map(
            any ->
                relabel(record.replacement(), record.old())
                    .orElseGet(
                        () ->
                            create(
                                new InterimChild(context, record)
                                    .staged(record.old(), InterimChild.OLD))));
  }

  /**
   * Creates the first child that the server takes, of those that {@link EditInGap} offers. The pods
   * are relabelled for a new selector, and back, at most once.
   */
  private Outcome afterEdit(EditInGap edit, boolean gaveUp) {
    InterimChild staging = new InterimChild(context, record);
    Predicate<Child> hasOldSelector =
        child -> child.selector().toString().equals(record.old().selector().toString());
    Optional<Child> asAsked = edit.asAsked().filter(child -> !gaveUp || hasOldSelector.test(child));
    Optional<Child> other =
        edit.withOtherImmutables()
            .filter(child -> hasOldSelector.test(child) && child instanceof StatefulSet);
    Optional<Action.DryRun> question =
        Stream.of(asAsked, other)
            .flatMap(Optional::stream)
            .flatMap(child -> edit.obstacle(child).stream())
            .flatMap(obstacle -> obstacle.question().stream())
            .findFirst();
    if (question.isPresent()) {
      return new Ask(question.get());
    }
    Predicate<Child> admitted = child -> edit.obstacle(child).isEmpty();
    List<Child> children =
        Stream.of(
                asAsked.filter(admitted).map(child -> staging.staged(child, InterimChild.EDITED)),
                Optional.of(staging.staged(edit.asBefore(), InterimChild.EDITED)),
                other.filter(admitted).map(staging::direct))
            .flatMap(Optional::stream)
            .toList();
    String words = "";
    for (Child child : children) {
      Outcome outcome =
          relabel(hasOldSelector.test(child) ? record.replacement() : record.old(), child)
              .orElseGet(() -> create(child));
      Optional<Answer.Refused> refusal = context.refusal(outcome);
      if (refusal.isEmpty()) {
        return outcome;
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

  private Outcome create(Child child) {
    return RecreateOutcomes.take(
        context,
        record,
        new Action.CreateChild(child),
        EventReason.ChildRecreated.saying("Created " + context.title() + " again."));
  }

  /**
   * The quota takes a moment to notice that the old child is gone, and would refuse that one too.
   */
  private Outcome awaitQuota(String words) {
    return context.now().isBefore(record.meta().created().plus(RecreateRecord.LONGEST_GAP))
        ? RecreateOutcomes.awaiting(context, record, "room in a quota: " + words)
        : new Wait(
            Reason.ReplacementRefused.saying(
                "The replacement of "
                    + context.title()
                    + " was refused: "
                    + words
                    + ". Its pods run on, but none is replaced. Raise the quota; Refloat keeps"
                    + " trying."));
  }

  private Outcome allRefused(String words) {
    return new Wait(
        Reason.ReplacementRefused.saying(
            "The replacement of "
                + context.title()
                + " was refused: "
                + words
                + ". So was the old one, and its pods run on, but none is replaced. Remove the cause" + " or correct the resource; Refloat keeps trying."));
  }

  /** The pod that a recovery is for, unless it is gone, terminating or Ready. */
  static Optional<Pod> stuckPod(Snapshot snapshot, RecreatePlan plan) {
    return snapshot.pods().stream()
        .filter(
            pod ->
                pod.meta().uid().equals(plan.stuckPodUid())
                    && !pod.ready()
                    && !pod.meta().deleting())
        .findFirst();
  }

  /**
   * Deletes the stuck pod. Otherwise the new set would take it over, and be as stuck as the old
   * one.
   */
  private Optional<Outcome> removeStuckPod() {
    Snapshot snapshot = context.snapshot();

    List<Pod> guarded =
        snapshot.pods().stream().filter(pod -> pod.meta().ownedBy(record.uid())).toList();

    return stuckPod(snapshot, record.plan())
        .filter(
            pod ->
                record.replacement() instanceof StatefulSet coming
                    && StuckPods.safeToDelete(context, coming, guarded, pod))
        .<Outcome>map(
            pod -> {
              String message = DeletePod.stuckMessage(context, pod);
              return new Act(
                  Writes.deletePod(pod.meta()),
                  Reason.Recovering.saying(message),
                  EventReason.StuckPodDeleted.saying(message));
            })
        .filter(outcome -> context.refusal(outcome).isEmpty());
  }

  /**
   * Relabels the dependents and PVCs for the selector of {@code to}. This is done in the gap, since
   * a running controller would release a pod whose labels no longer match.
   */
  private Optional<Outcome> relabel(Child from, Child to) {
    Optional<Action.Write> dependents = SelectorChange.relabel(guarded(), to);
    if (dependents.isPresent()) {
      return Optional.of(
          RecreateOutcomes.take(
              context,
              record,
              dependents.get(),
              EventReason.Relabelled.saying(
                  "Relabelled what " + context.title() + " owns, for its selector.")));
    }
    Map<String, String> labels = to.selector().matchLabels();
    Map<Meta, MetadataChange> claims = new LinkedHashMap<>();
    context.snapshot().claimsOf(from.withUid(record.plan().oldUid())).stream()
        .filter(claim -> !claim.meta().labels().entrySet().containsAll(labels.entrySet()))
        .forEach(claim -> claims.put(claim.meta(), MetadataChange.ofLabels(labels)));
    return claims.isEmpty()
        ? Optional.empty()
        : Optional.of(RecreateOutcomes.take(context, record, Writes.labelClaims(claims)));
  }

  private Dependents guarded() {
    return Dependents.candidates(context.snapshot())
        .where(dependent -> dependent.ownedBy(record.uid()));
  }

  private Optional<Outcome> relabelForReplacement() {
    Optional<Outcome> relabel = relabel(record.old(), record.replacement());
    Optional<Answer.Refused> refusal = relabel.flatMap(context::refusal);
    return refusal.isPresent() ? Optional.of(giveUp(refusal.get().words())) : relabel;
  }

  /**
   * Notes the refusal on the record. The labels must be put back before the old child is created
   * again, and the passes that do so need to know why.
   */
  private Outcome giveUp(String words) {
    return RecreateOutcomes.take(
        context, record, Writes.annotateRevision(record.meta(), Keys.REFUSED, Text.line(words)));
  }

  private Outcome createReplacement() {
    Child replacement =
        new InterimChild(context, record).staged(record.replacement(), InterimChild.REPLACEMENT);
    Outcome create = create(replacement);
    Optional<Answer.Refused> refusal = context.refusal(create);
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
    Action.DryRun again = Writes.tryCreate(replacement);
    return context.answers().containsKey(again)
        ? restoreOld(words, context.refusal(again).isPresent())
        : new Ask(again);
  }

  /**
   * Creates the old child again. If a dry run shows the refusal, later dry runs hold the change.
   * Any other refusal is noted on the child, or the recreate would be tried again.
   */
  private Outcome restoreOld(String words, boolean dryRunShowsIt) {
    Child old = new InterimChild(context, record).staged(record.old(), InterimChild.OLD);
    Action.Write restore =
        new Action.CreateChild(
            dryRunShowsIt
                ? old
                : old.annotated(Keys.REFUSED, record.plan().wanted() + " " + Text.line(words)));
    String refused = "The replacement of " + context.title() + " was refused: " + words + ".";
    return context.refusal(restore).isPresent()
        ? allRefused(words)
        : new Act(
            restore,
            Reason.ReplacementRefused.saying(
                refused + " The old one was put back. Remove the cause."),
            EventReason.ChildRestored.saying("Created " + context.title() + " again as it was."));
  }

  /** The server's words, if the note on a restored child is about this manifest. */
  public static Optional<String> refusalOf(String note, Manifest wanted) {
    String prefix = wanted.digest() + " ";
    return note.startsWith(prefix)
        ? Optional.of(note.substring(prefix.length()))
        : Optional.empty();
  }
}
