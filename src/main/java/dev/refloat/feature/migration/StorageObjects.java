package dev.refloat.feature.migration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Workload;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.Lists;
import dev.refloat.core.read.Rights;
import dev.refloat.core.read.Symptoms;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.task.HelperOwner;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.StorageClass;
import dev.refloat.workload.Volume;
import dev.refloat.workload.render.PodTemplate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads a migration's record, claims, volumes and pods. Once it finds a record, the pass reads all
 * afresh.
 */
record StorageObjects(Api api, Snapshot owners, Optional<String> copyImage) {
  /**
   * Status has {@code storage} before a record is made, but a new resource may find the record of
   * an old one.
   */
  Storage read(List<Pod> selected, Symptoms symptoms) {
    Optional<Workload> workload = owners.workload();
    boolean asked =
        selected.stream().anyMatch(RestoreHold::isOn)
            || Storage.hasRequest(owners)
            || workload.filter(Storage::concerns).isPresent();
    boolean mayHaveRecord =
        asked
            || selected.stream().anyMatch(MoveWrites::isHeld)
            || workload
                .filter(known -> known.status().observedGeneration() >= 0 || hasItsChild(known))
                .isEmpty();
    if (owners.kind() != Kind.STATEFUL_SET || owners.unmanaged() || !mayHaveRecord) {
      return Storage.NONE;
    }
    Optional<MigrationRecord> record =
        api.find(ApiType.REVISION, owners.namespace(), MigrationRecord.name(owners.name()))
            .map(MigrationRecord::of);
    if (record.isEmpty() && !asked) {
      return Storage.NONE;
    }
    // Before the claims: if the role has gone with the namespace, their read ends the pass.
    boolean namespaceDeleting = record.isPresent() && namespaceDeleting();
    String label = HelperOwner.ofSet(owners.name()).label();
    List<CopyRun> copies =
        record.stream()
            .flatMap(any -> lists().of(ApiType.POD, MoveKeys.COPY_FOR + "=" + label))
            .map(CopyRun::of)
            .map(
                run ->
                    run.pod().started()
                        ? run
                        : run.with(symptoms.explain(List.of(run.pod())).get(0)))
            .toList();
    // Before the claims: a volume that is seen bound to a claim that is not seen would be reserved
    // anew, which leaves that claim Lost. A write to a volume that has changed since is refused.
    Optional<Map<String, Volume>> onRecord =
        volumes(Map.of(), record.stream().flatMap(found -> volumesOf(found.plan())));
    Map<String, Claim> claims = claims(record, label);
    // In a swap the claims are read again below: a pod that runs on the new claim must not be seen
    // beside the old.
    Map<String, PodTemplate> specs = new TreeMap<>();
    List<Pod> pods =
        record
            .map(found -> pods(found.plan(), copies, claims.keySet(), selected, specs))
            .orElse(selected);
    boolean targetsMatter =
        record.filter(found -> found.plan().copying() || found.plan().pod().isEmpty()).isPresent();
    return new Storage(
        copyImage,
        record,
        namespaceDeleting,
        record.filter(found -> found.plan().phase() == MigrationPlan.Phase.Swapping).isPresent()
            ? claims(record, label)
            : claims,
        onRecord.flatMap(read -> volumes(read, targetVolumes(record, claims))),
        copies,
        pods,
        specs,
        lists()
            .ofFew(ApiType.CLAIM, Keys.RETIRED_FROM + "=" + label)
            .map(Meta::of)
            .filter(claim -> !claim.deleting())
            .map(Meta::name)
            // One that a copy is still to be made from is not yet the user's to delete.
            .filter(
                name ->
                    record.stream()
                        .flatMap(found -> found.plan().sources().stream())
                        .noneMatch(source -> source.claim().equals(name)))
            .sorted()
            .toList(),
        otherSets(claims.keySet(), record),
        targetsMatter && copies.stream().allMatch(CopyRun::ended) ? classes() : List.of());
  }

  /** A user's command may lack the right to read the namespace. */
  private boolean namespaceDeleting() {
    return Rights.ifAllowed(() -> api.find(ApiType.NAMESPACE, "", owners.namespace()))
        .flatMap(found -> found)
        .filter(namespace -> Meta.of(namespace).deleting())
        .isPresent();
  }

  private List<StorageClass> classes() {
    return Rights.ifAllowed(() -> api.listCached(ApiType.STORAGE_CLASS, "", ""))
        .orElse(List.of())
        .stream()
        .map(StorageClass::of)
        .toList();
  }

  /** Then an earlier pass has looked, and would have written status for a record. */
  private boolean hasItsChild(Workload workload) {
    return owners
        .child()
        .filter(child -> child.replicas() == 0 && child.meta().controlledBy(workload.meta().uid()))
        .isPresent();
  }

  private Map<String, StatefulSet> otherSets(Set<String> claims, Optional<MigrationRecord> record) {
    Set<String> asked =
        owners
            .workload()
            .map(workload -> workload.options().storage().copyFrom().keySet())
            .orElse(Set.of());
    if (record.filter(found -> found.plan().phase() == MigrationPlan.Phase.Filling).isEmpty()
        && owners.child().map(Child::claimTemplateNames).orElse(List.of()).containsAll(asked)) {
      return Map.of();
    }
    Map<String, StatefulSet> sets = new HashMap<>();
    lists()
        .of(ApiType.child(Kind.STATEFUL_SET), "")
        .map(StatefulSet::new)
        .filter(set -> !set.meta().name().equals(owners.name()))
        .forEach(
            set ->
                claims.stream()
                    .filter(claim -> set.templateOf(claim).isPresent())
                    .forEach(claim -> sets.put(claim, set)));
    return sets;
  }

