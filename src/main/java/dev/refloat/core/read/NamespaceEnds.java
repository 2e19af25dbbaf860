package dev.refloat.core.read;

import dev.refloat.api.Meta;
import dev.refloat.core.Snapshot;
import dev.refloat.kube.ApiType;

/**
 * The fact that a held pod's namespace is being deleted. A namespace deletes its pods first, and
 * the resource only once they are gone.
 */
public record NamespaceEnds() {
  /** Reads it only while a pod that has this hold is terminating. */
  public static void readFor(HoldsPods holder, Reading reading) {
    if (reading.pods().stream().anyMatch(pod -> holder.holds(pod) && pod.meta().deleting())) {
      Rights.ifAllowed(
              () -> reading.api().find(ApiType.NAMESPACE, "", reading.owners().namespace()))
          .flatMap(found -> found)
          .filter(namespace -> Meta.of(namespace).deleting())
          .ifPresent(any -> reading.put(new NamespaceEnds()));
    }
  }

  public static boolean isSo(Snapshot snapshot) {
    return snapshot.facts().ofFeatures().get(NamespaceEnds.class).isPresent();
  }
}
