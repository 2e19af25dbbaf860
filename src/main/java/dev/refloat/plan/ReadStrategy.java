package dev.refloat.plan;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.api.State;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Freshness;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * When less than a full reading is enough. The resource, the record and the child are read afresh
 * at every {@link Freshness}; lists from the server's cache cost it far less, and may be behind.
 *
 * <p>Each {@link Step} says what it may rest on. Here is only the guess at which read will do.
 */
public final class ReadStrategy {
  private static final Set<String> CALM =
      Set.of(Reason.RolledOut.name(), Reason.Applying.name(), Reason.RollingOut.name());

  /** A list from the cache comes in one piece, however long it is. */
  private static final int MOST_PODS = 250;

  /** Each is a request of its own. */
  private static final int MOST_CALLED_BY_NAME = 10;

  private ReadStrategy() {}

  /**
   * What to try, in this order, before reading all afresh.
   *
   * @param owners has only the resource, the record and the child so far
   */
  public static List<Freshness> worthTrying(Snapshot owners) {
    // What a pass notes of checks and steps is acted on later, whatever its own step is.
    if (owners
            .workload()
            .filter(workload -> !workload.hasStages() && !workload.hasStorage())
            .isEmpty()
        || owners.record().isPresent()) {
      return List.of();
    }
    Workload workload = owners.workload().get();
    Optional<String> reason = reason(workload);
    if (owners.child().isEmpty()) {
      // Any other new child takes its count and template from the pods and revisions that it finds.
      return reason.isEmpty() && workload.replicas().orElse(-1) == 0
          ? List.of(Freshness.CACHED_NO_EVENTS)
          : List.of();
    }
    Child child = owners.child().get();
    if (!reason.map(CALM::contains).orElse(true)
        || child.meta().annotation(Keys.REPLACING).isPresent()
        // An adoption and a way back rest on the revisions.
        || child.meta().annotation(Keys.APPLIED).isEmpty()
        || (!(workload.isReady() && child.countsAllAvailable())
            && (workload.meta().annotation(Keys.ABORTED).isPresent()
                || DesiredState.of(workload, owners).goesBack(child)))
        || Math.max(child.replicas(), child.count("replicas")) > MOST_PODS) {
      return List.of();
    }
    boolean byName = child.kind() == Kind.STATEFUL_SET && child.replicas() <= MOST_CALLED_BY_NAME;
    if (child.kind() == Kind.STATEFUL_SET && child.replicas() > 0 && owners.editPending()) {
      // The write may start a rollout, and then decides whether the gate closes.
      return byName ? List.of(Freshness.BY_NAME) : List.of();
    }
    Freshness cached =
        workload.isReady() || standsStill(workload, child) || mayBeCured(workload, child)
            ? Freshness.CACHED
            : Freshness.CACHED_NO_EVENTS;
    if (child.closed() && child.observed() && !workload.isReady()) {
      if (!byName) {
        return List.of();
      }
      // With no pod down, the gate is about to take a step.
      return child.count("availableReplicas") == child.replicas()
          ? List.of(Freshness.BY_NAME)
          : List.of(cached, Freshness.BY_NAME);
    }
    List<Freshness> levels = new ArrayList<>();
    boolean whole = child.countsAllAvailable();
    if (!whole || says(workload, Reason.RolledOut)) {
      levels.add(cached);
    }
    if (whole && !workload.isReady() && byName) {
      levels.add(Freshness.BY_NAME);
    }
    return levels;
  }

  public static boolean suffices(Freshness freshness, Snapshot seen, Decision decision) {
    Step step = decision.step();
    // A new claim that the cache lacks would go without its labels until the next resync.
    boolean comesToRest = freshness == Freshness.BY_NAME && decision.recheck().isEmpty();
    return seen.storage().record().isEmpty()
        && freshness.atLeast(step.needs())
        && (!comesToRest || hasAllClaims(seen, seen.child().orElseThrow()));
  }

  /**
   * Whether a rollout's counts are those of the last report. While they move, a pod that is missing
   * or not Ready needs no explanation, and the server has no cache of Events.
   */
  private static boolean standsStill(Workload workload, Child child) {
    WorkloadStatus last = workload.status();
    return says(workload, Reason.RollingOut)
        && last.replicas() == child.count("replicas")
        && last.readyReplicas() == child.count("readyReplicas")
        && last.updatedReplicas() == child.count("updatedReplicas");
  }

  /** An edit of a workload that lacked pods may free one that only Events show to be broken. */
  private static boolean mayBeCured(Workload workload, Child child) {
    WorkloadStatus last = workload.status();
    return (says(workload, Reason.Applying)
            || last.observedGeneration() < workload.meta().generation())
        && last.readyReplicas() < Math.max(last.replicas(), child.replicas());
  }

  private static boolean hasAllClaims(Snapshot seen, Child set) {
    List<String> templates = set.claimTemplateNames();
    return seen.podsOf(set).stream()
        .allMatch(
            pod -> templates.stream().allMatch(name -> seen.hasClaim(name + "-" + pod.name())));
  }

  private static Optional<String> reason(Workload workload) {
    return workload.status().condition(State.Ready).map(WorkloadStatus.Condition::reason);
  }

  private static boolean says(Workload workload, Reason reason) {
    return reason(workload).equals(Optional.of(reason.name()));
  }
}
