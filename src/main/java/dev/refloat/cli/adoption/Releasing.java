package dev.refloat.cli.adoption;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.WorkloadStatus.Condition;
import dev.refloat.json.Json;
import dev.refloat.workload.Child;
import dev.refloat.workload.render.Children;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The way out, to a given native manifest or just as the child is:
 *
 * <ol>
 *   <li>If the manifest's immutable fields mean something else, ask the operator for them.
 *   <li>In one write, take the child's owner away, suspend it so that the operator does not put
 *       that back, and guard it. From here on nothing that befalls the resource reaches the child.
 *   <li>If the child is closed, give it its own strategy back.
 *   <li>Delete the resource.
 *   <li>If the immutable fields are only written otherwise, have the child recreated.
 *   <li>Remove Refloat's marks. They go last, since a second run finds its work by them.
 * </ol>
 */
public final class Releasing implements Route {
  private static final String MANAGED_BY = "app.kubernetes.io/managed-by";

  private final Optional<JsonNode> manifest;

  public Releasing(Optional<JsonNode> manifest) {
    this.manifest = manifest;
  }

  @Override
  public List<AdoptionStep> remaining(AdoptionState scene) {
    if (scene.recreating()) {
      return List.of(
          new AdoptionStep.Wait("wait for the operator to finish recreating " + scene.title()));
    }
    if (scene.migrating()) {
      return List.of(
          new AdoptionStep.Wait("wait for the operator to move the data of " + scene.title()));
    }
    Child child = scene.movableChild();
    if (scene.resourceOwns(child) && child.meta().annotation(Keys.REPLACING).isPresent()) {
      return List.of(
          new AdoptionStep.Wait("wait for the operator to replace the pods of " + scene.title()));
    }
    List<AdoptionStep> moves = new ArrayList<>();
    Optional<Destination> destination = manifest.map(m -> Destination.of(scene.kind(), m));
    destination.ifPresent(wanted -> moves.addAll(changeOfMeaning(scene, child, wanted)));
    Optional<AdoptionStep> recreate =
        destination.flatMap(wanted -> changeOfSpelling(scene, child, wanted));
    if (recreate.isPresent() && rolling(child)) {
      moves.add(new AdoptionStep.Wait("wait for the rollout of " + scene.title() + " to end"));
    }
    detach(scene, child).ifPresent(moves::add);
    if (child.closed()) {
      moves.add(open(scene, child));
    }
    // Once: a tool may well apply it again, and that one will find nothing to adopt.
    scene
        .resource()
        .map(Meta::of)
        .filter(resource -> !resource.deleting() && !scene.did(AdoptionStep.DeleteResource.class))
        .ifPresent(
            r -> moves.add(new AdoptionStep.DeleteResource("delete " + scene.resourceTitle(), r)));
    recreate.ifPresent(moves::add);
    if (marked(child.meta())) {
      moves.add(unmark(scene, child));
    }
    return moves;
  }

  @Override
  public List<String> advice(AdoptionState start) {
    List<String> advice = new ArrayList<>();
    if (start.resource().isPresent()) {
      advice.add(
          Tool.applying(start.resource().get())
              .map(
                  tool ->
                      tool == Tool.HELM
                          ? "Now upgrade the release without the post-renderer."
                          : "Now have " + tool.title + " apply the native manifest.")
              .orElse("From now on apply the native manifest; convert --reverse makes it."));
    }
    start
        .child()
        .map(Child::meta)
        .filter(
            child ->
                start.resource().isEmpty()
                    && marked(child)
                    && "Helm".equals(child.labels().get(MANAGED_BY)))
        .ifPresent(
            child ->
                advice.add(
                    "Its chart can now be installed again"
                        + (helmRelease(start, child).isEmpty()
                                && child.annotation(Keys.HELM_RELEASE).isEmpty()
                            ? ", with --take-ownership."
                            : ".")));
    if (start
        .child()
        .filter(
            child ->
                child.closed()
                    && (rolling(child) || child.count("updatedReplicas") < child.replicas()))
        .isPresent()) {
      advice.add(
          "Kubernetes now goes on with the rollout of "
              + start.title()
              + ", and heeds no rule of Refloat's.");
    }
    for (String autoscaler : start.autoscalersOf(Form.MANAGED)) {
      advice.add(
          "HorizontalPodAutoscaler %s scales nothing until it points at the %s."
              .formatted(autoscaler, start.kind().nativeKind()));
    }
    start
        .child()
        .map(Child::meta)
        .filter(Releasing::marked)
        .ifPresent(
            child ->
                advice.add(
                    "Until then it is guarded against pruning. Afterwards, to remove the guards: "
                        + Tool.commandToRemoveGuards(start.kind(), child)));
    return advice;
  }

