package dev.refloat.operator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.ManagedDeployment;
import dev.refloat.api.ManagedStatefulSet;
import io.fabric8.kubernetes.client.CustomResource;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.List;
import java.util.Set;

/** Asks for a pass when a resource or its child changes. The watches only say when to look. */
abstract class WorkloadReconciler<
        R extends CustomResource<JsonNode, JsonNode>, C extends CustomResource<JsonNode, JsonNode>>
    implements Reconciler<R> {
  private final Kind kind;
  private final Class<C> childType;
  private final Dispatcher dispatcher;

  // The SDK reads the resource type off the class.
  static final class OfStatefulSets
      extends WorkloadReconciler<ManagedStatefulSet, WatchEntry.StatefulSet> {
    OfStatefulSets(Dispatcher dispatcher) {
      super(Kind.STATEFUL_SET, WatchEntry.StatefulSet.class, dispatcher);
    }
  }

  static final class OfDeployments
      extends WorkloadReconciler<ManagedDeployment, WatchEntry.Deployment> {
    OfDeployments(Dispatcher dispatcher) {
      super(Kind.DEPLOYMENT, WatchEntry.Deployment.class, dispatcher);
    }
  }

  private WorkloadReconciler(Kind kind, Class<C> childType, Dispatcher dispatcher) {
    this.kind = kind;
    this.childType = childType;
    this.dispatcher = dispatcher;
  }

  @Override
  public UpdateControl<R> reconcile(R resource, Context<R> context) {
    dispatcher.changed(
        Subject.of(kind, resource),
        WatchEntry.of(resource),
        context.getSecondaryResource(childType).map(WatchEntry::of));
    return UpdateControl.noUpdate();
  }

  @Override
  public List<EventSource<?, R>> prepareEventSources(EventSourceContext<R> context) {
    // By name and label: under Orphan a child has no owner reference to follow.
    InformerEventSourceConfiguration<C> children =
        InformerEventSourceConfiguration.from(childType, context.getPrimaryResourceClass())
            .withNamespacesInheritedFromController()
            .withLabelSelector(Keys.MANAGED + "=true")
            .withItemStore(WatchEntry.store())
            .withInformerListLimit(Refloat.PAGE)
            .withPrimaryToSecondaryMapper((R resource) -> Set.of(ResourceID.fromResource(resource)))
            .withSecondaryToPrimaryMapper(child -> Set.of(ResourceID.fromResource(child)))
            .build();
    return List.of(
        new ChildEvents(children, context),
        new Deletions<>(gone -> dispatcher.gone(Subject.of(kind, gone))));
  }

  /** Everything but a change of status, which is Refloat's own doing. */
  static boolean worthAPass(
      CustomResource<JsonNode, JsonNode> after, CustomResource<JsonNode, JsonNode> before) {
    return WatchEntry.of(after).inputs() != WatchEntry.of(before).inputs();
  }

  /** The SDK tells of a child only if it has a resource, but a closed one needs a pass without. */
  private final class ChildEvents extends InformerEventSource<C, R> {
    private final EventSourceContext<R> context;

    ChildEvents(InformerEventSourceConfiguration<C> children, EventSourceContext<R> context) {
      super(children, context);
      this.context = context;
    }

    @Override
    public void onAdd(C child) {
      super.onAdd(child);
      tellIfLeftClosed(child);
    }

    @Override
    public void onUpdate(C before, C child) {
      super.onUpdate(before, child);
      tellIfLeftClosed(child);
    }

    private void tellIfLeftClosed(C child) {
      if (WatchEntry.of(child).closedWithoutOwner()
          && !context.getPrimaryCache().contains(ResourceID.fromResource(child))) {
        dispatcher.leftClosed(Subject.of(kind, child));
      }
    }
  }
}
