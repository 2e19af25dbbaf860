package dev.refloat.cli.preview;

import dev.refloat.api.Meta;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.Text;
import dev.refloat.api.Warning;
import dev.refloat.cli.preview.ChangePreview.ClaimEffect;
import dev.refloat.cli.preview.ChangePreview.Effect;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.Previews;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Writes;
import dev.refloat.core.apply.ClaimEdit;
import dev.refloat.core.apply.ImmutableEdit;
import dev.refloat.core.drive.RolloutDriver;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.OutdatedPods;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.core.status.DeadlockWarnings;
import dev.refloat.core.status.Warnings;
import dev.refloat.gate.BudgetWarnings;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.Candidates;
import dev.refloat.gate.SetRollout;
import dev.refloat.gate.WhileStopped;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Revision;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.ClaimSpec;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.ClaimUpgrade;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What it means for pods and claims when the live child, if any, becomes the coming one. */
record PodAndClaimEffects(RolloutContext context, Optional<Child> live, Child coming) {

  ChangePreview as(ChangePreview.Outcome outcome, String why) {
    List<ClaimEffect> claims = new ArrayList<>(ofScaling());
    claims.addAll(ofSnapshots());
    claims.addAll(ofTemplates());
    claims.sort(Comparator.comparing(ClaimEffect::claim));
    return preview(
        outcome,
        why,
        restarts().stream().map(Pod::name).toList(),
        claims,
        warnings(),
        RolloutDriver.of(context).blocker(context, coming, pods(), this::onTemplate));
  }

  /** During a hold only the count follows. */
  ChangePreview ofScalingAlone(String why) {
    return preview(
        ChangePreview.Outcome.held, why, List.of(), ofScaling(), List.of(), Optional.empty());
  }

  private ChangePreview preview(
      ChangePreview.Outcome outcome,
      String why,
      List<String> changed,
      List<ClaimEffect> claims,
      List<String> warnings,
      Optional<RolloutStatus.Blocker> blocker) {
    Optional<ResizePreview> inPlace = inPlace().filter(any -> !changed.isEmpty());
    Predicate<String> resized = resized();
    return new ChangePreview(
        outcome,
        why,
        live.map(Child::replicas).orElse(0),
        coming.replicas(),
        changed.stream().filter(resized.negate()).toList(),
        changed.stream().filter(resized).toList(),
        inPlace.map(ResizePreview::whyNotResized).orElse(Map.of()),
        removed(),
        List.copyOf(claims),
        warnings,
        blocker.orElse(null),
        changed.isEmpty()
            ? List.of()
            : RolloutDriver.of(context).order(context, coming, pods(), this::onTemplate),
        changed.isEmpty() ? List.of() : new StagePreview(context, coming).lines(),
        members(true),
        members(false));
  }

  /** Empty unless the resource has {@code rollout.inPlace}. */
  Optional<ResizePreview> inPlace() {
    return coming
        .asStatefulSet()
        .filter(any -> context.options().rollout().inPlace())
        .map(set -> new ResizePreview(SetRollout.ahead(context, set, pods(), this::onTemplate)));
  }

  private Predicate<String> resized() {
    Optional<ResizePreview> inPlace = inPlace();
    return pod -> inPlace.filter(found -> found.resizes(pod)).isPresent();
  }

  private List<String> members(boolean leaving) {
    return context.features().all(Previews.class).stream()
        .flatMap(feature -> feature.members(context, leaving).stream())
        .toList();
  }

  private List<Pod> pods() {
    return owned().stream().filter(pod -> !pod.meta().deleting()).toList();
  }

  /** A new child takes over what its predecessor left. */
  private List<Pod> owned() {
    Snapshot snapshot = context.snapshot();
    Predicate<Meta> left = meta -> meta.controller().isEmpty();
    return live.map(snapshot::podsOf)
        .orElseGet(
            () ->
                snapshot.pods().stream()
                    .filter(
                        pod ->
                            isSet()
                                ? left.test(pod.meta()) && snapshot.ordinal(pod.name()).isPresent()
                                : snapshot.history().stream()
                                    .map(Revision::meta)
                                    .filter(left)
                                    .anyMatch(set -> pod.meta().controlledBy(set.uid())))
                    .toList());
  }

