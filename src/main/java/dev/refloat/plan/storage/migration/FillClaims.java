package dev.refloat.plan.storage.migration;

import dev.refloat.api.Keys;
import dev.refloat.api.Workload;
import dev.refloat.observe.snapshot.Claim;
import dev.refloat.observe.snapshot.MigrationPlan;
import dev.refloat.observe.snapshot.MigrationRecord;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.RecreateRecord;
import dev.refloat.observe.snapshot.Volume;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.ClaimTemplate;
import dev.refloat.render.MetadataChange;
import dev.refloat.render.NewClaim;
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
record FillClaims(Site site) {
  Optional<Progression> next() {
    FillTargets all = all();
    Optional<Claim> overtaken = all.overtaken();
    if (overtaken.isPresent()) {
      return overtaken.map(
          claim ->
              site.take(
                  new Step.LabelClaims(
                      Map.of(
                          claim.meta(),
                          MetadataChange.ofAnnotation(Keys.SOURCE_REUSED, Optional.of("true")))),
                  "the source of claim " + claim.meta().name() + " is in use again"));
    }
    List<FillTargets.Target> targets = all.unfilled();
    Map<Boolean, List<FillTargets.Target>> byNeed =
        targets.stream()
            .collect(
                Collectors.partitioningBy(
                    target -> !mustBeMadeAnew(target) && (inSet(target) || all.isAsAsked(target))));
    List<FillTargets.Target> needed = byNeed.getOrDefault(true, List.of());
    Optional<MigrationRecord> record = site.storage().record();
    Optional<Progression> tidying =
        record.flatMap(
            found ->
                new FillSources(site, found)
                    .putOnRecord(targets)
                    .or(() -> tidy(found, needed, byNeed.getOrDefault(false, List.of()))));
    if (tidying.isPresent()) {
      return tidying;
    }
    Optional<Progression> held = all.problem().map(site::held);
    if (targets.isEmpty()) {
      return record
          .map(
              found ->
                  new FillSources(site, found)
                      .release()
                      .map(step -> held.isPresent() ? step : step.sharing())
                      .orElseGet(
                          () ->
                              site.drop(
                                  found, "all claims are filled", Notice.Action.MigrationFinished)))
          .or(() -> held);
    }
    if (record.isEmpty()) {
      return held.or(() -> Optional.of(begin(targets)));
    }
    Optional<Progression> protecting = new FillSources(site, record.get()).protect(needed);
    if (protecting.filter(step -> !step.decision().waits()).isPresent()) {
      return protecting;
    }
    // A pod that is down comes before any complaint about the spec.
    Map<Boolean, List<FillTargets.Target>> byDown =
        needed.stream()
            .collect(
                Collectors.partitioningBy(
                    target ->
                        site.storage()
                            .pod(target.pod())
                            .filter(pod -> pod.meta().deleting() && pod.held())
                            .isPresent()));
    List<FillTargets.Target> others = byDown.getOrDefault(false, List.of());
    Optional<Progression> creating =
        needed.stream()
            .filter(target -> target.claim().isEmpty())
            .findFirst()
            .map(target -> create(record.get(), target));
    Optional<Progression> beforeEdits =
        held.or(() -> protecting)
            .or(() -> creating)
            .or(
                () ->
                    byPod(others)
                        .flatMap(ofPod -> prepare(record.get(), ofPod).stream())
                        .findFirst())
            .or(() -> byPod(others).flatMap(ofPod -> hold(ofPod).stream()).findFirst());
    return creating
        .filter(step -> held.isEmpty() && !step.decision().waits())
        .or(
            () ->
                byPod(byDown.getOrDefault(true, List.of()))
                    .findFirst()
                    .map(ofPod -> ofHeldPod(record.get(), ofPod))
                    .map(
                        step ->
                            new Progression(
                                step.decision(),
                                step.exclusive()
                                    || beforeEdits.filter(Progression::exclusive).isPresent())))
        .or(() -> beforeEdits)
        .or(
            () ->
                byPod(needed)
                    .filter(ofPod -> pod(ofPod).isEmpty() && inSet(ofPod.get(0)))
                    .findFirst()
                    .map(ofPod -> copy(record.get(), ofPod, true).sharing()))
        .or(() -> site.sweepCopies(Optional.empty()).map(Progression::sharing));
  }

  private FillTargets all() {
    return new FillTargets(site.input(), site.desired());
  }

  private static List<FillTargets.Target> of(List<FillTargets.Target> targets, String pod) {
    return targets.stream().filter(target -> target.pod().equals(pod)).toList();
  }

