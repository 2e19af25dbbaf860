package dev.refloat.operator;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.core.read.KeepsRecord;
import dev.refloat.json.Json;
import dev.refloat.operator.polling.Lane;
import dev.refloat.operator.report.Log;
import dev.refloat.workload.RecreateRecord;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** Finds a recreate whose resource was deleted, which is why no resource needs a finalizer. */
final class RecordReconciler implements Reconciler<RecordReconciler.ControllerRevision> {
  /** Not the model's, which binds its data to whatever kind that names, and may fail on it. */
  @Group("apps")
  @Version("v1")
  static final class ControllerRevision extends CustomResource<JsonNode, JsonNode>
      implements Namespaced {
    @JsonProperty private JsonNode data = MissingNode.getInstance();
  }

  private final Workers workers;

  RecordReconciler(Workers workers) {
    this.workers = workers;
  }

  /** A store that keeps of each record only whose it is. */
  static ItemStore<ControllerRevision> store() {
    return new BasicItemStore<>(Cache::metaNamespaceKeyFunc) {
      @Override
      public ControllerRevision put(String key, ControllerRevision revision) {
        revision.setStatus(new POJONode(subjectOf(revision)));
        revision.data = MissingNode.getInstance();
        revision.getMetadata().setAnnotations(Map.of());
        return super.put(key, revision);
      }
    };
  }

  @Override
  public UpdateControl<ControllerRevision> reconcile(
      ControllerRevision revision, Context<ControllerRevision> context) {
    if (((POJONode) revision.getStatus()).getPojo() instanceof Subject subject) {
      workers.add(subject, NextPass.now(Lane.URGENT));
    }
    return UpdateControl.noUpdate();
  }

  private static @Nullable Subject subjectOf(ControllerRevision revision) {
    ObjectMeta meta = revision.getMetadata();
    Optional<String> ofFeature =
        Features.ALL.first(KeepsRecord.class, keeper -> keeper.setOf(meta.getName()));
    if (ofFeature.isPresent()) {
      return new Subject(Kind.STATEFUL_SET, meta.getNamespace(), ofFeature.get());
    }
    ObjectNode object = Json.object().set("data", revision.data);
    object
        .putObject("metadata")
        .put("name", meta.getName())
        .putObject("labels")
        .put(Keys.RECORD, meta.getLabels().get(Keys.RECORD));
    try {
      RecreateRecord record = RecreateRecord.of(object);
      return new Subject(record.kind(), meta.getNamespace(), record.childName());
    } catch (IllegalArgumentException unreadable) {
      new Log(revision.getKind(), meta.getNamespace(), meta.getName())
          .write(Level.WARN, String.valueOf(unreadable.getMessage()));
      return null;
    }
  }
}
