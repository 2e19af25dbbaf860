package dev.refloat.core.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.core.Feature;

/**
 * A feature that puts a finalizer on a StatefulSet's pods, and has no record to find them by. Once
 * the resource is gone, the operator and the command {@code release} let such pods go, and {@code
 * doctor} names any that are left.
 */
public interface HoldsPods extends Feature {
  /** The key of the label that such a pod has, which is also the finalizer. */
  String label();

  /** The merge patch of the pod's metadata that takes both away. */
  ObjectNode letGo(Meta pod);

  /** The same for a user. */
  String commandToLetGo(Meta pod);

  /** The name of the StatefulSet that the pod was made for. */
  static String setOf(Meta pod) {
    return pod.name().replaceFirst("-[0-9]+$", "");
  }
}