  private boolean isSet() {
    return coming instanceof StatefulSet;
  }

  private List<Pod> restarts() {
    RolloutPolicy policy = RolloutPolicy.of(context, coming);
    if (!(coming instanceof StatefulSet set)) {
      return pods().stream()
          .filter(pod -> policy.rolls() && coming.replicas() > 0 && !onTemplate(pod))
          .toList();
    }
    OutdatedPods outdated = new OutdatedPods(context, set);
    return policy.reach(new Ordinals(context, set, pods())).stream()
        .filter(pod -> !onTemplate(pod) || outdated.isOutdated(pod))
        .toList();
  }

  private boolean onTemplate(Pod pod) {

    return context.snapshot().history().stream()
        .filter(
            revision ->
                isSet()
                    ? revision.meta().name().equals(pod.revision())
                    : pod.meta().controlledBy(revision.meta().uid()))
        .anyMatch(revision -> revision.template().sameAs(coming.template()));
  }

  private List<String> removed() {
    if (!(coming instanceof StatefulSet set)) {
      return List.of();
    }
    Collection<Pod> kept = new Ordinals(context, set, pods()).wanted();
    return pods().stream().filter(pod -> !kept.contains(pod)).map(Pod::name).toList();
  }

  private List<String> wantedPods() {
    if (!(coming instanceof StatefulSet set)) {
      return List.of();
    }
    return IntStream.range(0, set.replicas())
        .mapToObj(index -> context.snapshot().name() + "-" + (set.firstOrdinal() + index))
        .toList();
  }

  private List<TemplatedClaim> claims() {
    return context.snapshot().claimsOf(live.orElse(coming));
  }

  private boolean goes(TemplatedClaim claim) {
    return coming instanceof StatefulSet set
        && set.deletesScaledClaims()
        && templateOf(claim).isPresent()
        && !wantedPods().contains(claim.pod())
        && owned().stream().anyMatch(pod -> pod.name().equals(claim.pod()));
  }

  private List<ClaimEffect> ofScaling() {
    Stream<ClaimEffect> created =
        coming.claimTemplateNames().stream()
            .flatMap(template -> wantedPods().stream().map(pod -> template + "-" + pod))
            .filter(name -> !context.snapshot().hasClaim(name))
            .filter(name -> fills().stream().noneMatch(target -> target.claim().equals(name)))
            .map(name -> new ClaimEffect(name, Effect.created, ""));
    Stream<ClaimEffect> deleted =
        claims().stream()
            .filter(this::goes)
            .map(claim -> effect(claim, Effect.deleted, "by whenScaled: Delete"));
    return Stream.concat(created, deleted).toList();
  }

  private List<ClaimEffect> ofSnapshots() {
    if (!(coming instanceof StatefulSet set) || context.options().storage().snapshots().isEmpty()) {
      return List.of();
    }
    SetRollout ahead = SetRollout.ahead(context, set, pods(), this::onTemplate);
    List<ClaimEffect> effects = new ArrayList<>();
    for (Candidate candidate : Candidates.of(ahead)) {
      context.features().all(WhileStopped.class).stream()
          .flatMap(work -> work.claimsToSnapshot(candidate, ahead).stream())
          .forEach(
              claim ->
                  effects.add(
                      new ClaimEffect(
                          claim.meta().name(),
                          Effect.snapshotted,
                          "once pod " + candidate.pod().name() + " has stopped")));
    }
    return effects;
  }

  private List<ClaimReplacement.Fill> fills() {
    return ClaimReplacement.of(context).fills(context);
  }

