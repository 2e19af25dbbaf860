package dev.refloat.act;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.observe.snapshot.MigrationRecord;
import dev.refloat.plan.step.Step;
import java.util.Optional;

/** The requests behind the steps of a migration. */
record MigrationRequests(String namespace) {
  /** Empty for any other step. */
  Optional<Request> of(Step step) {
    if (step instanceof Step.CreateMigration create) {
      return create(
          ApiType.REVISION, MigrationRecord.object(namespace, create.plan(), create.selector()));
    } else if (step instanceof Step.DropMigration drop) {
      return delete(ApiType.REVISION, drop.record());
    } else if (step instanceof Step.CreateCopy create) {
      return create(ApiType.POD, create.pod().object(create.variant()));
    } else if (step instanceof Step.CreateClaim create) {
      return create(ApiType.CLAIM, create.claim().object());
    } else if (step instanceof Step.DeleteClaim delete) {
      return delete(ApiType.CLAIM, delete.claim());
    } else if (step instanceof Step.TryChangeVolume trial) {
      return Optional.of(
          Request.mergePatch(ApiType.VOLUME.at("", trial.volume()), Json.object()).dryRun());
    }
    ObjectNode patch = Json.object();
    if (step instanceof Step.HoldPod hold) {
      return finalizer(ApiType.POD, hold.pod(), hold.held());
    } else if (step instanceof Step.ReleaseMigration release) {
      return finalizer(ApiType.REVISION, release.record(), false);
    } else if (step instanceof Step.DisownClaim disown) {
      patch
          .withArray("/metadata/ownerReferences")
          .addObject()
          .put("$patch", "delete")
          .put("uid", disown.podUid());
      return patch(ApiType.CLAIM, disown.claim(), patch)
          .map(merge -> Request.strategicPatch(merge.path(), merge.body()));
    } else if (step instanceof Step.SetReclaimPolicy set) {
      patch.withObject("/metadata/annotations").put(Keys.RECLAIM_POLICY, set.former().orElse(null));
      patch.putObject("spec").put("persistentVolumeReclaimPolicy", set.policy());
      return patch(ApiType.VOLUME, set.volume(), patch);
    } else if (step instanceof Step.ReserveVolume reserve) {
      patch
          .withObject("/spec/claimRef")
          .put("namespace", namespace)
          .put("name", reserve.claim())
          .put("uid", reserve.uid().orElse(null))
          .putNull("resourceVersion");
      return patch(ApiType.VOLUME, reserve.volume(), patch);
    }
    return Optional.empty();
  }

  private static Optional<Request> finalizer(ApiType type, Meta object, boolean present) {
    ObjectNode patch = Json.object();
    ArrayNode finalizers = patch.withArray("/metadata/finalizers");
    object.finalizers().stream()
        .filter(name -> !name.equals(Keys.MIGRATION))
        .forEach(finalizers::add);
    if (present) {
      finalizers.add(Keys.MIGRATION);
    }
    return patch(type, object, patch);
  }

  private Optional<Request> create(ApiType type, JsonNode object) {
    return Optional.of(Request.create(type.in(namespace), object));
  }

  private static Optional<Request> delete(ApiType type, Meta object) {
    return Optional.of(Request.delete(type, object, "Background", false));
  }

  private static Optional<Request> patch(ApiType type, Meta object, ObjectNode patch) {
    patch.withObjectProperty("metadata").put("resourceVersion", object.resourceVersion());
    return Optional.of(Request.mergePatch(type.at(object.namespace(), object.name()), patch));
  }
}
