package dev.refloat.feature.recreate;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Action;
import dev.refloat.core.Obstacle;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.core.admission.Admission;
import dev.refloat.core.apply.ClaimEdit;
import dev.refloat.core.apply.Update;
import dev.refloat.core.drive.Rollout;
import dev.refloat.workload.Child;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Leads up to the recreate that changes immutable fields. Every check comes before the first write,
 * so that a held change has touched nothing.
 */
public final class ImmutableChange {
  private final RolloutContext context;
  private final Child child;
  private final Admission admission;
  private final Child replacement;
  private final ClaimEdit.Needs claims;
  private final String why;

  /** The rest of the edit, unless it is valid only together with new claims or a new selector. */
  private final Optional<Update> rest;

  public ImmutableChange(RolloutContext context, Child child) {
    this.context = context;
    List<String> fields = child.immutableChanges(context.desired().wanted());
    this.child = child;
    this.admission = new Admission(context);
    this.why = "change its " + String.join(", ", fields);
    Child changed =
        Update.merged(context, child, context.desired().wanted())
            .opened()
            .reborn()
            .withFields(context.desired().wanted(), fields);
    this.claims = ClaimEdit.of(context).needs(context, child, changed);
    this.replacement = claims.replacement();
    boolean entangled = fields.contains("selector") || child.changesTo(changed).changesClaims();
    this.rest =
        entangled
            ? Optional.empty()
            : Optional.of(
                new Update(
                    context,
                    child,
                    context.desired().wanted().withImmutablesOf(child.lastApplied())));
  }

  public Child replacement() {
    return replacement;
  }

  public Outcome next(Function<StatusMessage, Outcome> whileHeld) {
    return refusedBefore()
        .or(this::protectedByFinalizers)
        .or(() -> Recreate.obstacle(context, child, replacement))
        .or(claims::lackOfConsent)
        .or(() -> new SelectorChange(context, child, replacement).obstacle(admission))
        .or(this::podRefused)
        .or(() -> claims.obstacle(admission))
        .map(obstacle -> obstacle.outcome(whileHeld))
        .or(
            () ->
                Settling.beforeRecord(context, child)
                    .map(unsettled -> meanwhile(unsettled, whileHeld)))
        .or(claims::upgrade)
        .orElseGet(() -> Recreate.begin(context, child, replacement, why, Optional.empty()));
  }

  /** Never recreate twice for one change. */
  private Optional<Obstacle> refusedBefore() {
    return child
        .meta()
        .annotation(Keys.REFUSED)
        .flatMap(note -> CreateReplacement.refusalOf(note, context.desired().wanted()))
        .map(
            words ->
                new Obstacle.Hold(
                    Reason.ReplacementRefused.saying(
                        "The replacement of "
                            + context.title()
                            + " passed its dry run but was refused: "
                            + words
                            + ". The old one was put back. Remove the cause, then the annotation "
                            + Keys.REFUSED
                            + " from "
                            + context.title()
                            + ".")));
  }

  private Optional<Obstacle> protectedByFinalizers() {
    return child.meta().finalizers().isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Obstacle.Hold(
                Reason.ChildProtected.saying(
                    context.title()
                        + " must be recreated to "
                        + why
                        + ", but has the finalizers "
                        + child.meta().finalizers()
                        + ", which could leave its pods with no controller. Nothing was changed."
                        + " Have them removed, or revert the change.")));
  }

  /**
   * A dry run under a name that is taken returns no object, so only an update shows what admission
   * adds.
   */
  private Optional<Obstacle> podRefused() {
    Optional<Action.DryRun> update = rest.map(Update::dryRun);
    if (update.isPresent() && !context.answers().containsKey(update.get())) {
      return Optional.of(new Obstacle.Unasked(update.get()));
    }
    Child admitted =
        update
            .filter(dryRun -> context.refusal(dryRun).isEmpty())
            .map(dryRun -> replacement.withTemplate(admission.admitted(dryRun).template()))
            .orElse(replacement);
    return admission.ofPodOf(child, admitted);
  }

  private Outcome meanwhile(
      Settling.Unsettled unsettled, Function<StatusMessage, Outcome> whileHeld) {
    StatusMessage waiting =
        Reason.Recreating.saying(
            context.title() + " will be recreated to " + why + " once " + unsettled.until() + ".");
    if (!unsettled.mayLast()) {
      return new Wait(waiting);
    }
    // What holds the recreate up may itself be waiting for the rest of this edit, or for a pod to
    // go.
    return rest.filter(update -> !update.manifest().equals(child.lastApplied()))
        .map(update -> update.next(whileHeld))
        .orElseGet(
            () ->
                context.desired().owns(child)
                    ? Rollout.beforeRecreate(context, child, waiting).next()
                    : new Wait(waiting));
  }
}
