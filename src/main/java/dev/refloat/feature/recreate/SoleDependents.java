package dev.refloat.feature.recreate;

import dev.refloat.api.Meta;
import dev.refloat.api.State;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.Lists;
import dev.refloat.core.read.Reading;
import dev.refloat.core.read.Reads;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds what the garbage collector would delete if their owner went before it had orphaned them.
 */
public final class SoleDependents implements Reads {
  private record Found(List<String> names) {}

  /** Empty if they were not looked for. */
  static Optional<List<String>> found(Snapshot snapshot) {
    return snapshot.facts().ofFeatures().get(Found.class).map(Found::names);
  }

  /**
   * Lists the whole namespace, since a dependent need not match the selector. That is costly, so it
   * waits until the resource is Stalled.
   */
  @Override
  public void read(Reading reading) {
    Snapshot owners = reading.owners();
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
    deleted(owners)
        .filter(any -> overdue)
        .map(
            owner ->
                Stream.of(ApiType.POD, ApiType.CLAIM, ApiType.history(owners.kind()))
                    .flatMap(type -> ownedOnlyBy(reading.api(), owner, type))
                    .toList())
        .ifPresent(names -> reading.put(new Found(names)));
  }

  /** The record of a recreate or its old child, whichever is being deleted. */
  private static Optional<Meta> deleted(Snapshot owners) {
    return owners
        .record()
        .flatMap(
            record ->
                record.meta().deleting()
                    ? Optional.of(record.meta())
                    : owners
                        .child()
                        .map(Child::meta)
                        .filter(old -> old.deleting() && old.uid().equals(record.plan().oldUid())));
  }

  private static Stream<String> ownedOnlyBy(Api api, Meta owner, ApiType type) {
    return new Lists(api, owner.namespace())
        .of(type, "")
        .map(Meta::of)
        .filter(meta -> !meta.deleting() && meta.ownedBy(owner.uid()) && meta.owners().size() == 1)
        .map(meta -> type.plural() + "/" + meta.name());
  }
}
