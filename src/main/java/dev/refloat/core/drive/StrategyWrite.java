package dev.refloat.core.drive;

import dev.refloat.api.EventReason;
import dev.refloat.api.Notice;
import dev.refloat.api.Reason;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Ask;
import dev.refloat.core.Assessment;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Writes;
import dev.refloat.core.admission.Admission;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import java.util.Optional;
import java.util.function.Function;

/**
 * The write that closes a child, opens it, or changes how it is closed.
 *
 * @param whenRefused gives the outcome if the server will not have that write
 */
public record StrategyWrite(Rollout rollout, Function<Assessment, Outcome> whenRefused) {
  /**
   * Empty if the child is so already.
   *
   * @param why completes "because", if this closes an open child
   */
  public Optional<Outcome> close(Closure closure, String why) {
    Child child = rollout.child();
    if (context().desired().suspended() || child.closure().equals(Optional.of(closure))) {
      return Optional.empty();
    }
    Child closed = unedited().closedWith(closure);
    return Optional.of(
        child.closed()
            ? write(closed)
            : write(
                closed,
                EventReason.GateClosed.saying(
                    "Kubernetes now replaces no pod of "
                        + context().title()
                        + ", because "
                        + why
                        + ".")));
  }

  /** For a pod that waits to return under that closure. The brake must not leave a pod down. */
  public Optional<Outcome> closeForPod(Closure closure) {
    if (!context().desired().suspended()) {
      return close(closure, "a pod must return on the right template");
    }
    Child child = rollout.child();
    Child closed = child.closedWith(closure);
    return Optional.<Outcome>of(
            new Act(
                new Action.UpdateChild(closed, context().desired().drift(child).template()),
                context().applying()))
        .filter(any -> !child.closure().equals(closed.closure()));
  }

  public Optional<Outcome> open() {
    if (context().desired().suspended() || !rollout.child().closed()) {
      return Optional.empty();
    }
    return Optional.of(
        write(
            unedited().opened(),
            EventReason.GateOpened.saying(context().title() + " has its own strategy again.")));
  }

  private RolloutContext context() {
    return rollout.context();
  }

  /**
   * Returns the child with hand edits put back, except those of its template. The write sets a new
   * baseline, after which such an edit could no longer be detected.
   */
  private Child unedited() {
    return rollout.child().updated(rollout.child().lastApplied(), false);
  }

  /** The dry run finds a policy that undoes the write, which would else be repeated for ever. */
  private Outcome write(Child changed, Notice... events) {
    Action.DryRun dryRun = Writes.tryUpdate(changed);
    Action.Write update =
        new Action.UpdateChild(changed, context().desired().drift(rollout.child()).template());
    if (hasNoPodToTake() && changed.closed()) {
      return rollout.act(update, context().applying(), events);
    }
    if (!context().answers().containsKey(dryRun)) {
      return new Ask(dryRun);
    }
    Optional<String> refusal = context().refusal(dryRun).map(Answer.Refused::words);
    if (refusal.isPresent()
        || !new Admission(context()).admitted(dryRun).closure().equals(changed.closure())) {
      return whenRefused.apply(
          Assessment.waiting(
              Reason.WriteRefused.saying(
                  "The gate must change the strategy of "
                      + context().title()
                      + ", but: "
                      + refusal.orElse("an admission policy undoes it")
                      + ". Allow that write; Refloat keeps trying.")));
    }
    return rollout.act(update, context().applying(), events);
  }

  /**
   * Whether the set is closed and all its pods are updated. Whatever a policy then makes of the
   * write, it costs no pod.
   */
  private boolean hasNoPodToTake() {
    return rollout.child() instanceof StatefulSet set
        && set.closed()
        && context().snapshot().podsOf(set).stream().allMatch(set::hasUpdateRevision);
  }
}
