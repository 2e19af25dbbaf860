package dev.refloat.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Workload;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Claim;
import dev.refloat.observe.snapshot.CopyRun;
import dev.refloat.observe.snapshot.MigrationPlan;
import dev.refloat.observe.snapshot.MigrationRecord;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.observe.snapshot.Storage;
import dev.refloat.observe.snapshot.Volume;
import dev.refloat.render.ClaimTemplate;
import dev.refloat.render.HelperOwner;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a migration's record, claims, volumes and pods. Always afresh. */
record StorageObjects(Api api, Snapshot owners, Optional<String> copyImage) {
  /**
   * Status has {@code storage} before a record is made, but a new resource may find the record of
   * an old one.
   */
  Storage read(List<Pod> selected, Symptoms symptoms) {
    Optional<Workload> workload = owners.workload();
    boolean asked = workload.filter(Workload::hasStorage).isPresent();
    boolean mayHaveRecord =
        asked
            || selected.stream().anyMatch(Pod::held)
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
            .flatMap(any -> lists().of(ApiType.POD, Keys.COPY_FOR + "=" + label))
            .map(CopyRun::of)
            .map(
                run ->
                    run.pod().started()
                        ? run
                        : new CopyRun(
                            symptoms.explain(List.of(run.pod())).get(0),
                            run.containers(),
                            run.exitCodes(),
                            run.disrupted()))
            .toList();
    // Before the claims: a volume that is seen bound to a claim that is not seen would be reserved
    // anew, which leaves that claim Lost. A write to a volume that has changed since is refused.
    Optional<Map<String, Volume>> volumes =
        volumes(record.map(found -> found.plan().moves()).orElse(List.of()));
    Map<String, Claim> claims = claims(record, label);
    // In a swap the claims are read again below: a pod that runs on the new claim must not be seen
    // beside the old.
    List<Pod> pods =
        record.map(found -> pods(found.plan(), copies, claims.keySet(), selected)).orElse(selected);
    return new Storage(
        copyImage,
        record,
        namespaceDeleting,
        record.filter(found -> found.plan().phase() == MigrationPlan.Phase.Swapping).isPresent()
            ? claims(record, label)
            : claims,
        volumes,
        copies,
        pods,
        lists()
            .of(ApiType.CLAIM, Keys.RETIRED_FROM + "=" + label)
            .map(Meta::of)
            .filter(claim -> !claim.deleting())
            .map(Meta::name)
            .sorted()
            .toList(),
        wantedElsewhere(claims.keySet(), record));
  }

  /** A user's command or a trimmed role may lack the right, which must not keep a pod down. */
  private boolean namespaceDeleting() {
    try {
      return api.find(ApiType.NAMESPACE, "", owners.namespace())
          .filter(namespace -> Meta.of(namespace).deleting())
          .isPresent();
    } catch (ApiException e) {
      if (e.code() != 403) {
        throw e;
      }
      return false;
    }
  }

  /** Then an earlier pass has looked, and would have written status for a record. */
  private boolean hasItsChild(Workload workload) {
    return owners
        .child()
        .filter(child -> child.replicas() == 0 && child.meta().controlledBy(workload.meta().uid()))
        .isPresent();
  }

  private Set<String> wantedElsewhere(Set<String> claims, Optional<MigrationRecord> record) {
    Set<String> asked =
        owners
            .workload()
            .map(workload -> workload.options().storage().copyFrom().keySet())
            .orElse(Set.of());
    if (record.filter(found -> found.plan().phase() == MigrationPlan.Phase.Filling).isEmpty()
        && owners.child().map(Child::claimTemplateNames).orElse(List.of()).containsAll(asked)) {
      return Set.of();
    }
    return lists()
        .of(ApiType.child(Kind.STATEFUL_SET), "")
        .map(set -> Child.of(Kind.STATEFUL_SET, set))
        .filter(set -> !set.meta().name().equals(owners.name()))
        .flatMap(
            set ->
                claims.stream()
                    .filter(
                        claim ->
                            set.claimTemplateNames().stream()
                                .anyMatch(
                                    template ->
                                        claim.matches(
                                                Pattern.quote(template + "-" + set.meta().name())
                                                    + "-[0-9]{1,9}")
                                            && set.wants(
                                                Integer.parseInt(
                                                    claim.substring(claim.lastIndexOf('-') + 1))))))
        .collect(Collectors.toSet());
  }

