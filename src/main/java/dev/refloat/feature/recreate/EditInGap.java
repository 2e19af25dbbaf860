package dev.refloat.feature.recreate;

import dev.refloat.api.Keys;
import dev.refloat.core.ChildNotes;
import dev.refloat.core.ForgottenFields;
import dev.refloat.core.Obstacle;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.admission.Admission;
import dev.refloat.core.apply.ClaimEdit;
import dev.refloat.workload.Child;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Closure;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.Replacing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Offers other children to create if the resource was edited during its recreate. The recorded
 * replacement may no longer do: it might scale down or roll for a change that the user has
 * withdrawn, or be refused for a mistake that the edit corrects.
 */
record EditInGap(RolloutContext context, RecreateRecord record) {
  static Optional<EditInGap> of(RolloutContext context, RecreateRecord record) {
    return ofAuthor(context, record)
        .filter(edit -> !context.desired().wanted().digest().equals(record.plan().wanted()))
        .filter(edit -> !context.desired().suspended() || edit.withdrawsSomething());
  }

  /**
   * Like the method above, but also present if the child was made for an edit that has since been
   * reverted.
   */
  static Optional<EditInGap> of(RolloutContext context, RecreateRecord record, Child child) {
    boolean madeForAnEdit =
        child
            .meta()
            .annotation(Keys.INTERIM)
            .filter(which -> !which.equals(InterimChild.SCALED_AWAY))
            .map(InterimChild.EDITED::equals)
            .orElseGet(
                () ->
                    Stream.of(record.replacement(), record.old())
                        .noneMatch(
                            recorded ->
                                recorded
                                    .lastApplied()
                                    .withMetadataOf(child.lastApplied())
                                    .equals(child.lastApplied())));
    return madeForAnEdit ? ofAuthor(context, record) : of(context, record);
  }

  private static Optional<EditInGap> ofAuthor(RolloutContext context, RecreateRecord record) {
    return context
        .snapshot()
        .workload()
        .filter(workload -> workload.meta().uid().equals(record.plan().resourceUid()))
        .map(workload -> new EditInGap(context, record));
  }

  /**
   * As the resource now asks, if that has the immutable fields of the replacement or of the old
   * child.
   */
  Optional<Child> asAsked() {
    return bases()
        .filter(base -> base.immutableChanges(context.desired().wanted()).isEmpty())
        .findFirst()
        .map(this::updated);
  }

  /**
   * The old child, with only its labels and annotations updated. The edit then follows like any
   * other.
   */
  Child asBefore() {
    return withNewMetadata(record.old().opened());
  }

  /**
   * A set on its way out of the interim, which must not roll to a template that the resource has
   * left behind.
   */
  Child following(Child past, Child interim) {
    StatefulSet set = (StatefulSet) withNewMetadata(past);
    boolean behind =
        !set.closed()
            && set.strategy().replacesPods()
            && !set.lastApplied().template().equals(context.desired().wanted().template());
    boolean halfWay = interim.replicas() < record.old().replicas();
    return behind
        ? set.closedWith(halfWay ? Closure.ON_DELETE : new Closure.Partition(interim.replicas()))
        : set;
  }

  /**
   * A child that was created before the edit, as it must be before it is given any pod. Empty if it
   * is so.
   */
  Optional<Child> madeHarmless(Child child) {
    Manifest last = child.lastApplied();
    Child old = record.old();
    // With no pod left to save, the child wakes after the recreate like any other at zero.
    boolean isOff =
        child instanceof StatefulSet
            && child.replicas() == 0
            && context.desired().wanted().replicas().isPresent()
            && !context.snapshot().hasPodThatStays();
    boolean scales =
        !isOff
            && (child.replicas() < old.replicas() || firstOrdinal(child) != firstOrdinal(old))
            && !last.withScaleOf(context.desired().wanted()).equals(last);
    // The gate has not looked at the pods that the old count brings back.
    boolean rolls =
        child instanceof StatefulSet set
            && set.strategy().replacesPods()
            && (scales || (!child.closed() && context.desired().leftBehind(child)));
    Child scaled =
        scales
            ? child.updated(last.withScaleOf(old.lastApplied()), false).withReplicas(old.replicas())
            : child;
    // Until its controller has seen it, its status may be the interim's, of one revision.
    Closure closure =
        child.observed()
                && child instanceof StatefulSet set
                && (set.hasOneRevision() || set.closure().equals(Optional.of(Closure.ALL)))
            ? Closure.ALL
            : Closure.ON_DELETE;
    return Optional.of(rolls ? scaled.closedWith(closure) : scaled).filter(any -> scales || rolls);
  }

  private Child withNewMetadata(Child child) {
    if (context.desired().suspended()) {
      return child;
    }
    Manifest last = child.lastApplied();
    Child updated = ours(child.updated(last.withMetadataOf(context.desired().wanted()), false));
    // A count that the resource has left behind must not undo somebody's scale-up.
    return last.replicas().equals(context.desired().wanted().replicas())
        ? updated
        : updated.withReplicas(child.replicas());
  }

  /**
   * The last resort, if the server refuses {@link #asAsked} and {@link #asBefore}. This child also
   * has the edit's immutable fields. It is empty if those change the selector or the claims.
   */
  Optional<Child> withOtherImmutables() {
    return bases()
        .flatMap(
            base -> {
              List<String> fields = base.immutableChanges(context.desired().wanted());
              Child changed = updated(base).withFields(context.desired().wanted(), fields);
              Replacing change = base.changesTo(changed);
              return fields.contains("selector") || change.changesClaims()
                  ? Stream.empty()
                  : Stream.of(ClaimEdit.of(context).needs(context, base, changed).replacement());
            })
        .findFirst();
  }

  /** The dry runs that such a child has yet to pass, or their refusal. */
  Optional<Obstacle> obstacle(Child child) {
    Admission admission = new Admission(context);
    return admission.ofOptions().or(() -> admission.ofPodOf(child, child));
  }

  private Stream<Child> bases() {
    return Stream.of(record.replacement(), record.old())
        .filter(any -> !context.desired().suspended() && !ForgottenFields.hold(context.workload()))
        .map(Child::opened);
  }

  /** Where the resource sets no count, the old child's stands. */
  private Child updated(Child base) {
    Manifest wanted = context.desired().wanted();
    return ours(
        ChildNotes.noted(
            context,
            base,
            wanted,
            base.withReplicas(record.old().replicas()).updated(wanted, false)));
  }

  /** A recreate may also be an adoption, which the deletion policy depends on. */
  private Child ours(Child child) {
    return child.annotated(Keys.ADOPTED, record.replacement().meta().annotation(Keys.ADOPTED));
  }

  /**
   * A suspended resource lets a recreate finish as recorded, unless that would take pods for which
   * nobody asks any more.
   */
  private boolean withdrawsSomething() {
    Manifest wanted = context.desired().wanted();
    Manifest recorded = record.replacement().lastApplied();
    Child old = record.old();
    boolean scales =
        record.replacement().replicas() < old.replicas()
            || recorded.firstOrdinal() != firstOrdinal(old);
    boolean rolls =
        !record.replacement().hasTemplateOf(old)
            || !old.changesTo(record.replacement()).equals(Replacing.NOTHING)
            || !recorded.strategy().equals(old.lastApplied().strategy());
    return (scales || rolls) && !wanted.withMetadataOf(recorded).equals(recorded);
  }

  private static int firstOrdinal(Child child) {
    return child instanceof StatefulSet set ? set.firstOrdinal() : 0;
  }
}
