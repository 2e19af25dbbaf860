package dev.refloat.act;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.RecreateRecord;
import dev.refloat.plan.step.Dependents;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Children;
import dev.refloat.render.ClosedChild;
import dev.refloat.render.DryRunObjects;
import dev.refloat.render.MetadataChange;
import dev.refloat.render.ResourceOwner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The requests behind each step. Every write is bound to the version that was read (rule 5). */
record StepRequests(Kind kind, String namespace) {
  private static final String ORPHAN = "Orphan";
  private static final String BACKGROUND = "Background";

  List<Request> of(Step step) {
    if (step instanceof Step.None) {
      return List.of();
    } else if (step instanceof Step.Try trial) {
      return of(trial.step()).stream().map(Request::dryRun).toList();
    } else if (step instanceof Step.LabelClaims label) {
      return label.changes().entrySet().stream()
          .map(claim -> patchMetadata(ApiType.CLAIM, claim.getKey(), claim.getValue().patch()))
          .toList();
    } else if (step instanceof Step.UpgradeClaims upgrade) {
      return upgrade.upgrades().entrySet().stream()
          .map(
              claim ->
                  patch(
                      ApiType.CLAIM,
                      claim.getKey(),
                      Json.object().set("spec", claim.getValue().asSpec().node())))
          .toList();
    } else if (step instanceof Step.DeleteHelpers delete) {
      return Stream.concat(
              delete.canarySets().stream()
                  .map(set -> Request.delete(ApiType.REPLICA_SET, set, BACKGROUND, false)),
              delete.pods().stream()
                  .map(pod -> Request.delete(ApiType.POD, pod, BACKGROUND, false)))
          .toList();
    } else if (step instanceof Step.CreatePod create) {
      return createPod(create);
    } else if (step instanceof Step.Relabel relabel) {
      return forEach(
          relabel.dependents(),
          (type, dependent) -> patchMetadata(type, dependent, relabel.change().patch()));
    } else if (step instanceof Step.Guard guard) {
      // A paused Deployment scales up whichever ReplicaSet it is left with, so the largest goes
      // last.
      List<Request> requests =
          new ArrayList<>(
              forEach(
                  guard.dependents(), (type, dependent) -> guard(type, dependent, guard.record())));
      Collections.reverse(requests);
      return requests;
    } else if (step instanceof Step.HandOver handOver) {
      // A set scales down from the highest pod that it sees, so it must see that first.
      List<Meta> pods =
          handOver.dependents().pods().stream()
              .sorted(
                  Comparator.comparing((Meta pod) -> pod.name().length())
                      .thenComparing(Meta::name)
                      .reversed())
              .toList();
      return forEach(
          new Dependents(pods, handOver.dependents().history()),
          (type, dependent) -> handOver(type, dependent, handOver));
    } else if (step instanceof Step.DropControllers drop) {
      return forEach(
          drop.dependents(),
          (type, dependent) ->
              patchOwners(
                  type,
                  dependent,
                  dependent.controller().map(owner -> dropped(owner.uid())).stream()));
    }
    return List.of(
        new MigrationRequests(namespace)
            .of(step)
            .orElseGet(() -> step instanceof Step.Trial trial ? dryRun(trial) : write(step)));
  }

  private Request dryRun(Step.Trial trial) {
    if (trial instanceof Step.TryCreateChild create) {
      return create(child(), create.child().object()).dryRun();
    } else if (trial instanceof Step.TryCreatePod create) {
      return create(
              ApiType.POD,
              DryRunObjects.pod(
                  kind,
                  create.child().object(),
                  create.name(),
                  create.ownerName(),
                  create.ownerUid()))
          .dryRun();
    } else if (trial instanceof Step.TryCreateClaim create) {
      return create(
              ApiType.CLAIM,
              DryRunObjects.claim(create.set().object(), create.template(), create.pod()))
          .dryRun();
    } else if (trial instanceof Step.TryUpdate update) {
      return updateChild(update.child()).dryRun();
    } else if (trial instanceof Step.TryDeletePod delete) {
      return Request.delete(ApiType.POD, delete.pod(), BACKGROUND, true);
    } else if (trial instanceof Step.TryDeleteClaim delete) {
      return Request.delete(ApiType.CLAIM, delete.claim(), BACKGROUND, true);
    } else if (trial instanceof Step.TryDeleteChild delete) {
      return Request.delete(child(), delete.child(), ORPHAN, true);
    }
    throw new AssertionError(trial);
  }

