package dev.refloat.observe;

import dev.refloat.api.Meta;
import dev.refloat.api.State;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Snapshot;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what the garbage collector would delete if a child went before it had orphaned them. */
record SoleDependents(Api api, Snapshot owners) {
  /**
   * Lists the whole namespace, since a dependent need not match the selector. That is costly, so it
   * waits until the resource is Stalled.
   */
  Optional<List<String>> read() {
    boolean overdue =
        owners
            .workload()
            .map(
                workload ->
                    workload
                        .status()
                        .condition(State.Stalled)
                        .filter(stalled -> stalled.status().equals("True"))
                        .isPresent())
            .orElse(true);
    return owners
        .child()
        .filter(
            child ->
                overdue
                    && child.meta().deleting()
                    && owners
                        .record()
                        .filter(record -> record.plan().oldUid().equals(child.uid()))
                        .isPresent())
        .map(
            child ->
                Stream.of(ApiType.POD, ApiType.CLAIM, ApiType.history(owners.kind()))
                    .flatMap(type -> ownedOnlyBy(child, type))
                    .toList());
  }

  private Stream<String> ownedOnlyBy(Child child, ApiType type) {
    return new Lists(api, owners.namespace(), false)
        .of(type, "")
        .map(Meta::of)
        .filter(meta -> !meta.deleting() && meta.ownedBy(child.uid()) && meta.owners().size() == 1)
        .map(meta -> type.plural() + "/" + meta.name());
  }
}
