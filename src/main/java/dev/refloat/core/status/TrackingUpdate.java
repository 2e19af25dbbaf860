package dev.refloat.core.status;

import dev.refloat.api.StatusMessage;
import dev.refloat.api.Text;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.core.Action;
import dev.refloat.core.DesiredState;
import dev.refloat.core.ForgottenFields;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.FailingPod;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.core.rollout.Grouping;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Fallback;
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
   * What to remember after an action.
   *
   * @param written the child as the server returned it, if the action created or updated it
   */
  public static Tracking after(
      RolloutContext context,
      Optional<Action.Write> write,
      StatusMessage status,
      Optional<Child> written) {
    Workload workload = context.workload();
    Tracking before = workload.status().tracking();
    DesiredState desired = context.desired();
    Optional<Child> child = context.snapshot().child().filter(desired::owns);
    Optional<Deadline> deadline = child.map(live -> new Deadline(context, live));
    Tracking.Rollout rollout =
        child
            .flatMap(Child::asStatefulSet)
            .filter(Child::observed)
            .map(
                set ->
                    new Tracking.Rollout(
                        set.updateRevision(), rolloutStart(context, workload, set).toString()))
            .orElse(before.rollout());
    Tracking good = deadline.map(live -> new TemplateProof(live).advanced()).orElse(before);
    boolean sameTrouble = Objects.equals(rollout, before.rollout()) && !status.ready();
    return new Tracking(
        baseline(workload, child, write, written),
        rollout,
        attempt(context, write, sameTrouble ? before.recovery() : null),
        deadline.map(Deadline::clock).orElse(before.clock()),
        good.goodTemplate(),
        child
            .flatMap(live -> FailingPod.of(context, live))
            .flatMap(FailingPod::detail)
            .orElse(null),
        deadline.flatMap(Deadline::stages).isPresent()
            ? deadline.flatMap(Deadline::stages).flatMap(stages -> stages.after(write)).orElse(null)
            : before.stages(),
        edit(context, child, written),
        good.proof(),
        replicas(context, workload, written.or(() -> child)),
        ForgottenFields.toRemember(workload, written.or(() -> child)) ? Boolean.TRUE : null,
        fallback(context, child, good).map(Fallback::note).orElse(null),
        context.features().first(Grouping.class, group -> group.turn(context, status)).orElse(null),
        context
            .features()
            .first(TracksConfig.class, feature -> feature.config(context))
            .orElse(null),
        child.map(live -> new ScalingClock(context, live).advanced()).orElse(before.scaling()),
        // Also of a set whose adoption is held, since its PVCs outlive it as well.
        written
            .or(() -> context.snapshot().child())
            .flatMap(Child::asStatefulSet)
            .map(Child::claimTemplateNames)
            .orElse(before.claimTemplates()));
  }

  /** The way back belongs to the resource, so that it outlives the child and its revisions. */
  private static Optional<Fallback> fallback(
      RolloutContext context, Optional<Child> child, Tracking tracking) {
    DesiredState desired = context.desired();
    String asked = desired.asked().template().digest();
    // A release that must prove itself may come while the child is gone, so there it is kept at
    // rest too.
    boolean needed = context.options().rollout().testsReleases();
    if (desired.rolledBack().isPresent()
        || tracking.wayBack().filter(good -> needed || !good.asked().equals(asked)).isEmpty()) {
      return desired.rolledBack();
    }
    return child
        .flatMap(live -> GoodTemplate.of(live, context.snapshot().historyOf(live), tracking))
        .or(() -> GoodTemplate.remembered(tracking))
        .map(template -> new Fallback(template, asked, null, null, null));
  }

  /** The children of a recreate may have other counts for a moment. */
  private static @Nullable Integer replicas(
      RolloutContext context, Workload workload, Optional<Child> child) {
    if (workload.replicas().isPresent()) {
      return null;
    }
    return child
        .filter(any -> context.snapshot().record().isEmpty())
        .map(Child::replicas)
        .orElse(workload.status().tracking().replicas());
  }

  private static Tracking.@Nullable Edit edit(
      RolloutContext context, Optional<Child> child, Optional<Child> written) {
    DesiredState desired = context.desired();
    long generation = desired.workload().meta().generation();
    return child
        .filter(
            live ->
                written.isPresent()
                    && context.snapshot().record().isEmpty()
                    && desired.drift(live).any())
        .flatMap(
            live ->
                live.editUndoneIn(written.orElseThrow())
                    .map(edit -> EditWords.undone(live, edit, context.now())))
        .map(words -> new Tracking.Edit(Text.line(words), generation, context.now().toString()))
        .or(
            () ->
                Optional.ofNullable(desired.workload().status().tracking().edit())
                    .filter(
                        last ->
                            last.generation() == generation
                                && context
                                    .now()
                                    .isBefore(Instant.parse(last.at()).plus(EDIT_IS_SHOWN))))
        .orElse(null);
  }

  /** When the template last changed. If that is not known, now: the clock errs towards patience. */
  public static Instant rolloutStart(RolloutContext context, Workload workload, StatefulSet set) {
    Tracking.Rollout rollout = workload.status().tracking().rollout();
    return rollout != null && set.updateRevision().equals(rollout.revision())
        ? Instant.parse(rollout.since())
        : context.now();
  }

  public static Optional<Tracking.Attempt> lastAttempt(
      Workload workload, StatefulSet set, String pod) {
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
      Workload workload,
      Optional<Child> child,
      Optional<Action.Write> write,
      Optional<Child> written) {
    Tracking.Baseline known = workload.status().tracking().baseline();
    if (written.isPresent()) {
      Tracking.Baseline fresh = written.get().baseline();
      return write.orElse(null) instanceof Action.UpdateChild update && update.keepsEditedTemplate()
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
      RolloutContext context, Optional<Action.Write> write, Tracking.@Nullable Attempt last) {
    return Stream.concat(write.stream(), context.answers().keySet().stream())
        .flatMap(
            tried ->
                tried instanceof Action.Delete delete && delete.type().equals(ApiType.POD)
                    ? Stream.of(delete.object().name())
                    : Stream.empty())
        .findFirst()
        .map(
            pod ->
                new Tracking.Attempt(
                    pod,
                    last != null && pod.equals(last.pod()) ? last.count() + 1 : 1,
                    context.now().toString()))
        .orElse(last);
  }
}
