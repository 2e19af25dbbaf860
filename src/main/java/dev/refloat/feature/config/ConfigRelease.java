package dev.refloat.feature.config;

import dev.refloat.api.ConfigTracking;
import dev.refloat.api.CopyName;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Text;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.apply.OutOfReach;
import dev.refloat.workload.ConfigMap;
import dev.refloat.workload.render.ConfigReferences;
import dev.refloat.workload.render.PodTemplate;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** How far an edit of the ConfigMaps is on its way into the template. */
record ConfigRelease(RolloutContext context, ConfigObjects found, WantedCopies wanted) {
  /** An edit waits until neither a ConfigMap nor the resource has changed for this long. */
  static final Duration QUIET = Duration.ofSeconds(10);

  /** Edits that never stop, as an autoscaler's, must not keep it waiting for ever. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

  /** Empty if no ConfigMap was read, or Refloat's own fields cannot be followed. */
  static Optional<ConfigRelease> of(RolloutContext context) {
    Snapshot snapshot = context.snapshot();
    return snapshot
        .facts()
        .ofFeatures()
        .get(ConfigObjects.class)
        .filter(any -> context.ifResource().filter(desired -> !desired.unusable()).isPresent())
        .map(
            found ->
                new ConfigRelease(
                    context,
                    found,
                    new WantedCopies(context.workload(), snapshot.child(), found.sources())));
  }

  /** Whether the ConfigMaps call for other copies than the template has. */
  boolean isDue() {
    return !found.forbidden() && !wanted.changed().isEmpty();
  }

  /** Whether an edit is due, and may yet be followed by a related one. */
  boolean waitsForQuiet() {
    if (!isDue()
        || context.snapshot().replicas().isEmpty()
        || wanted.isNoRelease(wanted.template())) {
      return false;
    }
    // A first copy is made at once: what came with it was the edit of the resource.
    ConfigTracking.Due due = due();
    return wanted.changed().stream().anyMatch(wanted.inForce()::containsKey)
        && context.now().isBefore(Instant.parse(due.since()).plus(QUIET))
        && context.now().isBefore(Instant.parse(due.began()).plus(LONGEST_WAIT));
  }

  /** The copy to create now: that of an edit, or one that somebody has deleted. */
  Optional<Action.Write> creation(String source) {
    boolean heldBack =
        wanted.changed().contains(source) && (waitsForQuiet() || wanted.hold().isPresent());
    if (found.forbidden() || heldBack || context.desired().suspended()) {
      return Optional.empty();
    }
    return wanted
        .contentOf(source)
        .filter(map -> map.beyondLimits().isEmpty())
        .flatMap(
            map -> {
              String name = CopyName.of(context.workload(), source, map.digest());
              return map.content()
                  .filter(
                      any ->
                          name.equals(wanted.bySource().get(source))
                              && !found.copies().containsKey(name))
                  .map(content -> Copies.of(context.workload()).create(name, content));
            });
  }

  /** Whether status is to name the wanted copies from this pass on. */
  boolean begins() {
    return isDue()
        && hold().isEmpty()
        && !waitsForQuiet()
        && found.copies().keySet().containsAll(wanted.bySource().values());
  }

  /** Why no release can begin until a person acts. */
  Optional<StatusMessage> hold() {
    if (found.forbidden()) {
      return Optional.of(
              Reason.Forbidden.saying(
                  "Refloat may not read ConfigMaps, which spec.rollout.configMaps of "
                      + context.title()
                      + " needs. Nothing was changed. Set the chart's config.enabled to true."))
          .filter(any -> !context.options().rollout().configMaps().isEmpty());
    }
    if (context.desired().suspended()) {
      return Optional.of(OutOfReach.suspended(context).status()).filter(any -> isDue());
    }
    return wanted
        .hold()
        .or(
            () ->
                wanted.bySource().values().stream()
                    .flatMap(copy -> holdOf(copy).stream())
                    .findFirst());
  }

