package dev.refloat.core;

import dev.refloat.api.StatusMessage;
import dev.refloat.api.Workload;
import dev.refloat.workload.Child;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.Manifest;
import java.util.Optional;

/** A feature that keeps a note on the StatefulSet or Deployment, in the same write as an edit. */
public interface ChildNotes extends Feature {
  default Child onCreation(RolloutContext context, Child created) {
    return created;
  }

  default Child onUpdate(RolloutContext context, Child before, Manifest manifest, Child updated) {
    return updated;
  }

  /**
   * Why a missing child is not created yet, as when the notes of an earlier one may still appear.
   */
  default Optional<StatusMessage> beforeCreation(RolloutContext context) {
    return Optional.empty();
  }

  /** The rollback that was in force on a child which is gone. */
  default Optional<Fallback> rollbackOfMissingChild(
      Snapshot snapshot, Workload workload, Manifest rendered) {
    return Optional.empty();
  }

  /** The updated child with the notes of all features. */
  static Child noted(RolloutContext context, Child before, Manifest manifest, Child updated) {
    Child noted = updated;
    for (ChildNotes notes : context.features().all(ChildNotes.class)) {
      noted = notes.onUpdate(context, before, manifest, noted);
    }
    return noted;
  }
}
