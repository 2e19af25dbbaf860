package dev.refloat.operator.polling;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.State;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Ask;
import dev.refloat.core.DesiredState;
import dev.refloat.core.Done;
import dev.refloat.core.FeatureList;
import dev.refloat.core.Freshness;
import dev.refloat.core.Outcome;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Wait;
import dev.refloat.core.read.Reads;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * When less than a full reading is enough. The resource, the record and the child are read afresh
 * at every {@link Freshness}; lists from the server's cache cost it far less, and may be behind.
 *
 * <p>This class guesses which read will do, and then tells whether that was enough for the outcome.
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
  public static List<Freshness> worthTrying(FeatureList features, Snapshot owners) {

    if (owners.workload().isEmpty() || owners.record().isPresent()) {
      return List.of();
    }
    Workload workload = owners.workload().get();
    // What a pass notes of checks and steps is acted on later, whatever its own action is.
    if (workload.hasStages() || Reads.mayTakeAnyPod(features, workload)) {
      return List.of();
    }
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
                || DesiredState.of(features, workload, owners).goesBack(child)))
        || Math.max(child.replicas(), child.count("replicas")) > MOST_PODS) {
      return List.of();
    }
    boolean byName = child instanceof StatefulSet && child.replicas() <= MOST_CALLED_BY_NAME;
    if (child instanceof StatefulSet && child.replicas() > 0 && owners.editPending()) {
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

  public static boolean suffices(Freshness freshness, Snapshot seen, Outcome outcome) {
    // A new claim that the cache lacks would go without its labels until the next resync.
    boolean comesToRest = freshness == Freshness.BY_NAME && outcome instanceof Done;
    return !seen.facts().ofFeatures().needFreshRead()
        && freshness.atLeast(needs(outcome))
        && (!comesToRest || hasAllClaims(seen, seen.child().orElseThrow()));
  }

  /** The least read that an outcome may rest on. */
  private static Freshness needs(Outcome outcome) {
    if (outcome instanceof Wait wait) {
      return wait.assessment().needs();
    }
    if (outcome instanceof Done done) {
      return done.assessment().needs();
    }
    if (outcome instanceof Ask ask && ask.question() instanceof Action.DryRun dryRun) {
      // These name no version of a pod or a PVC, and so cannot fail for a cache that is behind.
      boolean ofSpec =
          dryRun.write() instanceof Action.ChildWrite || dryRun.write() instanceof Action.Create;
      return ofSpec ? Freshness.CACHED_NO_EVENTS : needs(dryRun.write());
    }
    return outcome instanceof Act act ? needs(act.write()) : Freshness.FRESH;
  }

  private static Freshness needs(Action.Write write) {
    if (write instanceof Action.ChildWrite child) {
      return child.needs();
    }
    // The server holds an eviction to the budgets as they are now.
    return write instanceof Action.Evict ? Freshness.BY_NAME : Freshness.FRESH;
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
