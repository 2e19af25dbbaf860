package dev.refloat.operator;

import dev.refloat.json.Json;
import dev.refloat.observe.snapshot.RecreateRecord;
import dev.refloat.report.Log;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import org.slf4j.event.Level;

/** Finds a recreate whose resource was deleted, which is why no resource needs a finalizer. */
final class RecordReconciler implements Reconciler<ControllerRevision> {
  private final Workers workers;

  RecordReconciler(Workers workers) {
    this.workers = workers;
  }

  @Override
  public UpdateControl<ControllerRevision> reconcile(
      ControllerRevision revision, Context<ControllerRevision> context) {
    String namespace = revision.getMetadata().getNamespace();
    try {
      RecreateRecord record =
          RecreateRecord.of(
              Json.parse(context.getClient().getKubernetesSerialization().asJson(revision)));
      workers.add(
          new Subject(record.kind(), namespace, record.childName()), Visit.now(Lane.URGENT));
    } catch (IllegalArgumentException unreadable) {
      new Log(revision.getKind(), namespace, revision.getMetadata().getName())
          .write(Level.WARN, String.valueOf(unreadable.getMessage()));
    }
    return UpdateControl.noUpdate();
  }
}
