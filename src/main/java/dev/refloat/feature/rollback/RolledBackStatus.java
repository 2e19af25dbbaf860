package dev.refloat.feature.rollback;

import dev.refloat.api.CopyName;
import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.DesiredState;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.FailingPod;
import dev.refloat.core.stage.CurrentStages;
import dev.refloat.core.status.Reports;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.ConfigReferences;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.Renderer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A resource that was rolled back says so and why, unless the whole workload is stalled for another
 * cause.
 */
public final class RolledBackStatus implements Reports {
  @Override
  public StatusMessage shown(RolloutContext context, StatusMessage now) {
    Reason.Topic topic = now.reason().topic();
    Optional<Fallback> note = context.ifResource().flatMap(DesiredState::rolledBack);
    if (note.isEmpty() || (now.stalls() && !topic.isAPod())) {
      return now;
    }
    if (topic == Reason.Topic.TRIAL_POD) {
      return Reason.RolledBack.saying(
              note.get().cause()
                  + " Its pods have not gone back yet, since the last good template cannot start. "
                  + now.message())
          .blockedBy(now.blocker());
    }
    boolean leavesRest =
        CurrentStages.of(context)
            .filter(stages -> stages.rollout().change().leavesRest())
            .isPresent();
    StatusMessage rolledBack =
        (leavesRest
                ? of(context, note.get())
                    .followedBy(
                        "No further pod goes or moves for the rest of the edit either; revert that"
                            + " too.")
                : of(context, note.get()))
            .blockedBy(now.blocker());
    Optional<String> stayed =
        stillFails(context, note.get(), now)
            ? configThatStayed(context, note.get())
            : Optional.empty();
    if (stayed.isPresent()) {
      // It comes first, since a long message loses its middle.
      return Reason.RolledBack.saying(stayed.get() + " Now: " + now.message())
          .blockedBy(now.blocker());
    }
    return topic.isAPod() ? rolledBack.followedBy("Now: " + now.message()) : rolledBack;
  }

  /** Whether a pod that has gone back fails too. */
  private static boolean stillFails(RolloutContext context, Fallback note, StatusMessage now) {
    return context
        .snapshot()
        .child()
        .filter(child -> child.observed() && child.lastApplied().template().equals(note.template()))
        .filter(
            child ->
                now.reason() == Reason.CheckFailing
                    || (now.reason().topic().isAPod()
                        && FailingPod.of(context, child)
                            .filter(failing -> hasGoneBack(context, child, failing.pod()))
                            .isPresent()))
        .isPresent();
  }

  private static boolean hasGoneBack(RolloutContext context, Child child, Pod pod) {
    return child instanceof StatefulSet set
        ? set.hasUpdateRevision(pod)
        : !context.snapshot().oldPodsOf(child).contains(pod);
  }

  /** Empty if the pods read nothing but copies, which have gone back with the template. */
  private static Optional<String> configThatStayed(RolloutContext context, Fallback note) {
    ConfigReferences read = new ConfigReferences(note.template());
    List<String> configMaps =
        read.configMaps().stream().filter(name -> !CopyName.isCopy(name)).toList();
    List<String> stayed = new ArrayList<>();
    if (!configMaps.isEmpty()) {
      stayed.add(ConfigReferences.title("ConfigMap", configMaps));
    }
    if (!read.secrets().isEmpty()) {
      stayed.add(ConfigReferences.title("Secret", read.secrets()));
    }
    return Optional.of(
            context.title()
                + " was returned to its last good template, and still fails. Its pods read "
                + String.join(" and ", stayed)
                + ", which did not go back: revert any edit there.")
        .filter(any -> !stayed.isEmpty());
  }

  static StatusMessage of(RolloutContext context, Fallback note) {
    // A good template from before rollout.configMaps reads the source, which has not gone back.
    List<String> direct = new ConfigReferences(note.template()).configMaps();
    List<String> config =
        new ConfigReferences(
                Renderer.render(context.workload(), RefloatSpec.DeletionPolicy.Delete).template())
            .changedSince(note.template()).stream().filter(name -> !direct.contains(name)).toList();
    String edited = ConfigReferences.title("ConfigMap", config);
    return Reason.RolledBack.saying(
        note.cause()
            + (config.isEmpty()
                ? " It has its last good template again. Change spec.template, or "
                : " It has its last good template and config again. Correct "
                    + edited
                    + " or spec.template, or "
                    + (note.aborted() == null ? "change " : ""))
            + (note.aborted() == null
                ? "spec.recovery.retry"
                : "remove the annotation " + Keys.ABORTED)
            + " to try this one again.");
  }
}
