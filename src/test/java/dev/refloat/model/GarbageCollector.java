package dev.refloat.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Cluster;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A garbage collector that lags. */
public final class GarbageCollector {
  public boolean wedged;

  /** The names of what it destroyed. */
  public final List<String> collected = new ArrayList<>();

  private final Store store;

  /** "dependent owner" by UID, for the references that it has heard of. */
  private final Set<String> known = new HashSet<>();

  GarbageCollector(Store store) {
    this.store = store;
  }

  void catchUp() {
    store
        .all()
        .forEach(
            object ->
                Fields.owners(object)
                    .forEach(owner -> known.add(Fields.uid(object) + " " + owner)));
  }

  /** Orphaning frees only the dependents that it has heard of; the others are left to dangle. */
  public void collect() {
    if (wedged) {
      return;
    }
    for (ObjectNode owner : store.all()) {
      if (owner.at("/metadata/finalizers/0").asText().equals("orphan")) {
        String leaving = Fields.uid(owner);
        store.all().stream()
            .filter(
                object ->
                    Fields.owners(object).contains(leaving)
                        && known.contains(Fields.uid(object) + " " + leaving))
            .forEach(object -> store.put(Store.withoutOwner(object, leaving)));
        store.remove(owner);
      }
    }
    Set<String> living = store.all().stream().map(Fields::uid).collect(Collectors.toSet());
    for (ObjectNode object : store.all()) {
      List<String> dangling =
          Fields.owners(object).stream().filter(owner -> !living.contains(owner)).toList();
      if (store.hasVolumes && Fields.deleting(object)) {
        continue;
      }
      if (!dangling.isEmpty() && dangling.equals(Fields.owners(object))) {
        // A pod that never ran is no loss: its set may create one in the instant before it is
        // deleted.
        if (!object.path("kind").asText().equals("Pod") || Fields.healthy(object)) {
          collected.add(Fields.name(object));
        }
        if (store.hasVolumes) {
          store.delete(Cluster.path(object), false);
        } else {
          store.remove(object);
        }
      } else {
        dangling.forEach(
            owner -> store.put(Store.withoutOwner(store.existing(Cluster.path(object)), owner)));
      }
    }
  }
}
