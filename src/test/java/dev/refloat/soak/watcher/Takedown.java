package dev.refloat.soak.watcher;

import java.util.Optional;
import java.util.stream.IntStream;

/** The end of a healthy pod. The workload is as it was just before. */
record Takedown(Workload workload, Pod pod) {

  Optional<String> lackOfCause() {
    boolean outdated =
        workload.inPlay.stream()
            .anyMatch(wish -> !wish.refused() && !wish.shape().equals(pod.shape()));
    boolean caused =
        workload.isSet()
            ? scalesDown()
                || (outdated
                    && workload.inPlay.stream().anyMatch(wish -> wish.rolls(pod.ordinal())))
            : scalesDown() || outdated;
    return caused
        ? Optional.empty()
        : Optional.of("healthy pod " + pod.name() + " was deleted, and no spec asks for that");
  }

  /** Whoever takes the pod, unless it is for a scale-down. */
  boolean budgetApplies() {
    return !scalesDown();
  }

  Optional<String> excess() {
    int allowed = workload.inPlay.stream().mapToInt(Wish::maxUnavailable).max().orElseThrow();
    long healthy =
        workload.isSet()
            ? IntStream.range(0, fewestReplicas())
                .filter(ordinal -> workload.pod(ordinal).filter(Pod::healthy).isPresent())
                .count()
            : workload.healthyPods().count();
    long down = fewestReplicas() - healthy + 1;
    return down <= allowed
        ? Optional.empty()
        : Optional.of(
            "with %s, %d pods are down and %d may be".formatted(pod.name(), down, allowed));
  }

  private boolean scalesDown() {
    return workload.isSet()
        ? pod.ordinal() >= fewestReplicas()
        : IntStream.range(1, workload.inPlay.size())
            .anyMatch(
                i -> workload.inPlay.get(i).replicas() < workload.inPlay.get(i - 1).replicas());
  }

  private int fewestReplicas() {
    return workload.inPlay.stream().mapToInt(Wish::replicas).min().orElseThrow();
  }
}
