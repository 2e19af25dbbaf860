package dev.refloat.core.read;

import dev.refloat.api.Workload;
import dev.refloat.core.DeletedSet;
import dev.refloat.core.Snapshot;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.StorageClass;
import dev.refloat.workload.StorageSupply;
import dev.refloat.workload.Volume;
import dev.refloat.workload.render.ClaimTemplate;
import java.util.List;
import java.util.Optional;

/** Reads storage classes and free volumes, while a StatefulSet may need new claims for an edit. */
record StorageSupplies(Api api, Snapshot owners) {
  /** Empty also for a user's command that may not list them. */
  Optional<StorageSupply> read(boolean askedFor) {
    if (owners.workload().isEmpty() || owners.unmanaged()) {
      return Optional.empty();
    }
    Workload workload = owners.workload().get();
    List<ClaimTemplate> wanted = ClaimTemplate.allOf(workload.spec());
    boolean mayNeedClaims =
        owners
            .child()
            .map(set -> askedFor || !wanted.equals(set.lastApplied().claimTemplates()))
            .orElseGet(
                () ->
                    DeletedSet.of(owners)
                        .filter(set -> !set.addedTemplates().isEmpty())
                        .isPresent());
    return mayNeedClaims ? Rights.ifAllowed(() -> read(wanted)) : Optional.empty();
  }

  private StorageSupply read(List<ClaimTemplate> wanted) {
    StorageSupply classes =
        new StorageSupply(
            api.list(ApiType.STORAGE_CLASS, "", "").stream().map(StorageClass::of).toList(),
            List.of());
    if (wanted.stream().allMatch(classes::hasClassOf)) {
      return classes;
    }
    return new StorageSupply(
        classes.classes(),
        new Lists(api, "")
            .of(ApiType.VOLUME, "")
            .map(Volume::of)
            .filter(Volume::available)
            .toList());
  }
}
