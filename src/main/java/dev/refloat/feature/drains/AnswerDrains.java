package dev.refloat.feature.drains;

import dev.refloat.api.EventReason;
import dev.refloat.api.Keys;
import dev.refloat.api.Notice;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Text;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Ask;
import dev.refloat.core.Assessment;
import dev.refloat.core.Outcome;
import dev.refloat.core.Pace;
import dev.refloat.core.Persist;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Wait;
import dev.refloat.core.WhenIdle;
import dev.refloat.core.Writes;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StageWork;
import dev.refloat.gate.AwaitedEviction;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.DrainAnswer;
import dev.refloat.workload.DrainRequest;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.MetadataChange;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Works for the drains, and writes their answers. It takes only a pass that has nothing else to do,
 * so that the set's strategy and its pins are settled before a pod is let go.
 */
public final class AnswerDrains implements WhenIdle, AwaitedEviction {
  /** The webhook takes a leader that has not answered for a minute to be out of order. */
  private static final Duration REPEAT_AFTER = Duration.ofSeconds(20);

  @Override
  public Optional<Outcome> whenIdle(RolloutContext context, Assessment idle) {
    List<Pod> noted =
        context.snapshot().pods().stream()
            .filter(pod -> hasNotes(pod) && context.snapshot().ordinal(pod.name()).isPresent())
            .toList();
    boolean checking =
        CurrentStages.of(context).flatMap(stages -> stages.stage(DrainedPods.class)).isPresent();
    if ((noted.isEmpty() && !checking)
        || context.ifResource().isEmpty()
        || context.desired().suspended()) {
      return Optional.empty();
    }
    Optional<Outcome> work =
        rollout(context).map(DrainQueue::of).stream()
            .flatMap(
                queue ->
                    queue.verdicts().stream()
                        .flatMap(verdict -> work(verdict, queue, idle.status()).stream()))
            .filter(outcome -> context.refusal(outcome).isEmpty())
            .findFirst();
    return work.or(() -> removeLapsed(context, noted, idle.status()))
        // Time alone ends a grant, a request, and the rest between two checks.
        .or(
            () ->
                Optional.of(
                    new Wait(
                        idle.at(
                            idle.pace().filter(pace -> !pace.slowsDown()).orElse(Pace.USUAL)))));
  }

  @Override
  public Optional<Candidate> next(SetRollout rollout, Predicate<Rule> leftOut) {
    return DrainQueue.of(rollout, leftOut).verdicts().stream()
        .filter(verdict -> verdict.pod().ready() && !verdict.isBlocked())
        .min(Comparator.comparing(verdict -> !verdict.isDue()))
        .map(verdict -> DrainVerdict.candidate(verdict.pod(), rollout));
  }

  private static boolean hasNotes(Pod pod) {
    return pod.stays()
        && Stream.of(Keys.DRAIN_REQUEST, Keys.DRAIN_ANSWER)
            .anyMatch(pod.meta().annotations()::containsKey);
  }

  /** While the set is recreated or its status is behind, the rules can only count its pods. */
  private static Optional<SetRollout> rollout(RolloutContext context) {
    Snapshot snapshot = context.snapshot();
    Optional<StatefulSet> live = snapshot.statefulSet().filter(context.desired()::owns);
    if (snapshot.record().isEmpty() && live.filter(Child::observed).isPresent()) {
      return live.map(set -> SetRollout.of(context, set));
    }
    return live.or(
            () ->
                snapshot
                    .record()
                    .flatMap(
                        record -> record.old().withUid(record.plan().oldUid()).asStatefulSet()))
        .map(set -> SetRollout.ahead(context, set, snapshot.podsOf(set), pod -> true));
  }

