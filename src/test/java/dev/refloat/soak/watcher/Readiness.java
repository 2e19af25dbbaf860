package dev.refloat.soak.watcher;

import java.util.Optional;
import java.util.stream.IntStream;

/** What Ready promises. Nothing in a soak harms a pod, so the promise must hold until an edit. */
final class Readiness {
  private Readiness() {}

  static Optional<String> shortfall(Workload workload) {
    Wish wish = workload.latest();
    if (!workload.childServes(wish)) {
      return Optional.of("Ready, but the child is not as the resource asks");
    }
    if (workload.isSet()) {
      return IntStream.range(0, wish.replicas())
          .filter(ordinal -> !arrived(workload, ordinal))
          .mapToObj(ordinal -> "Ready, but pod " + ordinal + " is missing, unready or outdated")
          .findFirst();
    }
    long arrived = workload.healthyPods().filter(pod -> pod.shape().equals(wish.shape())).count();
    return arrived >= wish.replicas()
        ? Optional.empty()
        : Optional.of("Ready with %d of %d pods".formatted(arrived, wish.replicas()));
  }

  private static boolean arrived(Workload set, int ordinal) {
    Wish wish = set.latest();
    return set.pod(ordinal)
        .filter(Pod::healthy)
        .filter(pod -> !wish.rolls(ordinal) || pod.shape().equals(wish.shape()))
        .isPresent();
  }
}
