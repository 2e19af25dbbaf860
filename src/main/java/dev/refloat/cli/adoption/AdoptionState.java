package dev.refloat.cli.adoption;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.StageTracking;
import dev.refloat.api.State;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.workload.Child;
import java.util.List;
import java.util.Optional;

/**
 * A workload as it was just read, and what this run has already done to it.
 *
 * @param autoscalers the namespace's horizontal ones
 * @param doomedClaims the Terminating claims of pods that a closed set would take if it were opened
 * @param heldPods the steps that take Refloat's finalizer from its pods
 */
public record AdoptionState(
    Subject subject,
    Optional<JsonNode> resource,
    boolean recreating,
    boolean migrating,
    Optional<Child> child,
    List<JsonNode> autoscalers,
    List<String> doomedClaims,
    List<AdoptionStep.PatchPod> heldPods,
    List<AdoptionStep> done) {

  /** A workload in either form. */
  public record Subject(Kind kind, String namespace, String name) {}

  Kind kind() {
    return subject.kind();
  }

  String title() {
    return kind().nativeKind() + " " + subject.name();
  }

  String resourceTitle() {
    return kind().managedKind() + " " + subject.name();
  }

  boolean did(Class<? extends AdoptionStep> type) {
    return done.stream().anyMatch(type::isInstance);
  }

  /** The native object, if it is there to stay and nothing but Refloat controls it. */
  Child movableChild() {
    Child found =
        child.orElseThrow(
            () -> new Refusal("there is no " + title() + " in namespace " + subject.namespace()));
    if (found.meta().deleting()) {
      throw new Refusal(title() + " is being deleted");
    }
    Optional<Meta.Owner> controller = found.meta().controller();
    if (controller.isPresent() && !controller.get().kind().equals(kind().managedKind())) {
      throw new Refusal(
          title() + " belongs to " + controller.get().kind() + " " + controller.get().name());
    }
    return found;
  }

  boolean resourceOwns(Child child) {
    return resource
        .map(found -> Meta.of(found).uid())
        .filter(
            uid ->
                child.meta().controlledBy(uid)
                    || child.meta().annotation(Keys.RESOURCE_UID).equals(Optional.of(uid)))
        .isPresent();
  }

  /** Whether a release has yet to pass its steps or checks, and has not reached all pods. */
  boolean holdsRelease(Child child) {
    return child.closed()
        && child.count("updatedReplicas") < child.replicas()
        && resource
            .map(found -> Workload.of(kind(), found))
            .filter(workload -> workload.options().rollout().testsReleases())
            .map(workload -> workload.status().tracking().stages())
            .filter(StageTracking::staged)
            .isPresent();
  }

  /** The Stalled condition, if it is True for the resource's latest generation. */
  Optional<WorkloadStatus.Condition> stall() {
    return resource
        .map(found -> Workload.of(kind(), found))
        .flatMap(
            workload ->
                workload
                    .status()
                    .condition(State.Stalled)
                    .filter(stalled -> stalled.status().equals("True"))
                    .filter(
                        stalled -> stalled.observedGeneration() == workload.meta().generation()));
  }

  /** The names of the autoscalers that point at the workload in that form. */
  List<String> autoscalersOf(Form form) {
    return autoscalers.stream()
        .filter(
            autoscaler -> {
              JsonNode target = autoscaler.at("/spec/scaleTargetRef");
              return target.path("name").asText().equals(subject.name())
                  && form.kindNamed(target.path("kind").asText()).equals(Optional.of(kind()));
            })
        .map(autoscaler -> Meta.of(autoscaler).name())
        .toList();
  }
}
