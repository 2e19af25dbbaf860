package dev.refloat.operator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.api.ManagedDeployment;
import dev.refloat.api.ManagedStatefulSet;
import dev.refloat.kube.ApiException;
import dev.refloat.operator.watch.Cache;
import io.fabric8.kubernetes.client.CustomResource;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceEventAware;
import java.util.List;
import java.util.Set;

/**
 * Runs a resource's passes. The SDK calls it after an edit, when the cache has news for the
 * resource, and when a timer or a retry is due.
 */
abstract class WorkloadReconciler<R extends CustomResource<JsonNode, JsonNode>>
    implements Reconciler<R> {
  private final Kind kind;
  private final Dispatcher dispatcher;
  private final Cache cache;

  // The SDK reads the resource type off the class.
  static final class OfStatefulSets extends WorkloadReconciler<ManagedStatefulSet> {
    OfStatefulSets(Dispatcher dispatcher, Cache cache) {
      super(Kind.STATEFUL_SET, dispatcher, cache);
    }
  }

  static final class OfDeployments extends WorkloadReconciler<ManagedDeployment> {
    OfDeployments(Dispatcher dispatcher, Cache cache) {
      super(Kind.DEPLOYMENT, dispatcher, cache);
    }
  }

  private WorkloadReconciler(Kind kind, Dispatcher dispatcher, Cache cache) {
    this.kind = kind;
    this.dispatcher = dispatcher;
    this.cache = cache;
  }

  /** The pass writes status itself, bound to the resource's UID. */
  @Override
  public UpdateControl<R> reconcile(R resource, Context<R> context) {
    UpdateControl<R> control = UpdateControl.noUpdate();
    return dispatcher.run(Subject.of(kind, resource)).map(control::rescheduleAfter).orElse(control);
  }

  @Override
  public ErrorStatusUpdateControl<R> updateErrorStatus(
      R resource, Context<R> context, Exception failure) {
    ErrorStatusUpdateControl<R> control = ErrorStatusUpdateControl.noStatusUpdate();
    return failure instanceof ApiException server && !server.retryAfter().isZero()
        ? control.rescheduleAfter(server.retryAfter())
        : control;
  }

  @Override
  public List<EventSource<?, R>> prepareEventSources(EventSourceContext<R> context) {
    return List.of(new WakeUps());
  }

  /**
   * Returns whether the UID, generation, labels or annotations changed. A change of status is
   * Refloat's own write, and needs no pass.
   */
  static boolean worthAPass(
      CustomResource<JsonNode, JsonNode> after, CustomResource<JsonNode, JsonNode> before) {
    return WatchEntry.of(after).inputs() != WatchEntry.of(before).inputs();
  }

  /**
   * Tells the cache of each change to a resource before the SDK starts a pass for it, and tells the
   * SDK of the cache's news.
   */
  private final class WakeUps extends AbstractEventSource<Void, R>
      implements ResourceEventAware<R> {
    WakeUps() {
      super(Void.class, "cache");
    }

    @Override
    public void onResourceCreated(R resource) {
      Subject subject = Subject.of(kind, resource);
      Event event = new Event(ResourceID.fromResource(resource));
      cache.touched(subject, Long.parseLong(resource.getMetadata().getResourceVersion()));
      dispatcher.saw(subject, WatchEntry.of(resource), () -> getEventHandler().handleEvent(event));
    }

    @Override
    public void onResourceUpdated(R after, R before) {
      onResourceCreated(after);
    }

    @Override
    public void onResourceDeleted(R resource) {
      cache.removed(Subject.of(kind, resource));
      dispatcher.gone(Subject.of(kind, resource));
    }

    @Override
    public Set<Void> getSecondaryResources(R resource) {
      return Set.of();
    }
  }
}
