package dev.refloat.operator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.act.Actor;
import dev.refloat.api.Tracking;
import dev.refloat.api.Warning;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.kube.Api;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.Memory;
import dev.refloat.plan.Situation;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import dev.refloat.report.Log;
import dev.refloat.report.Statuses;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** The one step that a pass took, and what the server made of it. */
record Turn(Situation situation, Decision decision, JsonNode result) {

  /**
   * Dry runs and refusals change nothing, so the planner is asked again until one step is taken.
   * Empty, with nothing written, if it comes to a decision that is not allowed.
   */
  static Optional<Turn> take(
      Api api,
      Situation start,
      Function<Situation, Decision> planner,
      Predicate<Decision> allowed) {
    Snapshot snapshot = start.snapshot();
    Actor actor = new Actor(api, snapshot.kind(), snapshot.namespace());
    Log log = Log.of(snapshot.kind(), snapshot.namespace(), snapshot.name());
    Situation situation = start;
    while (true) {
      Decision decision = planner.apply(situation);
      if (!allowed.test(decision)) {
        return Optional.empty();
      }
      Answer answer = actor.perform(decision.step());
      log.debug(
          () ->
              decision.step().getClass().getSimpleName()
                  + " "
                  + answer.getClass().getSimpleName()
                  + ": "
                  + decision.standing().message());
      if (answer instanceof Answer.Accepted accepted && !(decision.step() instanceof Step.Trial)) {
        return Optional.of(new Turn(situation, decision, accepted.object()));
      }
      situation = situation.with(decision.step(), answer);
    }
  }

  boolean wroteChild() {
    return decision.step() instanceof Step.CreateChild
        || decision.step() instanceof Step.UpdateChild;
  }

  /** Whether it gave a new template to a child whose pods are all available and will now roll. */
  boolean startsRollout() {
    return decision.step() instanceof Step.UpdateChild
        && situation.snapshot().record().isEmpty()
        && Child.of(situation.snapshot().kind(), result).spreadsTemplate()
        && situation
            .snapshot()
            .child()
            .filter(
                child ->
                    child.replicas() > 0 && child.count("availableReplicas") == child.replicas())
            .filter(child -> !child.spec().path("template").equals(result.at("/spec/template")))
            .isPresent();
  }

  WorkloadStatus status(Workload workload, List<Warning> warnings) {
    Tracking tracking =
        Memory.after(
            situation, workload, decision, wroteChild() ? Optional.of(result) : Optional.empty());
    return Statuses.of(
        situation.snapshot(), workload, decision.standing(), warnings, tracking, situation.now());
  }
}
