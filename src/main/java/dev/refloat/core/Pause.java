package dev.refloat.core;

import dev.refloat.api.Keys;
import dev.refloat.workload.render.Promotion;
import java.util.Optional;

/** Whether a workload is paused, by the annotation on its resource or on its namespace. */
public record Pause(String namespace, boolean ofResource, Freeze freeze) {
  /** A child that has no resource is never paused, since nobody would open it again. */
  public static Pause of(Snapshot snapshot) {
    return new Pause(
        snapshot.namespace(),
        !snapshot.unmanaged()
            && snapshot.workload().filter(found -> found.meta().flagged(Keys.PAUSED)).isPresent(),
        snapshot.facts().ofFeatures().get(Freeze.class).orElse(Freeze.OFF));
  }

  public boolean isOn() {
    return ofResource || frozen();
  }

  public boolean frozen() {
    return freeze != Freeze.OFF;
  }

  /**
   * A promotion lifts the resource's pause if it found that. It never lifts a freeze, which
   * somebody else may have set for all workloads.
   */
  public boolean holds(Optional<Promotion> promotion) {
    return frozen() || (ofResource && promotion.filter(Promotion::paused).isEmpty());
  }

  /**
   * One sentence. It ends with the command that ends the freeze, or else with the given one, which
   * resumes.
   */
  public String wayOut(String resume) {
    if (!frozen()) {
      return "To go on: " + resume;
    }
    return freeze == Freeze.UNKNOWN
        ? "Refloat may not read namespace %s, which may be frozen, so grant it get on namespaces."
            .formatted(namespace)
        : "Namespace %s is frozen; to end the freeze: %s".formatted(namespace, thaw());
  }

  /** Names the namespace, and says how its freeze ends. */
  public String ofFreeze() {
    if (freeze == Freeze.UNKNOWN) {
      return "Refloat may not read namespace %s, which may be frozen. Grant it get on namespaces."
          .formatted(namespace);
    }
    return "Namespace %s is frozen. To end the freeze: %s".formatted(namespace, thaw());
  }

  private String thaw() {
    return "kubectl annotate namespace %s %s-".formatted(namespace, Keys.PAUSED);
  }
}
