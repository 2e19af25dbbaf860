package dev.refloat.plan.disruption;

import dev.refloat.api.Reason;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Freshness;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Closure;
import java.util.Optional;

/** The write that closes a child, opens it, or changes how it is closed. */
record StrategyWrite(PlanInput input, DesiredState desired, Child child) {
  /**
   * Empty if the child is so already.
   *
   * @param why completes "because", if this closes an open child
   */
  Optional<Decision> close(Closure closure, String why) {
    if (desired.suspended() || child.closure().equals(Optional.of(closure))) {
      return Optional.empty();
    }
    Decision write = write(unedited().closedWith(closure));
    return Optional.of(
        child.closed() || write.stalls()
            ? write
            : write.announcing(
                Notice.Action.GateClosed,
                "Kubernetes now replaces no pod of " + input.title() + ", because " + why + "."));
  }

  Optional<Decision> open() {
    if (desired.suspended() || !child.closed()) {
      return Optional.empty();
    }
    Decision write = write(unedited().opened());
    return Optional.of(
        write.stalls()
            ? write
            : write.announcing(
                Notice.Action.GateOpened, input.title() + " has its own strategy again."));
  }

  /** The write sets a new baseline, after which a hand edit would not be known for one. */
  private Child unedited() {
    return child.updated(child.lastApplied(), false);
  }

  /** A policy that undoes the write would have it repeated for ever. */
  private Decision write(Child changed) {
    Step.Trial trial = new Step.TryUpdate(changed);
    if (!input.answers().containsKey(trial)) {
      return Decision.ask(trial);
    }
    Optional<String> obstacle =
        input
            .refusal(trial)
            .map(Answer.Refused::words)
            .or(
                () ->
                    Optional.of("an admission policy undoes it")
                        .filter(
                            any ->
                                !new Admission(input, desired.workload())
                                    .admitted(trial)
                                    .closure()
                                    .equals(changed.closure())));
    return obstacle
        .map(
            words ->
                Decision.await(
                    Reason.WriteRefused.saying(
                        "The gate must change the strategy of "
                            + input.title()
                            + ", but: "
                            + words
                            + ". Allow that write; Refloat keeps trying.")))
        .orElseGet(
            () ->
                Decision.take(
                    new Step.UpdateChild(
                        changed,
                        desired.drift(child).template(),
                        changed.closed() ? Freshness.BY_NAME : Freshness.FRESH),
                    input.applying()));
  }
}
