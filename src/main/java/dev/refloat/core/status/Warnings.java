package dev.refloat.core.status;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Tracking;
import dev.refloat.api.Warning;
import dev.refloat.api.Workload;
import dev.refloat.core.DesiredState;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.rollout.MaxUnavailableSupport;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What deserves attention but blocks nothing. Derived anew in each pass, so it clears by itself.
 */
public final class Warnings {
  private static final int MOST_DROPPED_FIELDS = 10;

  private static final String MAX_UNAVAILABLE = "spec.updateStrategy.rollingUpdate.maxUnavailable";

  private Warnings() {}

  /** With what status is about to remember. */
  public static List<Warning> of(RolloutContext context, Tracking tracking) {
    Workload workload = context.workload();
    Snapshot snapshot = context.snapshot();
    DesiredState desired = context.desired();
    List<Warning> warnings = new ArrayList<>();
    Optional.ofNullable(tracking.edit())
        .ifPresent(edit -> warnings.add(Warning.Cause.EditUndone.saying(edit.words())));
    if (desired.suspended()) {
      warnings.add(
          Warning.Cause.Suspended.saying(
              "Refloat changes nothing of "
                  + snapshot.title()
                  + ", not even its owner, while it or its resource has the annotation "
                  + Keys.SUSPEND
                  + (snapshot.kind() == Kind.DEPLOYMENT && !workload.meta().flagged(Keys.SUSPEND)
                      ? ". A rollout undo would remove it from the Deployment, so annotate the"
                          + " resource first."
                      : ". " + context.toResume())));
    }
    if (snapshot.record().filter(record -> record.plan().resumesRollout()).isPresent()) {
      warnings.add(rolloutResumes(snapshot));
    }
    snapshot
        .child()
        .filter(desired::owns)
        .ifPresent(
            child -> {
              if (!desired.drift(child).any()) {
                dropped(context, child).forEach(warnings::add);
                child
                    .keptEdit()
                    .ifPresent(
                        edit ->
                            warnings.add(
                                Warning.Cause.EditKept.saying(EditWords.kept(child, edit))));
              }
              warnings.addAll(DeadlockWarnings.of(snapshot, child));
              context
                  .features()
                  .all(Reports.class)
                  .forEach(feature -> feature.warnings(context, child).forEach(warnings::add));
            });
    return warnings;
  }

  public static Warning rolloutResumes(Snapshot snapshot) {
    return Warning.Cause.RolloutResumes.saying(
        "Under Parallel the pending rollout of "
            + snapshot.title()
            + " may move on although a pod is not available, and may take healthy pods down as far"
            + " as maxUnavailable allows. Pause it, or raise the partition, to stop it.");
  }

  public static Stream<Warning> dropped(RolloutContext context, Child child) {
    Optional<StatefulSet> set = child.asStatefulSet();
    return Stream.concat(
            child.droppedFields().stream(),
            Stream.of(MAX_UNAVAILABLE)
                .filter(
                    any ->
                        set.filter(
                                live -> MaxUnavailableSupport.ignoresMaxUnavailable(context, live))
                            .isPresent()))
        .filter(
            field ->
                !field.equals(MAX_UNAVAILABLE)
                    || set.filter(live -> MaxUnavailableSupport.rollsInBatches(context, live))
                        .isEmpty())
        .limit(MOST_DROPPED_FIELDS)
        .map(field -> dropped(context.snapshot(), child, field));
  }

  private static Warning dropped(Snapshot snapshot, Child child, String field) {
    String cure =
        child instanceof StatefulSet set && set.parallel()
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
}
