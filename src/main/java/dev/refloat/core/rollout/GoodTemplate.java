package dev.refloat.core.rollout;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Tracking;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.json.Json;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Revision;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.Manifest;
import dev.refloat.workload.render.PodTemplate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the template to go back to, by the digests in status. */
public final class GoodTemplate {
  private GoodTemplate() {}

  /**
   * A revision from before Refloat comes last. It has others' fields too, which the next edit would
   * remove, and so restart every pod.
   */
  public static Optional<PodTemplate> of(Child child, List<Revision> history, Tracking tracking) {
    Optional<PodTemplate> noted = Fallback.notedOn(child.meta()).map(Fallback::template);
    Optional<Tracking.Template> good = tracking.wayBack();
    Stream<PodTemplate> known =
        Stream.of(
                Stream.of(child.lastApplied().template()),
                noted.stream(),
                history.stream().map(revision -> revision.askedTemplate(child.kind())))
            .flatMap(templates -> templates);
    return known
        .filter(
            template ->
                good.filter(digests -> digests.asked().equals(template.digest())).isPresent())
        .findFirst()
        .or(() -> noted.filter(template -> !hasCrashed(template, tracking)))
        .or(
            () ->
                history.stream()
                    .map(revision -> revision.template().withoutRestart())
                    .filter(
                        template ->
                            good.filter(digests -> digests.stored().equals(template.storedDigest()))
                                .isPresent())
                    .findFirst())
        .or(() -> remembered(tracking));
  }

  /**
   * The template that all pods had before the release, for those that must return as they were. The
   * way back from a template that has crashed is older, and so does not stand in for it.
   */
  public static Optional<PodTemplate> beforeRelease(
      RolloutContext context, Optional<? extends Child> child) {
    Tracking tracking = context.workload().status().tracking();
    Tracking ignoringCrash = context.trackingIgnoringCrash();
    boolean crashed = !ignoringCrash.equals(tracking);
    return child
        .flatMap(live -> of(live, context.snapshot().history(), ignoringCrash))
        .or(() -> remembered(ignoringCrash))
        .filter(template -> !crashed || hasCrashed(template, tracking))
        .or(
            () ->
                Optional.ofNullable(tracking.proof())
                    .filter(any -> crashed)
                    .map(Tracking.Proof::copy)
                    .map(Json::parseIfValid)
                    .filter(JsonNode::isObject)
                    .map(PodTemplate::new));
  }

  /** The copy in status, for when the child and its revisions were deleted. */
  public static Optional<PodTemplate> remembered(Tracking tracking) {
    return Fallback.rememberedBy(tracking)
        .map(Fallback::template)
        .filter(template -> !hasCrashed(template, tracking));
  }

  /**
   * Whether somebody has changed the child's template, as Reloader does, and some pods have yet to
   * follow.
   */
  public static boolean wasOverwritten(Snapshot snapshot, Child child) {
    return beforeOverwrite(snapshot, child).isPresent();
  }

  /**
   * The oldest template that has pods, and differs from the child's although the resource asked for
   * the same.
   */
  public static Optional<PodTemplate> beforeOverwrite(Snapshot snapshot, Child child) {
    List<Pod> pods = snapshot.podsOf(child).stream().filter(Pod::stays).toList();
    return snapshot.historyOf(child).stream()
        .sorted(Comparator.comparingLong(Revision::number))
        .filter(revision -> pods.stream().anyMatch(pod -> pod.isOf(revision.meta().name())))
        .filter(
            revision ->
                !revision.template().sameAs(child.template())
                    && revision.askedTemplate(child.kind()).equals(child.lastApplied().template()))
        .findFirst()
        .map(Revision::template);
  }

  /** Whether it was fully available, and has lost that standing. */
  public static boolean hasCrashed(PodTemplate asked, Tracking tracking) {
    return tracking.proof() != null
        && tracking.proof().crashed()
        && asked.digest().equals(tracking.goodTemplate());
  }

  /** Of a child that is being adopted: the oldest revision that has pods, all of them Ready. */
  public static Optional<PodTemplate> atAdoption(Snapshot snapshot, Child child) {
    List<Pod> pods = snapshot.podsOf(child).stream().filter(Pod::stays).toList();
    return snapshot.historyOf(child).stream()
        .sorted(Comparator.comparingLong(Revision::number))
        .filter(
            revision ->
                pods.stream()
                    .filter(pod -> pod.isOf(revision.meta().name()))
                    .map(Pod::ready)
                    .distinct()
                    .toList()
                    .equals(List.of(true)))
        .findFirst()
        .map(revision -> revision.template().withoutRestart());
  }

  /** Whether pods have yet to go for a change that leaves the template as it is, such as a move. */
  public static boolean hasOtherChange(RolloutContext context, Child child) {
    return child instanceof StatefulSet set
        && set.observed()
        && Ordinals.of(context, set).wanted().stream().allMatch(set::hasUpdateRevision)
        && !new OutdatedPods(context, set).outdated().isEmpty();
  }

  /** Why the child cannot have that template again. */
  public static Optional<String> misfit(Child child, Manifest wanted, PodTemplate good) {
    // With a good template the rest of a held edit would go ahead.
    List<String> pending = child.immutableChanges(wanted);
    return pending.isEmpty()
        ? child.misfit(good).map(words -> "its last good template no longer fits: " + words)
        : Optional.of(
            "the edit also changes its "
                + String.join(", ", pending)
                + ", and only a template can be aborted. Revert the edit.");
  }

  /**
   * Of one of the set's revisions. False if that cannot be told, as when no template is known to be
   * good.
   */
  public static boolean wasNeverGood(RolloutContext context, StatefulSet set, String revision) {
    Tracking tracking = context.trackingIgnoringCrash();
    return tracking.wayBack().isPresent()
        && digestsOf(context, set, revision).isPresent()
        && !wasEverGood(context, set, revision);
  }

  /** Of one of the set's revisions: whether it is good, or was until a later one took its place. */
  public static boolean wasEverGood(RolloutContext context, StatefulSet set, String revision) {
    Tracking tracking = context.trackingIgnoringCrash();
    return digestsOf(context, set, revision)
        .filter(template -> tracking.isGood(template) || tracking.wasGood(template.asked()))
        .isPresent();
  }

  public static Optional<Tracking.Template> digestsOf(
      RolloutContext context, StatefulSet set, String name) {
    return context.snapshot().history().stream()
        .filter(revision -> revision.meta().name().equals(name))
        .findFirst()
        .map(
            revision ->
                new Tracking.Template(
                    revision.askedTemplate(set.kind()).digest(),
                    revision.template().storedDigest()));
  }
}
