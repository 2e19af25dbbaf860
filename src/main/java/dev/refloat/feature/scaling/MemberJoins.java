package dev.refloat.feature.scaling;

import dev.refloat.core.Objection;
import dev.refloat.core.rollout.Occasion;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.PodOrder;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import java.util.Optional;

/**
 * No Ready pod goes for a release, a move or a drain while a member is leaving or has yet to join,
 * since the program may be one short until then. The member itself may go if it is unable to join,
 * since the release may be the cure.
 */
public final class MemberJoins implements Rule, PodOrder {
  static final String NAME = MemberJoins.class.getSimpleName();

  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    return rollout
        .stage(Scaling.class)
        .filter(scaling -> candidate.ready() && !scaling.needsCure(candidate.pod()))
        .flatMap(Scaling::holdsRestarts)
        .map(
            objection -> new Objection(objection.words(), objection.reason(), objection.lasting()));
  }

  @Override
  public boolean appliesTo(Occasion occasion) {
    return occasion == Occasion.RELEASE || occasion == Occasion.MOVE || occasion == Occasion.DRAIN;
  }

  @Override
  public boolean keepsOthersWaiting(Pod pod, SetRollout rollout) {
    return rollout
        .stage(Scaling.class)
        .filter(scaling -> scaling.needsCure(pod) && scaling.awaitsJoin().isPresent())
        .isPresent();
  }
}
