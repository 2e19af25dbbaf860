package dev.refloat.plan.step;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Revision;
import dev.refloat.observe.snapshot.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a child owns directly: a StatefulSet's pods and revisions, or a Deployment's ReplicaSets.
 */
public record Dependents(List<Meta> pods, List<Meta> history) {

  /** All that could be the child's, to be narrowed by owner. The largest ReplicaSet comes first. */
  public static Dependents candidates(Snapshot snapshot) {
    List<Meta> pods =
        snapshot.pods().stream()
            .map(Pod::meta)
            .filter(
                pod ->
                    snapshot.kind() == Kind.STATEFUL_SET
                        && snapshot.ordinal(pod.name()).isPresent())
            .toList();
    return new Dependents(
        pods,
        snapshot.history().stream()
            .sorted(Comparator.comparingInt(Revision::replicas).reversed())
            .map(Revision::meta)
            .toList());
  }

  public Dependents where(Predicate<Meta> condition) {
    return new Dependents(
        pods.stream().filter(condition).toList(), history.stream().filter(condition).toList());
  }

  public boolean isEmpty() {
    return pods.isEmpty() && history.isEmpty();
  }

  public Optional<Meta> first() {
    return Stream.concat(pods.stream(), history.stream()).findFirst();
  }
}
