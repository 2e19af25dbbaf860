package dev.refloat.feature.migration;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.core.Snapshot;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.ClaimTemplate;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds unused claims that may be a workload's own under an earlier name. */
record LookalikeClaims(Api api, Snapshot owners) {
  /** Their names. */
  record Found(List<String> claims) {}

  /** Of the claims that have the selector's labels. */
  List<String> among(List<Claim> selected, List<Pod> pods) {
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
