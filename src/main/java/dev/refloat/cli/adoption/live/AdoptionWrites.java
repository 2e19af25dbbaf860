package dev.refloat.cli.adoption.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Meta;
import dev.refloat.cli.adoption.AdoptionState.Subject;
import dev.refloat.cli.adoption.AdoptionStep;
import dev.refloat.cli.adoption.Refusal;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import java.util.List;

/** The requests behind one workload's steps. */
record AdoptionWrites(Api api, Subject subject) {

  /** False if the object has changed since it was read. */
  boolean make(AdoptionStep move) {
    try {
      api.send(request(move, false));
      return true;
    } catch (ApiException e) {
      if (e.outdated()) {
        return false;
      }
      throw e;
    }
  }

  /** Asks by dry run, so that what would fail half-way fails before the first write. */
  void rehearse(AdoptionStep move) {
    if (move instanceof AdoptionStep.Wait) {
      return;
    }
    rehearse(move, request(move, true).dryRun());
    if (move instanceof AdoptionStep.Recreate recreate) {
      rehearse(move, Request.create(child().in(namespace()), recreate.replacement()).dryRun());
    }
  }

  private void rehearse(AdoptionStep move, Request request) {
    try {
      api.send(request);
    } catch (ApiException e) {
      if (e.code() == 404 && move instanceof AdoptionStep.CreateResource) {
        throw new Refusal("the cluster does not know Refloat's kinds. Install Refloat first.");
      }
      // The old child gives up its place in a quota before the new one needs it.
      boolean takesItsPlace =
          request.path().equals(child().in(namespace())) && e.words().contains("exceeded quota");
      if (!e.outdated() && !takesItsPlace) {
        throw new Refusal("cannot " + move.says() + ": " + e.words());
      }
    }
  }

  /** Puts the spec back, and then who wrote it, or its author's next apply would conflict. */
  void undo(AdoptionStep.ChangeResource change) {
    Meta before = Meta.of(change.before());
    ObjectNode live = Json.copy(api.send(Request.get(resourcePath())));
    if (!Meta.of(live).uid().equals(before.uid())
        || Meta.of(live).generation() != before.generation() + 1) {
      return;
    }
    // By generation, since the operator's status changes the version all the time.
    replace(before.generation() + 1, "/spec", change.before());
    if (!change.before().at("/metadata/managedFields").isEmpty()) {
      replace(before.generation() + 2, "/metadata/managedFields", change.before());
    }
  }

  private void replace(long generation, String pointer, JsonNode source) {
    ObjectNode test =
        Json.object()
            .put("op", "test")
            .put("path", "/metadata/generation")
            .put("value", generation);
    ObjectNode replace = Json.object().put("op", "replace").put("path", pointer);
    replace.set("value", source.at(pointer));
    api.send(Request.jsonPatch(resourcePath(), Json.array(List.of(test, replace))));
  }

  private Request request(AdoptionStep move, boolean dryRun) {
    if (move instanceof AdoptionStep.PatchChild patch) {
      ObjectNode metadata =
          patch.metadata().deepCopy().put("resourceVersion", patch.child().resourceVersion());
      return Request.mergePatch(
          child().at(namespace(), subject.name()), Json.object().set("metadata", metadata));
    }
    if (move instanceof AdoptionStep.OpenChild open) {
      return Request.update(child().at(namespace(), subject.name()), open.child().object());
    }
    if (move instanceof AdoptionStep.PatchPod patch) {
      ObjectNode metadata =
          patch.metadata().deepCopy().put("resourceVersion", patch.pod().resourceVersion());
      return Request.mergePatch(
          ApiType.POD.at(namespace(), patch.pod().name()), Json.object().set("metadata", metadata));
    }
    if (move instanceof AdoptionStep.CreateResource create) {
      // Under kubectl's name, so that its next server-side apply removes what the manifest omits.
      return Request.apply(resourcePath(), create.resource(), "kubectl");
    }
    if (move instanceof AdoptionStep.ChangeResource change) {
      return Request.update(resourcePath(), change.after());
    }
    if (move instanceof AdoptionStep.DeleteResource delete) {
      return Request.delete(resource(), delete.resource(), "Background", dryRun);
    }
    return Request.create(
        ApiType.REVISION.in(namespace()), ((AdoptionStep.Recreate) move).record());
  }

  private String namespace() {
    return subject.namespace();
  }

  private ApiType child() {
    return ApiType.child(subject.kind());
  }

  private ApiType resource() {
    return ApiType.resource(subject.kind());
  }

  private String resourcePath() {
    return resource().at(namespace(), subject.name());
  }
}
