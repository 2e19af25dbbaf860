package dev.refloat.cli.inspect;

import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.RolloutContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a restore and a reseed both ask before they are requested. */
final class Replacements {
  private Replacements() {}

  /** Why no PVC can be replaced now, as a clause. */
  static Optional<String> whyNotNow(RolloutContext context) {
    if (context.desired().suspended()) {
      return Optional.of("it is suspended. Resume it first");
    }
    if (!ClaimReplacement.of(context).fills(context).isEmpty()) {
      return Optional.of("spec.storage.copyFrom has PVCs left to fill");
    }
    // The request names PVCs by UID, so it would miss one that is being replaced.
    return Stream.ofNullable(context.workload().status().storage())
        .flatMap(storage -> storage.claims().stream())
        .filter(claim -> List.of("FinalCopy", "Swapping").contains(claim.phase()))
        .findFirst()
        .map(
            claim ->
                "PVC " + claim.name() + " is being replaced. Try again when that has finished");
  }
}
