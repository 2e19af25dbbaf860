package dev.refloat.soak.watcher;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Follows a fleet write by write and makes each {@link Check} that is due. An object belongs to the
 * workload that its label app names, or else its own name up to the first dot.
 */
public final class Watcher {
  public record Violation(Check check, String workload, String words) {
    @Override
    public String toString() {
      return check + " " + workload + ": " + words;
    }
  }

  /** The name of every controller that selects a workload's pods or ReplicaSets too. */
  public static final String NEIGHBOUR = "neighbour";

  private final Consumer<String> trace;
  private final Map<String, Workload> workloads = new TreeMap<>();
  private final Map<String, Workload> byObject = new HashMap<>();
  private final Map<Check, Integer> checks = new EnumMap<>(Check.class);
  private final Set<Violation> violations = new LinkedHashSet<>();
  private final Map<String, Takedown> takedownsByUid = new HashMap<>();
  private final Set<String> uidsDeletedByOperator = new HashSet<>();

  public Watcher(Consumer<String> trace) {
    this.trace = trace;
  }

  synchronized void stored(String plural, JsonNode object) {
    String name = object.at("/metadata/name").asText();
    Workload workload =
        workloads.computeIfAbsent(
            object.at("/metadata/labels/app").asText(name.replaceFirst("\\..*", "")),
            Workload::new);
    byObject.put(plural + "/" + name, workload);
    trace.accept(workload.name + " " + Trace.of(plural, object));
    switch (plural) {
      case "managedstatefulsets", "manageddeployments" -> workload.setResource(object);
      case "statefulsets", "deployments" -> workload.setChild(object);
      case "controllerrevisions" -> workload.hasRecord |= name.endsWith(".refloat");
      case "pods" -> storePod(workload, name, object);
      case "persistentvolumeclaims" -> storeClaim(workload, name, object);
      default -> {}
    }
    if (Set.of("pods", "replicasets").contains(plural) && !name.startsWith(NEIGHBOUR)) {
      judge(
          Check.NOT_ADOPTED,
          workload,
          Optional.of("a neighbour has adopted " + name)
              .filter(
                  any ->
                      object
                          .at("/metadata/ownerReferences")
                          .findValuesAsText("name")
                          .contains(NEIGHBOUR)));
    }
    afterWrite(workload);
  }

  synchronized void removed(String plural, String name) {
    Workload workload = byObject.remove(plural + "/" + name);
    if (workload == null) {
      return;
    }
    trace.accept(workload.name + " " + plural + "/" + name + " REMOVED");
    switch (plural) {
      case "statefulsets", "deployments" -> workload.child = MissingNode.getInstance();
      case "controllerrevisions" -> workload.hasRecord &= !name.endsWith(".refloat");
      case "pods" -> {
        ends(workload, workload.pods.get(name));
        workload.pods.remove(name);
      }
      case "persistentvolumeclaims" -> judge(Check.CLAIM_KEPT, workload, lost(name));
      default -> {}
    }
    afterWrite(workload);
  }

  synchronized void wentBlind(String why) {
    judge(Check.SIGHT, new Workload("watcher"), Optional.of(why));
  }

  private void storePod(Workload workload, String name, JsonNode object) {
    Pod before = workload.pods.get(name);
    Pod after = new Pod(object, before == null ? Shape.ofPod(object) : before.shape());
    if (before != null && after.terminating()) {
      ends(workload, before);
    }
    if (before == null && workload.lostInGap.containsKey(name)) {
      judge(Check.NEVER_BACK, workload, wentBack(workload, workload.lostInGap.remove(name), after));
    }
    workload.pods.put(name, after);
  }

  /** Below a partition Kubernetes itself sends a pod back. */
  private static Optional<String> wentBack(Workload workload, Pod lost, Pod returned) {
    String image = returned.shape().image();
    boolean fine =
        image.equals(lost.shape().image())
            || workload.inPlay.stream()
                .anyMatch(
                    wish ->
                        wish.shape().image().equals(image) || wish.partition() > lost.ordinal());
    return fine
        ? Optional.empty()
        : Optional.of(
            "pod " + lost.name() + " had " + lost.shape().image() + " and returned on " + image);
  }

  private void ends(Workload workload, Pod pod) {
    Pod lost = workload.lostInGap.get(pod.name());
    if (pod.healthy() && (lost == null || !lost.uid().equals(pod.uid()))) {
      Takedown takedown = new Takedown(workload, pod);
      takedownsByUid.put(pod.uid(), takedown);
      judge(Check.CAUSE, workload, takedown.lackOfCause());
      if (takedown.budgetApplies()) {
        judge(Check.BUDGET, workload, takedown.excess());
      }
    }
  }

