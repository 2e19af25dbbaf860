package dev.refloat.plan.rollout;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Standing;
import dev.refloat.api.State;
import dev.refloat.api.Text;
import dev.refloat.api.Tracking;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.admission.Admission;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.GoodTemplate;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.stage.Stages;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Fallback;
import dev.refloat.render.Manifest;
import dev.refloat.render.PodTemplate;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Returns a child that missed its deadline to the last template that was fully available.
 *
 * <ol>
 *   <li>The write that brings a new template also notes the good one on the child ({@link
 *       Fallback}).
 *   <li>Once the new one is fully available the note goes, so nothing fires outside a rollout.
 *   <li>The write that rolls back adds the cause to the note. From then on the good template stands
 *       in for the resource's, until that or {@code recovery.retry} changes. The spec is never
 *       edited.
 * </ol>
 */
public final class Rollback {
  private static final Set<Reason> ABOUT_A_POD =
      Set.of(
          Reason.PodNotReady,
          Reason.PodTerminating,
          Reason.PodStuck,
          Reason.ClaimNeverBound,
          Reason.NodeNotReady,
          Reason.NoNodeToReturnTo,
          Reason.RecoveryWaiting,
          Reason.RecoveryBackOff,
          Reason.TrialFailed,
          Reason.AwaitingLeader);

  private Rollback() {}

  /** The updated child, with the note that the template of the manifest needs. */
  public static Child noting(
      PlanInput input, Child updated, DesiredState desired, Child before, Manifest manifest) {
    Optional<Fallback> note = Fallback.notedOn(before.meta());
    Manifest last = before.lastApplied();
    if (before.meta().annotation(Keys.APPLIED).isEmpty()) {
      return noted(
          updated,
          manifest,
          GoodTemplate.atAdoption(input.snapshot(), before)
              .filter(good -> !good.sameAs(updated.template().withoutRestart())));
    }
    boolean sameAttempt =
        manifest.template().equals(last.template())
            && note.filter(tried -> tried.cause() != null).isEmpty();
    if (desired.rolledBack().isPresent() || sameAttempt) {
      return updated;
    }
    StageTracking stages = desired.workload().status().tracking().stages();
    boolean availableNow =
        before.countsAllAvailable()
            && (stages == null || !stages.staged())
            && !desired.rewritesTemplate(before);
    Tracking tracking = new TemplateProof(new Deadline(input, desired, before)).advanced();
    Optional<PodTemplate> good =
        (availableNow && !GoodTemplate.hasCrashed(last.template(), tracking))
                || tracking.isGood(before.digests())
            ? Optional.of(last.template())
            : GoodTemplate.of(before, input.snapshot().historyOf(before), tracking);
    // The revision that an adopted child came with does not say what was asked for.
    boolean needed =
        desired.workload().options().autoRollback() || before.meta().flagged(Keys.ADOPTED);
    return noted(updated, manifest, good.filter(template -> needed));
  }

  private static Child noted(Child updated, Manifest manifest, Optional<PodTemplate> good) {
    return updated.annotated(
        Keys.FALLBACK,
        good.filter(template -> !template.equals(manifest.template()))
            .map(
                template ->
                    new Fallback(template, manifest.template().digest(), null, null, null).note()));
  }