  private static Stream<List<FillTargets.Target>> byPod(List<FillTargets.Target> targets) {
    return targets.stream().map(FillTargets.Target::pod).distinct().map(pod -> of(targets, pod));
  }

  private Optional<Pod> pod(List<FillTargets.Target> ofPod) {
    return site.storage().pod(ofPod.get(0).pod());
  }

  /** Whether the set has its template, or a recreate is about to bring that. */
  private boolean inSet(FillTargets.Target target) {
    return Stream.concat(
            site.set().stream(),
            site
                .input()
                .snapshot()
                .record()
                .filter(any -> site.set().isEmpty())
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
        || (inSet(target) && (site.set().isEmpty() || site.wants(target.pod())))) {
      return false;
    }
    Claim claim = target.claim().get();
    return claim.meta().annotation(Keys.COPY_NODE).isEmpty()
        ? !claim.meta().flagged(Keys.FIRST_COPY)
        : site.desired().isPresent()
            && new CopyPlacement(site, all().wanted().template(), target.pod()).isLeftBehind(claim);
  }

  private Optional<Progression> tidy(
      MigrationRecord record, List<FillTargets.Target> needed, List<FillTargets.Target> abandoned) {
    Optional<Pod> free =
        site.storage().pods().stream()
            .filter(pod -> pod.held() && of(needed, pod.name()).isEmpty())
            .findFirst();
    if (free.isPresent()) {
      return free.map(pod -> site.lift(pod, site.claimsOf(pod)));
    }
    return abandoned.stream()
        .findFirst()
        .map(
            target -> {
              Claim claim = target.claim().orElseThrow();
              Optional<Volume> source =
                  new FillSources(site, record)
                      .claim(target.source())
                      .flatMap(found -> site.storage().volume(found.volumeName()));
              return site.sweepCopies(Optional.empty())
                  .orElseGet(
                      () ->
                          claim.meta().deleting()
                              ? site.await("waiting for claim " + target.name() + " to go")
                              : new VolumeSteps(site, site.input().now()).discard(claim, source));
            });
  }

  private Progression begin(List<FillTargets.Target> needed) {
    String words = "beginning to fill " + needed.size() + " claim(s)";
    if (site.storage().copyImage().filter(String::isEmpty).isPresent()) {
      return site.held(MigrationRights.NO_IMAGE);
    }
    // The right to delete is for targets that a revert leaves unfilled.
    Optional<Step.Trial> right =
        site.storage()
            .claim(needed.get(0).source())
            .map(source -> new Step.TryDeleteClaim(source.meta()));
    if (right.filter(trial -> !site.input().answers().containsKey(trial)).isPresent()) {
      return new Progression(Decision.ask(right.get()), true);
    }
    if (right.flatMap(site.input()::refusal).filter(Answer.Refused::lacksRight).isPresent()) {
      return site.held("Refloat lacks the rights for that. Set the chart's migration.enabled");
    }
    Workload workload = site.desired().orElseThrow().workload();
    return workload.status().storage() == null
        ? new Progression(
            Decision.await(site.migrating(words)).recheckAfter(Decision.AT_ONCE), true)
        : site.take(
            new Step.CreateMigration(
                MigrationPlan.filling(
                    workload.meta().name(), FillSources.of(site, needed), site.input().now()),
                all().wanted().selector()),
            words,
            Notice.Action.MigrationStarted);
  }

  private Progression create(MigrationRecord record, FillTargets.Target target) {
    NewClaim claim = all().asTemplateAsks(target);
    Optional<Claim> source =
        new FillSources(site, record)
            .claim(target.source())
            .or(() -> site.storage().claim(target.source()));
    if (source.isEmpty()) {
      return site.held(
          "claim " + target.source() + " is gone. Correct spec.storage.copyFrom, or revert");
    }
    if (claim.spec().block() || source.get().spec().block()) {
      return site.held(
          "claim "
              + target.source()
              + " or its target is a block volume, and only files are copied. Move it yourself");
    }
    NewClaim marked = claim.toBeFilledFrom(target.source(), site.workload().label());
    NewClaim sized =
        isLowered(target.source(), claim) ? marked : marked.atLeast(source.get().largestBytes());
    return site.take(
        new Step.CreateClaim(
            new CopyPlacement(site, all().wanted().template(), target.pod())
                .placed(sized, source.get())),
        "creating claim " + target.name());
  }

