package dev.refloat.preview;

import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.Planner;
import dev.refloat.plan.apply.Change;
import dev.refloat.plan.apply.Creation;
import dev.refloat.plan.apply.ImmutableChange;
import dev.refloat.plan.apply.OutOfReach;
import dev.refloat.plan.apply.Update;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import dev.refloat.plan.storage.migration.Migration;
import java.util.List;
import java.util.Optional;

/** Asks the planner about an edit that has not been made, and reads the outcome off its answer. */
public final class ChangePreviewer {
  private final PlanInput input;
  private final Snapshot snapshot;
  private final DesiredState desired;

  /** The snapshot holds the resource as it would be. */
  public ChangePreviewer(PlanInput input) {
    this.input = input;
    this.snapshot = input.snapshot();
    this.desired = DesiredState.of(snapshot.workload().orElseThrow(), snapshot);
  }

  /** The next dry run whose answer {@link #preview} needs. */
  public Optional<Step.Trial> question() {
    if (snapshot.record().isPresent()) {
      return Optional.empty();
    }
    Optional<Decision> decision = decision();
    if (decision.isPresent() && decision.get().step() instanceof Step.Trial trial) {
      return Optional.of(trial);
    }
    // The operator lets the real write answer this one.
    if (decision.isPresent() && decision.get().step() instanceof Step.CreateChild create) {
      return Optional.<Step.Trial>of(new Step.TryCreateChild(create.child()))
          .filter(trial -> !input.answers().containsKey(trial));
    }
    return snapshot
        .child()
        .filter(child -> decision.filter(change -> !change.stalls()).isPresent())
        .filter(child -> !immutables(child).isEmpty())
        .map(this::defaulting)
        .filter(trial -> !input.answers().containsKey(trial));
  }

  public ChangePreview preview() {
    if (snapshot.record().isPresent()) {
      return ChangePreview.nothing(
          ChangePreview.Outcome.unknown,
          snapshot.title() + " is being recreated. Ask again when that has finished.");
    }
    Optional<Decision> decision = decision();
    if (snapshot.child().isEmpty()) {
      Decision creation = decision.orElseThrow();
      return creation.step() instanceof Step.CreateChild create
          ? new PodAndClaimEffects(
                  input,
                  desired,
                  Optional.empty(),
                  answer(new Step.TryCreateChild(create.child())).orElse(create.child()))
              .as(ChangePreview.Outcome.created, "")
          : ChangePreview.nothing(ChangePreview.Outcome.held, why(creation));
    }
    Child live = snapshot.child().get();
    if (decision.isEmpty()) {
      ChangePreview same = effects(live, live).as(ChangePreview.Outcome.unchanged, "");
      return desired.rolledBack().isPresent()
          ? same.warning(
              "This template was rolled back, and would not be tried again without a retry.")
          : same;
    }
    if (decision.get().stalls() || live.meta().deleting()) {
      Child following =
          decision.get().step() instanceof Step.UpdateChild count ? count.child() : live;
      return effects(live, following).ofScalingAlone(why(decision.get()));
    }
    List<String> fields = immutables(live);
    if (!fields.isEmpty()) {
      return effects(live, replacement(live))
          .as(ChangePreview.Outcome.recreated, "to change its " + String.join(", ", fields));
    }
    Step.Trial update = new Update(input, desired, live, desired.wanted()).trial();
    return answer(update)
        .map(
            updated ->
                effects(live, updated)
                    .as(
                        desired.owns(live)
                            ? ChangePreview.Outcome.updated
                            : ChangePreview.Outcome.adopted,
                        ""))
        .orElseGet(() -> ChangePreview.nothing(ChangePreview.Outcome.unknown, why(decision.get())));
  }

  /** What the server missed when it refused a pod of this edit. */
  public Optional<Answer.MissingObject> missing() {
    return input.answers().keySet().stream()
        .flatMap(step -> input.refusal(step).flatMap(Answer.Refused::missing).stream())
        .findFirst();
  }

  private Optional<Decision> decision() {
    return Migration.badSources(input, desired)
        .or(
            () ->
                snapshot
                    .child()
                    .map(
                        child ->
                            OutOfReach.of(input, desired, child)
                                .or(() -> Change.apply(input, desired, child)))
                    .orElseGet(
                        () ->
                            Optional.of(
                                desired.workload().hasStorage() && !desired.suspended()
                                    ? Creation.create(input, desired)
                                    : Planner.next(input))));
  }

  private List<String> immutables(Child live) {
    return live.immutableChanges(desired.wanted());
  }

  private Child asked(Child live) {
    return new ImmutableChange(input, desired, live, immutables(live)).replacement();
  }

  /** Under a name that is free, since only then does the server show the template with defaults. */
  private Step.Trial defaulting(Child live) {
    return new Step.TryCreateChild(
        asked(live).ownedBy(Optional.empty()).withGeneratedName("refloat-plan-"));
  }

  private Child replacement(Child live) {
    Child asked = asked(live);
    // With the UID, the live child's pods and claims count as its own, as they will.
    return answer(defaulting(live))
        .map(twin -> asked.withTemplate(twin.template()))
        .orElse(asked)
        .withUid(live.uid());
  }

  private Optional<Child> answer(Step.Trial trial) {
    return input.answers().get(trial) instanceof Answer.Accepted accepted
        ? accepted.child()
        : Optional.empty();
  }

  private PodAndClaimEffects effects(Child live, Child coming) {
    return new PodAndClaimEffects(input, desired, Optional.of(live), coming);
  }

  private static String why(Decision decision) {
    return decision.standing().reason()
        + ": "
        + decision.standing().message().replace(" Nothing was changed.", "");
  }
}