  /**
   * What becomes of a decision to wait, given the deadline.
   *
   * @param gate closes the child in the write that rolls back, if need be
   */
  public static Decision instead(
      PlanInput input,
      DesiredState desired,
      Child child,
      Decision waiting,
      UnaryOperator<Child> gate) {
    Deadline deadline = new Deadline(input, desired, child);
    if (desired.rolledBack().isPresent()
        || desired.suspended()
        || input.snapshot().record().isPresent()) {
      return waiting;
    }
    if (child.meta().annotation(Keys.FALLBACK).isPresent() && deadline.provesTemplate()) {
      return Decision.take(
          new Step.AnnotateChild(child.meta(), Keys.FALLBACK, Optional.empty()), input.applying());
    }
    Optional<String> failure = deadline.stages().flatMap(Stages::failure);
    if ((failure.isEmpty() && !deadline.missed()) || waiting.standing().state() == State.Ready) {
      return waiting;
    }
    Reason reason = failure.isPresent() ? Reason.CheckFailed : Reason.ProgressDeadlineExceeded;
    String cause =
        failure.orElse(
            input.title()
                + " made no progress for "
                + desired.workload().options().progressDeadline().toSeconds()
                + " s. "
                + waiting.standing().message()
                + deadline.stages().flatMap(Stages::trouble).map(words -> " " + words).orElse(""));
    if (!desired.workload().options().autoRollback()) {
      return waiting.stalls()
          ? waiting
          : Decision.await(reason.saying(cause)).blockedBy(waiting.blocker());
    }
    return wayBack(input, desired, child)
        .map(
            good ->
                rollBack(
                    input,
                    desired,
                    child,
                    new Fallback(
                        good,
                        child.lastApplied().template().digest(),
                        Text.line(cause),
                        desired.workload().options().retry(),
                        null),
                    reason,
                    gate))
        .orElseGet(
            () ->
                Decision.await(
                        reason.saying(
                            cause
                                + " There is no earlier template that is known to be good, so"
                                + " nothing was rolled back."))
                    .blockedBy(waiting.blocker()));
  }

  /** Whatever else is going on, a resource that was rolled back says so and why. */
  public static Decision showing(Optional<DesiredState> desired, Decision decision) {
    return desired
        .flatMap(DesiredState::rolledBack)
        .filter(note -> !decision.stalls() || ABOUT_A_POD.contains(decision.standing().reason()))
        .map(note -> decision.saying(standing(note, decision.standing())))
        .orElse(decision);
  }

  private static Decision rollBack(
      PlanInput input,
      DesiredState desired,
      Child child,
      Fallback note,
      Reason reason,
      UnaryOperator<Child> gate) {
    Child restored =
        gate.apply(
            child
                .updated(desired.wanted().with(note.template()), false)
                .annotated(Keys.FALLBACK, note.note()));
    Admission admission = new Admission(input, desired.workload());
    Step.Trial trial = new Step.TryUpdate(restored);
    return child
        .misfit(note.template())
        .map(words -> Decision.await(Reason.SpecRefused.saying(words)))
        .or(() -> admission.ofChild(trial))
        .or(() -> admission.ofPodOf(child, admission.admitted(trial)))
        .map(
            obstacle ->
                obstacle.stalls()
                    ? Decision.await(
                        reason.saying(
                            note.cause()
                                + " The last good template no longer fits, so nothing was rolled"
                                + " back: "
                                + obstacle.standing().message()))
                    : obstacle)
        .orElseGet(
            () ->
                Decision.take(new Step.UpdateChild(restored, false), standing(note))
                    .announcing(
                        Notice.Action.TemplateRestored,
                        "Returned " + input.title() + " to its last good template."));
  }

  /** Empty if no template is known to be good, or the child has that one. */
  static Optional<PodTemplate> wayBack(PlanInput input, DesiredState desired, Child child) {
    Tracking tracking = new TemplateProof(new Deadline(input, desired, child)).advanced();
    return GoodTemplate.of(child, input.snapshot().historyOf(child), tracking)
        .filter(
            good ->
                !tracking.isGood(child.digests())
                    && !good.sameAs(child.template().withoutRestart()));
  }

  private static Standing standing(Fallback note, Standing now) {
    if (now.reason() == Reason.TrialFailed) {
      return Reason.RolledBack.saying(
          note.cause()
              + " Its pods have not gone back yet, since the last good template cannot start. "
              + now.message());
    }
    return ABOUT_A_POD.contains(now.reason())
        ? Reason.RolledBack.saying(standing(note).message() + " Now: " + now.message())
        : standing(note);
  }

  private static Standing standing(Fallback note) {
    return Reason.RolledBack.saying(
        note.cause()
            + " It was returned to its last good template. Change spec.template, or "
            + (note.aborted() == null
                ? "spec.recovery.retry"
                : "remove the annotation " + Keys.ABORTED)
            + " to try this one again.");
  }
}
