package dev.refloat.feature.migration;

import dev.refloat.api.EventReason;
import dev.refloat.api.Workload;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Ask;
import dev.refloat.core.DesiredState;
import dev.refloat.core.Writes;
import dev.refloat.kube.ApiType;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.Volume;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.MetadataChange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Fills the claims of {@code copyFrom}. No pod starts on one before its final copy:
 *
 * <ol>
 *   <li>The sources' volumes are put on record and retained ({@link FillSources}).
 *   <li>The targets are made and marked before the set has their template, or it would make them
 *       itself.
 *   <li>Where no pod runs, the final copy is made at once, and an edit that would bring one waits.
 *   <li>Where one runs, it gets its first copy and a finalizer. Only then does the edit go ahead.
 *   <li>When such a pod goes, whoever takes it, it is held until its final copy is made.
 * </ol>
 */
record FillClaims(DataMover mover) {
  Optional<MoveStep> next() {
    FillTargets all = all();
    Optional<Claim> overtaken = all.overtaken();
    if (overtaken.isPresent()) {
      return overtaken.map(
          claim ->
              mover.take(
                  Writes.labelClaims(
                      Map.of(
                          claim.meta(),
                          MetadataChange.ofAnnotation(
                              MoveKeys.SOURCE_REUSED, Optional.of("true")))),
                  "the source of PVC " + claim.meta().name() + " is in use again"));
    }
    List<FillTargets.Target> targets = all.unfilled();
    Map<Boolean, List<FillTargets.Target>> byNeed =
        targets.stream()
            .collect(
                Collectors.partitioningBy(
                    target -> !mustBeMadeAnew(target) && (inSet(target) || all.isAsAsked(target))));
    List<FillTargets.Target> needed = byNeed.getOrDefault(true, List.of());
    Optional<MigrationRecord> record = mover.storage().record();
    Optional<MoveStep> tidying =
        record.flatMap(
            found ->
                new FillSources(mover, found)
                    .putOnRecord(targets)
                    .or(() -> tidy(found, needed, byNeed.getOrDefault(false, List.of()))));
    if (tidying.isPresent()) {
      return tidying;
    }
    Optional<MoveStep> held = all.problem().map(mover::held);
    if (targets.isEmpty()) {
      return record
          .map(
              found ->
                  new FillSources(mover, found)
                      .release()
                      .map(step -> held.isPresent() ? step : step.sharing())
                      .orElseGet(
                          () ->
                              mover.drop(
                                  found, "all PVCs are filled", EventReason.MigrationFinished)))
          .or(() -> held);
    }
    if (record.isEmpty()) {
      return held.or(() -> Optional.of(begin(targets)));
    }
    Optional<MoveStep> protecting = new FillSources(mover, record.get()).protect(needed);
    if (protecting.filter(step -> !step.waits()).isPresent()) {
      return protecting;
    }
    // A pod that is down comes before any complaint about the spec.
    Map<Boolean, List<FillTargets.Target>> byDown =
        needed.stream()
            .collect(
                Collectors.partitioningBy(
                    target ->
                        mover
                            .storage()
                            .pod(target.pod())
                            .filter(pod -> pod.meta().deleting() && MoveWrites.isHeld(pod))
                            .isPresent()));
    List<FillTargets.Target> others = byDown.getOrDefault(false, List.of());
    Optional<MoveStep> creating =
        needed.stream()
            .filter(target -> target.claim().isEmpty())
            .findFirst()
            .map(target -> create(record.get(), target));
    Optional<MoveStep> beforeEdits =
        held.or(() -> protecting)
            .or(() -> creating)
            .or(
                () ->
                    byPod(others)
                        .flatMap(ofPod -> prepare(record.get(), ofPod).stream())
                        .findFirst())
            .or(() -> byPod(others).flatMap(ofPod -> hold(ofPod).stream()).findFirst());
    return creating
        .filter(step -> held.isEmpty() && !step.waits())
        .or(
            () ->
                byPod(byDown.getOrDefault(true, List.of()))
                    .findFirst()
                    .map(ofPod -> ofHeldPod(record.get(), ofPod))
                    .map(
                        step ->
                            new MoveStep(
                                step.outcome(),
                                step.exclusive()
                                    || beforeEdits.filter(MoveStep::exclusive).isPresent())))
        .or(() -> beforeEdits)
        .or(
            () ->
                byPod(needed)
                    .filter(ofPod -> pod(ofPod).isEmpty() && inSet(ofPod.get(0)))
                    .findFirst()
                    .map(ofPod -> copy(record.get(), ofPod, true).sharing()))
        .or(() -> mover.sweepCopies(Optional.empty()).map(MoveStep::sharing));
  }

  private FillTargets all() {
    return new FillTargets(mover.context());
  }

  private static List<FillTargets.Target> of(List<FillTargets.Target> targets, String pod) {
    return targets.stream().filter(target -> target.pod().equals(pod)).toList();
  }