  private Optional<StatusMessage> holdOf(String copy) {
    String source = CopyName.sourceOf(copy);
    Optional<Answer.Refused> refusal = creation(source).flatMap(context::refusal);
    if (refusal.isPresent()) {
      return Optional.of(
          Reason.ConfigHeld.saying(
              "ConfigMap "
                  + source
                  + " cannot be copied for "
                  + context.title()
                  + ": "
                  + refusal.get().words()
                  + ". Nothing was changed. "
                  + (refusal.get().lacksRight()
                      ? "Set the chart's config.enabled to true."
                      : "Remove the cause; Refloat keeps trying.")));
    }
    // A missing copy of a source that exists is about to be created.
    boolean comes =
        !found.copies().containsKey(copy)
            && wanted
                .contentOf(source)
                .filter(map -> CopyName.of(context.workload(), source, map.digest()).equals(copy))
                .isPresent();
    return comes
        ? Optional.empty()
        : damageOf(copy)
            .map(words -> Reason.ConfigHeld.saying(context.title() + " needs " + words));
  }

  /** What is wrong with the copies that a template names, each to follow "needs". */
  Stream<String> damageIn(PodTemplate template) {
    return new ConfigReferences(template)
        .copies().stream().flatMap(copy -> damageOf(copy).stream());
  }

  /**
   * Refloat does not replace a copy that has other content. An admission webhook may have changed
   * it, and would do so again.
   */
  private Optional<String> damageOf(String name) {
    ConfigMap copy = found.copies().get(name);
    String source = CopyName.sourceOf(name);
    if (found.forbidden()) {
      return Optional.empty();
    }
    if (copy == null) {
      return Optional.of(
          "the copy "
              + name
              + ", which was deleted. To have it made again, give ConfigMap "
              + source
              + " the content that it had then.");
    }
    // A template that was taken from another workload names that one's copies.
    boolean own = context.options().rollout().configMaps().contains(source);
    if (own && !CopyName.of(context.workload(), source, copy.digest()).equals(name)) {
      return Optional.of(
          "the copy "
              + name
              + ", which has other content than Refloat gave it. Delete it: kubectl -n "
              + context.snapshot().namespace()
              + " delete configmap "
              + name);
    }
    return Optional.empty();
  }

  /** What status says while an edit is due, and nothing holds it. */
  StatusMessage status() {
    String edited = ConfigReferences.title("ConfigMap", wanted.changed());
    return Reason.ConfigChanged.saying(
        waitsForQuiet()
            ? "An edit of "
                + edited
                + " will be released to "
                + context.title()
                + " once "
                + QUIET.toSeconds()
                + " s have passed with no further edit."
            : "Copying " + edited + " for " + context.title() + ".");
  }

  /** Empty once the field is unset and no copy is left. */
  Optional<ConfigTracking> tracking() {
    int edits = context.workload().config().edits();
    if (begins()) {
      return Optional.of(new ConfigTracking(wanted.bySource(), edits + 1, null));
    }
    boolean over = context.options().rollout().configMaps().isEmpty() && found.copies().isEmpty();
    return over
        ? Optional.empty()
        : Optional.of(
            new ConfigTracking(
                wanted.inForce(), edits, isDue() && !isHeldBySources() ? due() : null));
  }

  /** The wait starts anew after such a hold, since what ends it may be one of several edits. */
  private boolean isHeldBySources() {
    return wanted.hold().isPresent();
  }

  private ConfigTracking.Due due() {
    ConfigTracking.Due last = context.workload().config().due();
    String digest =
        Text.digest(
            wanted.bySource().toString(), Long.toString(context.workload().meta().generation()));
    String now = context.now().toString();
    if (last == null) {
      return new ConfigTracking.Due(digest, now, now);
    }
    return last.digest().equals(digest) ? last : new ConfigTracking.Due(digest, now, last.began());
  }
}
