package dev.refloat.plan;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.State;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import java.util.Optional;
import java.util.Set;

/**
 * When a glance is enough: a snapshot whose resource, record and child were read afresh, but whose
 * pods and claims come from the server's cache, and which lacks a StatefulSet's revisions. A list
 * from that cache costs the server far less, and may be behind.
 *
 * <p>So nothing that depends on those lists for its safety may follow from a glance (rule 5): no
 * delete, eviction, recreate, rollback or hold, and no word that new pods are Ready.
 */
public final class Glance {
  private static final Set<String> CALM =
      Set.of(Reason.RolledOut.name(), Reason.Applying.name(), Reason.RollingOut.name());

  /** A list from the cache comes in one piece, however long it is. */
  private static final int MOST_PODS = 250;

  private Glance() {}

  /** For a snapshot that has only the resource, the record and the child so far. */
  public static boolean worthTrying(Snapshot owners) {
    if (owners.workload().isEmpty() || owners.record().isPresent()) {
      return false;
    }
    Optional<String> reason =
        owners
            .workload()
            .get()
            .status()
            .condition(State.Ready)
            .map(WorkloadStatus.Condition::reason);
    if (owners.child().isEmpty()) {
      // Any other new child takes its count and template from the pods and revisions that it finds.
      return reason.isEmpty() && owners.workload().get().spec().path("replicas").asInt(-1) == 0;
    }
    Child child = owners.child().get();
    boolean ending =
        reason.filter(Reason.RolledOut.name()::equals).isEmpty()
            && Deadline.countsAllAvailable(child);
    return reason.map(CALM::contains).orElse(true)
        && !ending
        && child.meta().annotation(Keys.REPLACING).isEmpty()
        && Math.max(child.replicas(), child.count("replicas")) <= MOST_PODS;
  }

  public static boolean suffices(Snapshot glance, Decision decision) {
    Step step = decision.step();
    if (glance.child().isEmpty()) {
      boolean nothingLeft = glance.pods().isEmpty() && glance.history().isEmpty();
      return nothingLeft && (step instanceof Step.Trial || step instanceof Step.CreateChild);
    }
    Child child = glance.child().get();
    return switch (decision.standing().reason()) {
      case Applying ->
          step instanceof Step.None
              || step instanceof Step.TryUpdate
              || step instanceof Step.TryCreate
              || step instanceof Step.UpdateChild;
      case RollingOut -> step instanceof Step.None;
      case RolledOut ->
          step instanceof Step.None
              && (child.replicas() == 0 || isReady(glance.workload().orElseThrow()));
      default -> false;
    };
  }

  private static boolean isReady(Workload workload) {
    return workload
        .status()
        .condition(State.Ready)
        .filter(
            ready ->
                ready.status().equals("True")
                    && ready.observedGeneration() == workload.meta().generation())
        .isPresent();
  }
}
