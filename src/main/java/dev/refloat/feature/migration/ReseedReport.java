package dev.refloat.feature.migration;

import dev.refloat.api.StatusMessage;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.ClaimRequests;
import dev.refloat.core.status.Reports;
import dev.refloat.gate.SetRollout;
import java.util.Optional;

/** While a release goes before a reseed, the message is about the release. This adds the reseed. */
public final class ReseedReport implements Reports {
  @Override
  public StatusMessage shown(RolloutContext context, StatusMessage status) {
    if (new ClaimRequests(context).reseed().isEmpty() || context.desired().unusable()) {
      return status;
    }
    return context
        .snapshot()
        .statefulSet()
        .filter(set -> set.observed() && context.desired().owns(set))
        .flatMap(set -> whyItWaits(SetRollout.of(context, set)))
        .map(status::followedBy)
        .orElse(status);
  }

  private static Optional<String> whyItWaits(SetRollout rollout) {
    return ClaimsToReseed.waitingForOtherPods(rollout)
        .map(
            pod ->
                "The reseed of pod "
                    + pod.name()
                    + " waits for "
                    + ReseedChecks.failingPeer(rollout)
                        .map(peer -> "pod " + peer.name() + ", which fails the checks.")
                        .orElse("the release."));
  }
}