  private void storeClaim(Workload workload, String name, JsonNode claim) {
    JsonNode before = workload.claims.put(name, claim);
    boolean kept =
        !claim.path("metadata").has("deletionTimestamp")
            && (before == null || before.at("/metadata/uid").equals(claim.at("/metadata/uid")));
    judge(Check.CLAIM_KEPT, workload, kept ? Optional.empty() : lost(name));
  }

  private static Optional<String> lost(String claim) {
    return Optional.of("claim " + claim + " was deleted");
  }

  private void afterWrite(Workload workload) {
    if (!workload.inPlay.isEmpty()) {
      if (workload.is("Ready")) {
        judge(Check.TRUE_READY, workload, Readiness.shortfall(workload));
      }
      workload.forgetSupersededWishes();
    }
  }

  private void judge(Check check, Workload workload, Optional<String> problem) {
    checks.merge(check, 1, Integer::sum);
    problem
        .map(words -> new Violation(check, workload.name, words))
        .filter(violations::add)
        .ifPresent(violation -> trace.accept(workload.name + " VIOLATION " + violation));
  }

  /** The store does not say who deleted a pod, so whoever sees the operator's requests must. */
  public synchronized void operatorDeleted(String podUid) {
    uidsDeletedByOperator.add(podUid);
  }

  public synchronized boolean inGap(String name) {
    return workloads.get(name).inGap();
  }

  /** Whether the operator has answered that generation, and the pod that was lost has gone. */
  public synchronized boolean answeredInGap(String name, long generation) {
    Workload workload = workloads.get(name);
    return workload.observedGeneration() >= generation
        && workload.pods.values().stream()
            .noneMatch(pod -> workload.inGap() && workload.lostInGap.containsKey(pod.name()));
  }

  /** A set's highest pod. The caller is to delete it, and its end is no takedown. */
  public synchronized Optional<JsonNode> podToLose(String name) {
    Workload workload = workloads.get(name);
    Optional<Pod> highest =
        workload.pods.values().stream()
            .filter(pod -> workload.isSet() && !pod.terminating())
            .max(Comparator.comparingInt(Pod::ordinal));
    highest.ifPresent(pod -> workload.lostInGap.put(pod.name(), pod));
    return highest.map(Pod::object);
  }

  /** Why each of these workloads is not yet at rest on that generation. */
  public synchronized Map<String, String> unfinished(Map<String, Long> generations) {
    Map<String, String> problems = new TreeMap<>();
    generations.forEach(
        (name, generation) ->
            unfinished(name, generation).ifPresent(problem -> problems.put(name, problem)));
    return problems;
  }

  private Optional<String> unfinished(String name, long generation) {
    Workload workload = workloads.get(name);
    return workload == null
            || workload.inPlay.isEmpty()
            || workload.latest().generation() < generation
        ? Optional.of("its last edit was not seen")
        : new Ending(workload).unfinished();
  }

  /** Makes the checks that are due at the end, and counts the workloads by their reason. */
  public synchronized Map<String, Integer> conclude(Map<String, Long> generations) {
    for (String uid : uidsDeletedByOperator) {
      Optional<Takedown> healthy = Optional.ofNullable(takedownsByUid.get(uid));
      judge(
          Check.EVICTION,
          healthy.map(Takedown::workload).orElse(new Workload("")),
          healthy.map(it -> "healthy pod " + it.pod().name() + " was deleted, not evicted"));
    }
    Map<String, Integer> reasons = new TreeMap<>();
    generations.forEach(
        (name, generation) -> {
          Workload workload = workloads.getOrDefault(name, new Workload(name));
          judge(Check.ENDING, workload, unfinished(name, generation));
          reasons.merge(workload.reason(), 1, Integer::sum);
        });
    return reasons;
  }

  /** How many workloads have an edit that the operator has not answered, or are mid-recreate. */
  public synchronized long backlog() {
    return workloads.values().stream()
        .filter(it -> !it.inPlay.isEmpty())
        .filter(it -> it.hasRecord || it.observedGeneration() < it.latest().generation())
        .count();
  }

  /** Whether the operator has answered that generation with anything but a recreate. */
  public synchronized boolean declinesRecreate(String name, long generation) {
    Workload workload = workloads.get(name);
    return workload.observedGeneration() >= generation
        && !workload.hasRecord
        && !Set.of("Recreating", "Retrying").contains(workload.reason());
  }

  public synchronized Map<String, Integer> childrenCreated() {
    Map<String, Integer> counts = new TreeMap<>();
    workloads.forEach((name, workload) -> counts.put(name, workload.childrenCreated));
    return counts;
  }

  public synchronized int recreates() {
    return workloads.values().stream().mapToInt(it -> Math.max(0, it.childrenCreated - 1)).sum();
  }

  public synchronized long evictions() {
    return takedownsByUid.values().stream().filter(it -> it.pod().evicted()).count();
  }

  public synchronized Map<Check, Integer> checks() {
    return new EnumMap<>(checks);
  }

  public synchronized List<Violation> violations() {
    return List.copyOf(violations);
  }
}
