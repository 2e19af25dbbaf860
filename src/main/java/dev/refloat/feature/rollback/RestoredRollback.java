package dev.refloat.feature.rollback;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Workload;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Revision;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.PodTemplate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds a rollback whose child is gone, as in a restore from backup. Revisions and ReplicaSets copy
 * their child's annotations, and so its note.
 */
public final class RestoredRollback {
  /** A restore may bring the resource before the revisions of its pods. */
  private static final Duration WAIT_FOR_REVISIONS = Duration.ofSeconds(30);

  private RestoredRollback() {}

  static Optional<Fallback> of(Snapshot snapshot, Workload workload, Manifest rendered) {
    List<Revision> left = snapshot.leftRevisions();
    if (left.isEmpty()) {
      return Optional.empty();
    }
    Revision newest = left.get(left.size() - 1);
    // A ReplicaSet's copy is kept current. A revision's is as old as the revision, so there the
    // template that was tried has the note, and the good one has become the newest again.
    PodTemplate good =
        newest.meta().annotation(Keys.APPLIED).isPresent()
            ? newest.lastApplied(snapshot.kind()).template()
            : newest.template();
    boolean wasGood =
        good.equals(rendered.template())
            || Fallback.notedOn(newest.meta())
                .filter(note -> note.template().equals(rendered.template()))
                .isPresent();
    return Fallback.inForce(newest.meta(), workload, rendered)
        .or(
            () ->
                left.subList(0, left.size() - 1).stream()
                    .filter(any -> snapshot.kind() == Kind.STATEFUL_SET && !wasGood)
                    .flatMap(revision -> Fallback.notedOn(revision.meta()).stream())
                    .filter(
                        note ->
                            note.isInForce(workload, rendered)
                                || (note.isFor(rendered)
                                    && note.cause() == null
                                    && workload.options().autoRollback()))
                    .findFirst()
                    .map(
                        note ->
                            new Fallback(
                                good,
                                note.attempt(),
                                "This template failed before "
                                    + snapshot.title()
                                    + " was restored.",
                                workload.options().retry(),
                                note.aborted())));
  }

  /**
   * Whether a restore has brought back pods but not yet their revisions, which may record a
   * rollback.
   */
  public static boolean mayYetShow(RolloutContext context, Workload workload) {
    Snapshot snapshot = context.snapshot();
    Set<String> back =
        snapshot.history().stream()
            .map(revision -> revision.meta().name())
            .collect(Collectors.toSet());
    return workload.options().autoRollback()
        && context.now().isBefore(workload.meta().created().plus(WAIT_FOR_REVISIONS))
        && snapshot.pods().stream()
            .filter(pod -> pod.meta().controller().isEmpty())
            .flatMap(pod -> revisionOf(snapshot, pod).stream())
            .anyMatch(revision -> !back.contains(revision));
  }

  private static Optional<String> revisionOf(Snapshot snapshot, Pod pod) {
    return snapshot.kind() == Kind.STATEFUL_SET
        ? Optional.of(pod.revision()).filter(name -> !name.isEmpty())
        : Optional.ofNullable(pod.meta().labels().get("pod-template-hash"))
            .map(hash -> snapshot.name() + "-" + hash);
  }
}
