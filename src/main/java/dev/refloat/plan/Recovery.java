package dev.refloat.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Options;
import dev.refloat.api.Reason;
import dev.refloat.api.Standing;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Children;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Frees a pod that blocks its StatefulSet from reaching the wanted revision.
 *
 * <p>A pod is stuck if it is unready on an old revision at or above the partition, and either
 * visibly broken or unready for too long. It goes only if no {@link Restraint} applies and the
 * server would take its successor. A Ready pod is never taken (rule 7).
 */
final class Recovery {
  private final Situation situation;
  private final Intent intent;
  private final Child set;
  private final Ordinals ordinals;
  private final Replacement replacement;

  private Recovery(Situation situation, Intent intent, Child set) {
    this.situation = situation;
    this.intent = intent;
    this.set = set;
    this.ordinals = Ordinals.of(situation, set);
    this.replacement = new Replacement(situation, set);
  }

  /** Empty if no pod is stuck. */
  static Optional<Decision> freeStuckPod(Situation situation, Intent intent, Child set) {
    return of(situation, intent, set).flatMap(Recovery::decide);
  }

  /** The lowest stuck pod and the cure, for one who only looks. */
  static Optional<Standing> describe(Situation situation, Intent intent, Child set) {
    return of(situation, intent, set)
        .flatMap(
            recovery ->
                recovery.stuck().stream()
                    .findFirst()
                    .map(pod -> new Restraint(situation, set, recovery.ordinals, pod).cure()));
  }

  private static Optional<Recovery> of(Situation situation, Intent intent, Child set) {
    return set.kind() == Kind.STATEFUL_SET && set.observed() && set.rollsByItself()
        ? Optional.of(new Recovery(situation, intent, set))
        : Optional.empty();
  }

  private List<Pod> stuck() {
    return ordinals.fromPartition().stream().filter(this::isStuck).toList();
  }

  private Optional<Decision> decide() {
    List<Pod> stuck = stuck();
    // The highest: a Parallel set's controller may be about to take that one, and no second must
    // go.
    return stuck.stream()
        .filter(pod -> restraint(pod).isEmpty())
        .reduce((lower, higher) -> higher)
        .map(this::free)
        .or(() -> stuck.stream().findFirst().flatMap(this::restraint).map(Decision::await));
  }

  private boolean isStuck(Pod pod) {
    if (pod.ready()
        || pod.meta().deleting()
        || (pod.revision().equals(set.updateRevision()) && !replacement.isOutdated(pod))) {
      return false;
    }
    Instant since =
        Collections.max(
            List.of(pod.since(), Memory.rolloutStart(situation, intent.workload(), set)));
    return pod.visiblyBroken()
        || !situation.now().isBefore(since.plus(intent.workload().options().stuckAfter()));
  }

  private Optional<Standing> restraint(Pod pod) {
    return new Restraint(situation, set, ordinals, pod).first(intent);
  }

  private Decision free(Pod pod) {
    Admission admission = new Admission(situation, intent.workload());
    return admission
        .ofPod(set.object(), Optional.of(pod))
        .or(() -> admission.ofMissingClaims(set, pod.name()))
        .or(
            () ->
                admission.ofDeletion(new Step.TryDeletePod(pod.meta()), "Stuck pod " + pod.name()))
        .orElseGet(
            () ->
                intent.workload().options().recoveryStrategy()
                        == Options.RecoveryStrategy.ReplacePod
                    ? deletePod(situation, pod, "")
                    : recreateSet(pod));
  }

  private Decision recreateSet(Pod pod) {
    Optional<String> risk = riskOfRecreating();
    if (risk.isEmpty()) {
      ObjectNode same = Children.reborn(set.object());
      Optional<Decision> obstacle = Recreation.obstacle(situation, intent, set, same);
      Decision decision =
          obstacle.orElseGet(
              () ->
                  Recreation.begin(
                      situation,
                      intent,
                      set,
                      same,
                      "free pod " + pod.name() + ", which " + pod.trouble(),
                      Optional.of(pod)));
      if (!decision.stalls() && situation.refusal(decision.step()).isEmpty()) {
        return decision;
      }
    }
    return deletePod(
        situation,
        pod,
        " The set was not recreated, because " + risk.orElse("the server would refuse that") + ".");
  }

  private Optional<String> riskOfRecreating() {
    if (set.parallel()) {
      return Optional.of("it is Parallel");
    }
    if (Children.deletesClaims(set.object()) || Settling.ownsClaims(situation.snapshot(), set)) {
      return Optional.of("it owns its claims");
    }
    if (set.partition() > 0 && !set.currentRevision().equals(set.updateRevision())) {
      return Optional.of("its partition holds a rollout half-way");
    }
    if (!replacement.outdated().isEmpty() || replacement.blocksController()) {
      return Optional.of("its pods are being replaced");
    }
    if (!set.meta().finalizers().isEmpty()) {
      return Optional.of("it has finalizers");
    }
    return Settling.beforeRecord(situation, set)
        .map(obstacle -> "it cannot be until " + obstacle.until());
  }

  static Decision deletePod(Situation situation, Pod pod, String note) {
    String message =
        "Deleted pod "
            + pod.name()
            + " of "
            + situation.title()
            + ", which "
            + pod.trouble()
            + " on old revision "
            + pod.revision()
            + "."
            + note;
    return Decision.take(new Step.DeletePod(pod.meta()), Reason.Recovering.saying(message))
        .announcing(Notice.Action.StuckPodDeleted, message);
  }
}
