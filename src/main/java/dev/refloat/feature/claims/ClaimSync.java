package dev.refloat.feature.claims;

import dev.refloat.api.EventReason;
import dev.refloat.api.Meta;
import dev.refloat.api.Notice;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Assessment;
import dev.refloat.core.Outcome;
import dev.refloat.core.Pace;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.Writes;
import dev.refloat.core.drive.Waiting;
import dev.refloat.core.drive.WhileWaiting;
import dev.refloat.workload.Child;
import dev.refloat.workload.render.ClaimUpgrade;
import dev.refloat.workload.render.MetadataChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Labels and grows PVCs in passes that have nothing else to do. Status goes on saying what the
 * rollout waits for.
 */
public final class ClaimSync implements WhileWaiting {
  /** A PVC's change wakes the workload, so this timer is only a fallback. */
  private static final Pace WHILE_CLAIMS_CHANGE = Pace.slowing(Duration.ofSeconds(5));

  private record Chore(Action.Write write, Notice event) {}

  @Override
  public Optional<Outcome> work(Waiting waiting) {
    List<Chore> chores =
        mayWrite(waiting.context()) ? chores(waiting.context(), waiting.child()) : List.of();
    // At rest the next pass follows only if work is left, so that a policy which rewrites these
    // PVCs makes no loop.
    Optional<Pace> pace =
        chores.size() > 1
            ? Optional.of(WHILE_CLAIMS_CHANGE)
            : explain(waiting).orElse(waiting.assessment()).pace();
    return chores.stream()
        .findFirst()
        .map(
            chore ->
                new Act(
                    chore.write(),
                    waiting.status(),
                    List.of(chore.event()),
                    true,
                    pace.map(Pace::delay)));
  }

  @Override
  public Optional<Assessment> explain(Waiting waiting) {
    boolean looksAgain =
        mayWrite(waiting.context())
            && waiting.assessment().pace().isEmpty()
            && anyChanging(waiting.context().snapshot(), waiting.child());
    return looksAgain
        ? Optional.of(waiting.assessment().at(WHILE_CLAIMS_CHANGE))
        : Optional.empty();
  }

  private static boolean mayWrite(RolloutContext context) {
    return !context.desired().suspended() && context.snapshot().record().isEmpty();
  }

  private static List<Chore> chores(RolloutContext context, Child set) {
    List<Chore> chores = new ArrayList<>();
    Map<Meta, MetadataChange> labels = ClaimLabels.outstanding(context, set);
    if (!labels.isEmpty()) {
      chores.add(
          new Chore(
              Writes.labelClaims(labels),
              EventReason.ClaimsLabelled.saying(
                  "Gave "
                      + labels.size()
                      + " PVC(s) of "
                      + context.title()
                      + " their template's labels and annotations.")));
    }
    Map<Meta, ClaimUpgrade> growth = ClaimGrowth.outstanding(context, set);
    if (!growth.isEmpty()) {
      chores.add(new Chore(Writes.upgradeClaims(growth), ClaimGrowth.event(context, growth)));
    }
    chores.removeIf(chore -> context.refusal(chore.write()).isPresent());
    return chores;
  }

  private static boolean anyChanging(Snapshot snapshot, Child set) {
    return snapshot.claimsOf(set).stream()
        .anyMatch(
            claim ->
                claim.live().growing()
                    || (!claim.live().bound()
                        && ClaimGrowth.notedOn(set).contains(claim.templateName())));
  }
}
