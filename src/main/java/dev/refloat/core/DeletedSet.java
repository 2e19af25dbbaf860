package dev.refloat.core;

import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.Workload;
import dev.refloat.workload.render.ClaimTemplate;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A StatefulSet that somebody has deleted, as its resource's status remembers it.
 *
 * @param had the names of its claim templates
 */
public record DeletedSet(Workload workload, List<String> had) {
  /** Empty in a recreate, whose record has the old set, and for a resource that never had one. */
  public static Optional<DeletedSet> of(Snapshot snapshot) {
    return snapshot
        .workload()
        .filter(any -> snapshot.child().isEmpty() && snapshot.record().isEmpty())
        .flatMap(
            workload ->
                Optional.ofNullable(workload.status().tracking().claimTemplates())
                    .map(had -> new DeletedSet(workload, had)));
  }

  /** The names of the claim templates that a new set would lack. */
  public List<String> removedTemplates() {
    List<String> wanted = ClaimTemplate.names(ClaimTemplate.allOf(workload.spec()));
    return had.stream().filter(name -> !wanted.contains(name)).toList();
  }

  public List<ClaimTemplate> addedTemplates() {
    return ClaimTemplate.allOf(workload.spec()).stream()
        .filter(template -> !had.contains(template.name()))
        .toList();
  }

  /** The names that the PVCs of that template have for the pods of a new set. */
  public Stream<String> claimsOf(String template) {
    int first = workload.spec().at("/ordinals/start").asInt();
    int replicas =
        workload.replicas().orElse(requireNonNullElse(workload.status().tracking().replicas(), 1));
    // At zero replicas, the first pod's PVC still shows that there is data.
    return IntStream.range(0, Math.max(1, replicas))
        .mapToObj(index -> template + "-" + workload.meta().name() + "-" + (first + index));
  }

  /** Those of the removed and the added templates. */
  public Stream<String> changedClaims() {
    return Stream.concat(
            removedTemplates().stream(), ClaimTemplate.names(addedTemplates()).stream())
        .flatMap(this::claimsOf);
  }
}
