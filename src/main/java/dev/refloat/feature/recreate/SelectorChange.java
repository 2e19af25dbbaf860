package dev.refloat.feature.recreate;

import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Action;
import dev.refloat.core.Obstacle;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.admission.Admission;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Revision;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.MetadataChange;
import dev.refloat.workload.render.Selector;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A new selector must go on matching all that the child owns, and catch nothing else. */
public record SelectorChange(RolloutContext context, Child child, Child replacement) {

  public Optional<Obstacle> obstacle(Admission admission) {
    Selector selector = replacement.selector();
    if (selector.toString().equals(child.selector().toString())) {
      return Optional.empty();
    }
    Dependents owned =
        Dependents.candidates(context.snapshot())
            .where(dependent -> dependent.controlledBy(child.uid()));

    return catchesOthers(selector)
        .or(
            () ->
                replacement instanceof Deployment coming
                    ? hidesOldPods(coming, selector)
                    : keepsOldTemplate((StatefulSet) child, (StatefulSet) replacement, selector))
        .or(
            () ->
                relabel(owned, replacement)
                    .flatMap(
                        relabel ->
                            admission.of(
                                relabel,
                                words ->
                                    held(
                                        "needs new labels on what it owns, which would be refused: "
                                            + words,
                                        "Allow that write."))));
  }

  /**
   * The write after which the target's selector matches the dependents; they take its template's
   * values.
   */
  static Optional<Action.Write> relabel(Dependents dependents, Child target) {
    Selector selector = target.selector();
    Map<String, String> values = target.template().labels();
    Map<String, Optional<String>> labels = new TreeMap<>();
    selector.keys().forEach(key -> labels.put(key, Optional.ofNullable(values.get(key))));
    Dependents unmatched = dependents.where(dependent -> !selector.matches(dependent.labels()));
    return unmatched.isEmpty()
        ? Optional.empty()
        : Optional.of(RecreateWrites.relabel(unmatched, new MetadataChange(labels, Map.of())));
  }

  private Optional<Obstacle> catchesOthers(Selector selector) {
    Snapshot snapshot = context.snapshot();
    List<Pod> ours = snapshot.podsOf(child);
    return Stream.concat(
            snapshot.pods().stream().filter(pod -> !ours.contains(pod)).map(Pod::meta),
            snapshot.history().stream()
                .map(Revision::meta)
                .filter(
                    revision ->
                        !revision.controlledBy(child.uid())
                            && !revision.labels().containsKey(Keys.RECORD)))
        .filter(
            other ->
                !other.deleting()
                    && selector.matches(other.labels())
                    && !child.selector().matches(other.labels()))
        .findFirst()
        .map(
            other ->
                new Obstacle.Hold(
                    held(
                        "would also select " + other.name() + ", which is not its own",
                        "Narrow spec.selector.")));
  }

  /**
   * Under Recreate the controller waits only for the old pods that its selector matches. {@link
   * ReleasePods} waits for the others, which it cannot do for a rollout that starts later.
   */
  private Optional<Obstacle> hidesOldPods(Deployment coming, Selector selector) {
    boolean startsLater =
        coming.paused()
            || RolloutPolicy.of(context, replacement).paused()
            || context
                .snapshot()
                .workload()
                .filter(workload -> workload.options().rollout().hasStages())
                .isPresent();
    return context.snapshot().podsOf(child).stream()
        .filter(
            pod -> coming.recreatesPods() && startsLater && !selector.matches(pod.meta().labels()))
        .findFirst()
        .map(
            pod ->
                new Obstacle.Hold(
                    held(
                        "would not wait for pod "
                            + pod.name()
                            + " to end before it starts new ones, as Recreate asks",
                        "Let this change roll out at once: with no pause, and no stages in"
                            + " spec.rollout.")));
  }

  /** A pod below the partition would return from its old template, and then belong to nobody. */
  private Optional<Obstacle> keepsOldTemplate(
      StatefulSet set, StatefulSet coming, Selector selector) {
    boolean stranded =
        coming.strategy().partition() > 0
            && context.snapshot().historyOf(child).stream()
                .filter(revision -> revision.meta().name().equals(set.currentRevision()))
                .anyMatch(revision -> !selector.matches(revision.template().labels()));
    return stranded
        ? Optional.of(
            new Obstacle.Hold(
                held(
                    "would not select the pods that its partition keeps on the old template",
                    "Set the partition to 0, or revert.")))
        : Optional.empty();
  }

  private StatusMessage held(String cause, String advice) {
    return Reason.ImmutableChange.saying(
        "With the new selector, "
            + context.title()
            + " "
            + cause
            + ". Nothing was changed. "
            + advice);
  }
}