  private Lists lists() {
    return new Lists(api, owners.namespace(), false);
  }

  private Map<String, Claim> claims(Optional<MigrationRecord> record, String label) {
    Map<String, Claim> claims = new TreeMap<>();
    record.stream()
        .flatMap(found -> found.plan().moves().stream())
        .flatMap(
            move ->
                Stream.of(
                    move.claim(),
                    move.next(),
                    move.retired(move.oldVolume()),
                    move.retired(move.newVolume())))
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
              .flatMap(claim -> claim.meta().annotation(Keys.COPY_FROM).stream())
              .collect(Collectors.toSet());
      all.stream()
          .filter(
              claim ->
                  label.equals(claim.meta().labels().get(Keys.COPY_FOR))
                      || sources.contains(claim.meta().name())
                      || prefixes.contains(claim.meta().name().replaceFirst("-[0-9]+$", "")))
          .forEach(claim -> claims.put(claim.meta().name(), claim));
    }
    return claims;
  }

  /** To list the whole namespace is dear, and while a copy runs nothing is decided by it. */
  private List<Pod> pods(
      MigrationPlan plan, List<CopyRun> copies, Set<String> claims, List<Pod> selected) {
    boolean running = copies.stream().anyMatch(run -> !run.ended());
    if (running && plan.pod().isEmpty() && owners.child().isPresent()) {
      return selected;
    }
    Stream<JsonNode> pods =
        !plan.pod().isEmpty() && (running || plan.phase() == MigrationPlan.Phase.Retiring)
            ? api.findMatching(ApiType.POD, owners.namespace(), plan.pod(), "").stream()
            : lists().of(ApiType.POD, "");
    return pods.map(Pod::of)
        .filter(pod -> !pod.meta().labels().containsKey(Keys.COPY_FOR))
        .filter(
            pod ->
                owners.ordinal(pod.name()).isPresent()
                    || pod.claims().stream().anyMatch(claims::contains))
        .toList();
  }

  private Optional<Map<String, Volume>> volumes(List<MigrationPlan.Move> moves) {
    Map<String, Volume> volumes = new HashMap<>();
    try {
      moves.stream()
          .flatMap(move -> Stream.of(move.oldVolume(), move.newVolume()))
          .filter(name -> !name.isEmpty())
          .forEach(
              name ->
                  api.find(ApiType.VOLUME, "", name)
                      .ifPresent(volume -> volumes.put(name, Volume.of(volume))));
      return Optional.of(volumes);
    } catch (ApiException e) {
      if (e.code() != 403) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Of the claims that have the selector's labels. */
  List<String> lookalikes(List<Claim> selected, List<Pod> pods) {
    List<String> templates =
        owners
            .workload()
            .map(workload -> ClaimTemplate.names(ClaimTemplate.allOf(workload.spec())))
            .orElse(List.of());
    Instant created =
        owners.workload().map(workload -> workload.meta().created()).orElse(Instant.MIN);
    Map<String, Boolean> gone = new HashMap<>();
    return selected.stream()
        .map(Claim::meta)
        .filter(
            claim ->
                !owners.unmanaged()
                    && !claim.deleting()
                    && !claim.created().isAfter(created)
                    && claim.name().matches(".*-[0-9]+"))
        .map(Meta::name)
        .filter(
            name ->
                templates.stream()
                    .noneMatch(
                        template ->
                            name.startsWith(template + "-")
                                && owners
                                    .ordinal(name.substring(template.length() + 1))
                                    .isPresent()))
        .filter(
            name ->
                pods.stream()
                    .noneMatch(
                        pod -> pod.claims().contains(name) || name.endsWith("-" + pod.name())))
        .filter(
            name ->
                templates.stream()
                    .filter(
                        template ->
                            name.startsWith(template + "-")
                                && name.lastIndexOf('-') > template.length() + 1)
                    .map(template -> name.substring(template.length() + 1, name.lastIndexOf('-')))
                    .anyMatch(
                        set ->
                            gone.computeIfAbsent(
                                set,
                                any ->
                                    api.find(
                                            ApiType.child(Kind.STATEFUL_SET),
                                            owners.namespace(),
                                            set)
                                        .isEmpty())))
        .toList();
  }
}
