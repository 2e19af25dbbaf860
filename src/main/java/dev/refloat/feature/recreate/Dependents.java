package dev.refloat.feature.recreate;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.core.Snapshot;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Revision;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a child owns directly: a StatefulSet's pods and revisions, or a Deployment's ReplicaSets.
 */
public record Dependents(Kind kind, List<Meta> pods, List<Meta> history) {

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
        snapshot.kind(),
        pods,
        snapshot.history().stream()
            .sorted(Comparator.comparingInt(Revision::replicas).reversed())
            .map(Revision::meta)
            .toList());
  }

  public Dependents where(Predicate<Meta> condition) {
    return with(
        pods.stream().filter(condition).toList(), history.stream().filter(condition).toList());
  }

  public Dependents with(List<Meta> somePods, List<Meta> someHistory) {
    return new Dependents(kind, somePods, someHistory);
  }

  public boolean isEmpty() {
    return pods.isEmpty() && history.isEmpty();
  }

  public Optional<Meta> first() {
    return Stream.concat(pods.stream(), history.stream()).findFirst();
  }
}
