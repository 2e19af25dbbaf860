package dev.refloat.feature.canary;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.core.Action;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Writes;
import dev.refloat.core.read.HoldsPods;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.MetadataChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The finalizer on a pod that must return on the new template. A label finds such pods, and an
 * annotation tells users what to do.
 */
public final class Pins implements HoldsPods {
  static boolean isPinned(Pod pod) {
    return pod.meta().finalizers().contains(Keys.CANARY);
  }

  static Action.Write pin(List<Pod> pods) {
    return each(pods.stream().map(Pod::meta).toList(), true);
  }

  /** Whether the server has refused a pin in this pass, as a policy may. */
  static boolean areRefused(RolloutContext context) {
    return context.answers().keySet().stream()
        .anyMatch(
            action ->
                context.refusal(action).isPresent()
                    && action instanceof Action.Batch batch
                    && batch.writes().stream()
                        .anyMatch(
                            write ->
                                write instanceof Action.Patch patch
                                    && patch
                                        .patch()
                                        .at("/metadata/labels")
                                        .hasNonNull(Keys.CANARY)));
  }

  static Action.Write lift(List<Pod> pods) {
    return each(pods.stream().map(Pod::meta).toList(), false);
  }

  @Override
  public String label() {
    return Keys.CANARY;
  }

  @Override
  public ObjectNode letGo(Meta pod) {
    return metadata(pod, false);
  }

  @Override
  public String commandToLetGo(Meta pod) {
    return command(pod);
  }

  private static String command(Meta pod) {
    return "kubectl -n %s patch pod %s -p '{\"metadata\":{\"$deleteFromPrimitiveList/finalizers\":[\"%s\"]}}'"
        .formatted(pod.namespace(), pod.name(), Keys.CANARY);
  }

  private static Action.Write each(List<Meta> pods, boolean pinned) {
    return new Action.Batch(
        pods.stream()
            .map(pod -> Writes.patchMetadata(ApiType.POD, pod, metadata(pod, pinned)))
            .toList(),
        false);
  }

  private static ObjectNode metadata(Meta pod, boolean pinned) {
    Optional<String> mark = Optional.of("true").filter(any -> pinned);
    ObjectNode metadata =
        new MetadataChange(
                Map.of(Keys.CANARY, mark),
                Map.of(
                    Keys.CANARY,
                    mark.map(
                        any ->
                            "If this pod is deleted, Refloat holds it until it can return on the"
                                + " new template. To let it go without Refloat: "
                                + command(pod))))
            .patch();
    return metadata.set(
        "finalizers",
        Json.array(
            Stream.concat(
                    pod.finalizers().stream().filter(name -> !name.equals(Keys.CANARY)),
                    mark.map(any -> Keys.CANARY).stream())
                .map(TextNode::valueOf)
                .toList()));
  }
}