  private List<ClaimEffect> ofTemplates() {
    List<String> moving =
        ClaimReplacement.of(context).toReplace(context, coming).stream()
            .map(claim -> claim.meta().name())
            .filter(any -> RolloutPolicy.of(context, coming).rolls())
            .toList();
    Map<Meta, ClaimUpgrade> upgrades = ClaimEdit.of(context).upgrades(claims(), coming);
    List<ClaimEffect> effects = new ArrayList<>();
    for (ClaimReplacement.Fill target : fills()) {
      String size = target.capacity().map(capacity -> ", up to " + capacity).orElse("");
      effects.add(new ClaimEffect(target.claim(), Effect.filled, "from " + target.source() + size));
    }
    for (TemplatedClaim claim : claims()) {
      Optional<ClaimTemplate> template = templateOf(claim);
      if (template.isEmpty()) {
        effects.add(effect(claim, Effect.unused, "its data stays, but no pod mounts it"));
      } else if (!goes(claim) && moving.contains(claim.meta().name())) {
        effects.add(
            effect(
                claim,
                Effect.moved,
                "to a new volume of "
                    + template
                        .get()
                        .spec()
                        .asSize(
                            ClaimReplacement.of(context)
                                .sizeOfReplacement(claim.live(), template.get(), coming))
                    + "; the old one of " + claim.live().capacity() + " is kept"));
      } else if (!goes(claim)) {
        effects.addAll(
            of(claim, template.get(), upgrades.getOrDefault(claim.meta(), ClaimUpgrade.NONE)));
      }
    }
    return effects;
  }

  private List<ClaimEffect> of(TemplatedClaim claim, ClaimTemplate template, ClaimUpgrade upgrade) {
    List<ClaimEffect> effects = new ArrayList<>();
    List<String> differences =
        new ArrayList<>(claim.live().spec().differencesFrom(template.spec()));
    if (upgrade.size().isPresent()) {
      differences.remove("size");
      effects.add(effect(claim, Effect.grown, "to " + upgrade.size().get()));
    }
    if (upgrade.attributesClass().isPresent() && !dropsAttributesClass(claim, upgrade)) {
      differences.remove(ClaimSpec.ATTRIBUTES);
      effects.add(effect(claim, Effect.reclassed, "to " + upgrade.attributesClass().get()));
    }
    if (!differences.isEmpty()) {
      effects.add(
          effect(claim, Effect.differs, "from its template in " + String.join(", ", differences)));
    }
    boolean selected =
        claim.meta().labels().entrySet().containsAll(coming.selector().matchLabels().entrySet());
    if (!selected
        || ClaimTemplate.named(coming.lastApplied().claimTemplates(), claim.templateName())
            .flatMap(wanted -> wanted.changeOf(claim.meta(), template, coming.selector()))
            .isPresent()) {
      effects.add(effect(claim, Effect.labelled, ""));
    }
    return effects;
  }

  /** A server may keep a field in the set and drop it from each claim. */
  private boolean dropsAttributesClass(TemplatedClaim claim, ClaimUpgrade upgrade) {
    Action dryRun = new Action.DryRun(Writes.upgradeClaims(Map.of(claim.meta(), upgrade)));
    return context.answers().get(dryRun) instanceof Answer.Accepted tried
        && tried.claim().orElseThrow().spec().attributesClass().isEmpty();
  }

  private Optional<ClaimTemplate> templateOf(TemplatedClaim claim) {
    return ClaimTemplate.named(coming.claimTemplates(), claim.templateName());
  }

  private static ClaimEffect effect(TemplatedClaim claim, Effect effect, String detail) {
    return new ClaimEffect(claim.meta().name(), effect, Text.line(detail));
  }

  private List<String> warnings() {
    Predicate<String> resized = resized();
    Stream<Warning> deadlocks = DeadlockWarnings.of(context.snapshot(), coming).stream();
    Stream<Warning> dropped = Warnings.dropped(context, coming);
    Stream<Warning> budgets =
        coming.asStatefulSet().stream()
            .flatMap(
                set ->
                    BudgetWarnings.neverAllowing(
                        context,
                        new Ordinals(context, set, pods()),
                        restarts().stream()
                            .filter(pod -> !onTemplate(pod) && !resized.test(pod.name()))
                            .toList()));
    Stream<String> resumes =
        live
            .filter(set -> ImmutableEdit.of(context).resumesRollout(context, set, coming))
            .map(set -> Warnings.rolloutResumes(context.snapshot()).message())
            .stream();
    return Stream.concat(
            Stream.of(deadlocks, dropped, budgets).flatMap(some -> some).map(Warning::message),
            resumes)
        .toList();
  }
}
