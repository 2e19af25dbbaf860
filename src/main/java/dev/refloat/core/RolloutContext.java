package dev.refloat.core;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.workload.Child;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * All that a pass decides on: what was read, what the resource asks for, and the answers so far.
 */
public final class RolloutContext {
  private final FeatureList features;
  private final Snapshot snapshot;
  private final Optional<DesiredState> desired;
  private final Map<Action, Answer> answers;
  private final Instant now;
  private final Instant workingSince;
  private final Map<List<Object>, Object> derived = new HashMap<>();

  private RolloutContext(
      FeatureList features,
      Snapshot snapshot,
      Optional<DesiredState> desired,
      Map<Action, Answer> answers,
      Instant now,
      Instant workingSince) {
    this.features = features;
    this.snapshot = snapshot;
    this.desired = desired;
    this.answers = answers;
    this.now = now;
    this.workingSince = workingSince;
  }

  public static RolloutContext of(FeatureList features, Snapshot snapshot, Instant now) {
    return of(features, snapshot, now, Instant.MIN);
  }

  /** For an operator that may have been down, or without its API server, until workingSince. */
  public static RolloutContext of(
      FeatureList features, Snapshot snapshot, Instant now, Instant workingSince) {
    RolloutContext context = unrestrained(features, snapshot, now, workingSince);
    if (context.desired.isEmpty() || snapshot.unmanaged()) {
      return context;
    }
    for (Restraint restraint : features.all(Restraint.class)) {
      Optional<DesiredState> held = restraint.hold(context).map(context.desired()::with);
      if (held.isPresent()) {
        context = new RolloutContext(features, snapshot, held, Map.of(), now, workingSince);
      }
    }
    return context;
  }

  /** For a preview, which tells where an edit ends. No {@link Restraint} holds any part of it. */
  public static RolloutContext unrestrained(FeatureList features, Snapshot snapshot, Instant now) {
    return unrestrained(features, snapshot, now, Instant.MIN);
  }

  private static RolloutContext unrestrained(
      FeatureList features, Snapshot snapshot, Instant now, Instant workingSince) {
    return new RolloutContext(
        features,
        snapshot,
        snapshot.workload().map(workload -> DesiredState.of(features, workload, snapshot)),
        Map.of(),
        now,
        workingSince);
  }

  /** Returns a copy that also knows the answer to a question, or the refusal of a write. */
  public RolloutContext with(Action action, Answer answer) {
    Map<Action, Answer> all = new HashMap<>(answers);
    all.put(action, answer);
    return new RolloutContext(features, snapshot, desired, Map.copyOf(all), now, workingSince);
  }

  /** The same pass after it has read again. No question is asked twice. */
  public RolloutContext withAnswersOf(RolloutContext earlier) {
    return new RolloutContext(features, snapshot, desired, earlier.answers, now, workingSince);
  }

  /** If the resource is gone, the rules judge by what that child itself asks for. */
  public RolloutContext orStandIn(Child child) {
    return desired.isPresent()
        ? this
        : new RolloutContext(
            features,
            snapshot,
            Optional.of(DesiredState.of(features, child.standIn(WorkloadStatus.NONE), snapshot)),
            answers,
            now,
            workingSince);
  }

  public FeatureList features() {
    return features;
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  public Map<Action, Answer> answers() {
    return answers;
  }

  public Instant now() {
    return now;
  }

  /** Since when the operator has worked on this workload without a break. */
  public Instant workingSince() {
    return workingSince;
  }

  /**
   * Whether the operator has been at work for all of the last deadline. If not, a rollout that has
   * missed its deadline may only have been waiting for the operator.
   */
  public boolean workedForWholeDeadline() {
    return !workingSince.isAfter(now.minus(options().progressDeadline()));
  }

  /** Empty if the resource is gone. A recreate and a move are finished all the same. */
  public Optional<DesiredState> ifResource() {
    return desired;
  }

  /** Throws if the resource is gone. Code that may run without one calls {@link #ifResource}. */
  public DesiredState desired() {
    return desired.orElseThrow();
  }

  public Workload workload() {
    return desired().workload();
  }

  /** What status remembers of the templates that the pods have had, whether or not one crashed. */
  public Tracking trackingIgnoringCrash() {
    Tracking tracking = workload().status().tracking();
    return hasGoneBackFromCrash() ? tracking : tracking.ignoringCrash();
  }

  /**
   * Whether the last good template has crashed, and the child was given the one before it. Status
   * may not have noted that yet.
   */
  public boolean hasGoneBackFromCrash() {
    Tracking tracking = workload().status().tracking();
    Tracking.Proof proof = tracking.proof();
    return proof != null
        && proof.crashed()
        && !desired().asked().template().digest().equals(tracking.goodTemplate())
        && (proof.rolledBack()
            || snapshot().child().filter(child -> tracking.isGood(child.digests())).isPresent());
  }

  public RefloatSpec options() {
    return workload().options();
  }

  /** Works something out about a child once, however many features ask for it. */
  @SuppressWarnings("unchecked") // The caller keeps to one type of value for its key.
  public <T> T once(Class<?> key, Child child, Supplier<T> workOut) {
    List<Object> both = List.of(key, child);
    Object known = derived.get(both);
    if (known == null) {
      known = workOut.get();
      derived.put(both, known);
    }
    return (T) known;
  }

  public Optional<Answer.Refused> refusal(Action action) {
    return answers.get(action) instanceof Answer.Refused refused
        ? Optional.of(refused)
        : Optional.empty();
  }

  /** Present if the outcome is a write that the server has refused in this pass. */
  public Optional<Answer.Refused> refusal(Outcome outcome) {
    return outcome instanceof Act act ? refusal(act.write()) : Optional.empty();
  }

  public String title() {
    return snapshot.title();
  }

  /** A command of the kubectl plugin for this workload. */
  public String command(String words) {
    return "kubectl refloat %s -n %s %s/%s"
        .formatted(words, snapshot.namespace(), snapshot.kind().shortName(), snapshot.name());
  }

  /** The way out of a suspension. The command needs a resource. */
  public String toResume() {
    return snapshot.unmanaged()
        ? "To go on, remove the annotation " + Keys.SUSPEND + "."
        : "To go on: " + command("resume");
  }

  public StatusMessage applying() {
    return Reason.Applying.saying(
        "Waiting for Kubernetes to take up the new spec of " + title() + ".");
  }
}
