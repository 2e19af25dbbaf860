package dev.refloat.feature.migration;

import dev.refloat.core.Outcome;
import dev.refloat.core.Phase;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.read.NamespaceEnds;
import dev.refloat.workload.Pod;
import java.util.List;
import java.util.Optional;

/**
 * Ends a move whose namespace is being deleted. No pod can start there any more, so the finalizers
 * go at once: a held pod would keep the namespace for ever, and Refloat's role may go with it. No
 * volume is written, since a claim that looks safe is about to go.
 */
public final class NamespaceDeletion implements Phase {
  @Override
  public Optional<Outcome> next(RolloutContext context) {
    DataMover mover = DataMover.ofRecord(context);
    Optional<Pod> toRestore =
        context.snapshot().pods().stream().filter(RestoreHold::isOn).findFirst();
    if (toRestore.isPresent()
        && (mover.storage().namespaceDeleting() || NamespaceEnds.isSo(context.snapshot()))) {
      return Optional.of(mover.lift(toRestore.get(), List.of()).outcome());
    }
    return mover
        .storage()
        .record()
        .filter(any -> mover.storage().namespaceDeleting())
        .map(
            record ->
                mover.storage().pods().stream()
                    .filter(MoveWrites::isHeld)
                    .findFirst()
                    .map(pod -> mover.lift(pod, List.of()))
                    .or(() -> mover.release(record))
                    .orElseGet(() -> mover.await("it ends here, as the namespace is being deleted"))
                    .outcome());
  }
}
