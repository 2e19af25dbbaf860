package dev.refloat.gate.rule;

import dev.refloat.core.Objection;
import dev.refloat.core.rollout.Occasion;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Rule;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/**
 * Pods are down in one zone at a time. The order has finished that zone before another's turn
 * comes.
 */
public final class OneZone implements Rule {
  @Override
  public Optional<Objection> check(Candidate candidate, SetRollout rollout) {
    if (!candidate.ready() || rollout.options().rollout().zoneKey().isEmpty()) {
      return Optional.empty();
    }
    Ordinals ordinals = rollout.ordinals();
    String zone = CanaryProgress.zoneOf(rollout.context(), candidate.pod());
    // A pod with no node may get one in any zone.
    return ordinals.down().stream()
        .filter(index -> index != candidate.index())
        .filter(
            index ->
                ordinals
                    .at(index)
                    .filter(
                        pod ->
                            !pod.node().isEmpty()
                                && CanaryProgress.zoneOf(rollout.context(), pod).equals(zone))
                    .isEmpty())
        .findFirst()
        .map(
            index -> {
              Objection objection =
                  Objection.passing(
                      "Pod "
                          + ordinals.name(index)
                          + " is down, and not known to be in the same zone.");
              return rollout.staysDown(index) ? objection.unlessPromoted() : objection;
            });
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.MAX_UNAVAILABLE);
  }

  @Override
  public boolean appliesTo(Occasion occasion) {
    return occasion != Occasion.SCALE_DOWN;
  }
}
