package dev.refloat.feature.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.CopyName;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Workload;
import dev.refloat.core.Action;
import dev.refloat.core.read.LeavesObjects;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.task.HelperOwner;
import dev.refloat.workload.ConfigMap;
import dev.refloat.workload.NewObject;
import dev.refloat.workload.render.ResourceOwner;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How one workload's copies are made and found. */
record Copies(Kind kind, String namespace, String workload) {
  /** The label finds the copies. It may be too short for a name, so the annotation has that. */
  static final String CONFIG_OF = Keys.PREFIX + "config-of";

  /** Each may have a MiB. */
  private static final int PAGE = 10;

  static Copies of(Workload workload) {
    return new Copies(workload.kind(), workload.meta().namespace(), workload.meta().name());
  }

  static Optional<LeavesObjects.Maker> makerOf(Meta copy) {
    String[] parts = copy.annotation(CONFIG_OF).orElse("").split("/", 2);
    return Stream.of(Kind.values())
        .filter(
            kind -> parts.length == 2 && !parts[1].isEmpty() && kind.shortName().equals(parts[0]))
        .findFirst()
        .map(kind -> new LeavesObjects.Maker(kind, parts[1]));
  }

  /**
   * A ConfigMap that has only been given the label is no copy, and must never be deleted as one.
   */
  List<ConfigMap> list(Api api) {
    return api.paged(ApiType.CONFIG_MAP, namespace, CONFIG_OF + "=" + label(), PAGE)
        .map(object -> ConfigMap.of(object).withoutContent())
        .filter(copy -> CopyName.isCopy(copy.meta().name()))
        .toList();
  }

  /** It gets none of the source's labels and annotations, by which a GitOps tool would prune it. */
  Action.Write create(String name, ObjectNode content) {
    ObjectNode copy =
        Json.object().put("apiVersion", "v1").put("kind", "ConfigMap").put("immutable", true);
    ObjectNode meta = copy.putObject("metadata").put("name", name);
    meta.putObject("labels").put(CONFIG_OF, label());
    meta.putObject("annotations").put(CONFIG_OF, kind.shortName() + "/" + workload);
    return new Action.Create(ApiType.CONFIG_MAP, NewObject.of(copy.setAll(content)));
  }

  private String label() {
    return new HelperOwner(new ResourceOwner(kind, workload, "")).label();
  }
}
