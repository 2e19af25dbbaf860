package dev.refloat.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Options;
import dev.refloat.api.Workload;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.render.Children;
import dev.refloat.render.Drift;
import dev.refloat.render.Fallback;
import dev.refloat.render.Manifest;
import dev.refloat.render.Renderer;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a resource asks for, given the child that there is. After a rollback, with the good
 * template.
 */
record Intent(
    Workload workload,
    Options.DeletionPolicy policy,
    Manifest wanted,
    boolean suspended,
    Optional<Fallback> rolledBack) {

  static Intent of(Workload workload, Snapshot snapshot) {
    Optional<Meta> child =
        snapshot
            .child()
            .map(Child::meta)
            .or(() -> snapshot.record().map(record -> Meta.of(record.plan().old())));
    boolean adopted =
        child.filter(meta -> meta.flagged(Keys.ADOPTED) || !belongs(meta, workload)).isPresent();
    Options.DeletionPolicy policy =
        workload
            .options()
            .deletionPolicy()
            .orElse(adopted ? Options.DeletionPolicy.Orphan : Options.DeletionPolicy.Delete);
    boolean suspended =
        workload.meta().flagged(Keys.SUSPEND)
            || snapshot.child().filter(c -> c.meta().flagged(Keys.SUSPEND)).isPresent();
    Manifest rendered = Renderer.render(workload, policy);
    Optional<Fallback> rolledBack =
        child.flatMap(meta -> Rollback.inForce(meta, workload, rendered));
    Manifest wanted =
        rolledBack.map(note -> rendered.with("template", note.template())).orElse(rendered);
    return new Intent(workload, policy, wanted, suspended, rolledBack);
  }

  /** Rule 2: by UID, never by name. */
  private static boolean belongs(Meta child, Workload workload) {
    String uid = workload.meta().uid();
    return child.uid().equals(uid)
        || child
            .controller()
            .map(Meta.Owner::uid)
            .or(() -> child.annotation(Keys.RESOURCE_UID))
            .equals(Optional.of(uid));
  }

  boolean owns(Child child) {
    return belongs(child.meta(), workload);
  }

  /** One that is offered for it, that an earlier resource left, or that came back from a backup. */
  boolean mayAdopt(Child child) {
    Meta meta = child.meta();
    return meta.controller().isEmpty()
        && (meta.flagged(Keys.ADOPT)
            || Stream.of(Keys.ADOPT, Keys.MANAGED)
                .anyMatch(label -> "true".equals(meta.labels().get(label))));
  }

  /** The owner reference that the child and a record should have. */
  Optional<JsonNode> owner() {
    return policy == Options.DeletionPolicy.Delete
        ? Optional.of(
            Children.referenceTo(workload.kind(), workload.meta().name(), workload.meta().uid()))
        : Optional.empty();
  }

  boolean ownershipHolds(Meta object) {
    return object.controlledBy(workload.meta().uid()) == owner().isPresent();
  }

  Drift drift(Child child) {
    return Drift.of(child.kind(), child.object(), workload.status().tracking().baseline());
  }

  /** Whether the child is just as this generation asks. */
  boolean appliedTo(Child child) {
    return owns(child)
        && wanted.equals(child.lastApplied())
        && ownershipHolds(child.meta())
        && !drift(child).any()
        && (rolledBack.isPresent()
            || Fallback.notedOn(child.meta()).filter(note -> note.cause() != null).isEmpty());
  }

  /**
   * The live child with the mutable fields of the manifest, and the owner that the policy asks for.
   */
  ObjectNode update(Child child, Manifest manifest) {
    ObjectNode updated =
        Children.ownedBy(
            Children.updated(child.object(), manifest, rewritesTemplate(child)), owner());
    updated = Rollback.noting(updated, this, child, manifest);
    if (owns(child)) {
      return updated;
    }
    updated.withObject("/metadata/labels").remove(Keys.ADOPT);
    return Children.annotated(
        Children.withoutAnnotation(updated, Keys.ADOPT), Keys.ADOPTED, "true");
  }

  /**
   * Whether the live template may differ from the last manifest's for another reason than
   * admission.
   */
  boolean rewritesTemplate(Child child) {
    return drift(child).template() || child.meta().annotation(Keys.APPLIED).isEmpty();
  }
}