  private static Stream<List<FillTargets.Target>> byPod(List<FillTargets.Target> targets) {
    return targets.stream().map(FillTargets.Target::pod).distinct().map(pod -> of(targets, pod));
  }

  private Optional<Pod> pod(List<FillTargets.Target> ofPod) {
    return mover.storage().pod(ofPod.get(0).pod());
  }

  /** Whether the set has its template, or a recreate is about to bring that. */
  private boolean inSet(FillTargets.Target target) {
    return Stream.concat(
            mover.set().stream(),
            mover
                .context()
                .snapshot()
                .record()
                .filter(any -> mover.set().isEmpty())
                .map(RecreateRecord::replacement)
                .stream())
        .anyMatch(set -> set.claimTemplateNames().contains(target.template()));
  }

  /**
   * A target that its pod has left behind in another zone, or that an earlier version may have
   * begun to write. Once the set would make a missing claim itself, it must stay.
   */
  private boolean mustBeMadeAnew(FillTargets.Target target) {
    if (target.claim().isEmpty()
        || (inSet(target) && (mover.set().isEmpty() || mover.wants(target.pod())))) {
      return false;
    }
    Claim claim = target.claim().get();
    return claim.meta().annotation(MoveKeys.COPY_NODE).isEmpty()
        ? !claim.meta().flagged(MoveKeys.FIRST_COPY)
        : mover.desired().isPresent()
            && new CopyPlacement(mover, all().wanted().template(), target.pod())
                .isLeftBehind(claim);
  }

  private Optional<MoveStep> tidy(
      MigrationRecord record, List<FillTargets.Target> needed, List<FillTargets.Target> abandoned) {
    Optional<Pod> free =
        mover.storage().pods().stream()
            .filter(pod -> MoveWrites.isHeld(pod) && of(needed, pod.name()).isEmpty())
            .findFirst();
    if (free.isPresent()) {
      return free.map(pod -> mover.lift(pod, mover.claimsOf(pod)));
    }
    return abandoned.stream()
        .findFirst()
        .map(
            target -> {
              Claim claim = target.claim().orElseThrow();
              Optional<Volume> source =
                  new FillSources(mover, record)
                      .claim(target.source())
                      .flatMap(found -> mover.storage().volume(found.volumeName()));
              return mover
                  .sweepCopies(Optional.empty())
                  .orElseGet(
                      () ->
                          claim.meta().deleting()
                              ? mover.await("waiting for PVC " + target.name() + " to go")
                              : new VolumeSteps(mover, mover.context().now())
                                  .discard(claim, source));
            });
  }

  private MoveStep begin(List<FillTargets.Target> needed) {
    String words = "beginning to fill " + needed.size() + " PVC(s)";
    if (mover.storage().copyImage().filter(String::isEmpty).isPresent()) {
      return mover.held(MigrationRights.NO_IMAGE);
    }
    // The right to delete is for targets that a revert leaves unfilled.
    Optional<Action.DryRun> right =
        mover
            .storage()
            .claim(needed.get(0).source())
            .map(source -> new Action.DryRun(MoveWrites.deleteClaim(source.meta())));
    if (right.filter(dryRun -> !mover.context().answers().containsKey(dryRun)).isPresent()) {
      return new MoveStep(new Ask(right.get()), true);
    }
    if (right.flatMap(mover.context()::refusal).filter(Answer.Refused::lacksRight).isPresent()) {
      return mover.held("Refloat lacks the rights for that. Set the chart's migration.enabled");
    }
    Workload workload = mover.desired().orElseThrow().workload();
    return workload.status().storage() == null
        ? mover.persist(words)
        : mover.take(
            MoveWrites.createRecord(
                mover.namespace(),
                MigrationPlan.filling(
                    workload.meta().name(), FillSources.of(mover, needed), mover.context().now()),
                all().wanted().selector()),
            words,
            EventReason.MigrationStarted);
  }

  private MoveStep create(MigrationRecord record, FillTargets.Target target) {
    NewClaim claim = all().asTemplateAsks(target);
    Optional<Claim> source =
        new FillSources(mover, record)
            .claim(target.source())
            .or(() -> mover.storage().claim(target.source()));
    if (source.isEmpty()) {
      return mover.held(
          "PVC " + target.source() + " is gone. Correct spec.storage.copyFrom, or revert");
    }
    if (claim.spec().block() || source.get().spec().block()) {
      return mover.held(
          "PVC "
              + target.source()
              + " or its target is a block volume, and only files are copied. Move it yourself");
    }
    NewClaim marked = claim.toBeFilledFrom(target.source(), mover.workload().label());
    NewClaim sized =
        isLowered(target.source(), claim) ? marked : marked.atLeast(source.get().largestBytes());
    return mover.take(
        new Action.Create(
            ApiType.CLAIM,
            new CopyPlacement(mover, all().wanted().template(), target.pod())
                .placed(sized, source.get())),
        "creating PVC " + target.name());
  }

