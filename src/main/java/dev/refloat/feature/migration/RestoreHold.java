package dev.refloat.feature.migration;
import dev.refloat.core.Action;
import dev.refloat.kube.ApiType;
import dev.refloat.core.read.HoldsPods;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.workload.Pod;
import dev.refloat.core.Writes;

/**
 * The finalizer on each pod that awaits its restore. Once the set has the old template again, a pod
 * that is lost would else return with that, on data that the release has converted.
 */
public final class RestoreHold implements HoldsPods {
  static boolean isOn(Pod pod) {
    return pod.meta().finalizers().contains(Keys.RESTORE);
  }

  static Action.Write set(Pod pod, boolean held) {
    return Writes.patchMetadata(ApiType.POD, pod.meta(), metadata(pod.meta(), held));
  }

  @Override
  public String label() {
    return Keys.RESTORE;
  }

  @Override
  public ObjectNode letGo(Meta pod) {
    return metadata(pod, false);
  }

  @Override
  public String commandToLetGo(Meta pod) {
    return "kubectl -n %s patch pod %s -p '{\"metadata\":{\"$deleteFromPrimitiveList/finalizers\":[\"%s\"]}}'".formatted(pod.namespace(), pod.name(), Keys.RESTORE);
  }

  private static ObjectNode metadata(Meta pod, boolean held) {
    ObjectNode metadata = MoveWrites.finalizers(pod, Keys.RESTORE, held);
    metadata.putObject("labels").put(Keys.RESTORE, held ? "true" : null);
    return metadata;
  }
}
