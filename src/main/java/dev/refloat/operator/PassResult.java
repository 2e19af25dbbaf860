package dev.refloat.operator;

import dev.refloat.api.Notice;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Tracking;
import dev.refloat.api.Warning;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Ask;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.admission.RefusedWrite;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.core.status.Reports;
import dev.refloat.core.status.RolloutReport;
import dev.refloat.core.status.TrackingUpdate;
import dev.refloat.kube.Api;
import dev.refloat.operator.execute.ActionExecutor;
import dev.refloat.operator.polling.RequeueDelay;
import dev.refloat.operator.report.Log;
import dev.refloat.operator.report.Statuses;
import dev.refloat.workload.Child;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What a pass came to, and what the server made of its write.
 *
 * @param shown what the conditions are to say
 */
public record PassResult(
    RolloutContext context, Outcome outcome, StatusMessage shown, Optional<Child> returned) {
  /**
   * Questions and refusals change nothing, so the planner is asked again until it writes or waits.
   * Empty, with nothing written, if it comes to an outcome that is not allowed.
   */
  static Optional<PassResult> take(
      Api api,
      Function<Action.Call, Answer> caller,
      RolloutContext start,
      Function<RolloutContext, Outcome> planner,
      Predicate<Outcome> allowed) {
    Snapshot snapshot = start.snapshot();
    ActionExecutor executor =
        new ActionExecutor(api, snapshot.kind(), snapshot.namespace(), caller);
    Log log = Log.of(snapshot.kind(), snapshot.namespace(), snapshot.name());
    RolloutContext context = start;
    while (true) {
      Outcome outcome = plan(planner, context);
      if (!allowed.test(outcome)) {
        return Optional.empty();
      }
      log.debug(() -> outcome.getClass().getSimpleName() + ": " + outcome.status().message());
      if (outcome instanceof Ask ask) {
        context = context.with(ask.question(), executor.perform(ask.question()));
      } else if (outcome instanceof Act act) {
        Answer answer = executor.perform(act.write());
        if (answer instanceof Answer.Accepted accepted) {
          return Optional.of(
              new PassResult(context, outcome, Reports.render(context, outcome), accepted.child()));
        }
        context = context.with(act.write(), answer);
      } else {
        return Optional.of(
            new PassResult(context, outcome, Reports.render(context, outcome), Optional.empty()));
      }
    }
  }

  /** A planner that knows of a refusal and still wants that write has no other way. */
  private static Outcome plan(Function<RolloutContext, Outcome> planner, RolloutContext context) {
    Outcome wanted = planner.apply(context);
    return context
        .refusal(wanted)
        .map(refusal -> RefusedWrite.after(context, refusal))
        .orElse(wanted);
  }

  Optional<Action.Write> write() {
    return outcome instanceof Act act ? Optional.of(act.write()) : Optional.empty();
  }

  /** What the stages have learnt, and then what the write did. */
  List<Notice> events() {
    List<Notice> events =
        new ArrayList<>(CurrentStages.of(context).map(CanaryProgress::news).orElse(List.of()));
    if (outcome instanceof Act act) {
      events.addAll(act.events());
    }
    return events;
  }

  /** When to look again; empty at rest. */
  Optional<Duration> recheck() {
    return RequeueDelay.of(context, outcome, shown.state());
  }

  public boolean wroteChild() {
    return write().filter(Action.ChildWrite.class::isInstance).isPresent();
  }

  /** Whether it gave a new template to a child whose pods are all available and will now roll. */
  public boolean startsRollout() {
    return write().filter(Action.UpdateChild.class::isInstance).isPresent()
        && context.snapshot().record().isEmpty()
        && returned.filter(Child::spreadsTemplate).isPresent()
        && context
            .snapshot()
            .child()
            .filter(
                child ->
                    child.replicas() > 0 && child.count("availableReplicas") == child.replicas())
            .filter(child -> !child.hasTemplateOf(returned.orElseThrow()))
            .isPresent();
  }

  WorkloadStatus status(Function<Tracking, List<Warning>> warnings) {
    Tracking tracking =
        TrackingUpdate.after(context, write(), shown, returned.filter(child -> wroteChild()));
    return Statuses.of(
        context,
        shown,
        RolloutReport.of(context, write(), shown),
        context.features().first(Reports.class, feature -> feature.storage(context)),
        warnings.apply(tracking),
        tracking);
  }
}
