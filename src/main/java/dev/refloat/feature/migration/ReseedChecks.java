package dev.refloat.feature.migration;

import dev.refloat.api.CheckSpec;
import dev.refloat.api.Notice;
import dev.refloat.api.StageTracking;
import dev.refloat.core.Action;
import dev.refloat.core.Objection;
import dev.refloat.core.rollout.ClaimRequests;
import dev.refloat.core.rollout.WaitsFor;
import dev.refloat.core.stage.SpotCheck;
import dev.refloat.core.stage.Stage;
import dev.refloat.core.stage.StageProgress;
import dev.refloat.core.stage.StagedRollout;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.PodOrder;
import dev.refloat.gate.Preparation;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The checks before a reseed. The other pods must pass theirs, since one may still be refilling
 * from an earlier reseed. Then the pod itself must pass those with {@code when: Before}.
 */
public final class ReseedChecks implements Stage, Preparation, PodOrder {
  /** An older pass may no longer be true by the time that the pod goes. */
  private static final Duration VALID = Duration.ofMinutes(5);

  private record Asked(SpotCheck others, SpotCheck own) implements StageProgress {
    /** The pod that failed the last check, or gave no answer. */
    Optional<Pod> failingPeer() {
      return others.awaited().filter(any -> others.task().trouble().isPresent());
    }

    /** The failing peer is still checked while a release goes first, since it may recover. */
    @Override
    public Optional<Action> ask(Optional<Pod> next) {
      return failingPeer().flatMap(any -> others.ask());
    }

    @Override
    public Stream<String> helpers() {
      return Stream.concat(others.helpers(), own.helpers());
    }

    @Override
    public List<StageTracking.Task> tasks(boolean proven) {
      return List.of(others.task(), own.task());
    }
  }

  @Override
  public Optional<StageProgress> advance(
      StagedRollout rollout, List<StageProgress> earlier, List<Notice> news) {
    return new ClaimRequests(rollout.context())
        .reseed()
        .map(
            request -> {
              Map<Boolean, List<Pod>> ready =
                  rollout.pods().stream()
                      .filter(Pod::ready)
                      .collect(
                          Collectors.partitioningBy(pod -> request.pods().contains(pod.name())));
              return new Asked(
                  SpotCheck.stored(rollout, CheckSpec.When.After, "reseed/others", request.id())
                      .of(ready.getOrDefault(false, List.of()))
                      .validFor(VALID),
                  SpotCheck.stored(rollout, CheckSpec.When.Before, "reseed/own", request.id())
                      .of(ready.getOrDefault(true, List.of())));
            });
  }

  static Optional<Pod> failingPeer(SetRollout rollout) {
    return rollout.stage(Asked.class).flatMap(Asked::failingPeer);
  }

  /**
   * Whether the reseed waits for a failing peer, and would block the release that may cure that
   * peer, or a rollback.
   */
  static boolean blocksRollout(SetRollout rollout) {
    List<Pod> old = rollout.onOldRevision();
    return failingPeer(rollout)
        .filter(peer -> old.contains(peer) || (rollout.rollsBack() && !old.isEmpty()))
        .isPresent();
  }

  /** The failing peer goes first unless it leads, which spares the reseeded pod a restart. */
  @Override
  public boolean keepsOthersWaiting(Pod pod, SetRollout rollout) {
    return failingPeer(rollout).filter(pod::equals).isPresent() && !rollout.goesLast(pod);
  }

  /** A pod that may merely be starting, as after a release or a drain, waits like a Ready one. */
  @Override
  public Optional<Objection> pending(Candidate candidate, SetRollout rollout) {
    return rollout
        .stage(Asked.class)
        .filter(any -> candidate.cause() instanceof ClaimsToReseed && !candidate.stuck())
        .flatMap(
            asked ->
                asked
                    .others()
                    .waits()
                    .or(() -> uncheckedPeer(candidate, rollout, asked))
                    .or(asked.own()::waits))
        .map(objection -> objection.lasting() ? objection.unlessPromoted() : objection);
  }

  /**
   * Only Ready pods are checked, so a failing peer that restarts would count as passed. A Ready
   * candidate needs no such wait, since it does not go while a peer is down.
   */
  private static Optional<Objection> uncheckedPeer(
      Candidate candidate, SetRollout rollout, Asked asked) {
    if (candidate.ready() || asked.others().checks().isEmpty()) {
      return Optional.empty();
    }
    return rollout.ordinals().down().stream()
        .filter(index -> index != candidate.index())
        .findFirst()
        .map(rollout.ordinals()::name)
        .map(peer -> Objection.passing("Pod " + peer + " must be Ready and pass its checks."));
  }

  @Override
  public Optional<WaitsFor> row() {
    return Optional.of(WaitsFor.BEFORE_CHECKS);
  }

  /** Users know all checks as one rule. */
  @Override
  public String name() {
    return "ChecksPass";
  }
}
