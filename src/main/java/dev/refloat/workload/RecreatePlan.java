package dev.refloat.workload;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import dev.refloat.workload.render.Children;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.PodTemplate;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that is needed to finish a recreate, with or without its resource. This is a stored format.
 *
 * @param wanted the digest of the manifest that this recreate serves
 * @param why the purpose, to follow "to" in a sentence
 * @param old the child as it was
 * @param templateInForce the template of the pods below the partition, if the rollout is not over
 * @param stuckPodUid the pod to remove in the gap, if this is a recovery
 * @param resumesRollout whether the replacement will move on a rollout that the old child held
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record RecreatePlan(
    String resourceUid,
    String wanted,
    String why,
    String oldUid,
    ObjectNode old,
    ObjectNode replacement,
    @Nullable ObjectNode templateInForce,
    @Nullable String stuckPodUid,
    boolean resumesRollout) {
  public static RecreatePlan of(
      String resourceUid,
      Manifest wanted,
      String why,
      Child old,
      Child replacement,
      Optional<PodTemplate> templateInForce,
      Optional<Pod> stuck,
      boolean resumesRollout) {
    return new RecreatePlan(
        resourceUid,
        wanted.digest(),
        why,
        old.uid(),
        Children.reborn(old.object()),
        Json.copy(replacement.object()),
        templateInForce.map(template -> Json.copy(template.node())).orElse(null),
        stuck.map(pod -> pod.meta().uid()).orElse(null),
        resumesRollout);
  }
}
