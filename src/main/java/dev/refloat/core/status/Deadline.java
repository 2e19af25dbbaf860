package dev.refloat.core.status;

import dev.refloat.api.Message;
import dev.refloat.api.Reason;
import dev.refloat.api.StageTracking;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Tracking;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.core.stage.CanaryProgress;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Revision;
import dev.refloat.workload.StatefulSet;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rollout's clock. It belongs to one template, and starts anew only when more pods are available
 * on it, or have gone for it, than ever before. So readiness that flaps cannot hold it off.
 */
public record Deadline(RolloutContext context, Child child, Optional<CanaryProgress> stages) {
  public Deadline(RolloutContext context, Child child) {
    this(context, child, CurrentStages.of(context, child));
  }

  /** The clock as it stands after this pass. */
  Tracking.@Nullable Clock clock() {
    Tracking.Clock last = context.workload().status().tracking().clock();
    if (!child.observed()) {
      return last;
    }
    // The template too: a Deployment that recreates its pods has no new ReplicaSet at first.
    String rollout =
        child.lastApplied().template().digestAt(revision() + stages.map(Deadline::step).orElse(""));
    String digest = context.options().releaseDigest();
    String release = digest.isEmpty() ? null : digest;
    if (last == null || !rollout.equals(last.rollout())) {
      last =
          new Tracking.Clock(
              rollout, Integer.MIN_VALUE, null, child.replicas(), null, null, false, release);
    }
    if (last.finished() || provesTemplate()) {
      return new Tracking.Clock(rollout, 0, null, 0, null, null, true, null);
    }
    int progress = progress();
    // Scaling moves the count without being progress, and may put the old best out of reach.
    int best = last.replicas() == child.replicas() ? last.best() : progress;
    // A pod that has waited long for its eviction must leave its successor the whole deadline.
    int taken = taken();
    int mostTaken =
        last.taken() != null && last.replicas() == child.replicas() ? last.taken() : taken;
    // A new release may bring what the pods lack, and gets the time to show that.
    String since =
        last.since() == null
                || progress > best
                || taken > mostTaken
                || !Objects.equals(release, last.release())
            ? context.now().toString()
            : last.since();
    Integer parkedAt = parkedAt(last.parkedAt());
    return new Tracking.Clock(
        rollout,
        Math.max(progress, best),
        Math.max(taken, mostTaken),
        child.replicas(),
        parkedAt,
        parkedAt == null && runs() ? since : null,
        false,
        release);
  }

  /** A step that is passed is progress, and so has the clock start anew. */
  private static String step(CanaryProgress stages) {
    return stages.state().id() + "/".repeat(stages.state().steps().passed().size());
  }

  /**
   * A canary that has come up stays parked, whatever befalls it later, until the partition is
   * lowered.
   */
  private @Nullable Integer parkedAt(@Nullable Integer before) {
    int partition = RolloutPolicy.of(context, child).partition();
    int canaries = child.replicas() - partition;
    boolean arrived =
        child instanceof StatefulSet set
            && partition > 0
            && canaries > 0
            && arrived(set, Ordinals.of(context, set).from(partition)) == canaries
            && stages.filter(known -> known.beforeReady().isPresent()).isEmpty();
    return arrived || (before != null && partition >= before) ? Integer.valueOf(partition) : null;
  }

  /**
   * Why a rollout has failed.
   *
   * @param words one sentence, and the way out if there is no rollback
   * @param rule what a rule that stalled it says, if the words do not. Status shows that by itself
   *     only until a rollback.
   */
  public record Failure(Reason reason, Message words, Optional<String> rule) {
    /** For the note of a rollback. */
    public String wholeCause() {
      return words.cause() + rule.map(cause -> "; " + cause).orElse("") + ".";
    }
  }

  /**
   * Whether the rollout is judged at all. One that was rolled back or is being recreated is not.
   */
  public boolean applies() {
    return context.desired().rolledBack().isEmpty()
        && !context.desired().suspended()
        && context.snapshot().record().isEmpty();
  }

  /** Present if a stage has failed the rollout, or it has waited for that past its deadline. */
  public Optional<Failure> failure(StatusMessage waitsFor) {
    if (!applies() || waitsFor.ready()) {
      return Optional.empty();
    }
    Optional<String> ofStage = stages.flatMap(known -> known.first(StageProgress::failure));
    if (ofStage.isPresent() || !missed()) {
      return ofStage.map(
          cause -> new Failure(Reason.CheckFailed, Message.of(cause), Optional.empty()));
    }
    Message wait = waitsFor.words();
    Optional<Message> trouble =
        stages
            .flatMap(known -> known.first(StageProgress::trouble))
            .map(Message::of)
            .filter(words -> !wait.quotes(words));
    // A wait that needs no way out is routine, and says less than a stage's trouble.
    String cause =
        trouble.isPresent() && wait.wayOut().isEmpty()
            ? trouble.get().cause()
            : wait.cause() + trouble.map(more -> "; " + more.cause()).orElse("");
    return Optional.of(
        new Failure(
            Reason.ProgressDeadlineExceeded,
            new Message(
                "%s made no progress for %d s: %s."
                    .formatted(
                        context.title(), context.options().progressDeadline().toSeconds(), cause),
                wait.wayOut()),
            waitsFor
                .blocker()
                .map(rule -> Message.of(rule.message()))
                .filter(rule -> waitsFor.stalls() && trouble.isEmpty() && !wait.quotes(rule))
                .map(Message::cause)));
  }

