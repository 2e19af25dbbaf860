package dev.refloat.core.drive;

import dev.refloat.api.Notice;
import dev.refloat.api.Reason;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Text;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Assessment;
import dev.refloat.core.Objection;
import dev.refloat.core.Outcome;
import dev.refloat.core.Persist;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.core.admission.ReplicasDuringHold;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StageWork;
import dev.refloat.core.status.Progress;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Pod;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One turn of a child's rollout. It goes on in three cases: as usual, while a later edit is held,
 * and while a recreate waits. They differ in what status says and in what is done while no pod can
 * go.
 */
public final class Rollout {
  /** Added to the message of a hold that also stops the rollout. */
  public static final String WAITS_TOO = "The rollout of the edit before it waits too.";

  private final RolloutContext context;
  private final Child child;
  private final Optional<StatusMessage> hold;
  private final Supplier<Assessment> progress;
  private final Function<Waiting, Outcome> whenWaiting;

  private Rollout(
      RolloutContext context,
      Child child,
      Optional<StatusMessage> hold,
      Supplier<Assessment> progress,
      Function<Waiting, Outcome> whenWaiting) {
    this.context = context;
    this.child = child;
    this.hold = hold;
    this.progress = progress;
    this.whenWaiting = whenWaiting;
  }

  /**
   * For a child that is as its resource asks. Each {@link WhileWaiting} gets its turn if no pod can
   * go.
   */
  public static Rollout usual(RolloutContext context, Child child) {
    return new Rollout(
        context,
        child,
        Optional.empty(),
        () -> Progress.of(context, child),
        Waiting::afterAllFeatures);
  }

  /**
   * Continues the previous edit's rollout while a newer edit is held. Whatever it does, status
   * shows the hold.
   */
  public static Rollout duringHold(RolloutContext context, Child child, StatusMessage hold) {
    return new Rollout(
        context,
        child,
        Optional.of(hold),
        () -> Assessment.waiting(hold),
        waiting -> waiting.stageOutcome().orElseGet(() -> new Wait(hold)));
  }

  /**
   * Continues the rollout while a recreate waits to begin, since the recreate may be waiting for a
   * pod that only the rollout can take. It stalls when what it waits for does.
   */
  public static Rollout beforeRecreate(RolloutContext context, Child child, StatusMessage status) {
    return new Rollout(
        context,
        child,
        Optional.empty(),
        () -> Assessment.waiting(status),
        waiting ->
            waiting
                .stageOutcome()
                .orElseGet(
                    () ->
                        ReplicasDuringHold.followOrWait(
                            context, child, waiting.overdue().orElse(status))));
  }

  /** For a native object with no resource, which has no stages and no deadline. */
  public static Rollout unmanaged(RolloutContext context, Child child) {
    return new Rollout(
        context,
        child,
        Optional.empty(),
        () -> Progress.of(context, child),
        waiting -> waiting.assessment().outcome());
  }

  public Outcome next() {
    return child.observed() ? RolloutDriver.of(context).next(this) : waitFor(progress());
  }

  public RolloutContext context() {
    return context;
  }

  public Child child() {
    return child;
  }

  public Optional<StatusMessage> hold() {
    return hold;
  }

  /**
   * Whether a held edit asks for another template or strategy than the child has. No Ready pod is
   * then replaced for the child's outdated one.
   */
  public boolean stopped() {
    return hold.isPresent() && context.desired().leftBehind(child);
  }

  /** Where the child stands if no rule objects. */
  public Assessment progress() {
    return progress.get();
  }

  /**
   * Where it stands once no pod is left to go. A check or a step may still keep it from being
   * Ready.
   */
  public Assessment finishing() {
    Assessment ofPods = progress();
    return CurrentStages.of(context, child)
        .flatMap(CanaryProgress::beforeReady)
        .filter(stage -> ofPods.status().ready() || stage.objection().reason().isPresent())
        .map(this::heldBy)
        .orElse(ofPods);
  }

  public Assessment heldBy(StageProgress.Hold stage) {
    Objection objection = stage.objection();
    StatusMessage status =
        objection
            .reason()
            .map(reason -> reason.saying(objection.words()))
            .orElse(Reason.RollingOut.saying(context.title() + " is rolling out."));
    return Assessment.waiting(
        status.blockedBy(
            new RolloutStatus.Blocker(stage.rule(), null, Text.line(objection.words())),
            objection.promotable()));
  }

  /**
   * Returns {@link Act} with the write, or {@link Persist} if status must first save the progress
   * of the stages. If the server refuses the write during a hold, it returns {@link Wait}.
   */
  public Outcome act(Action.Write write, StatusMessage status, Notice... events) {
    if (hold.isPresent() && context.refusal(write).isPresent()) {
      return new Wait(hold.get());
    }
    // A Deployment's controller goes on until it is paused, so that write does not wait for status.
    boolean closes =
        !child.closed() && write instanceof Action.UpdateChild update && update.child().closed();
    return persistFirst()
        .filter(any -> !closes)
        .orElseGet(() -> new Act(write, hold.orElse(status), events));
  }

  /**
   * Returns {@link Persist} while status lacks what the stages must remember. An open StatefulSet
   * is exempt, since it must be closed without delay.
   */
  public Optional<Outcome> persistFirst() {
    return CurrentStages.of(context, child)
        .filter(stages -> !stages.isSaved() && (child.closed() || child instanceof Deployment))
        .map(any -> persist(Reason.RollingOut.saying(context.title() + " is rolling out.")));
  }

  Outcome persist(StatusMessage status) {
    return new Persist(hold.orElse(status));
  }

  /** For a wait in which the stages have no work. */
  public Outcome waitFor(Assessment assessment) {
    return waitFor(assessment, Optional.empty(), Map.of());
  }

  /** The map has, by the class of a preparation, the pod that waits for nothing else. */
  public Outcome waitFor(
      Assessment assessment, Optional<StageWork> work, Map<Class<?>, Pod> toPrepare) {
    return whenWaiting.apply(
        new Waiting(
            this, work.map(known -> known.assess(assessment)).orElse(assessment), work, toPrepare));
  }
}
