package dev.refloat.core;

import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.workload.Child;
import dev.refloat.workload.render.Drift;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.OwnerlessMarks;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.Renderer;
import dev.refloat.workload.render.ResourceOwner;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a resource asks for, given its current child. While a rollback is in force, it asks for the
 * last good template instead of its own.
 *
 * @param asked what the child is to have in the end
 * @param wanted what it may have now: the same, less what the holds keep from it
 */
public record DesiredState(
    Workload workload,
    RefloatSpec.DeletionPolicy policy,
    Manifest asked,
    Manifest wanted,
    List<Restraint.Hold> holds,
    boolean suspended,
    Optional<Fallback> rolledBack) {

  public static DesiredState of(FeatureList features, Workload workload, Snapshot snapshot) {
    Optional<Meta> child =
        snapshot
            .child()
            .map(Child::meta)
            .or(() -> snapshot.record().map(record -> record.old().meta()));
    boolean adopted =
        child.filter(meta -> meta.flagged(Keys.ADOPTED) || !belongs(meta, workload)).isPresent();
    RefloatSpec.DeletionPolicy policy =
        workload
            .options()
            .deletionPolicy()
            .orElse(
                adopted ? RefloatSpec.DeletionPolicy.Orphan : RefloatSpec.DeletionPolicy.Delete);
    boolean suspended =
        workload.meta().flagged(Keys.SUSPEND)
            || snapshot.child().filter(c -> c.meta().flagged(Keys.SUSPEND)).isPresent();
    Manifest rendered = Renderer.render(workload, policy);
    Optional<Fallback> rolledBack =
        child.isPresent()
            ? Fallback.inForce(child.get(), workload, rendered)
            : features.first(
                ChildNotes.class,
                notes -> notes.rollbackOfMissingChild(snapshot, workload, rendered));
    Manifest wanted = rolledBack.map(note -> rendered.with(note.template())).orElse(rendered);
    return new DesiredState(workload, policy, wanted, wanted, List.of(), suspended, rolledBack);
  }

  DesiredState with(Restraint.Hold hold) {
    return new DesiredState(
        workload,
        policy,
        asked,
        hold.allowed(),
        Stream.concat(holds.stream(), Stream.of(hold)).toList(),
        suspended,
        rolledBack);
  }

  public Optional<Restraint.Hold> heldBy(Class<? extends Restraint> restraint) {
    return holds.stream().filter(hold -> hold.by().equals(restraint)).findFirst();
  }

  /** Whether the resource asks for a template that has not proved itself, while another has. */
  public boolean asksForUnproven() {
    Tracking tracking = workload.status().tracking();
    return rolledBack.isEmpty()
        && tracking.ignoringCrash().wayBack().isPresent()
        && Stream.of(tracking, tracking.ignoringCrash())
            .flatMap(known -> known.wayBack().stream())
            .noneMatch(good -> good.asked().equals(asked.template().digest()))
        && !undoesToGood(asked.template());
  }

  /**
   * Whether the child's template has yet to prove itself. That stays so once a promotion has ended
   * its stages, which may be before the last pod has it.
   */
  public boolean isReleasing(Child child) {
    Tracking tracking = workload.status().tracking();
    return tracking.ignoringCrash().wayBack().isPresent()
        && !tracking.isGood(child.digests())
        && !tracking.ignoringCrash().isGood(child.digests())
        && !goesBackToGood(child);
  }

  /** Whether the command undo has written that template, and it had proved itself. */
  public boolean undoesToGood(PodTemplate template) {
    return workload
        .meta()
        .annotation(Keys.UNDONE_TO)
        .filter(
            digest ->
                digest.equals(template.digest()) && workload.status().tracking().wasGood(digest))
        .isPresent();
  }

  /** Ownership goes by UID, since a name can be taken by another object. */
  private static boolean belongs(Meta child, Workload workload) {
    String uid = workload.meta().uid();
    return child.uid().equals(uid)
        || child
            .controller()
            .map(Meta.Owner::uid)
            .or(() -> child.annotation(Keys.RESOURCE_UID))
            .equals(Optional.of(uid));
  }

  public boolean owns(Child child) {
    return belongs(child.meta(), workload);
  }

  /**
   * Whether the resource may adopt this child. It may if the child has no controller and is marked
   * for adoption, was left by an earlier resource, or came back from a backup.
   */
  public boolean mayAdopt(Child child) {
    Meta meta = child.meta();
    return meta.controller().isEmpty()
        && (meta.flagged(Keys.ADOPT)
            || Stream.of(Keys.ADOPT, Keys.MANAGED)
                .anyMatch(label -> "true".equals(meta.labels().get(label))));
  }

  /** The owner reference that the child and a record should have. */
  public Optional<ResourceOwner> owner() {
    return policy == RefloatSpec.DeletionPolicy.Delete
        ? Optional.of(
            new ResourceOwner(workload.kind(), workload.meta().name(), workload.meta().uid()))
        : Optional.empty();
  }

  public Map<String, String> ownerlessMarks() {
    return owner().isPresent() ? Map.of() : OwnerlessMarks.of(workload.meta());
  }

  public boolean ownershipHolds(Meta object) {
    return object.controlledBy(workload.meta().uid()) == owner().isPresent();
  }

  /** Whether the child's template or strategy is one that the resource no longer asks for. */
  public boolean leftBehind(Child child) {
    Manifest last = child.lastApplied();
    return !last.template().equals(wanted.template()) || !last.strategy().equals(wanted.strategy());
  }

  /** Whether the child's template is one that it was returned to, by a rollback, abort or undo. */
  public boolean goesBack(Child child) {
    return goesBackToGood(child)
        || workload
            .meta()
            .annotation(Keys.UNDONE_TO)
            .filter(digest -> digest.equals(child.lastApplied().template().digest()))
            .isPresent();
  }

  /** Whether a rollback, abort or undo has returned the child to a good template. */
  public boolean goesBackToGood(Child child) {
    PodTemplate template = child.lastApplied().template();
    return Fallback.notedOn(child.meta())
            .filter(note -> note.cause() != null && note.template().equals(template))
            .isPresent()
        || undoesToGood(template);
  }

  /**
   * Whether Refloat's own fields are invalid or {@linkplain ForgottenFields forgotten}. The edit is
   * then held as a whole.
   */
  public boolean unusable() {
    return workload.options().problem().isPresent() || ForgottenFields.hold(workload);
  }

  public Drift drift(Child child) {
    return child.drift(workload.status().tracking().baseline());
  }

  /** Whether the child is just as this generation asks. */
  public boolean appliedTo(Child child) {
    return owns(child)
        && wanted.equals(child.lastApplied())
        && ownershipHolds(child.meta())
        && !drift(child).any()
        && (rolledBack.isPresent()
            || Fallback.notedOn(child.meta()).filter(note -> note.cause() != null).isEmpty());
  }

  /**
   * Whether the live template may differ from the last manifest's for another reason than
   * admission.
   */
  public boolean rewritesTemplate(Child child) {
    return drift(child).template() || child.meta().annotation(Keys.APPLIED).isEmpty();
  }
}
