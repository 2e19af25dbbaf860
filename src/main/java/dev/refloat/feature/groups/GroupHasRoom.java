package dev.refloat.feature.groups;

import dev.refloat.api.GroupTurn;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Objection;
import dev.refloat.core.rollout.Occasion;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.PodOrder;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import java.util.Optional;

/** A Ready pod goes only while its set holds the group's turn, and no other set has a pod down. */
public final class GroupHasRoom implements Rule, PodOrder {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    Optional<Group> group =
        Group.of(rollout.context()).map(found -> found.toward(candidate, rollout.context()));
    if (group.isEmpty() || !candidate.ready()) {
      return Optional.empty();
    }
    GroupTurn.Request request = request(group.get(), candidate, rollout);
    Optional<StatusMessage> obstacle = group.get().obstacle(request, rollout.context().now());
    if (obstacle.isPresent()) {
      return group
          .get()
          .deadlock(request, rollout.context().now())
          // The deadlock offers a promotion, which does not help across shards.
          .filter(any -> rollout.promotion().isEmpty() && group.get().spansShards().isEmpty())
          .map(why -> Objection.lasting(why).unlessPromoted())
          .or(() -> obstacle.map(Objection::lasting));
    }
    return Objection.passing(
            "Its StatefulSet has yet to take the turn of group " + group.get().name() + ".")
        .when(rollout.underWay() && !request.holds());
  }

  static GroupTurn.Request request(Group group, Candidate candidate, SetRollout rollout) {
    return group.request(candidate.pod().name(), candidate.occasion(rollout) == Occasion.RELEASE);
  }

  /**
   * While two sets each have a failing pod, only those pods may go. If each asked for a healthy one
   * first, both would wait for ever.
   */
  @Override
  public boolean keepsOthersWaiting(Pod pod, SetRollout rollout) {
    return Group.of(rollout.context())
        .filter(group -> group.countsAsDownWithAnotherSet(pod.name(), rollout.context().now()))
        .isPresent();
  }

  /** A set with a group rests closed, so its controller takes no pod. */
  @Override
  public boolean closesGate(Candidate candidate, SetRollout rollout) {
    return false;
  }

  /** Else a promotion of all sets would take a pod of each at once. */
  @Override
  public boolean liftedByPromotion() {
    return false;
  }

  @Override
  public boolean keepsTurn(Objection objection) {
    return !objection.lasting();
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.MAX_UNAVAILABLE);
  }
}