  /** Whether the target's template asks for less than the source's, if that is still there. */
  private boolean isLowered(String source, NewClaim target) {
    return Stream.concat(
            mover.set().stream(), Stream.ofNullable(mover.storage().otherSets().get(source)))
        .flatMap(set -> set.templateOf(source).stream())
        .anyMatch(old -> old.spec().bytes().compareTo(target.spec().bytes()) > 0);
  }

  /** What must be done for one pod before an edit may go ahead. */
  private Optional<MoveStep> prepare(MigrationRecord record, List<FillTargets.Target> ofPod) {
    FillTargets.Target first = ofPod.get(0);
    Optional<Pod> pod = pod(ofPod);
    if (pod.filter(found -> found.claims().contains(first.name())).isPresent()) {
      return Optional.of(
          mover
              .sweepCopies(Optional.empty())
              .orElse(
                  mover.held(
                      "pod "
                          + first.pod()
                          + " was started on PVC "
                          + first.name()
                          + " before that was filled. Scale down past that pod"))
              .sharing());
    }
    if (pod.filter(found -> !found.meta().deleting()).isPresent()) {
      boolean copied =
          ofPod.stream()
              .allMatch(target -> target.claim().orElseThrow().meta().flagged(MoveKeys.FIRST_COPY));
      if (inSet(first)) {
        return Optional.empty();
      }
      return copying(record, ofPod)
          .obstacle()
          .map(words -> mover.sweepCopies(Optional.empty()).orElse(mover.held(words)))
          .or(() -> copied ? Optional.empty() : Optional.of(copy(record, ofPod, false)));
    }
    if (pod.isPresent() || (mover.wants(first.pod()) && !inSet(first))) {
      return Optional.of(
          mover
              .sweepCopies(Optional.empty())
              .or(() -> pod.filter(mover::onLostNode).map(mover::awaitLostNode))
              .orElse(mover.await("waiting for pod " + first.pod() + " to return")));
    }
    return isAskedFor(first.pod()) ? Optional.of(copy(record, ofPod, true)) : Optional.empty();
  }

  private boolean isAskedFor(String pod) {
    int ordinal = mover.context().snapshot().ordinal(pod).orElseThrow();
    return mover.wants(pod)
        || mover
            .desired()
            .map(DesiredState::wanted)
            .filter(
                wanted ->
                    ordinal >= wanted.firstOrdinal()
                        && ordinal - wanted.firstOrdinal()
                            < wanted.replicas().orElse(Integer.MAX_VALUE))
            .isPresent();
  }

  private Optional<MoveStep> hold(List<FillTargets.Target> ofPod) {
    return pod(ofPod)
        .filter(pod -> !MoveWrites.isHeld(pod))
        .map(
            pod ->
                mover.take(
                    MoveWrites.holdPod(pod.meta(), true),
                    "keeping pod " + pod.name() + " from returning before its copy"));
  }

  private MoveStep ofHeldPod(MigrationRecord record, List<FillTargets.Target> ofPod) {
    Pod pod = pod(ofPod).orElseThrow();
    FillTargets.Target first = ofPod.get(0);
    // A recreate that brings the template. Its record lasts until the pods that it owns are gone.
    Optional<RecreateRecord> bringing =
        mover
            .context()
            .snapshot()
            .record()
            .filter(found -> found.replacement().claimTemplateNames().contains(first.template()));
    if (!inSet(first)) {
      return bringing
              .filter(
                  found ->
                      mover.set().filter(set -> !set.uid().equals(found.old().uid())).isEmpty())
              .isPresent()
          ? mover.await("waiting for the recreate").sharing()
          : mover
              .sweepCopies(Optional.empty())
              .orElseGet(() -> mover.lift(pod, mover.claimsOf(pod)));
    }
    boolean reverted =
        mover
            .desired()
            .filter(
                desired ->
                    !ClaimTemplate.names(desired.wanted().claimTemplates())
                        .contains(first.template()))
            .isPresent();
    if (reverted
        && bringing.isEmpty()
        && mover.context().snapshot().claims().stream()
            .noneMatch(
                claim ->
                    claim.meta().annotation(MoveKeys.COPIED_FROM).isPresent()
                        && claim.meta().name().startsWith(first.template() + "-"))) {
      return mover.await("waiting for the revert to reach the StatefulSet").sharing();
    }
    return (pod.stopped() || pod.lostWithNode() ? copy(record, ofPod, true) : mover.awaitStop(pod))
        .sharing();
  }

  private MoveStep copy(MigrationRecord record, List<FillTargets.Target> ofPod, boolean last) {
    return copying(record, ofPod).next(last);
  }

  private FillCopy copying(MigrationRecord record, List<FillTargets.Target> ofPod) {
    return new FillCopy(mover, record, ofPod, all().wanted().template());
  }
}
