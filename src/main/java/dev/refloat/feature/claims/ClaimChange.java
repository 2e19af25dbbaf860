package dev.refloat.feature.claims;

import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.core.Ask;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.Obstacle;
import dev.refloat.core.Outcome;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Writes;
import dev.refloat.core.admission.Admission;
import dev.refloat.core.apply.ClaimEdit;
import dev.refloat.core.rollout.BudgetUse;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.RolloutPolicy;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.ClaimUpgrade;
import dev.refloat.workload.render.Replacing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a change of claim templates needs before its recreate: consent, healthy pods, storage that
 * can grow.
 */
final class ClaimChange implements ClaimEdit.Needs {
  private final RolloutContext context;
  private final ClaimReplacement replacing;
  private final Child set;
  private final Child coming;
  private final Replacing change;
  private final Replacing unfinished;

  ClaimChange(RolloutContext context, Child set, Child coming) {
    this.context = context;
    this.replacing = ClaimReplacement.of(context);
    this.set = set;
    this.coming = replacing.noteEdit(context, set, coming);
    this.change = set.changesTo(coming);
    this.unfinished = Replacing.notedOn(set.meta());
  }

  /** The replacement, with a note of what its pods and claims have yet to catch up with. */
  @Override
  public Child replacement() {
    return ClaimGrowth.noteOn(
        unfinished
            .then(change)
            .note()
            .map(note -> coming.annotated(Keys.REPLACING, note))
            .orElse(coming),
        growing());
  }

  /**
   * Pods would return without their data. Undoing an addition that never finished needs no consent.
   */
  @Override
  public Optional<Obstacle> lackOfConsent() {
    List<String> unconsented =
        Stream.concat(
                change.beyondUndoing(unfinished).removed().stream(),
                change.removed().stream().filter(this::hasFilledClaims))
            .distinct()
            .filter(name -> !context.options().allowClaimRemoval().contains(name))
            .toList();
    List<String> leftBehind =
        Stream.concat(
                context.snapshot().claimsOf(set).stream()
                    .filter(claim -> unconsented.contains(claim.templateName()))
                    .map(claim -> claim.meta().name()),
                context.snapshot().podsOf(set).stream()
                    .flatMap(
                        pod ->
                            unconsented.stream()
                                .map(name -> name + "-" + pod.name())
                                .filter(pod.claims()::contains)))
            .distinct()
            .filter(claim -> !replacing.keepsDataOf(context, claim))
            .sorted()
            .toList();
    return hold(
        !leftBehind.isEmpty(),
        Reason.ClaimRemovalNotAllowed,
        "would leave the PVCs "
            + leftBehind
            + " behind, and its pods would return without that data",
        "Bring it into PVCs that do not exist yet with spec.storage.copyFrom, list "
            + String.join(", ", unconsented)
            + " in spec.allowClaimRemoval, or revert.");
  }

  /** Their pods may have written since, so the sources are behind. */
  private boolean hasFilledClaims(String template) {
    return context.snapshot().claimsOf(set).stream()
        .anyMatch(
            claim -> claim.templateName().equals(template) && replacing.wasFilled(claim.meta()));
  }

  @Override
  public Optional<Obstacle> obstacle(Admission admission) {
    List<ClaimTemplate> templates = context.desired().wanted().claimTemplates();
    return hold(
            change.changesClaims()
                && coming instanceof StatefulSet next
                && next.strategy().partition() > 0
                && coming.replicas() > 0,
            Reason.ImmutableChange,
            "cannot get other claim templates while its partition keeps pods on the old ones",
            "Set the partition to 0, or revert.")
        .or(this::lackOfVolumes)
        .or(this::lackOfClass)
        .or(() -> change.added().isEmpty() ? Optional.empty() : cannotReplacePods(admission))
        .or(
            () ->
                templates.equals(set.lastApplied().claimTemplates())
                    ? Optional.empty()
                    : admission.ofClaims(coming, templates))
        .or(
            () ->
                patches().entrySet().stream()
                    .flatMap(
                        claim ->
                            refusedUpgrade(admission, claim.getKey(), claim.getValue()).stream())
                    .findFirst())
        .or(
            () ->
                replacing.obstacle(
                    context,
                    replacing.toReplace(context, coming.withUid(set.uid())).stream()
                        .filter(claim -> !patches().containsKey(claim.meta()))
                        .toList()))
        .or(this::exceedsQuota);
  }

