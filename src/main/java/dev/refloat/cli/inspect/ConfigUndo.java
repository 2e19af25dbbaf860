package dev.refloat.cli.inspect;

import dev.refloat.api.Keys;
import dev.refloat.workload.Revision;
import dev.refloat.workload.render.ConfigReferences;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.Renderer;
import java.util.List;
import java.util.Optional;

/**
 * What {@code undo} can do about config. It writes a template into the resource, and edits no
 * ConfigMap, so the pods get the listed ones as they are now.
 */
public record ConfigUndo(History history, Revision target) {

  /** Throws if the revision differs from the resource in nothing that {@code undo} can write. */
  public void requireTemplateChange() {
    List<String> staying = staying();
    if (!staying.isEmpty() && result().equals(history.wanted())) {
      throw new IllegalStateException(
          "revision "
              + target.number()
              + " differs only in "
              + ConfigReferences.title("ConfigMap", staying)
              + ", and undo edits no ConfigMap. Revert that edit at its source. To stop a release"
              + " that is under way: "
              + history.context().command("abort"));
    }
  }

  /** Throws unless the pods would get just that revision, which is what its snapshots belong to. */
  public void requireSameConfig() {
    List<String> staying = staying();
    if (staying.isEmpty()) {
      return;
    }
    List<String> unlisted =
        staying.stream()
            .filter(new ConfigReferences(history.askedFor(target)).configMaps()::contains)
            .toList();
    String cure =
        unlisted.isEmpty()
            ? "revert that edit at its source"
            : "take " + String.join(", ", unlisted) + " out of spec.rollout.configMaps";
    String cause =
        unlisted.isEmpty()
            ? " ran with other content in "
                + ConfigReferences.title("ConfigMap", staying)
                + ", and undo edits no ConfigMap."
            : " read " + ConfigReferences.title("ConfigMap", unlisted) + " and no copy.";
    // Without the pause the revert would be a release of its own, whose snapshots push out older
    // ones.
    boolean paused = history.workload().meta().flagged(Keys.PAUSED);
    String again = "undo --restore --to-revision " + target.number();
    throw new IllegalStateException(
        "revision "
            + target.number()
            + cause
            + " Nothing was changed. "
            + (paused
                ? "Now " + cure + ", and resume after: " + history.context().command(again)
                : "Pause the workload before you "
                    + cure
                    + ". Then give "
                    + again
                    + ", and resume. First: "
                    + history.context().command("pause")));
  }

  public Optional<String> warning() {
    List<String> staying = staying();
    return Optional.of(
            "refloat: warning: undo leaves "
                + ConfigReferences.title("ConfigMap", staying)
                + " unchanged, and revision "
                + target.number()
                + " ran with other content. Revert that edit at its source too.")
        .filter(any -> !staying.isEmpty());
  }

  private List<String> staying() {
    return new ConfigReferences(result()).changedSince(history.askedFor(target));
  }

  private PodTemplate result() {
    return Renderer.withCopies(
        history.workload(), new ConfigReferences(history.askedFor(target)).withSources());
  }
}
