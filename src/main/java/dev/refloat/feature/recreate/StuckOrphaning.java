package dev.refloat.feature.recreate;

import dev.refloat.api.EventReason;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Outcome;
import dev.refloat.core.Persist;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Wait;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.RecreateRecord;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Ends an orphaning delete that the garbage collector does not finish. A recreate makes two: of the
 * old child, and of its record.
 *
 * <p>A collector that missed the replacement of a pod tries to orphan the earlier pod of that name
 * for ever, and the users of a managed cluster cannot restart it. The finalizer is that of
 * Refloat's own delete, and protects nothing once all that the object owns has another owner.
 */
final class StuckOrphaning {
  private static final Duration LONGEST = Duration.ofMinutes(1);

  private StuckOrphaning() {}

  /** Empty while the collector still has time, or if another finalizer keeps the object too. */
  static Optional<Outcome> end(
      RolloutContext context, RecreateRecord record, ApiType type, Meta deleted) {
    if (!deleted.finalizers().equals(List.of("orphan"))
        || context.now().isBefore(deleted.deletion().orElseThrow().plus(LONGEST))) {
      return Optional.empty();
    }
    String what =
        type.equals(ApiType.REVISION)
            ? "ControllerRevision " + deleted.name()
            : "the old " + context.title();
    Optional<List<String>> exposed = SoleDependents.found(context.snapshot());
    if (exposed.filter(List::isEmpty).isPresent()) {
      return Optional.of(
          RecreateOutcomes.take(
              context,
              record,
              RecreateWrites.finishOrphaning(type, deleted),
              EventReason.OrphaningFinished.saying(
                  "Removed the finalizer orphan from "
                      + what
                      + ", since the garbage collector did not.")));
    }
    StatusMessage stalled =
        Reason.ChildProtected.saying(
            "The recreate of "
                + context.title()
                + " has waited over a minute for Kubernetes' garbage collector."
                + exposed
                    .map(
                        names ->
                            " Remove "
                                + what
                                + " from the ownerReferences of these, which would else go with it:"
                                + " "
                                + String.join(", ", names)
                                + ".")
                    .orElse(""));
    // The namespace is listed only once status says Stalled.
    return Optional.of(exposed.isPresent() ? new Wait(stalled) : new Persist(stalled));
  }
}