  /** Whether the target's template asks for less than the source's, if that is still there. */
  private boolean isLowered(String source, NewClaim target) {
    return Stream.concat(
            site.set().stream(), Stream.ofNullable(site.storage().otherSets().get(source)))
        .flatMap(set -> set.templateOf(source).stream())
        .anyMatch(old -> old.spec().bytes().compareTo(target.spec().bytes()) > 0);
  }

  /** What must be done for one pod before an edit may go ahead. */
  private Optional<Progression> prepare(MigrationRecord record, List<FillTargets.Target> ofPod) {
    FillTargets.Target first = ofPod.get(0);
    Optional<Pod> pod = pod(ofPod);
    if (pod.filter(found -> found.claims().contains(first.name())).isPresent()) {
      return Optional.of(
          site.sweepCopies(Optional.empty())
              .orElse(
                  site.held(
                      "pod "
                          + first.pod()
                          + " was started on claim "
                          + first.name()
                          + " before that was filled. Scale down past that pod"))
              .sharing());
    }
    if (pod.filter(found -> !found.meta().deleting()).isPresent()) {
      boolean copied =
          ofPod.stream()
              .allMatch(target -> target.claim().orElseThrow().meta().flagged(Keys.FIRST_COPY));
      if (inSet(first)) {
        return Optional.empty();
      }
      return copying(record, ofPod)
          .obstacle()
          .map(words -> site.sweepCopies(Optional.empty()).orElse(site.held(words)))
          .or(() -> copied ? Optional.empty() : Optional.of(copy(record, ofPod, false)));
    }
    if (pod.isPresent() || (site.wants(first.pod()) && !inSet(first))) {
      return Optional.of(
          site.sweepCopies(Optional.empty())
              .or(() -> pod.filter(site::onLostNode).map(site::awaitLostNode))
              .orElse(site.await("waiting for pod " + first.pod() + " to return")));
    }
    return isAskedFor(first.pod()) ? Optional.of(copy(record, ofPod, true)) : Optional.empty();
  }

  private boolean isAskedFor(String pod) {
    int ordinal = site.input().snapshot().ordinal(pod).orElseThrow();
    return site.wants(pod)
        || site.desired()
            .map(DesiredState::wanted)
            .filter(
                wanted ->
                    ordinal >= wanted.firstOrdinal()
                        && ordinal - wanted.firstOrdinal()
                            < wanted.replicas().orElse(Integer.MAX_VALUE))
            .isPresent();
  }

  private Optional<Progression> hold(List<FillTargets.Target> ofPod) {
    return pod(ofPod)
        .filter(pod -> !pod.held())
        .map(
            pod ->
                site.take(
                    new Step.HoldPod(pod.meta(), true),
                    "keeping pod " + pod.name() + " from returning before its copy"));
  }

  private Progression ofHeldPod(MigrationRecord record, List<FillTargets.Target> ofPod) {
    Pod pod = pod(ofPod).orElseThrow();
    FillTargets.Target first = ofPod.get(0);
    // A recreate that brings the template. Its record lasts until the pods that it owns are gone.
    Optional<RecreateRecord> bringing =
        site.input()
            .snapshot()
            .record()
            .filter(found -> found.replacement().claimTemplateNames().contains(first.template()));
    if (!inSet(first)) {
      return bringing
              .filter(
                  found -> site.set().filter(set -> !set.uid().equals(found.old().uid())).isEmpty())
              .isPresent()
          ? site.await("waiting for the recreate").sharing()
          : site.sweepCopies(Optional.empty()).orElseGet(() -> site.lift(pod, site.claimsOf(pod)));
    }
    boolean reverted =
        site.desired()
            .filter(
                desired ->
                    !ClaimTemplate.names(desired.wanted().claimTemplates())
                        .contains(first.template()))
            .isPresent();
    if (reverted
        && bringing.isEmpty()
        && site.input().snapshot().claims().stream()
            .noneMatch(
                claim ->
                    claim.meta().annotation(Keys.COPIED_FROM).isPresent()
                        && claim.meta().name().startsWith(first.template() + "-"))) {
      return site.await("waiting for the revert to reach the set").sharing();
    }
    return (pod.stopped() || pod.lostWithNode() ? copy(record, ofPod, true) : site.awaitStop(pod))
        .sharing();
  }

  private Progression copy(MigrationRecord record, List<FillTargets.Target> ofPod, boolean last) {
    return copying(record, ofPod).next(last);
  }

  private FillCopy copying(MigrationRecord record, List<FillTargets.Target> ofPod) {
    return new FillCopy(site, record, ofPod, all().wanted().template());
  }
}
