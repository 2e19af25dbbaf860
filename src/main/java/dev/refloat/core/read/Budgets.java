package dev.refloat.core.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.core.Snapshot;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Budget;
import dev.refloat.workload.Pod;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.render.PodTemplate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Reads the disruption budgets over a StatefulSet's pods, and who else they cover. */
record Budgets(Api api, Snapshot owners, List<Pod> pods) {

  List<Budget> read(boolean withNeighbours) {
    return new Lists(api, owners.namespace())
        .ofFew(ApiType.BUDGET, "")
        .flatMap(object -> Budget.of(object).stream())
        .filter(budget -> pods.stream().anyMatch(budget::covers))
        .map(budget -> withNeighbours ? budget.with(neighbours(budget)) : budget)
        .toList();
  }

  private Budget.Neighbours neighbours(Budget budget) {
    Predicate<Pod> foreign = pod -> owners.ordinal(pod.name()).isEmpty();
    boolean allRead =
        owners.child().filter(set -> budget.selector().within(set.selector())).isPresent();
    if (allRead && pods.stream().filter(budget::covers).noneMatch(foreign)) {
      return Budget.Neighbours.NONE;
    }

    Lists lists = new Lists(api, owners.namespace());
    Map<String, Integer> scales = scales(lists, budget);
    int wanted = scales.values().stream().mapToInt(Integer::intValue).sum();
    int healthy = 0;
    boolean unscaled = false;
    for (JsonNode object :
        (Iterable<JsonNode>) lists.of(ApiType.POD, budget.selector().toString())::iterator) {
      Pod pod = Pod.of(object);
      boolean scaled = scales.keySet().stream().anyMatch(pod.meta()::ownedBy);
      // Kubernetes looks for the scale of a finished pod too.
      unscaled |= foreign.test(pod) && !scaled && pod.meta().controller().isPresent();
      boolean helper = pod.meta().labels().containsKey(Keys.TASK) && !scaled;
      if (foreign.test(pod) && !helper && !Pod.finished(object) && !pod.meta().deleting()) {
        healthy += pod.ready() ? 1 : 0;
        // Only a budget that names a number of pods expects one that nobody would bring back.
        boolean expected =
            pod.ready() || !pod.meta().owners().isEmpty() || budget.minAvailable().number();
        wanted += expected && !scaled ? 1 : 0;
      }
    }
    return new Budget.Neighbours(wanted, healthy, unscaled);
  }

  /**
   * By UID, the replicas of the other workloads that it covers. One that is short of a pod must not
   * make the budget look like one that never allows. In the gap of a recreate only the record
   * knows.
   */
  private Map<String, Integer> scales(Lists lists, Budget budget) {
    Map<String, Integer> scales = new HashMap<>();
    Set<String> sets = new HashSet<>(Set.of(owners.name()));
    BiConsumer<JsonNode, JsonNode> count =
        (owner, workload) -> {
          if (budget.selector().matches(new PodTemplate(workload.at("/spec/template")).labels())) {
            scales.put(Meta.of(owner).uid(), workload.at("/spec/replicas").asInt());
          }
        };
    lists.of(ApiType.REPLICA_SET, "").forEach(set -> count.accept(set, set));
    lists
        .ofFew(ApiType.REVISION, Keys.RECORD + "=" + Kind.STATEFUL_SET)
        .forEach(
            record ->
                RecreateRecord.ifReadable(record)
                    .map(found -> found.plan().old())
                    .filter(old -> sets.add(Meta.of(old).name()))
                    .ifPresent(old -> count.accept(record, old)));
    lists
        .of(ApiType.child(Kind.STATEFUL_SET), "")
        .filter(set -> sets.add(Meta.of(set).name()))
        .forEach(set -> count.accept(set, set));
    return scales;
  }
}
