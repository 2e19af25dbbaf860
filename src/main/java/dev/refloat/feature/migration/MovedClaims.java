package dev.refloat.feature.migration;

import dev.refloat.api.Meta;
import dev.refloat.api.StatusMessage;
import dev.refloat.core.ClaimReplacement;
import dev.refloat.core.Obstacle;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.ClaimTemplate;
import dev.refloat.workload.render.MetadataChange;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells the rest of Refloat which PVCs a move takes care of. */
public final class MovedClaims implements ClaimReplacement {
  @Override
  public boolean isOn(RolloutContext context) {
    return MovingClaims.copies(context.snapshot());
  }

  @Override
  public List<TemplatedClaim> toReplace(RolloutContext context, Child set) {
    return MovingClaims.of(context, set);
  }

  @Override
  public Set<String> podsToRestart(RolloutContext context, StatefulSet set) {
    return MoveAndRollout.editGoesFirst(context, set)
        ? Set.of()
        : MovingClaims.of(context, set).stream()
            .map(TemplatedClaim::pod)
            .collect(Collectors.toSet());
  }

  @Override
  public boolean differs(Claim claim, ClaimTemplate template, Child set) {
    return MovingClaims.differs(claim, template, set);
  }

  @Override
  public BigDecimal sizeOfReplacement(Claim claim, ClaimTemplate template, Child set) {
    return MovingClaims.sizeOfCopy(claim, template, set);
  }

  @Override
  public Optional<Obstacle> obstacle(RolloutContext context, List<TemplatedClaim> claims) {
    return MigrationRights.obstacle(new DataMover(context), claims);
  }

  @Override
  public Child noteEdit(RolloutContext context, Child live, Child coming) {
    return coming.annotated(
        MoveKeys.EDITED_CLAIMS,
        EditedClaims.notedOn(live.meta())
            .then(live.claimTemplates(), coming.claimTemplates(), isOn(context))
            .note());
  }

  @Override
  public Optional<String> finishedNote(RolloutContext context, Child set) {
    return Optional.of(MoveKeys.EDITED_CLAIMS)
        .filter(
            key ->
                set.meta().annotation(key).isPresent()
                    && Storage.of(context.snapshot()).record().isEmpty()
                    && MovingClaims.behind(context.snapshot(), set).isEmpty());
  }

  @Override
  public Map<Meta, MetadataChange> marks(RolloutContext context, Child set) {
    Map<Meta, MetadataChange> marks = new LinkedHashMap<>();
    MovingClaims.stayingUnmarked(context.snapshot(), set)
        .forEach(
            claim ->
                marks.put(
                    claim.meta(), MovingClaims.staysMark(claim.live(), claim.template().spec())));
    return marks;
  }

  @Override
  public boolean stopsDeadline(RolloutContext context, Child child) {
    return child instanceof StatefulSet set && MoveAndRollout.stopsDeadline(context, set);
  }

  @Override
  public List<Fill> fills(RolloutContext context) {
    return new FillTargets(context)
        .unfilled().stream()
            .map(
                target ->
                    new Fill(
                        target.name(),
                        target.source(),
                        Storage.of(context.snapshot()).claim(target.source()).map(Claim::capacity)))
            .toList();
  }

  @Override
  public Optional<StatusMessage> badFills(RolloutContext context) {
    return new FillTargets(context).problem().map(new DataMover(context)::stalled);
  }

  @Override
  public boolean keepsDataOf(RolloutContext context, String claim) {
    return new FillTargets(context).brings(claim);
  }

  @Override
  public boolean awaitsData(Meta claim) {
    return claim.annotation(MoveKeys.COPY_FROM).isPresent();
  }

  @Override
  public boolean wasFilled(Meta claim) {
    return claim.annotation(MoveKeys.COPIED_FROM).isPresent();
  }
}
