package dev.refloat.feature.migration;

import dev.refloat.api.EventReason;
import dev.refloat.api.Meta;
import dev.refloat.core.Writes;
import dev.refloat.workload.Claim;
import dev.refloat.workload.render.MetadataChange;
import dev.refloat.workload.render.PodTemplate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The first or the final copy for the claims of one pod under {@code copyFrom}, and their marks.
 */
record FillCopy(
    DataMover mover,
    MigrationRecord record,
    List<FillTargets.Target> targets,
    PodTemplate template) {
  private FillSources sources() {
    return new FillSources(mover, record);
  }

  private String pod() {
    return targets.get(0).pod();
  }

  /** Why the pod, which runs, cannot have these targets, and the way out. */
  Optional<String> obstacle() {
    List<Claim> claims = targets.stream().flatMap(target -> target.claim().stream()).toList();
    return new CopyPlacement(mover, template, pod())
        .obstacle(claims, () -> mover.topology().noNodeFor(claims, template));
  }

  MoveStep next(boolean last) {
    Optional<MoveStep> waiting =
        targets.stream().flatMap(target -> notYet(target).stream()).findFirst();
    if (waiting.isPresent()) {
      return mover.sweepCopies(Optional.empty()).orElse(waiting.get());
    }
    List<CopyJob.Pair> pairs =
        targets.stream()
            .map(
                target ->
                    new CopyJob.Pair(
                        target.template(), source(target), target.claim().orElseThrow()))
            .toList();
    CopyJob job = new CopyJob(mover, record.meta(), template, pod(), pairs, last);
    CopyJob.State outcome =
        job.outcome(
            (last
                    ? "making and comparing the final copy for "
                    : "copying the PVCs of running pod ")
                + pod());
    if (outcome instanceof CopyJob.Failed failed) {
      return job.retry(failed);
    }
    if (outcome instanceof CopyJob.Running running) {
      return running.next();
    }
    return last ? carryPolicies().orElseGet(this::markFilled) : markFirstCopy();
  }

  private Optional<MoveStep> notYet(FillTargets.Target target) {
    String source = sources().nameOf(target.source());
    Optional<String> user =
        mover.storage().otherUsers(source, pod()).stream()
            .filter(other -> !other.stopped())
            .findFirst()
            .map(other -> "pod " + other.name())
            .or(
                () ->
                    Optional.of("another StatefulSet")
                        .filter(any -> mover.storage().wantedElsewhere(source)));
    if (user.isPresent()) {
      return Optional.of(
          mover.await("waiting for " + user.get() + " to let go of PVC " + source));
    }
    Optional<String> gone =
        Optional.of(source)
            .filter(any -> sources().claim(target.source()).isEmpty())
            .or(
                () ->
                    Optional.of(target.name())
                        .filter(
                            any ->
                                target
                                    .claim()
                                    .filter(claim -> !claim.meta().deleting())
                                    .isEmpty()));
    return sources()
        .doubt(target.source())
        .or(
            () ->
                gone.map(
                    claim ->
                        "PVC "
                            + claim
                            + " is gone or going. Correct spec.storage.copyFrom, or revert"))
        .map(mover::held);
  }

  private Claim source(FillTargets.Target target) {
    return sources().claim(target.source()).orElseThrow();
  }

  private Optional<MoveStep> carryPolicies() {
    VolumeSteps volumes = new VolumeSteps(mover, mover.context().now());
    return targets.stream()
        .flatMap(
            target ->
                mover
                    .storage()
                    .volume(source(target).volumeName())
                    .map(volumes::policyByHand)
                    .flatMap(
                        policy ->
                            mover
                                .storage()
                                .volume(target.claim().orElseThrow().volumeName())
                                .flatMap(copy -> volumes.carryPolicy(copy, policy)))
                    .stream())
        .findFirst();
  }

  private MoveStep markFirstCopy() {
    Map<Meta, MetadataChange> marks = new LinkedHashMap<>();
    targets.forEach(
        target ->
            marks.put(
                target.claim().orElseThrow().meta(),
                MetadataChange.ofAnnotation(MoveKeys.FIRST_COPY, Optional.of("true"))));
    return mover.take(Writes.labelClaims(marks), "the first copy to " + names() + " is made");
  }

  /** Each source first: a target that counts as filled lets its pod start. */
  private MoveStep markFilled() {
    Map<Meta, MetadataChange> marks = new LinkedHashMap<>();
    for (FillTargets.Target target : targets) {
      Meta source = source(target).meta();
      if (!source.annotation(MoveKeys.COPIED_TO).equals(Optional.of(target.name()))) {
        marks.put(
            source, MetadataChange.ofAnnotation(MoveKeys.COPIED_TO, Optional.of(target.name())));
      }
      marks.put(target.claim().orElseThrow().meta(), filled(target, source));
    }
    return mover.take(
        Writes.labelClaims(marks),
        "the PVCs " + names() + " equal their sources",
        EventReason.ClaimFilled);
  }

  private MetadataChange filled(FillTargets.Target target, Meta source) {
    Set<String> ofItsWorkload =
        Optional.ofNullable(mover.storage().otherSets().get(source.name()))
            .map(set -> set.selector().matchLabels().keySet())
            .orElse(Set.of());
    Map<String, Optional<String>> annotations = new TreeMap<>();
    Stream.of(
            MoveKeys.COPY_FROM,
            MoveKeys.FIRST_COPY,
            MoveKeys.COPY_SPEC,
            MoveKeys.COPY_NODE,
            MoveKeys.COPY_AS)
        .forEach(key -> annotations.put(key, Optional.empty()));
    annotations.put(MoveKeys.COPIED_FROM, Optional.of(target.source()));
    Claim claim = target.claim().orElseThrow();
    MetadataChange marks =
        ClaimMarks.of(source)
            .underAnotherName(ofItsWorkload)
            .missingFrom(claim.meta())
            .and(new MetadataChange(Map.of(MoveKeys.COPY_FOR, Optional.empty()), annotations));
    // It is older than the set that gets its template, and must not move for what admission did.
    FillTargets all = new FillTargets(mover.context());
    return all.isAsAsked(target)
        ? marks.and(MovingClaims.staysMark(claim, all.asTemplateAsks(target).spec()))
        : marks;
  }

  private List<String> names() {
    return targets.stream().map(FillTargets.Target::name).toList();
  }
}
