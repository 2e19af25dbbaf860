package dev.refloat.feature.rollback;

import dev.refloat.api.CopyName;
import dev.refloat.api.Message;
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
    Message wait = now.words();
    if (topic == Reason.Topic.TRIAL_POD) {
      return Reason.RolledBack.saying(
              new Message(
                  note.get().cause()
                      + " The pods have not gone back yet, since the last good template cannot"
                      + " start: "
                      + wait.cause()
                      + ".",
                  wait.wayOut()))
          .blockedAs(now);
    }
    boolean stillFails = stillFails(context, note.get(), now);
    Optional<Message> stayed =
        stillFails ? configThatStayed(context, note.get(), wait) : Optional.empty();
    if (stayed.isPresent()) {
      return Reason.RolledBack.saying(stayed.get()).blockedAs(now);
    }
    Message words = of(context, note.get()).words();
    if (CurrentStages.of(context)
        .filter(stages -> stages.rollout().change().leavesRest())
        .isPresent()) {
      words =
          words.and(
              new Message(
                  "No further pod goes or moves for the rest of the edit.",
                  "Revert all of the edit, or try it again: " + context.command("retry")));
    }
    words =
        stillFails
            ? words
                .and(new Message("It still fails: " + wait.cause() + ".", ""))
                .withWayOut(wait.wayOut())
            : withWait(words, now);
    return Reason.RolledBack.saying(words).blockedAs(now);
  }

  /**
   * Adds what the rollback waits for. The way out of that matters more than that of the release.
   */
  private static Message withWait(Message rolledBack, StatusMessage now) {
    Message wait = now.words();
    Reason.Topic topic = now.reason().topic();
    boolean isTrouble =
        topic.isAPod()
            || now.blocker().filter(rule -> wait.quotes(Message.of(rule.message()))).isPresent();
    Message words =
        isTrouble && !rolledBack.quotes(wait)
            ? rolledBack.and(new Message("It is not Ready yet: " + wait.cause() + ".", ""))
            : rolledBack;
    if (topic == Reason.Topic.FAILING_POD) {
      // That pod is on its way out, and needs nobody.
      return words;
    }
    boolean needsSomebody = now.promotable() || (isTrouble && !wait.wayOut().isEmpty());
    return needsSomebody ? words.withWayOut(wait.wayOut()) : words;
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
  private static Optional<Message> configThatStayed(
      RolloutContext context, Fallback note, Message wait) {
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
    // The names come last, since a long message loses its middle.
    return Optional.of(
            new Message(
                context.title()
                    + " was returned to its last good template, and still fails: "
                    + wait.cause()
                    + ". Its pods read "
                    + String.join(" and ", stayed)
                    + ", which did not go back.",
                "Revert any edit there."))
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
        new Message(
            note.cause()
                + " The "
                + context.snapshot().kind().nativeKind()
                + " has its last good template"
                + (config.isEmpty() ? "" : " and config")
                + " again.",
            "Correct "
                + (config.isEmpty() ? "" : edited + " or ")
                + "spec.template, or try this release again: "
                + context.command("retry")));
  }
}