  private boolean missed() {
    Tracking.Clock clock = clock();
    String since = clock == null ? null : clock.since();
    return child.observed()
        && since != null
        && stages.filter(known -> known.any(StageProgress::excusesDeadline)).isEmpty()
        && !context.now().isBefore(Instant.parse(since).plus(allowance(Instant.parse(since))));
  }

  /**
   * Whether an outage of the operator could be all that is wrong. It takes the pods and runs the
   * checks, so without it a healthy release misses its deadline too. A new pod that fails does so
   * with or without the operator.
   */
  public boolean mayBeDueToOutage(Failure failure) {
    return failure.reason() == Reason.ProgressDeadlineExceeded
        && !context.workedForWholeDeadline()
        && pods().filter(Pod::fails).noneMatch(this::isNew);
  }

  private boolean isNew(Pod pod) {
    return child instanceof StatefulSet set
        ? set.hasUpdateRevision(pod)
        : !context.snapshot().oldPodsOf(child).contains(pod);
  }

  private Stream<Pod> pods() {
    return Stream.concat(
        context.snapshot().podsOf(child).stream(),
        stages.stream().flatMap(known -> known.rollout().extraPods().stream()));
  }

  /** The deadline, and minReadySeconds for each Ready pod that has had to wait those out since. */
  private Duration allowance(Instant since) {
    long waiting =
        pods()
            .filter(
                pod ->
                    pod.ready()
                        && !pod.meta().deleting()
                        && !pod.available(child.minReady(), since))
            .count();
    return context
        .workload()
        .options()
        .progressDeadline()
        .plus(child.minReady().multipliedBy(waiting));
  }

  /**
   * Whether every pod is available on the child's template, which shows that template to be good.
   */
  public boolean provesTemplate() {
    StageTracking stored = context.workload().status().tracking().stages();
    if (stages.map(CanaryProgress::unproven).orElse(stored != null && stored.staged())) {
      return false;
    }
    return child instanceof StatefulSet
        ? child.observed() && child.replicas() > 0 && progress() == child.replicas()
        : child.countsAllAvailable();
  }

  private int progress() {
    if (child instanceof StatefulSet set) {
      return stages
          .filter(CanaryProgress::unproven)
          .map(CanaryProgress::rollout)
          .map(staged -> staged.available(staged.change().updated()).size())
          .orElseGet(() -> arrived(set, Ordinals.of(context, set).wanted()));
    }
    int available = newestReplicaSet().map(Revision::availableReplicas).orElse(0);
    return available
        + stages
            .map(CanaryProgress::rollout)
            .map(staged -> staged.available(staged.extraPods()).size())
            .orElse(0)
        - (child.count("replicas") - child.count("updatedReplicas"));
  }

  /** A Deployment's progress counts its old pods already. */
  private int taken() {
    if (!(child instanceof StatefulSet set)) {
      return 0;
    }
    // While a new pod fails, a lost or drained old pod must not count as progress.
    Collection<Pod> pods = Ordinals.of(context, set).wanted();
    if (pods.stream().anyMatch(pod -> set.hasUpdateRevision(pod) && pod.fails())) {
      return 0;
    }
    return set.replicas()
        - (int)
            pods.stream()
                .filter(pod -> !set.hasUpdateRevision(pod) && !pod.meta().deleting())
                .count();
  }

  private boolean runs() {
    RolloutPolicy policy = RolloutPolicy.of(context, child);
    return !context.desired().suspended()
        && !policy.paused()
        && !context.workload().status().tracking().waitsForGroup()
        && !ClaimReplacement.of(context).stopsDeadline(context, child)
        && stages.filter(known -> known.any(StageProgress::stopsDeadline)).isEmpty()
        && (policy.rolls() || (child instanceof StatefulSet set && set.strategy().recreates()))
        && policy.partition() < child.replicas();
  }

  private int arrived(StatefulSet set, Collection<Pod> pods) {
    return (int)
        pods.stream()
            .filter(
                pod -> set.hasUpdateRevision(pod) && pod.available(child.minReady(), context.now()))
            .count();
  }

  String revision() {
    return child instanceof StatefulSet set
        ? set.updateRevision()
        : newestReplicaSet().map(newest -> newest.meta().name()).orElse("");
  }

  private Optional<Revision> newestReplicaSet() {
    return context.snapshot().historyOf(child).stream()
        .max(Comparator.comparingLong(Revision::number));
  }
}
