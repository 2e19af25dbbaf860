package dev.refloat.plan.recreate;

import dev.refloat.api.Kind;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.RecreateRecord;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Dependents;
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
  public record Obstacle(String until, boolean mayLast) {}

  public static Optional<Obstacle> beforeRecord(PlanInput input, Child child) {
    Optional<RecreateRecord> earlier = input.snapshot().record();
    if (earlier.isPresent()) {
      return Optional.of(
          new Obstacle(
              "the last recreate has finished", waitsForPod(input.snapshot(), earlier.get())));
    }
    return of(input, child);
  }

  static Optional<Obstacle> of(PlanInput input, Child child) {
    if (!child.observed()) {
      return Optional.of(new Obstacle("its controller has seen its latest spec", false));
    }
    Dependents candidates = Dependents.candidates(input.snapshot());
    return candidates
        .where(
            dependent ->
                dependent.controller().isEmpty()
                    && !dependent.deleting()
                    && child.selector().matches(dependent.labels()))
        .first()
        .map(orphan -> new Obstacle("it has taken over " + orphan.name(), false))
        .or(
            () ->
                child.kind() == Kind.STATEFUL_SET
                    ? Ordinals.of(input, child)
                        .surplus()
                        .map(
                            pod ->
                                new Obstacle("its scale-down has removed pod " + pod.name(), true))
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
