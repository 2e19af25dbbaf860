package dev.refloat.operator;

import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Ask;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.admission.RefusedWrite;
import dev.refloat.kube.Api;
import dev.refloat.operator.execute.ActionExecutor;
import dev.refloat.operator.execute.Confirmation;
import dev.refloat.operator.execute.RepeatedChores;
import dev.refloat.operator.report.Log;
import dev.refloat.operator.watch.Cache;
import dev.refloat.operator.watch.CacheView;
import dev.refloat.operator.watch.FreshReads;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The middle of a pass: it plans on the cache, confirms what needs that, and makes the write.
 *
 * @param read gives the context from a view of the cluster
 * @param caller asks pods and Prometheus
 */
record PlanAndAct(
    Cache cache,
    Api server,
    Subject subject,
    Function<Api, RolloutContext> read,
    Function<RolloutContext, Outcome> planner,
    Function<Action.Call, Answer> caller,
    RepeatedChores chores) {
  /** For a native object that has no resource, and so no stages and no chores. */
  PlanAndAct(
      Cache cache,
      Api server,
      Subject subject,
      Function<Api, RolloutContext> read,
      Function<RolloutContext, Outcome> planner) {
    this(
        cache,
        server,
        subject,
        read,
        planner,
        call -> Answer.Verdicts.PENDING,
        new RepeatedChores());
  }

  /** If the plan still changes after so many confirmations, all is read afresh. */
  private static final int MOST_CONFIRMATIONS = 2;

  /**
   * Questions and refusals change nothing, so the planner is asked again until it writes or waits.
   * A write is made only if {@link Confirmation}'s objects came from the server. Otherwise they are
   * read, the planner runs again, and its new outcome gets the same test. An {@link Ask} is carried
   * out without that test.
   */
  PassResult from(CacheView firstView, RolloutContext firstContext) {
    Log log = Log.of(subject.kind(), subject.namespace(), subject.name());
    CacheView view = firstView;
    RolloutContext context = firstContext;
    int confirmations = 0;
    while (true) {
      FreshReads needed = FreshReads.ALL;
      if (view.hasRead(needed) || !Confirmation.alwaysReadsAfresh(context.snapshot())) {
        Outcome outcome = plan(context);
        log.debug(() -> outcome.getClass().getSimpleName() + ": " + outcome.status().message());
        ActionExecutor executor =
            new ActionExecutor(view, subject.kind(), subject.namespace(), caller);
        if (outcome instanceof Ask ask) {
          context = context.with(ask.question(), executor.perform(ask.question()));
          continue;
        }
        needed = view.hasRead(FreshReads.ALL) ? FreshReads.NONE : toConfirm(view, context, outcome);
        if (view.hasRead(needed)) {
          if (!(outcome instanceof Act act)) {
            return PassResult.of(view, context, outcome, Optional.empty());
          }
          Answer answer =
              chores
                  .refusal(subject, act, context.now())
                  .orElseGet(() -> executor.perform(act.write()));
          if (answer instanceof Answer.Accepted accepted) {
            return PassResult.of(view, context, outcome, accepted.child());
          }
          context = context.with(act.write(), answer);
          continue;
        }
      }
      view =
          cache.view(
              server, subject, ++confirmations > MOST_CONFIRMATIONS ? FreshReads.ALL : needed);
      context = read.apply(view).withAnswersOf(context);
    }
  }

  private static FreshReads toConfirm(CacheView view, RolloutContext context, Outcome outcome) {
    if (outcome instanceof Act act) {
      return Confirmation.ofWrite(context, act);
    }
    return context.snapshot().unmanaged()
        ? FreshReads.NONE
        : Confirmation.ofStatus(
            context,
            PassResult.of(view, context, outcome, Optional.empty()).status(any -> List.of()));
  }

  /**
   * If the planner repeats a write that the server has refused, it has no alternative, and {@link
   * RefusedWrite} decides the outcome.
   */
  private Outcome plan(RolloutContext context) {
    Outcome wanted = planner.apply(context);
    return context
        .refusal(wanted)
        .map(refusal -> RefusedWrite.after(context, refusal))
        .orElse(wanted);
  }
}
