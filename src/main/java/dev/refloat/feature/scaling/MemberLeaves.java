package dev.refloat.feature.scaling;

import dev.refloat.api.MembershipSpec;
import dev.refloat.core.Objection;
import dev.refloat.core.rollout.Occasion;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Preparation;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/**
 * Members go one at a time, and each only once the hook {@code leave} has passed. No promotion
 * lifts that.
 */
public final class MemberLeaves implements Preparation {
  @Override
  public Optional<Objection> pending(Candidate candidate, SetRollout rollout) {
    Scaling scaling = rollout.stage(Scaling.class).orElseThrow();
    Members members = scaling.members();
    if (!scaling.isAwake()) {
      return Optional.of(Objection.passing("The pods are still starting."));
    }
    Optional<String> first = scaling.isLeaving() ? Optional.empty() : comesFirst(scaling, rollout);
    if (first.isPresent()) {
      return first.map(Objection::passing);
    }
    if (rollout.options().rollout().membership().flatMap(MembershipSpec::leave).isEmpty()) {
      return Optional.empty();
    }
    if (members.leaving().isEmpty()) {
      return Optional.of(
          Objection.passing("It has yet to leave.")
              .asking(Optional.of(MemberNote.write(rollout.set(), members.count() - 1, true))));
    }
    Hook hook = scaling.hook().orElseThrow();
    return hook.waits()
        .map(
            objection ->
                members
                    .peer()
                    .map(peer -> objection.asking(hook.start(peer)))
                    .orElse(
                        Objection.lasting(
                            "No remaining pod has an IP, so the hook leave cannot run.")));
  }

  private static Optional<String> comesFirst(Scaling scaling, SetRollout rollout) {

    if (scaling.hook().filter(Hook::running).isPresent()) {
      return Optional.of("Its hook join has yet to end.");
    }
    return rollout.ordinals().surplus().map(pod -> "Pod " + pod.name() + " has yet to go.");
  }

  @Override
  public boolean appliesTo(Occasion occasion) {
    return occasion == Occasion.SCALE_DOWN;
  }

  @Override
  public boolean holdsToTheEnd() {
    return true;
  }

  @Override
  public boolean liftedByPromotion() {
    return false;
  }
}
