package dev.refloat.plan;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Warning;
import dev.refloat.api.Workload;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.render.DroppedFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What deserves attention but blocks nothing. Derived anew in each pass, so it clears by itself.
 */
public final class Warnings {
  private static final int MOST_DROPPED_FIELDS = 10;

  private static final String MAX_UNAVAILABLE = "spec" + Batches.FIELD.replace('/', '.');

  private Warnings() {}

  public static List<Warning> of(Situation situation, Workload workload) {
    Snapshot snapshot = situation.snapshot();
    Intent intent = Intent.of(workload, snapshot);
    List<Warning> warnings = new ArrayList<>();
    if (intent.suspended()) {
      warnings.add(
          Warning.Cause.Suspended.saying(
              "Refloat changes nothing of "
                  + snapshot.title()
                  + ", not even its owner, while the resource or the child has the annotation "
                  + Keys.SUSPEND
                  + (snapshot.kind() == Kind.DEPLOYMENT && !workload.meta().flagged(Keys.SUSPEND)
                      ? ". kubectl rollout undo would remove it from the child: annotate the"
                          + " resource first."
                      : ". Remove it to go on.")));
    }
    if (snapshot.record().filter(record -> record.plan().resumesRollout()).isPresent()) {
      warnings.add(rolloutResumes(snapshot));
    }
    snapshot
        .child()
        .filter(intent::owns)
        .ifPresent(
            child -> {
              if (!intent.drift(child).any()) {
                dropped(snapshot, child).forEach(warnings::add);
              }
              warnings.addAll(DeadlockWarnings.of(snapshot, child));
              warnings.addAll(ClaimWarnings.of(situation, child));
              podsOutdated(situation, child)
                  .filter(warning -> child.kind() == Kind.STATEFUL_SET)
                  .ifPresent(warnings::add);
            });
    return warnings;
  }

  static Warning rolloutResumes(Snapshot snapshot) {
    return Warning.Cause.RolloutResumes.saying(
        "Under Parallel the pending rollout of "
            + snapshot.title()
            + " moves on although a pod is not available, and may take healthy pods down. Raise the"
            + " partition to stop it.");
  }

  static Stream<Warning> dropped(Snapshot snapshot, Child child) {
    return DroppedFields.of(child.lastApplied(), child.object()).stream()
        .filter(field -> !field.equals(MAX_UNAVAILABLE) || Batches.allowance(child).isEmpty())
        .limit(MOST_DROPPED_FIELDS)
        .map(field -> dropped(snapshot, child, field));
  }

  private static Warning dropped(Snapshot snapshot, Child child, String field) {
    String cure =
        child.parallel()
            ? "Give it a number or a percentage."
            : "OrderedReady brings pods back only one by one; set podManagementPolicy to Parallel,"
                + " and Refloat honours the field.";
    String advice =
        field.equals(MAX_UNAVAILABLE)
            ? ", so pods roll one at a time. " + cure
            : ", so it has no effect. Turn on its feature gate, or remove the field.";
    return Warning.Cause.FieldDropped.saying(
        "The server dropped " + field + " from " + snapshot.title() + advice);
  }

  private static Optional<Warning> podsOutdated(Situation situation, Child set) {
    List<String> pods =
        new Replacement(situation, set).leftAlone().stream().map(Pod::name).toList();
    return pods.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Warning.Cause.PodsOutdated.saying(
                "The pods "
                    + pods
                    + " of "
                    + situation.title()
                    + " keep their old Service or claims, and are not going to be replaced. Delete"
                    + " them when it suits."));
  }
}