  private Lists lists() {
    return new Lists(api, owners.namespace());
  }

  private Map<String, Claim> claims(Optional<MigrationRecord> record, String label) {
    Map<String, Claim> claims = new TreeMap<>();
    record.stream()
        .flatMap(found -> claimsOf(found.plan()))
        .distinct()
        .forEach(
            name ->
                api.find(ApiType.CLAIM, owners.namespace(), name)
                    .ifPresent(claim -> claims.put(name, Claim.of(claim))));
    Map<String, String> copyFrom =
        owners.workload().map(workload -> workload.options().storage().copyFrom()).orElse(Map.of());
    if (!copyFrom.isEmpty()
        || record
            .filter(found -> found.plan().phase() == MigrationPlan.Phase.Filling)
            .isPresent()) {
      List<Claim> all = lists().of(ApiType.CLAIM, "").map(Claim::of).toList();
      Set<String> prefixes = new HashSet<>(copyFrom.values());
      copyFrom.keySet().forEach(template -> prefixes.add(template + "-" + owners.name()));
      Set<String> sources =
          all.stream()
              .flatMap(claim -> claim.meta().annotation(MoveKeys.COPY_FROM).stream())
              .collect(Collectors.toSet());
      all.stream()
          .filter(
              claim ->
                  label.equals(claim.meta().labels().get(MoveKeys.COPY_FOR))
                      || sources.contains(claim.meta().name())
                      || prefixes.contains(claim.meta().name().replaceFirst("-[0-9]+$", "")))
          .forEach(claim -> claims.put(claim.meta().name(), claim));
    }
    return claims;
  }

  /** To list the whole namespace is dear, and while a copy runs nothing is decided by it. */
  private List<Pod> pods(
      MigrationPlan plan,
      List<CopyRun> copies,
      Set<String> claims,
      List<Pod> selected,
      Map<String, PodTemplate> specs) {
    boolean running = copies.stream().anyMatch(run -> !run.ended());
    if (running && plan.pod().isEmpty() && owners.child().isPresent()) {
      return selected;
    }
    Stream<JsonNode> pods =
        !plan.pod().isEmpty() && (running || plan.phase() == MigrationPlan.Phase.Retiring)
            ? api.findMatching(ApiType.POD, owners.namespace(), plan.pod(), "").stream()
            : lists().of(ApiType.POD, "");
    List<Pod> concerned = new ArrayList<>();
    pods.forEach(
        object -> {
          Pod pod = Pod.of(object);
          boolean own = owners.ordinal(pod.name()).isPresent();
          if (!pod.meta().labels().containsKey(MoveKeys.COPY_FOR)
              && (own || pod.claims().stream().anyMatch(claims::contains))) {
            concerned.add(pod);
          }
          if (own && (specs.isEmpty() || plan.pod().isEmpty() || plan.pod().equals(pod.name()))) {
            specs.put(pod.name(), new PodTemplate(object));
          }
        });
    return concerned;
  }

  private static Stream<String> claimsOf(MigrationPlan plan) {
    return Stream.concat(
        plan.moves().stream()
            .flatMap(
                move ->
                    Stream.of(
                        move.claim(),
                        move.next(),
                        MigrationPlan.retired(move.claim(), move.oldVolume()),
                        MigrationPlan.retired(move.claim(), move.newVolume()))),
        plan.sources().stream()
            .flatMap(
                source ->
                    Stream.of(
                        source.name(), MigrationPlan.retired(source.name(), source.volume()))));
  }

  private static Stream<String> volumesOf(MigrationPlan plan) {
    return Stream.concat(
        plan.moves().stream().flatMap(move -> Stream.of(move.oldVolume(), move.newVolume())),
        plan.sources().stream().map(MigrationPlan.Source::volume));
  }

  /** The volumes of the claims that are copied to. None of them is reserved, so they come last. */
  private static Stream<String> targetVolumes(
      Optional<MigrationRecord> record, Map<String, Claim> claims) {
    return claims.values().stream()
        .filter(any -> record.isPresent())
        .filter(
            claim ->
                claim.meta().labels().containsKey(MoveKeys.COPY_FOR)
                    || claim.meta().annotation(MoveKeys.COPIED_FROM).isPresent())
        .map(Claim::volumeName)
        .filter(name -> volumesOf(record.orElseThrow().plan()).noneMatch(name::equals));
  }

  /** Those that were read before, and these. */
  private Optional<Map<String, Volume>> volumes(Map<String, Volume> known, Stream<String> names) {
    return Rights.ifAllowed(
        () -> {
          Map<String, Volume> volumes = new TreeMap<>(known);
          names
              .filter(name -> !name.isEmpty())
              .forEach(
                  name ->
                      api.find(ApiType.VOLUME, "", name)
                          .ifPresent(volume -> volumes.put(name, Volume.of(volume))));
          return volumes;
        });
  }
}
