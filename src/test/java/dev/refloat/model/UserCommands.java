package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Workload;
import dev.refloat.cli.adoption.AdoptionState;
import dev.refloat.cli.adoption.Releasing;
import dev.refloat.cli.adoption.live.AdoptionRunner;
import dev.refloat.cli.inspect.History;
import dev.refloat.cli.inspect.ReseedPlan;
import dev.refloat.cli.inspect.RestorePlan;
import dev.refloat.cli.switches.Switches;
import dev.refloat.cluster.Cluster;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Child;
import dev.refloat.workload.ClaimRequest;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.render.PodTemplate;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What a user does to a workload of either kind, with the code of the commands where there is one.
 */
public record UserCommands(Store store, Kind kind) {
  /** Returns false where the command would refuse, or finds nothing to abort. */
  public boolean abort() {
    return abort(false);
  }

  /** With --restore --force. Throws where the command would refuse that. */
  public boolean abortAndRestore() {
    return abort(true);
  }

  /**
   * Notes the restore as undo does, and returns the edit that follows. Throws where it would
   * refuse.
   */
  public UnaryOperator<Spec> undoAndRestore(Spec spec, String image) {
    History history = History.read(store, workload());
    ClaimRequest request =
        RestorePlan.of(history, new PodTemplate(spec.image(image).object().at("/spec/template")))
            .request()
            .beforeUndoOf(workload());
    new Switches(store, workload())
        .annotateChild(history.child().orElseThrow(), Keys.RESTORE, request.note());
    return last ->
        undo(last, image)
            .metadata("annotations: {refloat.dev/restore: '%s'}".formatted(request.id()));
  }

  /** Throws where the command would refuse. */
  public void reseed(String pod) {
    History history = History.read(store, workload());
    String note = ReseedPlan.of(history, pod, false).request().note();
    new Switches(store, workload()).annotateChild(history.child().orElseThrow(), Keys.RESEED, note);
  }

  /** Takes that annotation from the StatefulSet, as reseed --cancel does. */
  public void withdraw(String key) {
    child()
        .ifPresent(
            set -> new Switches(store, workload()).removeFromChild(Child.of(kind, set), key));
  }

  /** For a restore or a reseed at a random moment, which the command may well refuse. */
  public static void unlessRefused(Runnable command) {
    try {
      command.run();
    } catch (IllegalStateException refusal) {
      assertThat(refusal)
          .hasMessageMatching(".* (cannot be (restored|reseeded): |is being recreated).*");
    }
  }

  private boolean abort(boolean restores) {
    if (child().isEmpty()
        || store.get(ApiType.REVISION, RecreateRecord.name(kind, "db")).isPresent()) {
      return false;
    }
    History history = History.read(store, workload());
    return RestorePlan.targetOfAbort(history)
        .filter(
            good ->
                (restores || history.context().desired().rolledBack().isEmpty())
                    && GoodTemplate.misfit(
                            history.child().orElseThrow(),
                            history.context().desired().asked(),
                            good)
                        .isEmpty())
        .map(
            good -> {
              Switches switches = new Switches(store, workload());
              Optional<ClaimRequest> restore =
                  restores
                      ? Optional.of(RestorePlan.of(history, good).request())
                      : Optional.empty();
              if (history.context().desired().rolledBack().isEmpty()) {
                return switches.abort(
                        history.context(), history.child().orElseThrow(), good, restore)
                    || restores;
              }
              switches.annotateChild(
                  history.child().orElseThrow(), Keys.RESTORE, restore.orElseThrow().note());
              return true;
            })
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
