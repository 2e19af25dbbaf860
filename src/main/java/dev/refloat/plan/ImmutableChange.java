package dev.refloat.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Children;
import dev.refloat.render.Replacing;
import java.util.List;
import java.util.Optional;

/**
 * Leads up to the recreate that changes immutable fields. Every check comes before the first write,
 * so that a held change has touched nothing.
 */
final class ImmutableChange {
  private final Situation situation;
  private final Intent intent;
  private final Child child;
  private final Admission admission;
  private final ObjectNode replacement;
  private final ClaimChange claims;
  private final String why;

  /** The rest of the edit, unless it is valid only together with new claims or a new selector. */
  private final Optional<Update> rest;

  ImmutableChange(Situation situation, Intent intent, Child child, List<String> fields) {
    this.situation = situation;
    this.intent = intent;
    this.child = child;
    this.admission = new Admission(situation, intent.workload());
    this.why = "change its " + String.join(", ", fields);
    JsonNode changed =
        Children.withFields(
            Children.reborn(intent.update(child, intent.wanted())), intent.wanted(), fields);
    this.claims = new ClaimChange(situation, intent, child, changed);
    this.replacement = claims.noteOn(changed);
    boolean entangled =
        fields.contains("selector")
            || Replacing.between(child.spec(), changed.path("spec")).changesClaims();
    this.rest =
        entangled
            ? Optional.empty()
            : Optional.of(
                new Update(
                    situation,
                    intent,
                    child,
                    intent.wanted().withImmutablesOf(child.lastApplied())));
  }

  JsonNode replacement() {
    return replacement;
  }

  Decision next() {
    return refusedBefore()
        .or(this::protectedByFinalizers)
        .or(() -> Recreation.obstacle(situation, intent, child, replacement))
        .or(claims::lackOfConsent)
        .or(() -> new SelectorChange(situation, child, replacement).obstacle(admission))
        .or(this::podRefused)
        .or(() -> claims.obstacle(admission))
        .or(() -> Settling.beforeRecord(situation, child).map(this::meanwhile))
        .or(claims::upgrade)
        .orElseGet(
            () -> Recreation.begin(situation, intent, child, replacement, why, Optional.empty()));
  }

  /** Rule 4: never recreate twice for one change. */
  private Optional<Decision> refusedBefore() {
    return child
        .meta()
        .annotation(Keys.REFUSED)
        .flatMap(note -> Gap.refusalOf(note, intent.wanted()))
        .map(
            words ->
                Decision.await(
                    Reason.ReplacementRefused.saying(
                        "The replacement of "
                            + situation.title()
                            + " passed its dry run but was refused: "
                            + words
                            + ". The old one was put back. Remove the cause, then the annotation "
                            + Keys.REFUSED
                            + " from "
                            + situation.title()
                            + ".")));
  }

  private Optional<Decision> protectedByFinalizers() {
    return child.meta().finalizers().isEmpty()
        ? Optional.empty()
        : Optional.of(
            Decision.await(
                Reason.ChildProtected.saying(
                    situation.title()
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
    if (update.isPresent() && !situation.answers().containsKey(update.get())) {
      return Optional.of(Decision.ask(update.get()));
    }
    ObjectNode admitted = replacement.deepCopy();
    update
        .filter(trial -> situation.refusal(trial).isEmpty())
        .ifPresent(
            trial ->
                admitted
                    .withObjectProperty("spec")
                    .set("template", admission.admitted(trial).at("/spec/template")));
    return admission.ofPodOf(child, admitted);
  }

  private Decision meanwhile(Settling.Obstacle unsettled) {
    Decision waiting =
        Decision.await(
            Reason.Recreating.saying(
                situation.title()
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
                intent.owns(child)
                    ? Upkeep.ofPods(situation, intent, child)
                        .filter(pods -> !pods.step().equals(Step.NONE))
                    : Optional.empty())
        .orElse(waiting);
  }
}
