package dev.refloat.plan.storage.migration;

import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Decision;
import java.util.List;
import java.util.Optional;

/**
 * Ends a move whose namespace is being deleted. No pod can start there any more, so the finalizers
 * go at once: a held pod would keep the namespace for ever, and Refloat's role may go with it. No
 * volume is written, since a claim that looks safe is about to go.
 */
public final class NamespaceDeletion {
  private NamespaceDeletion() {}

  /** Comes before a recreate, which could never end there. */
  public static Optional<Decision> endMove(PlanInput input) {
    Site site = new Site(input, Optional.empty());
    return site.storage()
        .record()
        .filter(any -> site.storage().namespaceDeleting())
        .map(
            record ->
                site.storage().pods().stream()
                    .filter(Pod::held)
                    .findFirst()
                    .map(pod -> site.lift(pod, List.of()))
                    .or(() -> site.release(record))
                    .orElseGet(() -> site.await("it ends here, as the namespace is being deleted"))
                    .decision());
  }
}
