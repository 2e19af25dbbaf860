package dev.refloat.feature.migration;

import dev.refloat.core.rollout.ClaimRequests;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Topology;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What keeps a swap from going on. Each answer is a clause, with the way out if there is one. */
record SwapObstacles(Swap swap) {
  /** The record must hold them, and an object's annotations may have 256 KiB in all. */
  private static final int LONGEST_MARKS = 100_000;

  Optional<String> lackOfPeer() {
    return Optional.of(PeerIsReady.NO_PEER)
        .filter(
            any ->
                swap.plan().from() == ClaimSource.Empty
                    && new ClaimRequests(mover().context()).lacksPeer(swap.plan().pod()));
  }

  /** Why an old PVC cannot go, or a new volume cannot take its place. */
  Optional<String> ofClaims() {
    return swap.plan().moves().stream()
        .flatMap(move -> oldClaimStays(move).or(() -> unfitTarget(move)).stream())
        .findFirst();
  }

  Optional<String> anyOldClaimStays() {
    return swap.plan().moves().stream().flatMap(move -> oldClaimStays(move).stream()).findFirst();
  }

  /** Why that claim cannot be deleted for its copy, and the way out. */
  Optional<String> oldClaimStays(MigrationPlan.Move move) {
    List<String> finalizers = swap.original(move).map(Claim::foreignFinalizers).orElse(List.of());
    if (!finalizers.isEmpty()) {
      return Optional.of(
          "PVC "
              + move.claim()
              + " has the finalizers "
              + finalizers
              + ", so it cannot give up its name. Have their owners remove them, or revert");
    }
    return mover()
        .storage()
        .volume(move.oldVolume())
        .filter(volume -> volume.meta().deleting())
        .map(
            any ->
                "volume "
                    + move.oldVolume()
                    + " of PVC "
                    + move.claim()
                    + " is being deleted, so it could not be kept, and the pod could not return to"
                    + " it. Revert, and copy the data to a PVC of a new name with"
                    + " spec.storage.copyFrom");
  }

  /** Kubernetes would pass such a volume over, and start the pod on an empty one. */
  private Optional<String> unfitTarget(MigrationPlan.Move move) {
    return mover()
        .storage()
        .volume(swap.targetVolume(move))
        .filter(volume -> !volume.fits(move.asWanted().spec()))
        .map(
            volume ->
                "volume "
                    + volume.meta().name()
                    + " of PVC "
                    + move.next()
                    + " is being deleted, or is not as the PVC template asks. Check whether an"
                    + " admission policy changes new PVCs, or revert");
  }

  Optional<String> tooManyMarks() {
    return Optional.of(
            "the labels and annotations of the PVCs of pod "
                + swap.plan().pod()
                + " have more than "
                + LONGEST_MARKS
                + " characters. Remove some")
        .filter(
            any ->
                swap.plan().moves().stream().mapToInt(move -> swap.marks(move).length()).sum()
                    > LONGEST_MARKS);
  }

  /** Why the pod could not return with these volumes in place of its claims' own. */
  Optional<String> noNodeWith(Function<MigrationPlan.Move, String> volume, Instant lostBy) {
    Map<String, String> all =
        Topology.volumesOf(swap.pod().map(mover()::claimsOf).orElse(List.of()));
    swap.plan().moves().forEach(move -> all.remove(move.claim()));
    swap.plan().moves().forEach(move -> all.put(move.next(), volume.apply(move)));
    return mover().topology().noNodeFor(all, swap.template(), lostBy);
  }

  private DataMover mover() {
    return swap.mover();
  }
}
