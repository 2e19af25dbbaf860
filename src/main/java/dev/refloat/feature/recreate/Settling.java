package dev.refloat.feature.recreate;

import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.workload.Child;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.StatefulSet;
import java.util.Optional;

/** Whether a child is quiet enough to be deleted without a race. It need not be healthy. */
public final class Settling {
  private Settling() {}

  /**
   * What is still awaited.
   *
   * @param until completes "once ..." or "until ..."
   * @param mayLast false if the child's controller will see to it in a moment
   */
  public record Unsettled(String until, boolean mayLast) {}

  public static Optional<Unsettled> beforeRecord(RolloutContext context, Child child) {
    Optional<RecreateRecord> earlier = context.snapshot().record();
    if (earlier.isPresent()) {
      return Optional.of(
          new Unsettled(
              "the last recreate has finished", waitsForPod(context.snapshot(), earlier.get())));
    }
    return of(context, child);
  }

  static Optional<Unsettled> of(RolloutContext context, Child child) {
    if (!child.observed()) {
      return Optional.of(new Unsettled("its controller has seen its latest spec", false));
    }
    Dependents candidates = Dependents.candidates(context.snapshot());
    return candidates
        .where(
            dependent ->
                dependent.controller().isEmpty()
                    && !dependent.deleting()
                    && child.selector().matches(dependent.labels()))
        .first()
        .map(orphan -> new Unsettled("it has taken over " + orphan.name(), false))
        .or(
            () ->
                child instanceof StatefulSet set
                    ? Ordinals.of(context, set)
                        .surplus()
                        .map(
                            pod ->
                                new Unsettled("its scale-down has removed pod " + pod.name(), true))
                    : Optional.empty());
  }

  static boolean ownsClaims(Snapshot snapshot, Child child) {
    return snapshot.claims().stream().anyMatch(claim -> claim.meta().ownedBy(child.uid()));
  }

  private static boolean waitsForPod(Snapshot snapshot, RecreateRecord record) {
    return snapshot.pods().stream()
        .anyMatch(pod -> pod.meta().deleting() && pod.meta().ownedBy(record.uid()));
  }
}