  private Request write(Step step) {
    if (step instanceof Step.CreateChild create) {
      return create(child(), create.child().object());
    } else if (step instanceof Step.UpdateChild update) {
      return updateChild(update.child());
    } else if (step instanceof Step.AnnotateChild note) {
      return patchMetadata(
          child(), note.child(), MetadataChange.ofAnnotation(note.key(), note.value()).patch());
    } else if (step instanceof Step.SetWhenDeleted retention) {
      return patch(
          child(), retention.set(), Children.withWhenDeleted(Json.object(), retention.policy()));
    } else if (step instanceof Step.PauseDeployment pause) {
      return patch(child(), pause.deployment(), ClosedChild.pausing(pause.paused()));
    } else if (step instanceof Step.Disown disown) {
      return disown(disown);
    } else if (step instanceof Step.OrphanChild orphan) {
      return Request.delete(child(), orphan.child(), ORPHAN, false);
    } else if (step instanceof Step.FinishOrphaning finish) {
      return patchMetadata(child(), finish.child(), Json.tree(Map.of("finalizers", List.of())));
    } else if (step instanceof Step.ScaleResource scale) {
      return Request.mergePatch(
          ApiType.resource(kind).at(namespace, scale.resource().name()) + "/scale",
          ifUnchanged(
              scale.resource(), Json.tree(Map.of("spec", Map.of("replicas", scale.replicas())))));
    } else if (step instanceof Step.DeletePod delete) {
      return Request.delete(ApiType.POD, delete.pod(), BACKGROUND, false);
    } else if (step instanceof Step.Evict evict) {
      return Request.evict(evict.pod());
    } else if (step instanceof Step.CreateHelper create) {
      return create(ApiType.POD, create.pod().object());
    } else if (step instanceof Step.CreateCanary create) {
      return create(ApiType.REPLICA_SET, create.set().object(create.replicas()));
    } else if (step instanceof Step.ScaleCanary scale) {
      return patch(
          ApiType.REPLICA_SET,
          scale.set(),
          Json.object().set("spec", Json.object().put("replicas", scale.replicas())));
    } else if (step instanceof Step.CreateRecord create) {
      return create(ApiType.REVISION, RecreateRecord.object(kind, create.plan(), create.owner()));
    } else if (step instanceof Step.AnnotateRecord note) {
      return patchMetadata(
          ApiType.REVISION,
          note.record(),
          MetadataChange.ofAnnotation(note.key(), Optional.of(note.value())).patch());
    } else if (step instanceof Step.OwnRecord own) {
      return patchMetadata(
          ApiType.REVISION,
          own.record(),
          Json.object()
              .set(
                  "ownerReferences",
                  Json.array(own.owner().map(ResourceOwner::reference).stream().toList())));
    } else if (step instanceof Step.DropRecord drop) {
      return Request.delete(ApiType.REVISION, drop.record(), ORPHAN, false);
    }
    throw new AssertionError(step);
  }

  private List<Request> createPod(Step.CreatePod step) {
    Child set = step.set();
    ObjectNode pod =
        DryRunObjects.pod(kind, set.object(), step.name(), set.meta().name(), set.uid());
    pod.withObject("/metadata/labels").put("controller-revision-hash", set.updateRevision());
    return Stream.concat(
            step.claims().stream()
                .map(
                    template ->
                        create(
                            ApiType.CLAIM,
                            DryRunObjects.claim(set.object(), template, step.name()))),
            Stream.of(create(ApiType.POD, pod)))
        .toList();
  }

  private Request disown(Step.Disown step) {
    ObjectNode metadata = Json.object();
    metadata.set(
        "ownerReferences",
        Json.array(
            Json.items(
                step.child().ownedBy(Optional.empty()).object().at("/metadata/ownerReferences"))));
    metadata.set("annotations", Json.tree(step.annotations()));
    return patchMetadata(child(), step.child().meta(), metadata);
  }

  private ApiType child() {
    return ApiType.child(kind);
  }

  private Request create(ApiType type, JsonNode object) {
    return Request.create(type.in(namespace), object);
  }

  private Request updateChild(Child child) {
    return Request.update(child().at(namespace, child.meta().name()), child.object());
  }

  private List<Request> forEach(Dependents dependents, BiFunction<ApiType, Meta, Request> request) {
    return Stream.concat(
            dependents.history().stream()
                .map(revision -> request.apply(ApiType.history(kind), revision)),
            dependents.pods().stream().map(pod -> request.apply(ApiType.POD, pod)))
        .toList();
  }

  private Request guard(ApiType type, Meta dependent, Meta record) {
    if (type.equals(ApiType.REVISION)) {
      return patchOwners(type, dependent, Stream.of(reference("ControllerRevision", record)));
    }
    return patchOwners(
        type,
        dependent,
        Stream.concat(
            dependent
                .controller()
                .map(old -> Json.object().put("uid", old.uid()).put("controller", false))
                .stream(),
            Stream.of(reference("ControllerRevision", record).put("controller", true))));
  }

  private Request handOver(ApiType type, Meta dependent, Step.HandOver step) {
    Stream<ObjectNode> dropped =
        Stream.concat(
                Stream.of(step.record().uid()),
                dependent.controller().map(Meta.Owner::uid).stream())
            .filter(uid -> !uid.equals(step.child().uid()))
            .distinct()
            .map(StepRequests::dropped);
    ObjectNode child = reference(kind.nativeKind(), step.child()).put("controller", true);
    return patchOwners(
        type, dependent, Stream.concat(dropped, Stream.of(child.put("blockOwnerDeletion", true))));
  }

  private static ObjectNode dropped(String ownerUid) {
    return Json.object().put("$patch", "delete").put("uid", ownerUid);
  }

  private static ObjectNode reference(String kind, Meta owner) {
    return Json.object()
        .put("apiVersion", "apps/v1")
        .put("kind", kind)
        .put("name", owner.name())
        .put("uid", owner.uid());
  }

  private Request patchOwners(ApiType type, Meta dependent, Stream<ObjectNode> owners) {
    ObjectNode patch = Json.object();
    patch.putObject("metadata").set("ownerReferences", Json.array(owners.toList()));
    return Request.strategicPatch(
        type.at(namespace, dependent.name()), ifUnchanged(dependent, patch));
  }

  private Request patchMetadata(ApiType type, Meta object, JsonNode metadata) {
    return patch(type, object, Json.object().set("metadata", metadata));
  }

  private Request patch(ApiType type, Meta object, JsonNode patch) {
    return Request.mergePatch(type.at(namespace, object.name()), ifUnchanged(object, patch));
  }

  private static JsonNode ifUnchanged(Meta object, JsonNode patch) {
    ObjectNode conditional = Json.copy(patch);
    conditional.withObjectProperty("metadata").put("resourceVersion", object.resourceVersion());
    return conditional;
  }
}
