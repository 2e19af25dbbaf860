package dev.refloat.cli.preview;

import dev.refloat.api.StatusMessage;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Ask;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.DesiredState;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Wait;
import dev.refloat.core.Writes;
import dev.refloat.core.admission.ReplicasDuringHold;
import dev.refloat.core.apply.ApplyEdit;
import dev.refloat.core.apply.CreateChild;
import dev.refloat.core.apply.ImmutableEdit;
import dev.refloat.core.apply.OutOfReach;
import dev.refloat.core.apply.Update;
import dev.refloat.workload.Child;
import java.util.List;
import java.util.Optional;

/** Asks the planner about an edit that has not been made, and reads the outcome off its answer. */
public final class ChangePreviewer {
  private final RolloutContext context;
  private final Snapshot snapshot;
  private final DesiredState desired;

  /** The snapshot holds the resource as it would be. */
  public ChangePreviewer(RolloutContext context) {
    this.context = context;
    this.snapshot = context.snapshot();
    this.desired = context.desired();
  }

  /** The next dry run whose answer {@link #preview} needs. */
  public Optional<Action.DryRun> question() {
    if (snapshot.record().isPresent()) {
      return Optional.empty();
    }
    Optional<Outcome> outcome = outcome();
    if (outcome.orElse(null) instanceof Ask ask && ask.question() instanceof Action.DryRun dryRun) {
      return Optional.of(dryRun);
    }
    // The operator lets the real write answer this one.
    if (outcome.orElse(null) instanceof Act act
        && act.write() instanceof Action.CreateChild create) {
      return Optional.<Action.DryRun>of(Writes.tryCreate(create.child()))
          .filter(dryRun -> !context.answers().containsKey(dryRun));
    }
    if (snapshot.child().isEmpty()
        || outcome.filter(change -> !change.status().stalls()).isEmpty()) {
      return Optional.empty();
    }
    Child live = snapshot.child().get();
    if (!immutables(live).isEmpty()) {
      return Optional.of(defaulting(live)).filter(dryRun -> !context.answers().containsKey(dryRun));
    }
    return updated(live)
        .flatMap(updated -> effects(live, updated).inPlace())
        .flatMap(ResizePreview::question);
  }

  public ChangePreview preview() {
    if (snapshot.record().isPresent()) {
      return ChangePreview.nothing(
          ChangePreview.Outcome.unknown,
          snapshot.title() + " is being recreated. Ask again when that has finished.");
    }
    Optional<Outcome> outcome = outcome();
    if (snapshot.child().isEmpty()) {
      Outcome creation = outcome.orElseThrow();
      return creation instanceof Act act && act.write() instanceof Action.CreateChild create
          ? new PodAndClaimEffects(
                  context,
                  Optional.empty(),
                  answer(Writes.tryCreate(create.child())).orElse(create.child()))
              .as(ChangePreview.Outcome.created, "")
          : ChangePreview.nothing(ChangePreview.Outcome.held, why(creation));
    }
    Optional<StatusMessage> refused =
        RolloutContext.of(context.features(), snapshot, context.now()).desired().holds().stream()
            .flatMap(hold -> hold.status().stream())
            .filter(StatusMessage::stalls)
            .findFirst();
    if (refused.isPresent()) {
      return ChangePreview.nothing(ChangePreview.Outcome.held, why(new Wait(refused.get())));
    }
    Child live = snapshot.child().get();
    if (outcome.isEmpty()) {
      ChangePreview same = effects(live, live).as(ChangePreview.Outcome.unchanged, "");
      return desired.rolledBack().isPresent()
          ? same.warning(
              "This template was rolled back, and would not be tried again without a retry.")
          : same;
    }
    if (outcome.get().status().stalls() || live.meta().deleting()) {
      Child following =
          outcome.get() instanceof Act act && act.write() instanceof Action.UpdateChild count
              ? count.child()
              : live;
      return effects(live, following).ofScalingAlone(why(outcome.get()));
    }
    List<String> fields = immutables(live);
    if (!fields.isEmpty()) {
      return effects(live, replacement(live))
          .as(ChangePreview.Outcome.recreated, "to change its " + String.join(", ", fields));
    }
    return updated(live)
        .map(
            updated ->
                effects(live, updated)
                    .as(
                        desired.owns(live)
                            ? ChangePreview.Outcome.updated
                            : ChangePreview.Outcome.adopted,
                        ""))
        .orElseGet(() -> ChangePreview.nothing(ChangePreview.Outcome.unknown, why(outcome.get())));
  }

  /** What the server missed when it refused a pod of this edit. */
  public Optional<Answer.MissingObject> missing() {
    return context.answers().keySet().stream()
        .flatMap(step -> context.refusal(step).flatMap(Answer.Refused::missing).stream())
        .findFirst();
  }

  /** Asks only the phases that an edit would meet. */
  private Optional<Outcome> outcome() {
    Optional<Outcome> badFills = ClaimReplacement.of(context).badFills(context).map(Wait::new);
    return badFills
        .or(() -> new CreateChild().next(context))
        .or(() -> new OutOfReach().next(context))
        .or(
            () ->
                snapshot
                    .child()
                    .flatMap(
                        child ->
                            ApplyEdit.apply(
                                context,
                                child,
                                hold ->
                                    ReplicasDuringHold.follow(context, child, hold)
                                        .orElseGet(() -> new Wait(hold)))));
  }

  private Optional<Child> updated(Child live) {
    return answer(new Update(context, live, desired.wanted()).dryRun());
  }

  private List<String> immutables(Child live) {
    return live.immutableChanges(desired.wanted());
  }

  private Child asked(Child live) {
    return ImmutableEdit.of(context).replacement(context, live);
  }

  /** Under a name that is free, since only then does the server show the template with defaults. */
  private Action.DryRun defaulting(Child live) {
    return Writes.tryCreate(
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

  private Optional<Child> answer(Action.DryRun dryRun) {
    return context.answers().get(dryRun) instanceof Answer.Accepted accepted
        ? accepted.child()
        : Optional.empty();
  }

  private PodAndClaimEffects effects(Child live, Child coming) {
    return new PodAndClaimEffects(context, Optional.of(live), coming);
  }

  private static String why(Outcome outcome) {
    return why(outcome.status());
  }

  public static String why(StatusMessage hold) {
    return hold.reason() + ": " + hold.message().replace(" Nothing was changed.", "");
  }
}
