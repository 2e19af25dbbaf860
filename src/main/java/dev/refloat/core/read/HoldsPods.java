package dev.refloat.core.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.api.Meta;
import dev.refloat.core.Action;
import dev.refloat.core.Feature;
import dev.refloat.core.Writes;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.MetadataChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A feature that puts a finalizer on a StatefulSet's pods, and has no record to find them by. Once
 * the resource is gone, the operator and the command {@code release} let such pods go, and {@code
 * doctor} names any that are left.
 */
public interface HoldsPods extends Feature {
  /** The key of the label that such a pod has, which is also the finalizer. */
  String label();

  /** Completes "Refloat holds it until", in the annotation that tells users what to do. */
  String until();

  default boolean holds(Pod pod) {
    return pod.meta().finalizers().contains(label());
  }

  default Action.Write hold(List<Pod> pods) {
    return each(pods, true);
  }

  default Action.Write lift(List<Pod> pods) {
    return each(pods, false);
  }

  /** The merge patch of the pod's metadata that takes the hold away. */
  default ObjectNode letGo(Meta pod) {
    return metadata(pod, false);
  }

  /** The same for a user. */
  default String commandToLetGo(Meta pod) {
    return "kubectl -n %s patch pod %s -p '{\"metadata\":{\"$deleteFromPrimitiveList/finalizers\":[\"%s\"]}}'"
        .formatted(pod.namespace(), pod.name(), label());
  }

  private Action.Write each(List<Pod> pods, boolean held) {
    return new Action.Batch(
        pods.stream()
            .map(pod -> Writes.patchMetadata(ApiType.POD, pod.meta(), metadata(pod.meta(), held)))
            .toList(),
        false);
  }

  private ObjectNode metadata(Meta pod, boolean held) {
    Optional<String> mark = Optional.of("true").filter(any -> held);
    Optional<String> note =
        mark.map(
            any ->
                "If this pod is deleted, Refloat holds it until "
                    + until()
                    + ". To let it go without Refloat: "
                    + commandToLetGo(pod));
    Stream<String> others = pod.finalizers().stream().filter(name -> !name.equals(label()));
    return new MetadataChange(Map.of(label(), mark), Map.of(label(), note))
        .patch()
        .set(
            "finalizers",
            Json.array(
                Stream.concat(others, mark.map(any -> label()).stream())
                    .map(TextNode::valueOf)
                    .toList()));
  }

  /** The name of the StatefulSet that the pod was made for. */
  static String setOf(Meta pod) {
    return pod.name().replaceFirst("-[0-9]+$", "");
  }
}
