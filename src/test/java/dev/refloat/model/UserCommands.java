package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Workload;
import dev.refloat.cli.adoption.AdoptionState;
import dev.refloat.cli.adoption.Releasing;
import dev.refloat.cli.adoption.live.AdoptionRunner;
import dev.refloat.cli.inspect.History;
import dev.refloat.cli.switches.Switches;
import dev.refloat.cluster.Cluster;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.render.PodTemplate;
import java.util.Optional;

/**
 * What a user does to a workload of either kind, with the code of the commands where there is one.
 */
public record UserCommands(Store store, Kind kind) {
  /** Returns false where the command would refuse, or finds nothing to abort. */
  public boolean abort() {
    if (child().isEmpty()
        || store.get(ApiType.REVISION, RecreateRecord.name(kind, "db")).isPresent()) {
      return false;
    }
    History history = History.read(store, workload());
    return history
        .lastGood()
        .filter(
            good ->
                history.context().desired().rolledBack().isEmpty()
                    && GoodTemplate.misfit(
                            history.child().orElseThrow(),
                            history.context().desired().asked(),
                            good)
                        .isEmpty())
        .map(
            good ->
                new Switches(store, workload())
                    .abort(history.context(), history.child().orElseThrow(), good))
        .orElse(false);
  }

  /** The edit that undo makes to return to that image. */
  public static Spec undo(Spec spec, String image) {
    Spec undone = spec.image(image);
    return undone.metadata(
        "annotations: {refloat.dev/undone-to: '%s'}"
            .formatted(new PodTemplate(undone.object().at("/spec/template")).digest()));
  }

  /** Everybody else gets a turn whenever the command waits. */
  public AdoptionRunner.Outcome release(Runnable othersTurn) {
    int[] turns = {0};
    AdoptionRunner.Outcome outcome =
        new AdoptionRunner(
                store,
                new AdoptionState.Subject(kind, Store.NAMESPACE, "db"),
                new Releasing(Optional.empty()))
            .run(
                () -> {
                  othersTurn.run();
                  return turns[0]++ < 60;
                });
    store.get(ApiType.resource(kind), "db").filter(Fields::deleting).ifPresent(store::remove);
    return outcome;
  }

  /** As kubectl delete does: the pods and revisions go too, and the PVCs stay. */
  public void deleteChild() {
    child()
        .ifPresent(
            child -> {
              store.remove(child);
              store.all(ApiType.history(kind)).stream()
                  .filter(revision -> Fields.controller(revision).equals(Fields.uid(child)))
                  .forEach(
                      revision -> {
                        store.remove(revision);
                        deletePodsOf(revision);
                      });
              deletePodsOf(child);
            });
  }

  /** As with --cascade=orphan. */
  public void orphanChild() {
    child()
        .ifPresent(
            child -> {
              store.all().stream()
                  .filter(object -> Fields.owners(object).contains(Fields.uid(child)))
                  .forEach(object -> store.put(Store.withoutOwner(object, Fields.uid(child))));
              store.remove(child);
            });
  }

  public void deleteResource() {
    store.remove(store.get(ApiType.resource(kind), "db").orElseThrow());
  }

  private void deletePodsOf(JsonNode owner) {
    store.pods().stream()
        .filter(pod -> Fields.controller(pod).equals(Fields.uid(owner)) && !Fields.deleting(pod))
        .forEach(pod -> store.delete(Cluster.path(pod), false));
  }

  private Optional<ObjectNode> child() {
    return store.get(ApiType.child(kind), "db");
  }

  private Workload workload() {
    return Workload.of(kind, store.get(ApiType.resource(kind), "db").orElseThrow());
  }
}
