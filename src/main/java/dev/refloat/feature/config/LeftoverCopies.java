package dev.refloat.feature.config;

import dev.refloat.api.Meta;
import dev.refloat.core.FeatureList;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.LeavesObjects;
import dev.refloat.core.read.Observer;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.ConfigMap;
import java.util.List;
import java.util.Optional;

/** The copies of a workload whose resource was deleted or released. */
public final class LeftoverCopies implements LeavesObjects {

  @Override
  public ApiType type() {
    return ApiType.CONFIG_MAP;
  }

  @Override
  public String label() {
    return Copies.CONFIG_OF;
  }

  @Override
  public Optional<Maker> makerOf(Meta object) {
    return Copies.makerOf(object);
  }

  @Override
  public Left left(Api server, String namespace, Maker maker) {
    List<ConfigMap> copies = new Copies(maker.kind(), namespace, maker.name()).list(server);
    if (copies.isEmpty()) {
      return new Left(List.of(), false);
    }
    Snapshot owners =
        new Observer(server, new FeatureList())
            .owners(maker.kind(), namespace, maker.name(), Optional.empty());
    List<Meta> unused = new CopyUsers(server, owners).unused(copies, CopyUsers.ofOwners(owners));
    return new Left(unused, unused.size() < copies.size());
  }
}