  /** Kubernetes then finishes a pending rollout and asks no rule, which must not cost a volume. */
  private static AdoptionStep open(AdoptionState scene, Child child) {
    if (!scene.doomedClaims().isEmpty()) {
      throw new Refusal(
          "Kubernetes would go on with the rollout of "
              + scene.title()
              + ", and the Terminating claims "
              + scene.doomedClaims()
              + " would go with their pods. Save the data and delete those pods, or revert the"
              + " template.");
    }
    return new AdoptionStep.OpenChild("give " + scene.title() + " its own strategy back", child);
  }

  private static List<AdoptionStep> changeOfMeaning(
      AdoptionState scene, Child child, Destination wanted) {
    List<String> fields = wanted.differencesFrom(child.spec());
    if (fields.isEmpty()) {
      return List.of();
    }
    String differs = scene.title() + " differs from the manifest in " + String.join(", ", fields);
    if (!scene.resourceOwns(child)) {
      throw new Refusal(differs + ", and has no resource to change that. Adopt it first.");
    }
    JsonNode resource = scene.resource().orElseThrow();
    AdoptionStep wait =
        new AdoptionStep.Wait("wait for the operator to change " + String.join(", ", fields));
    List<String> unasked = wanted.differencesFrom(Json.withoutNulls(resource.path("spec")));
    if (!unasked.isEmpty()) {
      // Rule 4: each change there and back would be two recreates.
      if (scene.did(AdoptionStep.ChangeResource.class)) {
        throw new Refusal(
            differs
                + ", and something has put the resource back. Pause the tool that applies it, and"
                + " run this command again.");
      }
      String says = "give %s the manifest's %s";
      return List.of(
          new AdoptionStep.ChangeResource(
              says.formatted(scene.resourceTitle(), String.join(", ", unasked)),
              resource,
              wanted.askedOf(resource, unasked)),
          wait);
    }
    Optional<String> held = scene.stall().map(Condition::message);
    if (held.isPresent()) {
      throw new Refusal(differs + ", and that change is held: " + held.get());
    }
    return List.of(wait);
  }

  private static Optional<AdoptionStep> changeOfSpelling(
      AdoptionState scene, Child child, Destination wanted) {
    List<String> fields = wanted.spellingsUnlike(child.spec());
    if (fields.isEmpty()) {
      return Optional.empty();
    }
    String differs = scene.title() + " differs from the manifest in " + String.join(", ", fields);
    if (!marked(child.meta())) {
      throw new Refusal(differs + ", and is not Refloat's to recreate. Adopt it first.");
    }
    if (!child.meta().finalizers().isEmpty()) {
      throw new Refusal(
          differs + ", and its finalizers " + child.meta().finalizers() + " forbid a recreate.");
    }
    if (child.observed() && rolling(child) && child.opened().strategy().partition() > 0) {
      throw new Refusal(
          differs + ", and a partition holds its rollout half-way. Finish or revert that first.");
    }
    // Rule 4: never recreate twice for one change.
    if (scene.did(AdoptionStep.Recreate.class)) {
      throw new Refusal(
          differs
              + " even after a recreate: the cluster refused or rewrote the replacement. Remove"
              + " the cause, or release it without -f.");
    }
    return Optional.of(wanted.recreate(scene, child, fields));
  }

