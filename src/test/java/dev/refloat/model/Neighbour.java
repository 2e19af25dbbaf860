package dev.refloat.model;

import dev.refloat.cluster.Cluster;
import java.util.ArrayList;
import java.util.List;

/**
 * A controller that selects the set's pods too and wants none: it adopts what it can, and deletes
 * it.
 */
public final class Neighbour {
  boolean present;

  /** The names of the pods that it took. */
  final List<String> taken = new ArrayList<>();

  private final Store store;

  Neighbour(Store store) {
    this.store = store;
  }

  void sync() {
    if (!present) {
      return;
    }
    store.pods().stream()
        .filter(pod -> Fields.controller(pod).isEmpty() && !Fields.deleting(pod))
        .forEach(
            pod -> {
              taken.add(Fields.name(pod));
              store.delete(Cluster.path(pod), false);
            });
  }
}
