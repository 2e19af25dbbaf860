package dev.refloat.feature.rollback;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.Message;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Text;
import dev.refloat.api.Tracking;
import dev.refloat.core.Action;
import dev.refloat.core.Ask;
import dev.refloat.core.Assessment;
import dev.refloat.core.Obstacle;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Writes;
import dev.refloat.core.admission.Admission;
import dev.refloat.core.drive.RolloutDriver;
import dev.refloat.core.drive.Waiting;
import dev.refloat.core.drive.WhileWaiting;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.core.status.Deadline;
import dev.refloat.core.status.TemplateProof;
import dev.refloat.workload.Child;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.PodTemplate;
import java.util.Optional;

/**
 * With {@code recovery.autoRollback}, returns a rollout that has failed to the last good template.
 */
public final class Rollback implements WhileWaiting {
  private static final String AFTER_OUTAGE =
      "The operator was interrupted meanwhile, so a rollback waits for one more deadline.";

  @Override
  public Optional<Outcome> work(Waiting waiting) {
    RolloutContext context = waiting.context();
    Child child = waiting.child();
    Deadline deadline = new Deadline(context, child);
    if (deadline.applies()
        && child.meta().annotation(Keys.FALLBACK).isPresent()
        && deadline.provesTemplate()) {
      return Optional.of(
          waiting
              .rollout()
              .act(Writes.annotate(child, Keys.FALLBACK, Optional.empty()), context.applying()));
    }
    Optional<Fallback> note =
        failure(waiting)
            .filter(failure -> !deadline.mayBeDueToOutage(failure))
            .flatMap(failure -> note(waiting, failure));
    if (note.isEmpty()) {
      return Optional.empty();
    }
    Optional<Obstacle> obstacle = obstacle(context, child, note.get());
    if (obstacle.isPresent()) {
      return obstacle.get().question().map(Ask::new);
    }
    return Optional.of(
        waiting
            .rollout()
            .act(
                new Action.UpdateChild(restored(context, child, note.get()), false),
                RolledBackStatus.of(context, note.get()),
                EventReason.TemplateRestored.saying(
                    "Returned " + context.title() + " to its last good template.")));
  }

  /** Says why a rollout that has failed was not rolled back. */
  @Override
  public Optional<Assessment> explain(Waiting waiting) {
    return failure(waiting)
        .map(
            failure -> {
              Optional<Fallback> note = note(waiting, failure);
              if (note.isEmpty()) {
                return waiting.stalledBy(
                    failure
                        .reason()
                        .saying(failure.words().and(Message.of(whyNoWayBack(waiting)))));
              }
              if (new Deadline(waiting.context(), waiting.child()).mayBeDueToOutage(failure)) {
                return waiting.stalledBy(
                    failure.reason().saying(failure.words().and(Message.of(AFTER_OUTAGE))));
              }
              StatusMessage hold =
                  obstacle(waiting.context(), waiting.child(), note.get())
                      .flatMap(Obstacle::hold)
                      .orElseThrow();
              return Assessment.waiting(
                  failure
                      .reason()
                      .saying(
                          new Message(
                              failure.wholeCause()
                                  + " The last good template no longer fits, so nothing was rolled"
                                  + " back: "
                                  + hold.words().cause()
                                  + ".",
                              hold.words().wayOut().isEmpty()
                                  ? failure.words().wayOut()
                                  : hold.words().wayOut())));
            });
  }

  private static String whyNoWayBack(Waiting waiting) {
    return GoodTemplate.wasOverwritten(waiting.context().snapshot(), waiting.child())
        ? "Nothing was rolled back, since this template was written to the "
            + waiting.child().kind().nativeKind()
            + " and not to the resource. To take it back: "
            + waiting.context().command("abort")
        : "There is no earlier template that is known to be good, so nothing was rolled back.";
  }

  /** Empty if no template is known to be good, or the child has that one. */
  static Optional<PodTemplate> wayBack(RolloutContext context, Child child) {
    Tracking tracking = new TemplateProof(new Deadline(context, child)).advanced();
    return GoodTemplate.of(child, context.snapshot().historyOf(child), tracking)
        .filter(
            good ->
                !tracking.isGood(child.digests())
                    && !good.sameAs(child.template().withoutRestart()));
  }

  private static Optional<Deadline.Failure> failure(Waiting waiting) {
    return waiting.context().options().autoRollback()
        ? new Deadline(waiting.context(), waiting.child()).failure(waiting.status())
        : Optional.empty();
  }

  private static Optional<Fallback> note(Waiting waiting, Deadline.Failure failure) {
    return wayBack(waiting.context(), waiting.child())
        .map(
            good ->
                new Fallback(
                    good,
                    waiting.child().lastApplied().template().digest(),
                    Text.line(failure.wholeCause()),
                    waiting.context().options().retry(),
                    null));
  }

  private static Child restored(RolloutContext context, Child child, Fallback note) {
    return RolloutDriver.of(context)
        .guardUpdate(
            context,
            child,
            child
                .updated(context.desired().wanted().with(note.template()), false)
                .annotated(Keys.FALLBACK, note.note()));
  }

  private static Optional<Obstacle> obstacle(RolloutContext context, Child child, Fallback note) {
    Admission admission = new Admission(context);
    Action.DryRun dryRun = Writes.tryUpdate(restored(context, child, note));
    return child
        .misfit(note.template())
        .<Obstacle>map(words -> new Obstacle.Hold(Reason.SpecRefused.saying(words)))
        .or(() -> admission.ofChild(dryRun))
        .or(() -> admission.ofPodOf(child, admission.admitted(dryRun)));
  }
}