  /** Each pod would go for a claim that is never bound, and not return. */
  private Optional<Obstacle> lackOfVolumes() {
    return context.snapshot().facts().supply().stream()
        .flatMap(
            supply ->
                added().flatMap(template -> supply.lack(template, newClaimsOf(template)).stream()))
        .findFirst()
        .flatMap(
            words ->
                hold(
                    true,
                    Reason.ClaimRefused,
                    "gets a new claim template, but " + words,
                    "Correct the class, or create it."));
  }

  /** The next scale-up would leave a PVC that is never bound. A move checks its classes itself. */
  private Optional<Obstacle> lackOfClass() {
    return context.snapshot().facts().supply().stream()
        .filter(any -> !replacing.isOn(context))
        .flatMap(
            supply ->
                coming.claimTemplates().stream()
                    .filter(template -> getsNewClass(template, supply.classOf(template)))
                    .flatMap(template -> supply.lack(template, 1).stream()))
        .findFirst()
        .flatMap(
            words ->
                hold(
                    true,
                    Reason.ClaimRefused,
                    "gets another class for its future PVCs, but " + words,
                    "Correct the class, or create it."));
  }

  /** A template may always be made to match the PVCs that it has. */
  private boolean getsNewClass(ClaimTemplate template, String storageClass) {
    return ClaimTemplate.named(set.claimTemplates(), template.name())
            .filter(old -> !old.storageClass().equals(template.storageClass()))
            .isPresent()
        && context.snapshot().claimsOf(set).stream()
            .filter(claim -> claim.templateName().equals(template.name()) && claim.live().bound())
            .noneMatch(claim -> claim.live().spec().storageClassName().equals(storageClass));
  }

  private Stream<ClaimTemplate> added() {
    return coming.claimTemplates().stream()
        .filter(template -> change.added().contains(template.name()));
  }

  private long newClaimsOf(ClaimTemplate template) {
    return context.snapshot().podsOf(set).stream()
        .filter(pod -> !context.snapshot().hasClaim(template.claimOf(pod.name())))
        .count();
  }

  private Optional<Obstacle> exceedsQuota() {
    ClaimQuota quota = new ClaimQuota();
    Snapshot snapshot = context.snapshot();
    Map<Meta, ClaimUpgrade> patches = patches();
    snapshot.claims().stream()
        .filter(claim -> patches.containsKey(claim.meta()))
        .forEach(
            claim -> quota.addGrowth(claim, patches.getOrDefault(claim.meta(), ClaimUpgrade.NONE)));
    added()
        .forEach(
            template ->
                quota.addClaims(
                    template.spec(),
                    snapshot
                        .facts()
                        .supply()
                        .map(supply -> supply.classOf(template))
                        .orElse(template.storageClass().orElse("")),
                    newClaimsOf(template)));
    return quota
        .shortfall(snapshot.facts().quotas())
        .flatMap(
            words ->
                hold(true, Reason.ClaimRefused, "needs " + words, "Raise the quota, or revert."));
  }

