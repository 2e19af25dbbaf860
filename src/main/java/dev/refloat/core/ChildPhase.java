package dev.refloat.core;

import dev.refloat.workload.Child;
import java.util.Optional;

/** A phase that needs both the resource and its StatefulSet or Deployment. */
public interface ChildPhase extends Phase {
  Optional<Outcome> next(RolloutContext context, Child child);

  @Override
  default Optional<Outcome> next(RolloutContext context) {
    return context
        .ifResource()
        .flatMap(any -> context.snapshot().child())
        .flatMap(child -> next(context, child));
  }
}
