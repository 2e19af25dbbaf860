package dev.refloat.feature.migration;

import dev.refloat.core.Action;
import dev.refloat.core.read.VolumeSnapshots;
import dev.refloat.core.rollout.RestorePoint;
import dev.refloat.json.Quantities;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Node;
import dev.refloat.workload.Topology;
import dev.refloat.workload.VolumeSnapshot;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Makes the new volumes of a restore, each under a PVC that names its snapshot. */
record SnapshotTargets(Swap swap) {

  /** Empty once all are bound. */
  Optional<MoveStep> next() {
    return swap.firstOf(this::create).or(() -> swap.firstOf(this::awaitBound));
  }

  Optional<String> reasonToUndo() {
    if (swap.plan().moves().stream()
        .flatMap(move -> swap.next(move).stream())
        .anyMatch(target -> target.meta().deleting())) {
      return Optional.of("a PVC of it was deleted");
    }
    boolean stranded =
        !swap.podless() && swap.obstacles().noNodeWith(swap::targetVolume, swap.mover().lostBy()).isPresent();
    return swap.plan().moves().stream()
        .filter(
            move ->
                stranded
                    && node(move)
                        .filter(
                            node ->
                                swap.next(move)
                                    .flatMap(target -> target.meta().annotation(MoveKeys.COPY_NODE))
                                    .filter(made -> !made.equals(node))
                                    .isPresent())
                        .isPresent())
        .findFirst()
        .map(any -> "its new volumes must be made for another node");
  }

  private Optional<MoveStep> create(MigrationPlan.Move move) {
    DataMover mover = swap.mover();
    if (swap.next(move).isPresent()) {
      return Optional.empty();
    }
    Optional<VolumeSnapshots> all = VolumeSnapshots.of(mover.context().snapshot());
    Optional<VolumeSnapshot> snapshot =
        all.stream()
            .flatMap(read -> read.all().stream())
            .filter(
                each ->
                    each.name().equals(move.snapshot())
                        && each.origin().claimUid().equals(move.claimUid())
                        && !each.meta().deleting())
            .findFirst();
    if (snapshot.isEmpty()) {
      return Optional.of(
          swap.held(
              all.isEmpty()
                  ? "the resource has no spec.storage.snapshots any more"
                  : all.get()
                      .unreadable()
                      .orElse("VolumeSnapshot " + move.snapshot() + " is gone")));
    }
    Optional<String> unready = RestorePoint.whyUnready(snapshot.get());
    if (unready.isPresent()) {
      return unready.map(words -> awaitUntilDeadline(words, swap.since()));
    }
    Optional<String> node = node(move);
    if (node.isEmpty()) {
      return Optional.of(
          swap.held("no node can take pod " + swap.plan().pod() + ". Make one usable"));
    }
    Claim old = swap.original(move).orElseThrow();
    NewClaim target =
        move.asWanted()
            .next(move.next(), mover.workload().label())
            .atLeast(
                old.largestBytes()
                    .max(Quantities.parse(snapshot.get().restoreSize()).orElse(BigDecimal.ZERO)))
            .restoredFrom(move.snapshot(), old.storageClass())
            // No pod ever mounts this PVC, so the scheduler would never name a node for it.
            .forNode(node.get(), true);
    return Optional.of(
        mover.take(
            new Action.Create(ApiType.CLAIM, target),
            "creating PVC " + move.next() + " from VolumeSnapshot " + move.snapshot()));
  }

  private Optional<MoveStep> awaitBound(MigrationPlan.Move move) {
    return swap.next(move)
        .filter(target -> !target.bound())
        .map(
            target ->
                awaitUntilDeadline(
                    "PVC "
                        + move.next()
                        + " has yet to get its volume from VolumeSnapshot "
                        + move.snapshot(),
                    target.meta().created()));
  }

  private MoveStep awaitUntilDeadline(String words, Instant since) {
    DataMover mover = swap.mover();
    return mover.olderThan(since, mover.context().options().progressDeadline())
        ? swap.held(words + ". Its Events say why")
        : mover.await(words);
  }

  /** The pod's own node, or else one that reaches its old volume, or else any that can take it. */
  private Optional<String> node(MigrationPlan.Move move) {
    Topology topology = swap.mover().topology();
    CopyPlacement placement = new CopyPlacement(swap.mover(), swap.template(), swap.plan().pod());
    return swap.pod()
        .flatMap(pod -> topology.node(pod.node()))
        .filter(node -> node.takes(swap.template()))
        .map(Node::name)
        .or(() -> placement.nodeApart(List.of(move.oldVolume())))
        .or(() -> placement.nodeApart(List.of()));
  }
}
