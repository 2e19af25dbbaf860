package dev.refloat.observe;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.observe.snapshot.Budget;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.render.PodTemplate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the disruption budgets over a StatefulSet's pods, and who else they cover. */
record Budgets(Lists lists, Snapshot owners, List<Pod> pods) {
  /** Each is a request. Beyond them, a neighbour counts for the pods that it has. */
  private static final int MOST_NEIGHBOURS = 50;

  /** Empty without the right to list them. */
  Optional<List<Budget>> read(boolean withNeighbours) {
    try {
      return Optional.of(
          lists
              .of(ApiType.BUDGET, "")
              .flatMap(object -> Budget.of(object).stream())
              .filter(budget -> pods.stream().anyMatch(budget::covers))
              .map(budget -> withNeighbours ? budget.with(neighbours(budget)) : budget)
              .toList());
    } catch (ApiException e) {
      if (e.code() != 403) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private Budget.Neighbours neighbours(Budget budget) {
    boolean allRead =
        owners.child().filter(set -> budget.selector().within(set.selector())).isPresent();
    Stream<Pod> covered =
        allRead
            ? pods.stream().filter(budget::covers)
            : lists
                .of(ApiType.POD, budget.selector().toString())
                .filter(pod -> !Pod.finished(pod))
                .map(Pod::of);
    Map<Optional<Meta.Owner>, Integer> byController = new LinkedHashMap<>();
    int healthy = 0;
    for (Pod pod :
        (Iterable<Pod>) covered.filter(each -> owners.ordinal(each.name()).isEmpty())::iterator) {
      byController.merge(pod.meta().controller(), pod.meta().deleting() ? 0 : 1, Integer::sum);
      healthy += pod.ready() && !pod.meta().deleting() ? 1 : 0;
    }
    boolean few = byController.size() <= MOST_NEIGHBOURS;
    int wanted =
        byController.entrySet().stream()
            .mapToInt(
                group ->
                    Math.max(
                        group.getValue(),
                        group
                            .getKey()
                            .filter(any -> few)
                            .map(controller -> scale(controller, budget))
                            .orElse(0)))
            .sum();
    return new Budget.Neighbours(wanted, healthy);
  }

  /**
   * A neighbour that is short of a pod must not make the budget look like one that never allows.
   */
  private int scale(Meta.Owner controller, Budget budget) {
    Optional<ApiType> type =
        switch (controller.kind()) {
          case "StatefulSet" -> Optional.of(ApiType.child(Kind.STATEFUL_SET));
          case "ReplicaSet" -> Optional.of(ApiType.REPLICA_SET);
          default -> Optional.empty();
        };
    return type.flatMap(
            known -> lists.api().findMatching(known, owners.namespace(), controller.name(), ""))
        .filter(
            object ->
                budget.selector().matches(new PodTemplate(object.at("/spec/template")).labels()))
        .map(object -> object.at("/spec/replicas").asInt())
        .orElse(0);
  }
}
