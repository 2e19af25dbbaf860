package dev.refloat.core.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Workload;
import dev.refloat.core.ClusterFacts;
import dev.refloat.core.DeletedSet;
import dev.refloat.core.FeatureList;
import dev.refloat.core.Snapshot;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.task.Helpers;
import dev.refloat.workload.Budget;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Quota;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.Revision;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.Selector;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads what a workload's selectors match, and what explains its state. */
record OwnedObjects(Api api, Snapshot owners, boolean mustSee, FeatureList features) {

  Snapshot read() {
    Kind kind = owners.kind();
    Optional<Child> child = owners.child();
    Optional<RecreateRecord> record = owners.record();
    // Under a new selector too, to see what it would catch and what has been relabelled for it.
    List<JsonNode> specs =
        Stream.of(
                child.map(Child::spec),
                record.map(r -> r.plan().old().path("spec")),
                record.map(r -> r.plan().replacement().path("spec")),
                owners.workload().map(Workload::spec))
            .flatMap(Optional::stream)
            .filter(spec -> selector(spec).query().isPresent())
            .toList();
    Set<String> queries =
        specs.stream().map(spec -> selector(spec).toString()).collect(Collectors.toSet());
    Set<String> claimQueries =
        specs.stream().anyMatch(spec -> !spec.path("volumeClaimTemplates").isEmpty())
            ? specs.stream()
                .map(spec -> selector(spec).labelsOnly().toString())
                .collect(Collectors.toSet())
            : Set.of();

    List<Revision> history =
        selected(ApiType.history(kind), queries)
            .map(Revision::of)
            .sorted(Comparator.comparing(revision -> revision.meta().name()))
            .toList();
    List<Pod> pods =
        selected(ApiType.POD, withOldSelectors(queries, history))
            // A Deployment leaves evicted pods lying about, and counts none of them.
            .filter(pod -> kind == Kind.STATEFUL_SET || !Pod.finished(pod))
            .map(Pod::of)
            .filter(pod -> !pod.meta().labels().containsKey(Keys.TASK))
            .sorted(Comparator.comparing(Pod::name))
            .toList();
    List<Pod> mayGo = mayGo(pods);
    List<Pod> guarded = guarded(pods, mayGo);
    List<Claim> claims =
        claims(claimQueries, pods, kind == Kind.DEPLOYMENT && mayRoll() ? pods : guarded);

    Symptoms symptoms = new Symptoms(api, owners.namespace());
    ClusterFacts facts = facts(symptoms, pods, mayGo, guarded, claims);
    return new Snapshot(
        kind,
        owners.namespace(),
        owners.name(),
        owners.workload(),
        child,
        record,
        symptoms.explain(pods),
        history,
        claims,
        facts);
  }

  /** The pods of a StatefulSet that a change, made or pending, may take. None at rest. */
  private List<Pod> mayGo(List<Pod> pods) {
    if (owners.kind() != Kind.STATEFUL_SET || pods.isEmpty()) {
      return List.of();
    }
    // One on the update revision may have to go too: for other claims or a Service, an edit, a
    // rollback, or a hand edit that is put back.
    Optional<StatefulSet> steady =
        owners
            .statefulSet()
            .filter(
                set ->
                    set.observed()
                        && Stream.of(Keys.REPLACING, Keys.FALLBACK)
                            .noneMatch(set.meta().annotations()::containsKey)
                        && !owners.editPending()
                        && owners
                            .workload()
                            .filter(
                                workload ->
                                    Reads.mayTakeAnyPod(features, workload)
                                        || workload.status().tracking().rechecksPods())
                            .isEmpty()
                        && (set.hasOneRevision()
                            || owners
                                .workload()
                                .filter(
                                    workload ->
                                        !owners.unmanaged()
                                            && set.drift(workload.status().tracking().baseline())
                                                .template())
                                .isEmpty()));
    return pods.stream()
        .filter(
            pod ->
                owners.ordinal(pod.name()).isPresent()
                    && steady.filter(set -> stays(set, pod)).isEmpty())
        .toList();
  }

