package dev.refloat.observe;

import dev.refloat.api.Keys;
import dev.refloat.api.Workload;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.observe.snapshot.Storage;
import dev.refloat.observe.snapshot.StorageClass;
import dev.refloat.observe.snapshot.StorageSupply;
import dev.refloat.observe.snapshot.Volume;
import dev.refloat.render.ClaimTemplate;
import java.util.List;
import java.util.Optional;

/** Reads storage classes and free volumes, while a StatefulSet may need new claims for an edit. */
record StorageSupplies(Api api, Snapshot owners) {
  /** Empty also for a user's command that may not list them. */
  Optional<StorageSupply> read(Storage storage) {
    if (owners.workload().isEmpty() || owners.child().isEmpty() || owners.unmanaged()) {
      return Optional.empty();
    }
    Workload workload = owners.workload().get();
    Child set = owners.child().get();
    List<ClaimTemplate> wanted = ClaimTemplate.allOf(workload.spec());
    boolean mayBeginMove =
        workload.hasStorage()
            && storage.record().isEmpty()
            && set.meta().annotation(Keys.EDITED_CLAIMS).isPresent();
    return mayBeginMove || !wanted.equals(set.lastApplied().claimTemplates())
        ? Rights.ifAllowed(() -> read(wanted))
        : Optional.empty();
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
        new Lists(api, "", false)
            .of(ApiType.VOLUME, "")
            .map(Volume::of)
            .filter(Volume::available)
            .toList());
  }
}
