package dev.refloat.gate;

import dev.refloat.api.Message;
import dev.refloat.api.Warning;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What would go wrong if somebody restarted a set that is at rest, as {@code kubectl rollout
 * restart} and Reloader do. Kubernetes would begin at once, so an open set must be closed before
 * that.
 */
public final class UnsafeRestart implements Reports {
  /**
   * Returns the first lasting objection that Kubernetes would ignore if it restarted the open set.
   * It is empty for a rollout that is only being considered (not {@code underWay}), for a set that
   * does not roll, and while old pods remain, since the rules then judge those.
   */
  static Optional<Block> of(SetRollout rollout) {
    RolloutContext context = rollout.context();
    StatefulSet set = rollout.set();
    if (!rollout.underWay() || !rollout.policy().rolls() || !rollout.onOldRevision().isEmpty()) {
      return Optional.empty();
    }
    return context.once(
        UnsafeRestart.class,
        set,
        () -> {
          SetRollout restart =
              SetRollout.ahead(context, set.opened(), context.snapshot().podsOf(set), pod -> false);
          return Candidates.of(restart).stream()
              .filter(candidate -> candidate.cause().takenByController())
              .flatMap(candidate -> Rules.unheeded(candidate, restart).stream())
              .findFirst();
        });
  }

  @Override
  public Stream<Warning> warnings(RolloutContext context, Child child) {
    if (!(child instanceof StatefulSet set) || !set.observed() || context.desired().suspended()) {
      return Stream.empty();
    }
    return of(SetRollout.of(context, set))
        // Whoever pauses a set wants just that.
        .filter(block -> !block.rule().row().equals(Optional.of(WaitsFor.END_OF_PAUSE)))
        // A set with spec.rollout is closed anyway, and a pod that is down is in status already.
        .filter(block -> !context.options().gated() || block.objection().reason().isPresent())
        .map(block -> Warning.Cause.RestartUnsafe.saying(words(context, block)))
        .stream();
  }

  private static String words(RolloutContext context, Block block) {
    Message why = Message.of(block.objection().wordsAtRest());
    return new Message(
            "Pod %s of %s must not restart now, so Kubernetes is kept from replacing any pod. %s."
                .formatted(block.candidate().pod().name(), context.title(), why.cause()),
            why.wayOut())
        .text();
  }
}