  /**
   * The pods whose PVCs, nodes and budgets are read. The operator guards those of a set at rest
   * too, since anybody may restart it.
   */
  private List<Pod> guarded(List<Pod> pods, List<Pod> mayGo) {
    return mustSee && owners.kind() == Kind.STATEFUL_SET && !owners.unmanaged()
        ? pods.stream().filter(pod -> owners.ordinal(pod.name()).isPresent()).toList()
        : mayGo;
  }

  /** Whether a Deployment has a new template on its way, or may get one in this pass. */
  private boolean mayRoll() {
    return owners.editPending()
        || owners
            .child()
            .filter(
                live ->
                    live.countsAllAvailable()
                        && !live.closed()
                        && live.meta().annotation(Keys.FALLBACK).isEmpty())
            .isEmpty();
  }

  private boolean stays(StatefulSet set, Pod pod) {
    long index = (long) owners.ordinal(pod.name()).orElseThrow() - set.firstOrdinal();
    return set.hasUpdateRevision(pod)
        && (pod.ready() || (index >= 0 && index < set.replicas() && !pod.fails()));
  }

  /**
   * By the selector's labels; and by name those that its pods mount, whatever their labels: their
   * own, and all of a pod that may go. A deleted set may have no pod left to name its own.
   */
  private List<Claim> claims(Set<String> queries, List<Pod> pods, List<Pod> mayGo) {
    Map<String, Claim> claims = new TreeMap<>();
    selected(ApiType.CLAIM, queries)
        .map(Claim::of)
        .forEach(claim -> claims.put(claim.meta().name(), claim));
    Stream<String> unlisted =
        pods.stream()
            .filter(
                pod -> owners.kind() == Kind.STATEFUL_SET && owners.ordinal(pod.name()).isPresent())
            .flatMap(
                pod ->
                    pod.claims().stream()
                        .filter(
                            name -> name.endsWith("-" + pod.name()) && !claims.containsKey(name)));
    Stream.concat(
            unlisted,
            Stream.concat(
                    mayGo.stream().flatMap(pod -> pod.claims().stream()),
                    DeletedSet.of(owners).stream().flatMap(DeletedSet::changedClaims))
                .filter(name -> !claims.containsKey(name)))
        .distinct()
        .toList()
        .forEach(
            name ->
                api.find(ApiType.CLAIM, owners.namespace(), name)
                    .ifPresent(claim -> claims.put(name, Claim.of(claim))));
    return List.copyOf(claims.values());
  }

  private ClusterFacts facts(
      Symptoms symptoms, List<Pod> pods, List<Pod> mayGo, List<Pod> guarded, List<Claim> claims) {
    TopologyObjects topology = new TopologyObjects(api, owners, mustSee, pods, claims);
    Reading reading = new Reading(api, owners, pods, claims, symptoms, topology);
    features.all(Reads.class).forEach(feature -> feature.read(reading));
    Optional<StatefulSet> set = owners.statefulSet();
    Optional<Deployment> deployment = owners.deployment();
    Quotas reader = new Quotas(api, owners);
    List<Quota> quotas = reader.read(pods, mayGo);
    return new ClusterFacts(
        topology.read(guarded),
        set.filter(Child::observed).flatMap(live -> creationFailure(symptoms, live, pods)),
        deployment.map(live -> exclusiveClaims(symptoms, live)).orElse(List.of()),
        new AutoscalerObjects(api, owners.namespace()).of(owners),
        quotas,
        quotas.isEmpty() ? Map.of() : reader.templatesOf(mayGo),
        owners.kind() == Kind.STATEFUL_SET && !owners.unmanaged() && !pods.isEmpty()
            ? budgets(pods, !guarded.isEmpty())
            : List.of(),
        claims.isEmpty() || owners.unmanaged() ? Set.of() : contestedTemplates(),
        owners
            .workload()
            .filter(Workload::hasStages)
            .map(
                workload ->
                    new HelperObjects(new Lists(api, owners.namespace()), symptoms, workload)
                        .read())
            .orElse(Helpers.NONE),
        new StorageSupplies(api, owners).read(reading.needsStorageSupply()),
        reading.facts());
  }