  private static Optional<Outcome> work(
      DrainVerdict verdict, DrainQueue queue, StatusMessage status) {
    SetRollout rollout = queue.rollout();
    RolloutContext context = rollout.context();
    Pod pod = verdict.pod();
    if (verdict.drain().answer().filter(DrainAnswer::isGrant).isPresent()
        && DrainAnswer.countsAsDown(pod, context.now())) {
      // The grant is withdrawn if another pod has failed since, or this one has come to lead.
      if (verdict.isBlocked() || (verdict.hold().isPresent() && rollout.goesLast(pod))) {
        return refuse(verdict, context, status);
      }
      return inquire(verdict, queue, status);
    }
    if (verdict.hold().isEmpty()) {
      // Status must know which pod is to be checked when it is back.
      boolean unsaved = rollout.stages().filter(stages -> !stages.isSaved()).isPresent();
      return Optional.of(unsaved ? new Persist(status) : grant(verdict, context, status));
    }
    return inquire(verdict, queue, status).or(() -> refuse(verdict, context, status));
  }

  /**
   * A check or a handover that has failed is tried again only while no other drain has the turn.
   */
  private static Optional<Outcome> inquire(
      DrainVerdict verdict, DrainQueue queue, StatusMessage status) {
    Optional<Action> action = verdict.hold().flatMap(hold -> hold.objection().action());
    if (action.isEmpty() || queue.next().filter(next -> !next.equals(verdict.pod())).isPresent()) {
      return Optional.empty();
    }
    StageWork work = StageWork.doing(queue.rollout().stages().orElseThrow(), action.get());
    if (work.persistFirst()) {
      return Optional.of(new Persist(status));
    }
    return work.question()
        .<Outcome>map(Ask::new)
        .or(() -> work.write().map(write -> new Act(write, status)));
  }

  private static Outcome grant(DrainVerdict verdict, RolloutContext context, StatusMessage status) {
    String words = "Pod " + verdict.pod().name() + " of " + context.title() + " may now be evicted";
    Notice event =
        verdict.waived().isEmpty()
            ? EventReason.EvictionGranted.saying(words + ".")
            : EventReason.EvictionGranted.warning(
                words
                    + " against the rule "
                    + verdict.waived().get(0)
                    + ", since its drain has waited past the deadline.");
    return new Act(write(verdict.pod(), DrainAnswer.grant(context.now())), status, event);
  }

  /** Empty if the pod has that answer already. */
  private static Optional<Outcome> refuse(
      DrainVerdict verdict, RolloutContext context, StatusMessage status) {
    StageProgress.Hold hold = verdict.hold().orElseThrow();

    String words = Text.line(hold.objection().wordsAtRest());
    Optional<DrainAnswer> last = verdict.drain().answer();
    if (last.filter(
            known ->
                known.rule().equals(hold.rule())
                    && known.message().equals(words)
                    && Duration.between(known.at(), context.now()).abs().compareTo(REPEAT_AFTER)
                        < 0)
        .isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        new Act(
            write(
                verdict.pod(),
                new DrainAnswer(
                    context.now(), hold.rule(), words, last.flatMap(DrainAnswer::granted))),
            status));
  }

  private static Action.Write write(Pod pod, DrainAnswer answer) {
    return Writes.patchMetadata(
        ApiType.POD,
        pod.meta(),
        MetadataChange.ofAnnotation(Keys.DRAIN_ANSWER, Optional.of(answer.text())).patch());
  }

  private static Optional<Outcome> removeLapsed(
      RolloutContext context, List<Pod> noted, StatusMessage status) {
    MetadataChange removal =
        new MetadataChange(
            Map.of(),
            Map.of(Keys.DRAIN_REQUEST, Optional.empty(), Keys.DRAIN_ANSWER, Optional.empty()));
    return noted.stream()
        .filter(
            pod ->
                DrainRequest.on(pod, context.now()).isEmpty()
                    && !DrainAnswer.countsAsDown(pod, context.now()))
        .map(pod -> Writes.patchMetadata(ApiType.POD, pod.meta(), removal.patch()))
        .filter(write -> context.refusal(write).isEmpty())
        .findFirst()
        .map(write -> new Act(write, status));
  }
}
