package dev.refloat.core.rollout;

import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Replacing;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The pods that lack a change which no revision shows: other claims, or another Service. */
public final class OutdatedPods {

  private final StatefulSet set;
  private final Replacing pending;
  private final Ordinals ordinals;
  private final List<String> claimTemplates;
  private final Optional<Pod> lowestLackingClaim;

  public OutdatedPods(RolloutContext context, StatefulSet set) {
    this(set, Ordinals.of(context, set));
  }

  public OutdatedPods(StatefulSet set, Ordinals ordinals) {
    this.set = set;
    this.pending = Replacing.notedOn(set.meta());
    this.ordinals = ordinals;
    this.claimTemplates = set.claimTemplateNames();
    this.lowestLackingClaim = ordinals.wanted().stream().filter(this::lacksClaim).findFirst();
  }

  /** Whether it lacks a change that Refloat made, and so may be replaced for it. */
  public boolean isOutdated(Pod pod) {
    if (ordinals.rolledBack()) {
      // The controller creates no pod above one that lacks a claim, so such a pod would keep a
      // higher one from going back.
      return lacksAddedClaim(pod)
          && ordinals.from((int) ordinals.index(pod) + 1).stream()
              .anyMatch(higher -> !set.hasUpdateRevision(higher));
    }
    return ordinals.moves(pod)
        || lacksAddedClaim(pod)
        || keepsRemovedClaim(pod)
        || (pending.serviceName() && hasOldService(pod));
  }

  /**
   * The one definition of a pod that is up to date: it has the wanted template, and lacks no other
   * change.
   *
   * @param hasTemplate whether a pod is on the update revision, or would be once the set is written
   */
  public Predicate<Pod> upToDate(Predicate<Pod> hasTemplate) {
    return hasTemplate.and(pod -> !isOutdated(pod));
  }

  public List<Pod> outdated() {
    return ordinals.wanted().stream().filter(this::isOutdated).toList();
  }

  /** The controller fails at this pod, and does nothing beyond it. */
  public Optional<Pod> lowestLackingClaim() {
    return lowestLackingClaim;
  }

  public boolean blocksController() {
    return lowestLackingClaim.isPresent();
  }

  /** Whether the controller fails before it gets to the pod at that index. */
  public boolean beyondController(long index) {
    return lowestLackingClaim.filter(lower -> ordinals.index(lower) < index).isPresent();
  }

  /** Each part goes as it finishes: from then on, to undo it needs consent. */
  public Replacing remaining() {
    // A scale-down may yet be undone.
    List<Pod> pods =
        Stream.concat(
                ordinals.wanted().stream(),
                ordinals.allSurplus().stream().filter(pod -> !pod.meta().deleting()))
            .toList();
    return new Replacing(
        pods.stream().anyMatch(this::lacksAddedClaim) ? pending.added() : List.of(),
        pods.stream().anyMatch(this::keepsRemovedClaim) ? pending.removed() : List.of(),
        pending.serviceName() && pods.stream().anyMatch(this::hasOldService));
  }

  public boolean lacksClaim(Pod pod) {
    return !claimTemplates.stream().allMatch(pod::hasClaimOf);
  }

  public boolean lacksAddedClaim(Pod pod) {
    return !pending.added().stream().allMatch(pod::hasClaimOf);
  }

  public boolean keepsRemovedClaim(Pod pod) {
    return pending.removed().stream()
        .anyMatch(name -> pod.hasClaimOf(name) && !namedByTemplate(name + "-" + pod.name()));
  }

  public boolean hasOldService(Pod pod) {
    return !pod.subdomain().equals(set.serviceName());
  }

  private boolean namedByTemplate(String claim) {
    return set.template().claimNames().contains(claim);
  }
}
