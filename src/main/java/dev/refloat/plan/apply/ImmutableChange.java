package dev.refloat.plan.apply;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.admission.Hold;
import dev.refloat.plan.disruption.Gate;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.recreate.CreateReplacement;
import dev.refloat.plan.recreate.RecoveryByRecreate;
import dev.refloat.plan.recreate.Recreate;
import dev.refloat.plan.recreate.SelectorChange;
import dev.refloat.plan.recreate.Settling;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import dev.refloat.plan.storage.ClaimChange;
import java.util.List;
import java.util.Optional;

/**
 * Leads up to the recreate that changes immutable fields. Every check comes before the first write,
 * so that a held change has touched nothing.
 */
public final class ImmutableChange {
  private final PlanInput input;
  private final DesiredState desired;
  private final Child child;
  private final Admission admission;
  private final Child replacement;
  private final ClaimChange claims;
  private final String why;

  /** The rest of the edit, unless it is valid only together with new claims or a new selector. */
  private final Optional<Update> rest;

  public ImmutableChange(PlanInput input, DesiredState desired, Child child, List<String> fields) {
    this.input = input;
    this.desired = desired;
    this.child = child;
    this.admission = new Admission(input, desired.workload());
    this.why = "change its " + String.join(", ", fields);
    Child changed =
        Update.merged(input, desired, child, desired.wanted())
            .opened()
            .reborn()
            .withFields(desired.wanted(), fields);
    this.claims = new ClaimChange(input, desired, child, changed);
    this.replacement = claims.replacement();
    boolean entangled = fields.contains("selector") || child.changesTo(changed).changesClaims();
    this.rest =
        entangled
            ? Optional.empty()
            : Optional.of(
                new Update(
                    input, desired, child, desired.wanted().withImmutablesOf(child.lastApplied())));
  }

  public Child replacement() {
    return replacement;
  }

  public Decision next() {
    return refusedBefore()
        .or(this::protectedByFinalizers)
        .or(() -> Recreate.obstacle(input, desired, child, replacement))
        .or(claims::lackOfConsent)
        .or(() -> new SelectorChange(input, child, replacement).obstacle(admission))
        .or(this::podRefused)
        .or(() -> claims.obstacle(admission))
        .or(() -> Settling.beforeRecord(input, child).map(this::meanwhile))
        .or(claims::upgrade)
        .orElseGet(() -> Recreate.begin(input, desired, child, replacement, why, Optional.empty()));
  }

  /** Rule 4: never recreate twice for one change. */
  private Optional<Decision> refusedBefore() {
    return child
        .meta()
        .annotation(Keys.REFUSED)
        .flatMap(note -> CreateReplacement.refusalOf(note, desired.wanted()))
        .map(
            words ->
                Decision.await(
                    Reason.ReplacementRefused.saying(
                        "The replacement of "
                            + input.title()
                            + " passed its dry run but was refused: "
                            + words
                            + ". The old one was put back. Remove the cause, then the annotation "
                            + Keys.REFUSED
                            + " from "
                            + input.title()
                            + ".")));
  }

  private Optional<Decision> protectedByFinalizers() {
    return child.meta().finalizers().isEmpty()
        ? Optional.empty()
        : Optional.of(
            Decision.await(
                Reason.ChildProtected.saying(
                    input.title()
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
  private Optional<Decision> podRefused() {
    Optional<Step.Trial> update = rest.map(Update::trial);
    if (update.isPresent() && !input.answers().containsKey(update.get())) {
      return Optional.of(Decision.ask(update.get()));
    }
    Child admitted =
        update
            .filter(trial -> input.refusal(trial).isEmpty())
            .map(trial -> replacement.withTemplate(admission.admitted(trial).template()))
            .orElse(replacement);
    return admission.ofPodOf(child, admitted);
  }

  private Decision meanwhile(Settling.Obstacle unsettled) {
    Decision waiting =
        Decision.await(
            Reason.Recreating.saying(
                input.title()
                    + " will be recreated to "
                    + why
                    + " once "
                    + unsettled.until()
                    + "."));
    if (!unsettled.mayLast()) {
      return waiting;
    }
    // What holds the recreate up may itself be waiting for the rest of this edit, or for a pod to
    // go.
    return rest.filter(update -> !update.manifest().equals(child.lastApplied()))
        .map(Update::next)
        .or(
            () ->
                desired.owns(child)
                    ? Optional.of(
                            new Gate(input, desired, child, RecoveryByRecreate::free, () -> waiting)
                                .next())
                        .filter(pods -> !pods.waits())
                    : Optional.empty())
        .orElseGet(() -> Hold.ofNewCountOnly(input, desired, child, waiting));
  }
}
