package dev.refloat.cli.adoption;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.WorkloadStatus.Condition;
import dev.refloat.json.Json;
import dev.refloat.workload.Child;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Children;
import dev.refloat.workload.render.Closure;
import dev.refloat.workload.render.ConfigReferences;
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
 *   <li>If the child is closed, give it its own strategy back; or, while a step or a check holds a
 *       release, leave it on its partition or paused. Take Refloat's finalizer from its pods.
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
  public List<AdoptionStep> remaining(AdoptionState state) {
    if (state.recreating()) {
      return List.of(
          new AdoptionStep.Wait("wait for the operator to finish recreating " + state.title()));
    }
    if (state.migrating()) {
      return List.of(
          new AdoptionStep.Wait("wait for the operator to move the data of " + state.title()));
    }
    Child child = state.movableChild();
    if (state.resourceOwns(child)
        && Stream.of(Keys.RESTORE, Keys.RESEED).anyMatch(child.meta().annotations()::containsKey)) {
      return List.of(
          new AdoptionStep.Wait(
              "wait for the restore or reseed of " + state.title() + ", which a pause would hold"));
    }
    if (state.resourceOwns(child) && child.meta().annotation(Keys.REPLACING).isPresent()) {
      return List.of(
          new AdoptionStep.Wait("wait for the operator to replace the pods of " + state.title()));
    }
    if (state.resourceOwns(child)
        && child.meta().annotation(Keys.MEMBER).isPresent()
        && child.replicas() > 0
        && state
            .resource()
            .filter(resource -> resource.at("/spec/rollout").has("membership"))
            .isPresent()) {
      return List.of(
          new AdoptionStep.Wait("wait for a member of " + state.title() + " to leave or join"));
    }
    List<AdoptionStep> steps = new ArrayList<>();
    Optional<Destination> destination = manifest.map(m -> Destination.of(state.kind(), m));
    destination.ifPresent(wanted -> steps.addAll(changeOfMeaning(state, child, wanted)));
    Optional<AdoptionStep> recreate =
        destination.flatMap(wanted -> changeOfSpelling(state, child, wanted));
    if (recreate.isPresent() && rolling(child)) {
      steps.add(new AdoptionStep.Wait("wait for the rollout of " + state.title() + " to end"));
    }
    detach(state, child).ifPresent(steps::add);
    if (child.closed()) {
      steps.add(state.holdsRelease(child) ? leaveHeld(state, child) : open(state, child));
    }
    steps.addAll(state.heldPods());
    // Once: a tool may well apply it again, and that one will find nothing to adopt.
    state
        .resource()
        .map(Meta::of)
        .filter(resource -> !resource.deleting() && !state.did(AdoptionStep.DeleteResource.class))
        .ifPresent(
            r -> steps.add(new AdoptionStep.DeleteResource("delete " + state.resourceTitle(), r)));
    recreate.ifPresent(steps::add);
    if (marked(child.meta())) {
      steps.add(unmark(state, child));
    }
    return steps;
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
    Optional<Child> held = start.child().filter(start::holdsRelease);
    if (held.isPresent()) {
      advice.add(
          "Its release has not proved itself, and stays where it is. To roll it out to all pods: "
              + commandToGoOn(held.get()));
    } else if (start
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
    start
        .child()
        .map(child -> new ConfigReferences(child.template()).copies())
        .filter(copies -> !copies.isEmpty())
        .ifPresent(
            copies ->
                advice.add(
                    "Until the native manifest is applied, which restarts its pods, they read the"
                        + " immutable "
                        + ConfigReferences.title("ConfigMap", copies)
                        + "."));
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

  /**
   * Under OnDelete every lost pod would get the unproven template, so a partition above all takes
   * its place.
   */
  private static AdoptionStep leaveHeld(AdoptionState state, Child child) {
    Child held =
        child.closure().filter(Closure.ON_DELETE::equals).isPresent()
            ? child.closedWith(Closure.ALL)
            : child;
    return new AdoptionStep.OpenChild(
        "leave " + state.title() + (child instanceof StatefulSet ? " on its partition" : " paused"),
        held.withoutAnnotation(Keys.GATE));
  }

  private static String commandToGoOn(Child child) {
    Meta meta = child.meta();
    return child instanceof StatefulSet
        ? "kubectl -n %s patch statefulset %s -p '{\"spec\":{\"updateStrategy\":{\"rollingUpdate\":{\"partition\":%d}}}}'"
            .formatted(meta.namespace(), meta.name(), child.lastApplied().strategy().partition())
        : "kubectl -n %s rollout resume deployment/%s".formatted(meta.namespace(), meta.name());
  }

  /** Kubernetes then finishes a pending rollout and asks no rule, which must not cost a volume. */
  private static AdoptionStep open(AdoptionState state, Child child) {
    if (!state.doomedClaims().isEmpty()) {
      throw new Refusal(
          "Kubernetes would go on with the rollout of "
              + state.title()
              + ", and the Terminating PVCs "
              + state.doomedClaims()
              + " would go with their pods. Save the data and delete those pods, or revert the"
              + " template.");
    }
    return new AdoptionStep.OpenChild(
        "give " + state.title() + " its own strategy back", child.opened());
  }

  private static List<AdoptionStep> changeOfMeaning(
      AdoptionState state, Child child, Destination wanted) {
    List<String> fields = wanted.differencesFrom(child.spec());
    if (fields.isEmpty()) {
      return List.of();
    }
    String differs = state.title() + " differs from the manifest in " + String.join(", ", fields);
    if (!state.resourceOwns(child)) {
      throw new Refusal(differs + ", and has no resource to change that. Adopt it first.");
    }
    JsonNode resource = state.resource().orElseThrow();
    AdoptionStep wait =
        new AdoptionStep.Wait("wait for the operator to change " + String.join(", ", fields));
    List<String> unasked = wanted.differencesFrom(Json.withoutNulls(resource.path("spec")));
    if (!unasked.isEmpty()) {
      // Each change there and back would be two recreates.
      if (state.did(AdoptionStep.ChangeResource.class)) {
        throw new Refusal(
            differs
                + ", and something has put the resource back. Pause the tool that applies it, and"
                + " run this command again.");
      }
      String says = "give %s the manifest's %s";
      return List.of(
          new AdoptionStep.ChangeResource(
              says.formatted(state.resourceTitle(), String.join(", ", unasked)),
              resource,
              wanted.askedOf(resource, unasked)),
          wait);
    }
    Optional<String> held = state.stall().map(Condition::message);
    if (held.isPresent()) {
      throw new Refusal(differs + ", and that change is held: " + held.get());
    }
    return List.of(wait);
  }

  private static Optional<AdoptionStep> changeOfSpelling(
      AdoptionState state, Child child, Destination wanted) {
    List<String> fields = wanted.spellingsUnlike(child.spec());
    if (fields.isEmpty()) {
      return Optional.empty();
    }
    String differs = state.title() + " differs from the manifest in " + String.join(", ", fields);
    if (!marked(child.meta())) {
      throw new Refusal(differs + ", and is not Refloat's to recreate. Adopt it first.");
    }
    if (!child.meta().finalizers().isEmpty()) {
      throw new Refusal(
          differs + ", and its finalizers " + child.meta().finalizers() + " forbid a recreate.");
    }
    if (child.observed()
        && rolling(child)
        && child instanceof StatefulSet set
        && (set.opened().strategy().partition() > 0 || state.holdsRelease(set))) {
      throw new Refusal(
          differs + ", and a partition holds its rollout half-way. Finish or revert that first.");
    }
    // Never recreate twice for one change.
    if (state.did(AdoptionStep.Recreate.class)) {
      throw new Refusal(
          differs
              + " even after a recreate: the cluster refused or rewrote the replacement. Remove"
              + " the cause, or release it without -f.");
    }
    return Optional.of(wanted.recreate(state, child, fields));
  }

  /** A new set forgets the revision in force, and would bring a lost pod back on the next. */
  private static boolean rolling(Child child) {
    return !child.observed()
        || (child instanceof StatefulSet set
            && set.opened().strategy().rolling()
            && !set.hasOneRevision());
  }

  private static Optional<AdoptionStep> detach(AdoptionState state, Child child) {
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
    helmRelease(state, meta)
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
    String says = "detach " + state.title() + ", and guard it from Helm, Argo CD and Flux";
    return metadata.isEmpty()
        ? Optional.empty()
        : Optional.of(new AdoptionStep.PatchChild(says, meta, metadata));
  }

  /** The resource's annotations for that; after an uninstall, what the child remembers of them. */
  private static Map<String, String> helmRelease(AdoptionState state, Meta child) {
    List<String> keys = List.of(Keys.HELM_NAMESPACE, Keys.HELM_RELEASE);
    if (state.resource().isPresent()) {
      Map<String, String> own = new HashMap<>(Meta.of(state.resource().get()).annotations());
      own.keySet().retainAll(keys);
      return own;
    }
    String[] noted = child.annotation(Keys.CAME_WITH_RELEASE).orElse("").split("/", -1);
    return noted.length == 2 ? Map.of(keys.get(0), noted[0], keys.get(1), noted[1]) : Map.of();
  }

  private static AdoptionStep unmark(AdoptionState state, Child child) {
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
        "remove Refloat's marks from " + state.title(), child.meta(), metadata);
  }

  private static boolean marked(Meta child) {
    return child.controller().isPresent()
        || Stream.of(Keys.MANAGED, Keys.ADOPT, Keys.RESOURCE_UID)
            .anyMatch(
                key -> child.labels().containsKey(key) || child.annotations().containsKey(key));
  }
}