  private List<Budget> budgets(List<Pod> pods, boolean withNeighbours) {
    Budgets budgets = new Budgets(api, owners, pods);
    return mustSee
        ? budgets.read(withNeighbours)
        : Rights.ifAllowed(() -> budgets.read(withNeighbours)).orElse(List.of());
  }

  private Optional<String> creationFailure(Symptoms symptoms, StatefulSet set, List<Pod> pods) {
    Map<String, Boolean> ready = new HashMap<>();
    pods.stream()
        .filter(pod -> pod.meta().controlledBy(set.uid()))
        .forEach(pod -> ready.put(pod.name(), pod.ready()));
    // Only the one that the controller is trying to create.
    return LongStream.range(0, owners.record().isPresent() ? 0 : set.replicas())
        .mapToObj(index -> owners.name() + "-" + (set.firstOrdinal() + index))
        .filter(
            name -> set.parallel() ? !ready.containsKey(name) : !ready.getOrDefault(name, false))
        .findFirst()
        .filter(name -> !ready.containsKey(name))
        .flatMap(name -> symptoms.nameTaken(set, name))
        .or(
            () ->
                pods.size() < set.replicas()
                    ? symptoms.creationFailure(set, pods)
                    : Optional.empty());
  }

  private Set<String> contestedTemplates() {
    return owners.child().or(() -> owners.record().map(RecreateRecord::old)).stream()
        .flatMap(set -> set.claimTemplates().stream())
        .filter(
            template ->
                template.namesakes(owners.name()).entrySet().stream()
                    .anyMatch(
                        other ->
                            api.find(
                                    ApiType.child(Kind.STATEFUL_SET),
                                    owners.namespace(),
                                    other.getKey())
                                .filter(
                                    set ->
                                        ClaimTemplate.named(
                                                ClaimTemplate.allOf(set.path("spec")),
                                                other.getValue())
                                            .isPresent())
                                .isPresent()))
        .map(ClaimTemplate::name)
        .collect(Collectors.toUnmodifiableSet());
  }

  private static List<String> exclusiveClaims(Symptoms symptoms, Child deployment) {
    return deployment.template().claimNames().stream()
        .flatMap(claim -> symptoms.claim(claim).stream())
        .filter(claim -> claim.spec().exclusive())
        .map(claim -> claim.meta().name())
        .toList();
  }

  private static Selector selector(JsonNode spec) {
    return new Selector(spec.path("selector"));
  }

  /** After a change of a Deployment's selector, its old pods match only their ReplicaSet's. */
  private Set<String> withOldSelectors(Set<String> queries, List<Revision> history) {
    Set<String> all = new HashSet<>(queries);
    Optional<RecreateRecord> record = owners.record();
    owners
        .child()
        .or(() -> record.map(RecreateRecord::old))
        .flatMap(Child::asDeployment)
        .ifPresent(
            child ->
                history.stream()
                    .filter(
                        set ->
                            (set.meta().controlledBy(child.uid())
                                    || record
                                        .filter(held -> set.meta().controlledBy(held.uid()))
                                        .isPresent())
                                && set.countedReplicas() > 0
                                && !child.selector().matches(set.template().labels()))
                    .forEach(
                        set -> selector(set.object().path("spec")).query().ifPresent(all::add)));
    return all;
  }

  private Stream<JsonNode> selected(ApiType type, Set<String> queries) {
    Set<String> seen = new HashSet<>();
    Lists lists = new Lists(api, owners.namespace());
    boolean many =
        owners
            .child()
            .filter(child -> Math.max(child.replicas(), child.count("replicas")) > Api.PAGE)
            .isPresent();
    return queries.stream()
        .flatMap(query -> many ? lists.of(type, query) : lists.ofFew(type, query))
        .filter(object -> seen.add(object.at("/metadata/name").asText()));
  }
}
