package dev.refloat.plan.rollout;

import dev.refloat.api.Kind;
import dev.refloat.api.State;
import dev.refloat.api.Text;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.FailingPod;
import dev.refloat.plan.input.ForgottenFields;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and advances what a resource's status remembers between passes. */
public final class TrackingUpdate {
  /** Equals no digest, so the template goes on counting as edited. */
  private static final String EDITED = "edited";

  private static final Duration EDIT_IS_SHOWN = Duration.ofHours(1);

  private TrackingUpdate() {}

  /**
   * What to remember after a step.
   *
   * @param written the child as the server returned it, if the step created or updated it
   */
  public static Tracking after(
      PlanInput input, Workload workload, Decision decision, Optional<Child> written) {
    Tracking before = workload.status().tracking();
    DesiredState desired = DesiredState.of(workload, input.snapshot());
    Optional<Child> child = input.snapshot().child().filter(desired::owns);
    Optional<Deadline> deadline = child.map(live -> new Deadline(input, desired, live));
    Tracking.Rollout rollout =
        child
            .filter(set -> set.kind() == Kind.STATEFUL_SET && set.observed())
            .map(
                set ->
                    new Tracking.Rollout(
                        set.updateRevision(), rolloutStart(input, workload, set).toString()))
            .orElse(before.rollout());
    Tracking good = deadline.map(live -> new TemplateProof(live).advanced()).orElse(before);
    boolean sameTrouble =
        Objects.equals(rollout, before.rollout()) && decision.standing().state() != State.Ready;
    return new Tracking(
        baseline(workload, child, decision.step(), written),
        rollout,
        attempt(input, decision.step(), sameTrouble ? before.recovery() : null),
        deadline.map(Deadline::clock).orElse(before.clock()),
        good.goodTemplate(),
        child.flatMap(live -> FailingPod.of(input, live)).flatMap(FailingPod::detail).orElse(null),
        deadline.flatMap(Deadline::stages).isPresent()
            ? deadline
                .flatMap(Deadline::stages)
                .flatMap(stages -> stages.after(decision.step()))
                .orElse(null)
            : before.stages(),
        edit(input, desired, child, written),
        good.proof(),
        replicas(input, workload, written.or(() -> child)),
        ForgottenFields.toRemember(workload, written.or(() -> child)) ? Boolean.TRUE : null);
  }

  /** The children of a recreate may have other counts for a moment. */
  private static @Nullable Integer replicas(
      PlanInput input, Workload workload, Optional<Child> child) {
    if (workload.replicas().isPresent()) {
      return null;
    }
    return child
        .filter(any -> input.snapshot().record().isEmpty())
        .map(Child::replicas)
        .orElse(workload.status().tracking().replicas());
  }

  private static Tracking.@Nullable Edit edit(
      PlanInput input, DesiredState desired, Optional<Child> child, Optional<Child> written) {
    long generation = desired.workload().meta().generation();
    return child
        .filter(
            live ->
                written.isPresent()
                    && input.snapshot().record().isEmpty()
                    && desired.drift(live).any())
        .flatMap(
            live ->
                live.editUndoneIn(written.orElseThrow())
                    .map(edit -> EditWords.undone(live, edit, input.now())))
        .map(words -> new Tracking.Edit(Text.line(words), generation, input.now().toString()))
        .or(
            () ->
                Optional.ofNullable(desired.workload().status().tracking().edit())
                    .filter(
                        last ->
                            last.generation() == generation
                                && input
                                    .now()
                                    .isBefore(Instant.parse(last.at()).plus(EDIT_IS_SHOWN))))
        .orElse(null);
  }

  /** When the template last changed. If that is not known, now: the clock errs towards patience. */
  public static Instant rolloutStart(PlanInput input, Workload workload, Child set) {
    Tracking.Rollout rollout = workload.status().tracking().rollout();
    return rollout != null && set.updateRevision().equals(rollout.revision())
        ? Instant.parse(rollout.since())
        : input.now();
  }

  public static Optional<Tracking.Attempt> lastAttempt(Workload workload, Child set, String pod) {
    Tracking tracking = workload.status().tracking();
    Tracking.Rollout rollout = tracking.rollout();
    return Optional.ofNullable(tracking.recovery())
        .filter(
            attempt ->
                pod.equals(attempt.pod())
                    && rollout != null
                    && set.updateRevision().equals(rollout.revision()));
  }

  private static Tracking.@Nullable Baseline baseline(
      Workload workload, Optional<Child> child, Step step, Optional<Child> written) {
    Tracking.Baseline known = workload.status().tracking().baseline();
    if (written.isPresent()) {
      Tracking.Baseline fresh = written.get().baseline();
      return step instanceof Step.UpdateChild update && update.keepsEditedTemplate()
          ? new Tracking.Baseline(fresh.write(), EDITED, fresh.settings())
          : fresh;
    }
    return child
        .filter(live -> !live.drift(known).any())
        .map(Child::baseline)
        .filter(live -> known == null || !live.write().equals(known.write()))
        .orElse(known);
  }

  /** A delete that was refused is an attempt too. */
  private static Tracking.@Nullable Attempt attempt(
      PlanInput input, Step step, Tracking.@Nullable Attempt last) {
    return Stream.concat(Stream.of(step), input.answers().keySet().stream())
        .flatMap(
            tried ->
                tried instanceof Step.DeletePod delete
                    ? Stream.of(delete.pod().name())
                    : Stream.empty())
        .findFirst()
        .map(
            pod ->
                new Tracking.Attempt(
                    pod,
                    last != null && pod.equals(last.pod()) ? last.count() + 1 : 1,
                    input.now().toString()))
        .orElse(last);
  }
}
