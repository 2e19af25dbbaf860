package dev.refloat.cli.adoption;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.WorkloadStatus.Condition;
import dev.refloat.json.Json;
import dev.refloat.workload.Child;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The way in: guard the native object and offer it, in one write. If a tool applies it, the
 * resource must come from that tool, or the two would fight. Else it is made of the live spec.
 */
public final class Adopting implements Route {
  /** What would befall the native object if its manifest were converted as things stand. */
  public static Optional<String> danger(JsonNode object) {
    Meta meta = Meta.of(object);
    return Tool.applying(object)
        .filter(tool -> !Tool.missingGuards(meta).isEmpty())
        .map(
            tool ->
                "%s may delete %s %s and its pods once it has left the manifests. First run: kubectl refloat adopt -n %s %s/%s"
                    .formatted(
                        tool.title,
                        object.path("kind").asText(),
                        meta.name(),
                        meta.namespace(),
                        object.path("kind").asText().toLowerCase(Locale.ROOT),
                        meta.name()));
  }

  @Override
  public List<AdoptionStep> remaining(AdoptionState state) {
    if (state.recreating()) {
      return List.of(
          new AdoptionStep.Wait("wait for the operator to finish recreating " + state.title()));
    }
    Child child = state.movableChild();
    boolean owned = state.resourceOwns(child);
    if (!owned && child.meta().controller().isPresent()) {
      throw new Refusal(state.title() + " is about to be deleted with an earlier resource");
    }
    List<AdoptionStep> steps = new ArrayList<>();
    mark(state, child, owned).ifPresent(steps::add);
    if (owned || (state.resource().isEmpty() && Tool.applying(child.object()).isPresent())) {
      return steps;
    }
    if (state.resource().isEmpty()) {
      steps.add(
          new AdoptionStep.CreateResource(
              "create " + state.resourceTitle() + " from the live spec", resource(state, child)));
    }
    // The offer ends that one stall.
    Optional<Condition> held =
        state.stall().filter(stall -> !stall.reason().equals(Reason.NameTaken.name()));
    if (steps.isEmpty() && held.isPresent()) {
      throw new Refusal("it is offered, but its adoption is held: " + held.get().message());
    }
    steps.add(new AdoptionStep.Wait("wait for the operator to adopt " + state.title()));
    return steps;
  }

  @Override
  public List<String> advice(AdoptionState start) {
    if (start.resource().isPresent()) {
      return List.of();
    }
    Optional<Tool> tool = start.child().map(Child::object).flatMap(Tool::applying);
    if (tool.isEmpty()) {
      return List.of("Run its manifest through convert before you apply it again.");
    }
    return List.of(
        tool.get() == Tool.HELM
            ? "Once every workload of the release is adopted, upgrade it with the post-renderer."
            : "Now have " + tool.get().title + " apply the converted manifest.");
  }

  private static Optional<AdoptionStep> mark(AdoptionState state, Child child, boolean owned) {
    ObjectNode annotations = Tool.missingGuards(child.meta());
    if (!owned && !child.meta().flagged(Keys.ADOPT)) {
      annotations.put(Keys.ADOPT, "true");
    }
    String says =
        "guard "
            + state.title()
            + " from Helm, Argo CD and Flux"
            + (owned ? "" : ", and mark it for adoption");
    return annotations.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new AdoptionStep.PatchChild(
                says, child.meta(), Json.object().set("annotations", annotations)));
  }

  private static JsonNode resource(AdoptionState state, Child child) {
    ObjectNode resource = Json.copy(child.opened().object()).retain("metadata", "spec");
    Form.MANAGED.stamp(resource, state.kind());
    ObjectNode metadata =
        resource.withObjectProperty("metadata").retain("namespace", "name", "labels");
    metadata.withObjectProperty("labels").remove(List.of(Keys.MANAGED, Keys.ADOPT));
    ObjectNode annotations = metadata.putObject("annotations");
    // Only what was applied: the rest is others', and stays on the child.
    child
        .lastApplied()
        .content()
        .at("/metadata/annotations")
        .forEachEntry(
            (key, value) ->
                child
                    .meta()
                    .annotation(key)
                    .filter(live -> !key.startsWith(Keys.PREFIX))
                    .ifPresent(live -> annotations.put(key, live)));
    annotations.remove(Conversion.LAST_APPLIED);
    if (!state.autoscalersOf(Form.NATIVE).isEmpty()) {
      resource.withObjectProperty("spec").remove("replicas");
    }
    // As part of the resource, the next kubectl rollout restart would be put back.
    if (resource.at("/spec/template/metadata/annotations") instanceof ObjectNode ofPods) {
      ofPods.remove("kubectl.kubernetes.io/restartedAt");
    }
    // With this note, the next kubectl apply of either kind takes the fields over.
    annotations.put(Conversion.LAST_APPLIED, Json.write(resource));
    return resource;
  }
}
