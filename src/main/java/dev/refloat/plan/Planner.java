package dev.refloat.plan;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.Text;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.step.Decision;
import java.util.Locale;
import java.util.Optional;

/** Chooses the one next step. The same situation always gives the same decision (rule 8). */
public final class Planner {
  private Planner() {}

  public static Decision next(Situation situation) {
    Snapshot snapshot = situation.snapshot();
    Optional<Intent> intent = snapshot.workload().map(workload -> Intent.of(workload, snapshot));
    Decision decision =
        intent
            .flatMap(wanted -> Ownership.release(situation, wanted))
            .or(() -> Recreation.resume(situation, intent))
            .or(() -> intent.map(wanted -> converge(situation, wanted)))
            .orElseGet(() -> Decision.await(Reason.Recreating.saying("The resource is gone.")));
    return Pace.of(situation, Rollback.showing(intent, unlessRefused(situation, intent, decision)));
  }

  private static Decision converge(Situation situation, Intent intent) {
    Optional<Child> found = situation.snapshot().child();
    if (found.isEmpty()) {
      return intent.suspended() ? suspended(situation) : Creation.create(situation, intent);
    }
    Child child = found.get();
    return outOfReach(situation, intent, child)
        .or(
            () ->
                intent.owns(child) && !intent.suspended()
                    ? lostPod(situation, intent, child)
                    : Optional.empty())
        .or(() -> Change.apply(situation, intent, child))
        .orElseGet(() -> Upkeep.next(situation, intent, child));
  }

  /** What keeps any change from the child, whatever the change is. */
  static Optional<Decision> outOfReach(Situation situation, Intent intent, Child child) {
    return terminating(situation, child)
        .or(() -> notOurs(situation, intent, child))
        .or(
            () ->
                intent.suspended() && !intent.appliedTo(child)
                    ? Optional.of(suspended(situation))
                    : Optional.empty());
  }

  /** If it cannot be created, an edit may be the cure, and so must not wait for it. */
  private static Optional<Decision> lostPod(Situation situation, Intent intent, Child child) {
    return new Replacement(situation, child)
        .returnLostPod()
        .filter(decision -> !decision.stalls() || intent.appliedTo(child));
  }

  private static Optional<Decision> notOurs(Situation situation, Intent intent, Child child) {
    if (intent.owns(child) || intent.mayAdopt(child)) {
      return Optional.empty();
    }
    if (child
        .meta()
        .controller()
        .filter(
            owner ->
                owner.kind().equals(child.kind().managedKind())
                    && owner.name().equals(child.meta().name()))
        .isPresent()) {
      return Optional.of(
          Decision.await(
              Reason.ChildTerminating.saying(
                  situation.title()
                      + " belongs to an earlier resource of this name and is about to be deleted"
                      + " with it. It will be created again once it is gone.")));
    }
    String whose =
        child
            .meta()
            .controller()
            .map(
                owner ->
                    "belongs to "
                        + owner.kind()
                        + " "
                        + owner.name()
                        + ". Nothing was changed. Give this resource another name.")
            .orElse(
                "is not managed by Refloat. Nothing was changed. If Helm, Argo CD or Flux applies"
                    + " it, use the command adopt, which also keeps them from deleting it."
                    + " Otherwise: kubectl -n "
                    + child.meta().namespace()
                    + " annotate "
                    + child.kind().nativeKind().toLowerCase(Locale.ROOT)
                    + " "
                    + child.meta().name()
                    + " "
                    + Keys.ADOPT
                    + "=true");
    return Optional.of(
        Decision.await(
            Reason.NameTaken.saying(situation.title() + " exists already and " + whose)));
  }

  private static Optional<Decision> terminating(Situation situation, Child child) {
    return child.meta().deleting()
        ? Optional.of(
            Decision.await(
                Reason.ChildTerminating.saying(
                    situation.title()
                        + " is being deleted, and waits for its finalizers "
                        + child.meta().finalizers()
                        + ". It will be created again once it is gone.")))
        : Optional.empty();
  }

  private static Decision suspended(Situation situation) {
    return Decision.await(
        Reason.Suspended.saying(
            situation.title()
                + " is not as this resource asks, and Refloat is suspended. Remove the annotation "
                + Keys.SUSPEND
                + " from the resource and the child to go on."));
  }

  static Decision unlessRefused(Situation situation, Optional<Intent> intent, Decision decision) {
    return situation
        .refusal(decision.step())
        .map(
            refusal ->
                Decision.await(
                    Reason.WriteRefused.saying(
                        "A write for "
                            + situation.title()
                            + " was refused: "
                            + Text.clause(refusal.words())
                            + ". Allow it; Refloat keeps trying.")))
        .map(
            held ->
                intent
                    .flatMap(
                        wanted ->
                            situation
                                .snapshot()
                                .child()
                                .map(child -> Hold.ofNewCountOnly(situation, wanted, child, held)))
                    .orElse(held))
        .orElse(decision);
  }
}
