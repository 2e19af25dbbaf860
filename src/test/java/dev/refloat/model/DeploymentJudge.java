package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Judges a Deployment's releases by what the user approved, with none of the planner's code. */
final class DeploymentJudge {
  static final String CLAIM = "shared";

  private final Store store;
  private final DeploymentController controller;
  private final Set<String> approved = new HashSet<>();
  private List<String> firstConfig = List.of();

  DeploymentJudge(Store store) {
    this.store = store;
    this.controller = new DeploymentController(store);
  }

  /** Notes the approval that status asks for as given, and returns it. */
  Optional<String> noteApproval() {
    Optional<String> approval =
        Optional.ofNullable(resource().at("/status/rollout/approval").textValue())
            .filter(any -> deployment().isPresent());
    approval.ifPresent(
        any -> approved.add(release(deployment().orElseThrow().at("/spec/template"))));
    return approval;
  }

  /** The most pods that one release without an approval has now, extra pods included. */
  int unapprovedPods() {
    return store.pods().stream()
        .filter(pod -> !Fields.deleting(pod) && !awaitsCollector(pod))
        .map(this::release)
        .filter(release -> !release.equals(Spec.GOOD) && !approved.contains(release))
        .collect(Collectors.groupingBy(release -> release, Collectors.summingInt(any -> 1)))
        .values()
        .stream()
        .reduce(0, Math::max);
  }

  /** Call it after an update of the Deployment. Returns whether that lets Kubernetes take a pod. */
  boolean judgeUpdate(JsonNode before) {
    JsonNode after = deployment().orElseThrow();
    String release = release(after.at("/spec/template"));
    boolean begins =
        !after.at("/spec/paused").asBoolean()
            && (before.at("/spec/paused").asBoolean()
                || !release(before.at("/spec/template")).equals(release));
    if (!begins
        || controller.pods().stream()
            .noneMatch(pod -> Fields.healthy(pod) && !release(pod).equals(release))) {
      return false;
    }
    assertThat(Fields.annotated(resource(), "paused")).as("a rollout began in a pause").isFalse();
    assertThat(store.get(ApiType.CLAIM, CLAIM).filter(Fields::deleting))
        .as("a rollout began that costs a claim")
        .isEmpty();
    if (resource().at("/spec/rollout").has("steps") && !release.equals(Spec.GOOD)) {
      assertThat(approved).as("a rollout began without its approval").contains(release);
    }
    return true;
  }

  void judgeReady() {
    assertThat(controller.pods())
        .as("the pods, when status says Ready")
        .hasSize(Fields.replicas(resource()))
        .allMatch(
            pod ->
                Fields.healthy(pod)
                    && Fields.image(pod).equals(Fields.image(resource().at("/spec/template"))));
  }

  private boolean awaitsCollector(JsonNode pod) {
    return store.all(ApiType.REPLICA_SET).stream()
        .map(Fields::uid)
        .noneMatch(Fields.controller(pod)::equals);
  }

  /** Its image, and its copy of a ConfigMap unless that is the first. */
  private String release(JsonNode podOrTemplate) {
    List<String> config = ConfigMaps.namedBy(podOrTemplate);
    firstConfig = firstConfig.isEmpty() ? config : firstConfig;
    return Fields.image(podOrTemplate) + (config.equals(firstConfig) ? "" : " " + config);
  }

  private JsonNode resource() {
    return store.get(ApiType.resource(Kind.DEPLOYMENT), "db").orElseThrow();
  }

  private Optional<ObjectNode> deployment() {
    return store.get(DeploymentController.DEPLOYMENT, "db");
  }
}