  /** A new set forgets the revision in force, and would bring a lost pod back on the next. */
  private static boolean rolling(Child child) {
    return !child.observed()
        || (child.opened().strategy().rolling()
            && !child.currentRevision().equals(child.updateRevision()));
  }

  private static Optional<AdoptionStep> detach(AdoptionState scene, Child child) {
    Meta meta = child.meta();
    if (!marked(meta)) {
      return Optional.empty();
    }
    ObjectNode metadata = Json.object();
    ObjectNode annotations = Tool.missingGuards(meta);
    if (!meta.flagged(Keys.SUSPEND)) {
      annotations.put(Keys.SUSPEND, "true");
    }
    // Helm takes an object back only if it names the release.
    helmRelease(scene, meta)
        .forEach(
            (key, value) -> {
              if (!meta.annotation(key).equals(Optional.of(value))) {
                annotations.put(key, value);
                metadata.withObjectProperty("labels").put(MANAGED_BY, "Helm");
              }
            });
    JsonNode owners =
        Children.ownedBy(child.object(), Optional.empty()).at("/metadata/ownerReferences");
    if (owners.size() < meta.owners().size()) {
      metadata.set("ownerReferences", Json.array(Json.items(owners)));
    }
    if (!annotations.isEmpty()) {
      metadata.set("annotations", annotations);
    }
    String says = "detach " + scene.title() + ", and guard it from Helm, Argo CD and Flux";
    return metadata.isEmpty()
        ? Optional.empty()
        : Optional.of(new AdoptionStep.PatchChild(says, meta, metadata));
  }

  /** The resource's annotations for that; after an uninstall, what the child remembers of them. */
  private static Map<String, String> helmRelease(AdoptionState scene, Meta child) {
    List<String> keys = List.of(Keys.HELM_NAMESPACE, Keys.HELM_RELEASE);
    if (scene.resource().isPresent()) {
      Map<String, String> own = new HashMap<>(Meta.of(scene.resource().get()).annotations());
      own.keySet().retainAll(keys);
      return own;
    }
    String[] noted = child.annotation(Keys.CAME_WITH_RELEASE).orElse("").split("/", -1);
    return noted.length == 2 ? Map.of(keys.get(0), noted[0], keys.get(1), noted[1]) : Map.of();
  }

  private static AdoptionStep unmark(AdoptionState scene, Child child) {
    ObjectNode metadata = Json.object();
    metadata.putObject("labels").putNull(Keys.MANAGED).putNull(Keys.ADOPT);
    child.meta().annotations().keySet().stream()
        .filter(key -> key.startsWith(Keys.PREFIX))
        .forEach(metadata.withObjectProperty("annotations")::putNull);
    child
        .meta()
        .annotation(Keys.ARGO_TRACKING_ID)
        .filter(id -> id.contains(":" + Kind.GROUP + "/"))
        .ifPresent(id -> metadata.withObjectProperty("annotations").putNull(Keys.ARGO_TRACKING_ID));
    // Else every server-side apply that changes a field would conflict with Refloat.
    metadata.set(
        "managedFields",
        Json.array(
            Json.items(child.object().at("/metadata/managedFields")).stream()
                .filter(entry -> !entry.path("manager").asText().equals(Keys.FIELD_MANAGER))
                .toList()));
    return new AdoptionStep.PatchChild(
        "remove Refloat's marks from " + scene.title(), child.meta(), metadata);
  }

  private static boolean marked(Meta child) {
    return child.controller().isPresent()
        || Stream.of(Keys.MANAGED, Keys.ADOPT, Keys.RESOURCE_UID)
            .anyMatch(
                key -> child.labels().containsKey(key) || child.annotations().containsKey(key));
  }
}
