package dev.refloat.plan.input;

import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.render.Replacing;
import java.util.Collection;
import java.util.List;

/** The pods that lack a change which no revision shows: other claims, or another Service. */
public final class OutdatedPods {
  private final PlanInput input;
  private final Child set;
  private final Replacing pending;
  private final Ordinals ordinals;

  public OutdatedPods(PlanInput input, Child set) {
    this.input = input;
    this.set = set;
    this.pending = Replacing.notedOn(set.meta());
    this.ordinals = Ordinals.of(input, set);
  }

  /** Whether it lacks a change that Refloat made, and so may be replaced for it. */
  public boolean isOutdated(Pod pod) {
    return lacksAddedClaim(pod)
        || keepsRemovedClaim(pod)
        || (pending.serviceName() && hasOldService(pod));
  }

  public List<Pod> outdated() {
    return ordinals.wanted().stream().filter(this::isOutdated).toList();
  }

  /** The pods that differ from the set and that nothing is going to replace. */
  public List<Pod> leftAlone() {
    return ordinals.wanted().stream()
        .filter(pod -> !lacksClaim(pod) && (isOutdated(pod) ? !inReach(pod) : hasOldService(pod)))
        .toList();
  }

  public boolean blocksController() {
    return ordinals.wanted().stream().anyMatch(this::lacksClaim);
  }

  /** Whether the controller fails before it gets to the pod of that name. */
  public boolean beyondController(String pod) {
    int ordinal = input.snapshot().ordinal(pod).orElse(0);
    return ordinals.wanted().stream()
        .anyMatch(
            lower ->
                lacksClaim(lower) && input.snapshot().ordinal(lower.name()).orElse(0) < ordinal);
  }

  /** Each part goes as it finishes: from then on, to undo it needs consent. */
  public Replacing remaining() {
    Collection<Pod> pods = ordinals.wanted();
    return new Replacing(
        pods.stream().anyMatch(this::lacksAddedClaim) ? pending.added() : List.of(),
        pods.stream().anyMatch(this::keepsRemovedClaim) ? pending.removed() : List.of(),
        pending.serviceName() && pods.stream().anyMatch(this::hasOldService));
  }

  public boolean inReach(Pod pod) {
    return set.rollsByItself() && ordinals.fromPartition().contains(pod);
  }

  public boolean lacksClaim(Pod pod) {
    return !set.claimTemplateNames().stream().allMatch(pod::hasClaimOf);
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
