package dev.refloat.operator;

import dev.refloat.api.Notice;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Tracking;
import dev.refloat.api.Warning;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.core.status.Reports;
import dev.refloat.core.status.RolloutReport;
import dev.refloat.core.status.TrackingUpdate;
import dev.refloat.operator.report.Statuses;
import dev.refloat.operator.schedule.RequeueDelay;
import dev.refloat.operator.watch.CacheView;
import dev.refloat.workload.Child;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a pass came to, and what the server made of its write.
 *
 * @param view the read that it rests on. Status is written through it, so that the next pass sees
 *     that.
 * @param shown what the conditions are to say
 */
public record PassResult(
    CacheView view,
    RolloutContext context,
    Outcome outcome,
    StatusMessage shown,
    Optional<Child> returned) {

  static PassResult of(
      CacheView view, RolloutContext context, Outcome outcome, Optional<Child> returned) {
    return new PassResult(view, context, outcome, Reports.render(context, outcome), returned);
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
    return RequeueDelay.of(context, outcome, returned, shown.state());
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
