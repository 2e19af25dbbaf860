package dev.refloat.core.read;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.core.Feature;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import java.util.List;
import java.util.Optional;

/**
 * A feature whose objects have no owner, and may outlive their resource. The operator finds them by
 * a label, and deletes each once nothing needs it.
 */
public interface LeavesObjects extends Feature {

  /** The workload that an object was made for, in the object's namespace. */
  record Maker(Kind kind, String name) {}

  /**
   * What a workload with no resource has left.
   *
   * @param unused those that may be deleted now
   * @param othersInUse whether there are more, which must stay for now
   */
  record Left(List<Meta> unused, boolean othersInUse) {}

  ApiType type();

  /** The key of the label that each has. */
  String label();

  Optional<Maker> makerOf(Meta object);

  Left left(Api server, String namespace, Maker maker);
}
