package dev.refloat.core.status;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.PastRelease;
import dev.refloat.api.PastRelease.Outcome;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.StageTracking;
import dev.refloat.api.Text;
import dev.refloat.api.Workload;
import dev.refloat.core.DesiredState;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Fallback;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code status.history}, newest first. A release starts when the StatefulSet or Deployment
 * has a new template, and ends when that has proved itself, is taken back, or gives way to another.
 * Nothing is decided by it.
 */
public final class ReleaseHistory {
  private static final int MOST_RELEASES = 10;
  private static final int LONGEST_CAUSE = 300;
  private static final String CHANGE_CAUSE = "kubernetes.io/change-cause";

  private final RolloutContext context;
  private final Workload workload;
  private final List<PastRelease> releases;

  private ReleaseHistory(RolloutContext context) {
    this.context = context;
    this.workload = context.workload();
    this.releases = new ArrayList<>(workload.status().history());
  }

  /** With what this pass has seen. */
  public static List<PastRelease> of(RolloutContext context) {
    ReleaseHistory history = new ReleaseHistory(context);
    history.noteApproval();
    DesiredState desired = context.desired();
    if (desired.rolledBack().isPresent()) {
      history.noteRollback(desired.rolledBack().get());
    } else {
      // In a recreate and at zero, the set may have an old template that nobody has asked for.
      context
          .snapshot()
          .child()
          .filter(
              child ->
                  desired.owns(child)
                      && child.observed()
                      && child.meta().annotation(Keys.INTERIM).isEmpty()
                      && child.lastApplied().template().equals(desired.asked().template()))
          .ifPresent(history::noteProgress);
    }
    return history.releases.stream().limit(MOST_RELEASES).toList();
  }

  private void noteApproval() {
    RolloutStatus last = workload.status().rollout();
    if (!isUnderWay()
        || last == null
        || last.step() == null
        || last.approval() == null
        || !isApproved(last.approval())) {
      return;
    }
    PastRelease newest = releases.get(0);
    int step = last.step();
    if (newest.approvals().stream().noneMatch(known -> known.step() == step)) {
      releases.set(
          0,
          newest.with(
              Stream.concat(
                      newest.approvals().stream(),
                      Stream.of(new PastRelease.Approval(step, null, now())))
                  .toList()));
    }
  }

  /** By {@code promote}, or by {@code promote --full}. */
  private boolean isApproved(String approval) {
    String given = workload.meta().annotation(Keys.APPROVED).orElse("");
    StageTracking stages = workload.status().tracking().stages();
    return given.equals(approval)
        || (workload.kind() == Kind.DEPLOYMENT
            && stages != null
            && given.equals(stages.id() + "/all"))
        || context
            .snapshot()
            .child()
            .flatMap(Child::asStatefulSet)
            .flatMap(StatefulSet::promotion)
            .isPresent();
  }

  /** A release that had succeeded can be aborted too, if it crashed in its first minute. */
  private void noteRollback(Fallback note) {
    boolean takesItBack =
        !releases.isEmpty()
            && !wasTakenBack(releases.get(0))
            && !releases.get(0).template().equals(note.template().digest());
    if (takesItBack) {
      releases.set(
          0,
          releases
              .get(0)
              .endedWith(
                  note.isAbort() ? Outcome.Aborted : Outcome.RolledBack, cut(note.cause()), now()));
    }
  }

  private void noteProgress(Child child) {
    Deadline deadline = new Deadline(context, child);
    String template = child.lastApplied().template().digest();
    if (isUnderWay() && !releases.get(0).template().equals(template)) {
      releases.set(0, releases.get(0).endedWith(Outcome.Superseded, null, now()));
    } else if (!isUnderWay() && !startsRelease(template, deadline)) {
      return;
    }
    if (!isUnderWay()) {
      releases.add(0, new PastRelease(null, template, now(), null, null, null, null, List.of()));
    }
    PastRelease newest = releases.get(0);
    // The annotation is often written just after the edit.
    PastRelease named =
        new PastRelease(
            revision(deadline).orElse(newest.revision()),
            template,
            newest.startedAt(),
            null,
            null,
            null,
            cut(workload.meta().annotations().get(CHANGE_CAUSE)),
            newest.approvals());
    releases.set(
        0, deadline.provesTemplate() ? named.endedWith(Outcome.Succeeded, null, now()) : named);
  }

  /** Whether that template is news. The one that Refloat found running, or went back to, is not. */
  private boolean startsRelease(String template, Deadline deadline) {
    if (!releases.isEmpty() && releases.get(0).ended(Outcome.Succeeded)) {
      return !releases.get(0).template().equals(template);
    }
    return workload
        .status()
        .tracking()
        .wayBack()
        .map(good -> !good.asked().equals(template))
        .orElseGet(() -> !releases.isEmpty() || !deadline.provesTemplate());
  }

  /** A Deployment that is held has no ReplicaSet for its new template yet. */
  private Optional<String> revision(Deadline deadline) {
    return Optional.of(deadline.revision())
        .filter(
            name ->
                !name.isEmpty() && !(deadline.child() instanceof Deployment held && held.paused()));
  }

  private boolean isUnderWay() {
    return !releases.isEmpty() && releases.get(0).outcome() == null;
  }

  private static boolean wasTakenBack(PastRelease release) {
    return release.ended(Outcome.RolledBack) || release.ended(Outcome.Aborted);
  }

  private String now() {
    return context.now().truncatedTo(ChronoUnit.SECONDS).toString();
  }

  private static @Nullable String cut(@Nullable String text) {
    return text == null || Text.line(text).isEmpty() ? null : Text.line(text, LONGEST_CAUSE);
  }
}
