package dev.refloat.cli.inspect;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.State;
import dev.refloat.api.Warning;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A resource in one line. It is made from the resource alone, so that a table of any length takes
 * one list of each kind.
 *
 * @param step such as 1/3; empty where there is none
 * @param waitsFor a few words; empty if nothing deserves attention
 * @param since when the present wait began
 */
public record Summary(
    Kind kind,
    String namespace,
    String name,
    String ready,
    State state,
    String step,
    String waitsFor,
    Optional<Instant> since,
    String message) {
  /** The fields that are most of a resource, and that no row needs. */
  public static final Set<String> UNUSED_FIELDS =
      Set.of("spec", "managedFields", "history", "tracking");

  /** Beside these the rule adds nothing, and "TrialFailed (TrialPassed)" would only confuse. */
  private static final Set<String> NAME_THEIR_RULE =
      Set.of(Reason.TrialFailed.name(), Reason.Suspended.name());

  /** Stalled, then Reconciling, then Ready with something to say. The longest wait comes first. */
  public static final Comparator<Summary> TROUBLE_FIRST =
      Comparator.comparing(Summary::state)
          .reversed()
          .thenComparing(row -> row.waitsFor().isEmpty())
          .thenComparing(row -> row.since().orElse(Instant.MAX))
          .thenComparing(Summary::namespace)
          .thenComparing(Summary::name);

  public static Summary of(Workload workload) {
    WorkloadStatus status = workload.status();
    WorkloadStatus.Condition verdict = Overviews.verdict(workload);
    State state = State.valueOf(verdict.type());
    Optional<RolloutStatus> rollout = Optional.ofNullable(status.rollout());
    List<String> waits = new ArrayList<>();
    boolean takenUp = verdict.observedGeneration() == workload.meta().generation();
    if (!takenUp) {
      waits.add("the operator");
    } else if (state != State.Ready) {
      waits.add(
          verdict.reason()
              + rollout
                  .map(RolloutStatus::blockedBy)
                  .filter(any -> !NAME_THEIR_RULE.contains(verdict.reason()))
                  .map(blocker -> " (" + blocker.rule() + ")")
                  .orElse(""));
    }
    if (rollout.filter(RolloutStatus::frozen).isPresent()) {
      waits.add("namespace frozen");
    } else if (workload.meta().flagged(Keys.PAUSED)
        && !verdict.reason().equals(Reason.Paused.name())) {
      waits.add("Paused");
    }
    status.drains().forEach(drain -> waits.add("drain of " + drain.pod()));
    status.warnings().stream()
        .map(Warning::reason)
        .filter(reason -> !reason.equals(verdict.reason()))
        .distinct()
        .forEach(reason -> waits.add("warning " + reason));
    return new Summary(
        workload.kind(),
        workload.meta().namespace(),
        workload.meta().name(),
        Optional.ofNullable(status.ready()).orElse(""),
        state,
        rollout
            .filter(gate -> gate.step() != null)
            .map(gate -> gate.step() + "/" + gate.steps().size())
            .orElse(""),
        String.join(", ", waits),
        takenUp ? since(status, verdict) : Optional.empty(),
        verdict.message());
  }

  /** An earlier release of the operator tells only when the workload came into its state. */
  private static Optional<Instant> since(WorkloadStatus status, WorkloadStatus.Condition verdict) {
    if (status.waitingSince() != null) {
      return Optional.of(Instant.parse(status.waitingSince()));
    }
    if (!verdict.type().equals(State.Ready.name())) {
      return Optional.of(Instant.parse(verdict.lastTransitionTime()));
    }
    return status.drains().stream()
        .map(drain -> Instant.parse(drain.since()))
        .min(Comparator.naturalOrder());
  }
}
