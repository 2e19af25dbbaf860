package dev.refloat.feature.scaling;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.ScalingState;
import dev.refloat.api.StageTracking;
import dev.refloat.core.ChildNotes;
import dev.refloat.core.Previews;
import dev.refloat.core.Restraint;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.stage.Stage;
import dev.refloat.workload.Child;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Manifest;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Holds back a change of {@code replicas}, so that it rises only for the joining member. A scale to
 * zero is not held.
 */
public final class HeldCount implements Restraint, ChildNotes, Previews {
  static boolean isOn(RolloutContext context) {
    return context.snapshot().kind() == Kind.STATEFUL_SET
        && context.workload().replicas().isPresent()
        && context.features().all(Stage.class).stream()
            .anyMatch(stage -> stage.gatesScaling(context.options().rollout()));
  }

  @Override
  public Optional<Hold> hold(RolloutContext context) {
    // A misspelt field must not let a scale-down past its hook.
    boolean on = isOn(context) || (context.desired().unusable() && remembered(context).isPresent());
    Manifest wanted = context.desired().wanted();
    if (!on || wanted.replicas().isEmpty()) {
      return Optional.empty();
    }
    Optional<StatefulSet> set = set(context);
    int asked = wanted.replicas().getAsInt();
    int count = asked == 0 ? 0 : count(context, asked);
    Optional<StatefulSet> renumbered =
        set.filter(
            live ->
                live.firstOrdinal() != wanted.firstOrdinal()
                    && context.options().rollout().membership().isPresent());
    if (renumbered.isPresent()) {
      return Optional.of(
          new Hold(
              HeldCount.class,
              wanted
                  .withReplicas(count)
                  .with("ordinals", renumbered.get().lastApplied().spec().path("ordinals")),
              Optional.of(
                  Reason.SpecRefused.saying(
                      "A new spec.ordinals.start would remove members of "
                          + context.title()
                          + " with no leave, so it is held. Revert it, or remove"
                          + " spec.rollout.membership."))));
    }
    return Optional.of(
            new Hold(
                HeldCount.class,
                wanted.withReplicas(count),
                Optional.of(
                    Reason.Scaling.saying(
                        context.title()
                            + " is being scaled to "
                            + asked
                            + ", one pod at a time."))))
        .filter(any -> count != asked);
  }

  /** A deleted set returns with the note that it had. */
  @Override
  public Child onCreation(RolloutContext context, Child created) {
    return remembered(context)
        .map(ScalingState::member)
        .map(note -> created.annotated(Keys.MEMBER, note))
        .orElse(created);
  }

  @Override
  public List<String> guards(RefloatSpec options) {
    return options.rollout().membership().stream()
        .flatMap(
            membership ->
                Stream.of(
                    Optional.of("rollout.membership"),
                    membership.leave().map(any -> "rollout.membership.leave"),
                    membership.join().map(any -> "rollout.membership.join")))
        .flatMap(Optional::stream)
        .toList();
  }

  @Override
  public List<String> members(RolloutContext context, boolean leaving) {
    int asked = context.workload().replicas().orElse(0);
    if (!isOn(context) || asked == 0) {
      return List.of();
    }
    int from = members(context).orElse(asked);
    // The highest member joins again if its scale-down is withdrawn.
    boolean rejoins =
        asked >= from
            && set(context).flatMap(MemberNote::on).filter(MemberNote::leaving).isPresent();
    IntStream indexes =
        leaving
            ? IntStream.iterate(from - 1, index -> index >= asked, index -> index - 1)
            : IntStream.range(rejoins ? from - 1 : from, asked);
    return indexes
        .mapToObj(
            index ->
                context.snapshot().name()
                    + "-"
                    + (context.desired().asked().firstOrdinal() + index))
        .toList();
  }

  private static int count(RolloutContext context, int asked) {
    int members = members(context).orElse(asked);
    boolean oneJoins =
        set(context)
            .filter(
                set ->
                    set.replicas() > 0
                        && asked > members
                        && MemberNote.on(set)
                            .filter(note -> !note.leaving() && note.index(set) == members)
                            .isPresent())
            .isPresent();
    return oneJoins ? members + 1 : members;
  }

  /** How many members the program has. Empty if it has never had any. */
  private static Optional<Integer> members(RolloutContext context) {
    int now =
        set(context).map(set -> set.lastApplied().replicas().orElse(set.replicas())).orElse(0);
    int earlier =
        remembered(context)
            .filter(state -> now == 0 || state.waking())
            .map(ScalingState::members)
            .orElse(0);
    return Optional.of(Math.max(now, earlier)).filter(count -> count > 0);
  }

  /**
   * The children of a recreate may have other counts for a moment, so the old one speaks until that
   * is over.
   */
  private static Optional<StatefulSet> set(RolloutContext context) {
    return context
        .snapshot()
        .record()
        .map(RecreateRecord::old)
        .or(context.snapshot()::child)
        .flatMap(Child::asStatefulSet);
  }

  private static Optional<ScalingState> remembered(RolloutContext context) {
    return Optional.ofNullable(context.workload().status().tracking().stages())
        .map(StageTracking::scaling);
  }
}