  /**
   * Before the recreate, so that no crash can leave a larger template over claims that never grow.
   */
  @Override
  public Optional<Outcome> upgrade() {
    Optional<Action.DryRun> question =
        overgrown().entrySet().stream()
            .<Action.DryRun>map(ClaimChange::dryRun)
            .filter(dryRun -> !context.answers().containsKey(dryRun))
            .findFirst();
    if (question.isPresent()) {
      return question.map(Ask::new);
    }
    Map<Meta, ClaimUpgrade> patches = patches();
    // A server that drops the field would take the same patch for ever.
    patches
        .entrySet()
        .removeIf(
            claim ->
                context.answers().get(new Action.DryRun(Writes.upgradeClaims(Map.ofEntries(claim))))
                        instanceof Answer.Accepted tried
                    && tried
                        .claim()
                        .orElseThrow()
                        .spec()
                        .upgradeTo(claim.getValue().asSpec())
                        .equals(claim.getValue()));
    patches.putAll(lowerings());
    return patches.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Act(
                Writes.upgradeClaims(patches),
                Reason.Recreating.saying(
                    "Changing the PVCs of " + context.title() + " before its recreate."),
                ClaimGrowth.event(context, patches)));
  }

  /**
   * The controller does nothing at all for a set while a pod lacks a claim, so that must not last.
   */
  private Optional<Obstacle> cannotReplacePods(Admission admission) {
    String cause =
        "gets the claim template "
            + String.join(", ", change.added())
            + ", for which each pod must be replaced, but ";
    // Only a StatefulSet has claim templates.
    StatefulSet live = (StatefulSet) set;
    Ordinals ordinals = Ordinals.of(context, live);
    Optional<Obstacle> onDelete =
        hold(
            !RolloutPolicy.of(context, coming).rolls() && !ordinals.wanted().isEmpty(),
            Reason.ImmutableChange,
            cause
                + "its strategy is "
                + (((StatefulSet) coming).strategy().recreates() ? "Recreate" : "OnDelete"),
            "Use RollingUpdate, or revert.");
    if (onDelete.isPresent() || change.beyondUndoing(unfinished).added().isEmpty()) {
      return onDelete;
    }
    if (!ordinals.down().isEmpty()) {
      long lowest = ordinals.down().first();
      return hold(
              !mayBeCured(ordinals, lowest),
              Reason.ImmutableChange,
              cause + "it waits for " + context.snapshot().unavailable(ordinals.name(lowest)),
              "Get all pods available first.")
          .or(() -> drainBudget(ordinals, cause));
    }
    // The server evicts no pod that has two budgets; the gate then judges them itself.
    return ordinals.wanted().stream()
        .findFirst()
        .filter(
            pod ->
                BudgetUse.of(context, ordinals).stream()
                        .filter(use -> use.budget().covers(pod))
                        .count()
                    <= 1)
        .flatMap(
            pod ->
                admission.of(
                    new Action.Evict(pod.meta()),
                    words ->
                        status(
                            Reason.ImmutableChange,
                            cause + "pod " + pod.name() + " could not be evicted: " + words,
                            "Allow one disruption.")))
        .or(() -> drainBudget(ordinals, cause));
  }

  /**
   * A broken pod may be so for want of this very claim. It goes first, if it can be brought back.
   */
  private boolean mayBeCured(Ordinals ordinals, long index) {
    RefloatSpec options = context.options();
    return options.recoveryStrategy() != RefloatSpec.RecoveryStrategy.None
        && (index == 0 || options.checkPodAdmission())
        && ordinals
            .at(index)
            .filter(
                pod ->
                    pod.fails()
                        || (!pod.meta().deleting()
                            && pod.unreadyFor(options.stuckAfter(), context.now())))
            .isPresent();
  }

  private Optional<Obstacle> drainBudget(Ordinals ordinals, String cause) {
    return BudgetUse.of(context, ordinals).stream()
        .filter(
            use ->
                use.neverAllows()
                    && ordinals.wanted().stream()
                        .anyMatch(pod -> pod.ready() && use.budget().covers(pod)))
        .findFirst()
        .flatMap(
            use ->
                hold(
                    true,
                    Reason.ImmutableChange,
                    cause + "PodDisruptionBudget " + use.budget().name() + " never allows that",
                    "Allow one disruption."));
  }

  private Optional<Obstacle> refusedUpgrade(Admission admission, Meta claim, ClaimUpgrade patch) {
    return admission.of(
        Writes.upgradeClaims(Map.of(claim, patch)),
        words ->
            status(
                Reason.ClaimRefused,
                "needs PVC " + claim.name() + " changed, which would be refused: " + words,
                "Revert the claim template, remove the cause, or set spec.storage.migration to"
                    + " Copy."));
  }

  /**
   * The templates whose claims are to follow: raised or added now, or earlier and not lowered
   * since.
   */
  private List<String> growing() {
    List<String> lowered = raised(coming, set);
    return Stream.of(
            raised(set, coming).stream(),
            ClaimGrowth.notedOn(set).stream().filter(name -> !lowered.contains(name)),
            ClaimGrowth.aboveTheirClaims(context.snapshot(), coming.withUid(set.uid())).stream()
                .filter(change.added()::contains))
        .flatMap(names -> names)
        .filter(coming.claimTemplateNames()::contains)
        .distinct()
        .toList();
  }

  /**
   * Only for what is raised now: a claim that an earlier change left behind must not hold this one.
   */
  private Map<Meta, ClaimUpgrade> patches() {
    boolean copies = replacing.isOn(context);
    List<TemplatedClaim> staying =
        context.snapshot().claimsOf(set).stream()
            .filter(
                claim ->
                    !copies
                        || ClaimTemplate.named(coming.claimTemplates(), claim.templateName())
                            .filter(template -> replacing.differs(claim.live(), template, coming))
                            .isEmpty())
            .toList();
    Map<Meta, ClaimUpgrade> patches = ClaimGrowth.patches(staying, coming, raised(set, coming));
    patches
        .entrySet()
        .removeIf(
            patch ->
                copies
                    && context
                        .refusal(dryRun(patch))
                        .filter(Answer.Refused::cannotGrow)
                        .isPresent());
    return patches;
  }

  private static Action.DryRun dryRun(Map.Entry<Meta, ClaimUpgrade> patch) {
    return new Action.DryRun(Writes.upgradeClaims(Map.ofEntries(patch)));
  }

  /** The claims that still wait for the size that the template had, and are to ask for less. */
  private Map<Meta, ClaimUpgrade> overgrown() {
    Map<Meta, ClaimUpgrade> patches = new LinkedHashMap<>();
    for (TemplatedClaim claim : context.snapshot().claimsOf(set)) {
      Claim live = claim.live();
      ClaimTemplate.named(coming.claimTemplates(), claim.templateName())
          .map(ClaimTemplate::spec)
          .filter(
              any ->
                  live.growing()
                      && live.resizePendingSince().isEmpty()
                      && live.spec().bytes().compareTo(claim.template().spec().bytes()) == 0)
          .filter(wanted -> wanted.bytes().compareTo(live.spec().bytes()) < 0)
          .ifPresent(
              wanted ->
                  patches.put(
                      claim.meta(),
                      new ClaimUpgrade(Optional.of(wanted.size()), Optional.empty())));
    }
    return patches;
  }

  /** A refusal holds nothing: the claim works as it is, and a warning says why it stays. */
  private Map<Meta, ClaimUpgrade> lowerings() {
    Map<Meta, ClaimUpgrade> patches = overgrown();
    patches.entrySet().removeIf(patch -> context.refusal(dryRun(patch)).isPresent());
    return patches;
  }

  private static List<String> raised(Child before, Child after) {
    return after.claimTemplates().stream()
        .filter(
            template ->
                ClaimTemplate.named(before.claimTemplates(), template.name())
                    .filter(old -> !old.spec().upgradeTo(template.spec()).equals(ClaimUpgrade.NONE))
                    .isPresent())
        .map(ClaimTemplate::name)
        .toList();
  }

  private Optional<Obstacle> hold(boolean applies, Reason reason, String cause, String advice) {
    return applies
        ? Optional.of(new Obstacle.Hold(status(reason, cause, advice)))
        : Optional.empty();
  }

  private StatusMessage status(Reason reason, String cause, String advice) {
    return reason.saying(context.title() + " " + cause + ". Nothing was changed. " + advice);
  }
}
