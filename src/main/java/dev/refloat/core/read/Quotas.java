package dev.refloat.core.read;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Workload;
import dev.refloat.core.Snapshot;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.Footprint;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Quota;
import dev.refloat.workload.Revision;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.ClaimTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the namespace's quotas, where a change may need room in them. */
record Quotas(Api api, Snapshot owners) {
  private record Replacement(Footprint old, Footprint next) {
    boolean grows() {
      return !next.beyond(old).isEmpty() || !next.hasScopesOf(old);
    }

    boolean needsRoomIn(Quota quota) {
      return !quota.growth(old, next).isEmpty();
    }
  }

  /**
   * @param mayGo the pods of a StatefulSet that a change may take
   */
  List<Quota> read(List<Pod> pods, List<Pod> mayGo) {
    List<Replacement> growing = mayGo.isEmpty() ? List.of() : growing(pods, mayGo);
    if (growing.isEmpty() && !changesClaims() && !surges()) {
      return List.of();
    }

    List<Quota> quotas =
        new Lists(api, owners.namespace()).ofFew(ApiType.QUOTA, "").map(Quota::new).toList();
    boolean needsRoom =
        growing.stream().anyMatch(change -> quotas.stream().anyMatch(change::needsRoomIn));
    return needsRoom ? recounted(quotas, pods) : quotas;
  }

  /** By revision. They tell what a pod was asked to have from what admission gave it. */
  Map<String, Footprint> templatesOf(List<Pod> pods) {
    return pods.stream()
        .map(Pod::revision)
        .filter(name -> !name.isEmpty())
        .distinct()
        .flatMap(
            name -> api.find(ApiType.history(Kind.STATEFUL_SET), owners.namespace(), name).stream())
        .map(Revision::of)
        .collect(
            Collectors.toUnmodifiableMap(
                revision -> revision.meta().name(),
                revision -> Footprint.of(revision.template().node())));
  }

  /**
   * When a pod is replaced, Kubernetes may recount before it has heard of the new one. The quota's
   * status is then too low, and dry runs pass, until the next pod goes.
   *
   * @param own counted as the planner sees them, since it adds those that are missing
   */
  private List<Quota> recounted(List<Quota> quotas, List<Pod> own) {
    String set = owners.child().map(child -> child.meta().uid()).orElse("");
    Set<String> names = own.stream().map(Pod::name).collect(Collectors.toSet());
    Predicate<Meta> other =
        meta -> !meta.deleting() && !meta.controlledBy(set) && !names.contains(meta.name());
    List<Quota> counted = new ArrayList<>(quotas);
    Stream.concat(
            own.stream().filter(Pod::stays).map(Pod::footprint),
            new Lists(api, owners.namespace())
                .of(ApiType.POD, "")
                .filter(pod -> !Pod.finished(pod) && other.test(Meta.of(pod)))
                .map(Footprint::of))
        .forEach(pod -> counted.replaceAll(quota -> quota.counting(pod)));
    return List.copyOf(counted);
  }

  /**
   * By the resource's template or the child's (as in a rollback), each with and without what else
   * the old pod has, or by a pod made from the child's.
   */
  private List<Replacement> growing(List<Pod> pods, List<Pod> mayGo) {
    Footprint ofChild = owners.child().map(Child::podFootprint).orElse(Footprint.UNKNOWN);
    List<Footprint> templates =
        Stream.concat(
                owners.workload().stream().map(Quotas::asAsked),
                owners.child().stream().map(any -> ofChild))
            .toList();
    String revision = owners.statefulSet().map(StatefulSet::updateRevision).orElse("");
    List<Footprint> updated =
        pods.stream()
            .filter(pod -> pod.revision().equals(revision))
            .map(pod -> pod.footprintAsCreatedFrom(ofChild))
            .distinct()
            .toList();
    return mayGo.stream()
        .map(Pod::footprint)
        .distinct()
        .flatMap(
            old ->
                Stream.concat(
                        templates.stream()
                            .flatMap(
                                template ->
                                    Stream.of(
                                        template, template.asSuccessorOf(old, Footprint.UNKNOWN))),
                        updated.stream())
                    .map(next -> new Replacement(old, next)))
        .filter(Replacement::grows)
        .toList();
  }

  private static Footprint asAsked(Workload workload) {
    Footprint template = Footprint.of(workload.spec().path("template"));
    String priorityClass = workload.options().priorityClassName();
    return priorityClass.isEmpty() ? template : template.inClass(priorityClass);
  }

  private boolean changesClaims() {
    return owners.workload().isPresent()
        && owners.child().isPresent()
        && !ClaimTemplate.allOf(owners.workload().get().spec())
            .equals(owners.child().get().lastApplied().claimTemplates());
  }

  private boolean surges() {
    return owners.deployment().filter(live -> live.mustSurge() || owners.editPending()).isPresent();
  }
}
