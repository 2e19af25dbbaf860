package dev.refloat.plan.storage.migration;

import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.MigrationPlan;
import dev.refloat.observe.snapshot.MigrationRecord;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Storage;
import dev.refloat.observe.snapshot.TemplatedClaim;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.MovingClaims;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.step.Answer;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Begins the move of the claims of one pod, when the gate says that it is next. */
public record SwapStart(PlanInput input, DesiredState desired, Child set) {
  /** Why that pod may not be held and taken yet. */
  public static Optional<String> beforeHold(PlanInput input, DesiredState desired, Pod pod) {
    Storage storage = input.snapshot().storage();
    Optional<MigrationPlan> plan =
        storage
            .record()
            .map(MigrationRecord::plan)
            .filter(
                found ->
                    found.pod().equals(pod.name()) && found.phase() == MigrationPlan.Phase.Copied);
    if (plan.isEmpty() || plan.get().stalled()) {
      return Optional.of("Its data has yet to be copied while it runs.");
    }
    if (input.snapshot().record().isPresent()
        || input.snapshot().child().filter(desired::appliedTo).isEmpty()) {
      return Optional.of("The latest edit has yet to reach the set.");
    }
    Optional<String> obstacle =
        new CopyClaims(
                new Swap(new Site(input, Optional.of(desired)), storage.record().orElseThrow()))
            .obstacle();
    if (obstacle.isPresent()) {
      return obstacle.map(words -> "Its data cannot be moved: " + words + ".");
    }
    // The final copy must wait for that, and the pod would be down meanwhile.
    if (!storage.copies().isEmpty()) {
      return Optional.of("The pod of its first copy has yet to go.");
    }
    return plan.get().moves().stream()
        .flatMap(
            move ->
                storage.otherUsers(move.claim(), pod.name()).stream()
                    .map(
                        other ->
                            "Pod "
                                + other.name()
                                + " names its claim "
                                + move.claim()
                                + " too, and would keep that from going. Delete that pod."))
        .findFirst();
  }

  /** Empty while an earlier one has yet to end. */
  public Optional<Decision> of(String pod) {
    Site site = new Site(input, Optional.of(desired));
    Optional<MigrationRecord> record = site.storage().record();
    if (record.isPresent()) {
      // Its pod has come to lead, or another has broken.
      MigrationPlan other = record.get().plan();
      return Optional.of(
              site.note(
                      record.get(),
                      other.in(MigrationPlan.Phase.Undoing, input.now()),
                      "pod " + pod + " goes first")
                  .decision())
          .filter(any -> !other.pod().equals(pod) && other.copying());
    }
    List<TemplatedClaim> claims =
        MovingClaims.of(input, set).stream().filter(claim -> claim.pod().equals(pod)).toList();
    return claims.stream()
        .flatMap(claim -> growth(site, claim).stream())
        .findFirst()
        .or(() -> MigrationRights.obstacle(input, claims))
        .or(() -> Optional.of(begin(site, pod, claims)));
  }

  /** For those that a scale-down has left. */
  public Optional<Decision> ofLeftClaims() {
    Site site = new Site(input, Optional.of(desired));
    return MovingClaims.of(input, set).stream()
        .map(TemplatedClaim::pod)
        .filter(
            pod ->
                !site.wants(pod)
                    && input.snapshot().pods().stream()
                        .noneMatch(living -> living.name().equals(pod)))
        .findFirst()
        .filter(any -> site.storage().record().isEmpty())
        .flatMap(this::of);
  }

  /** A claim that is merely too small is copied only if its class refuses. */
  private Optional<Decision> growth(Site site, TemplatedClaim claim) {
    Step grow = MovingClaims.growth(claim);
    boolean refusedByClass =
        Stream.of(grow, new Step.Try(grow))
            .flatMap(step -> input.refusal(step).stream())
            .anyMatch(Answer.Refused::cannotGrow);
    return MovingClaims.differs(claim.live(), claim.template(), set) || refusedByClass
        ? Optional.empty()
        : Optional.of(site.take(grow, "growing claim " + claim.meta().name()).decision());
  }

  private Decision begin(Site site, String pod, List<TemplatedClaim> claims) {
    String words =
        "beginning with the claims " + claims.stream().map(claim -> claim.meta().name()).toList();
    if (desired.workload().status().storage() == null) {
      return Decision.await(site.migrating(words)).recheckAfter(Decision.AT_ONCE);
    }
    // No two moves begin at the same version of the resource and at the same time.
    String id = desired.workload().meta().resourceVersion() + " " + input.now();
    MigrationPlan plan =
        MigrationPlan.copying(
            set,
            pod,
            site.wants(pod) ? 0 : set.meta().generation(),
            site.retry(),
            claims.stream().map(claim -> MigrationPlan.Move.of(claim, set, id)).toList(),
            input.now());
    return site.take(
            new Step.CreateMigration(plan, set.selector()), words, Notice.Action.MigrationStarted)
        .decision();
  }
}
