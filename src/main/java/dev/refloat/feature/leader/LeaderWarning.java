package dev.refloat.feature.leader;

import dev.refloat.api.Warning;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.status.Reports;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Candidates;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Warns where the leader cannot go last, or cannot hand over. */
public final class LeaderWarning implements Reports {
  @Override
  public Stream<Warning> warnings(RolloutContext context, Child child) {
    if (!(child instanceof StatefulSet set)
        || context.options().rollout().leader().isEmpty()
        || !set.observed()
        || !context.desired().appliedTo(set)) {
      return Stream.empty();
    }
    return yielding(SetRollout.of(context, set)).map(Warning.Cause.OrderNotKept::saying).stream();
  }

  /** Why the leader is next to go before a follower, or with no handover. */
  private static Optional<String> yielding(SetRollout rollout) {
    List<Candidate> ready = Candidates.of(rollout).stream().filter(Candidate::ready).toList();
    if (ready.isEmpty()
        || ready.get(0).cause().scalesDown()
        || !rollout.goesLast(ready.get(0).pod())) {
      return Optional.empty();
    }
    String start =
        "Pod "
            + ready.get(0).pod().name()
            + " of "
            + rollout.context().title()
            + " leads, and goes ";
    if (!ready.stream().map(Candidate::pod).allMatch(rollout::goesLast)) {
      return Optional.of(
          start
              + "before a follower: "
              + (ready.get(0).cause().lowestFirst()
                  ? "new PVCs can come only from the lowest pod up."
                  : "its zone must be finished first."));
    }
    return rollout
        .stage(LeaderProgress.class)
        .filter(progress -> progress.lacksSuccessor() && rollout.ordinals().down().isEmpty())
        .map(any -> start + "with no handover: no updated pod could take over.");
  }
}
