package dev.refloat.cli.inspect;

import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.State;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Warning;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.TransferProgress;
import dev.refloat.gate.Unmanaged;
import dev.refloat.operator.Features;
import dev.refloat.task.Helpers;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Revision;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.render.ConfigReferences;
import dev.refloat.workload.render.Fallback;
import dev.refloat.workload.render.PodTemplate;
import dev.refloat.workload.render.Renderer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Arranges a snapshot as an overview. */
final class Overviews {
  private Overviews() {}

  /** The operator's word counts, but only if it is about the latest generation. */
  static WorkloadStatus.Condition verdict(Workload workload) {
    return workload.status().conditions().stream()
        .filter(condition -> "True".equals(condition.status()))
        .filter(condition -> condition.observedGeneration() == workload.meta().generation())
        .findFirst()
        .orElse(
            new WorkloadStatus.Condition(
                State.Reconciling.name(),
                "True",
                Reason.Applying.name(),
                "Waiting for Refloat to take up the new spec. If this lasts, see whether the"
                    + " operator runs and watches this namespace.",
                0,
                ""));
  }

  static Overview ofManaged(Snapshot snapshot, List<TransferProgress.Line> moves, Instant now) {
    Workload workload = snapshot.workload().orElseThrow();
    WorkloadStatus.Condition verdict = verdict(workload);
    return of(
        snapshot,
        snapshot.kind().managedKind(),
        State.valueOf(verdict.type()),
        verdict.reason(),
        verdict.message(),
        moves,
        now);
  }

  static Overview ofNative(Snapshot snapshot, Instant now) {
    StatusMessage status = Unmanaged.status(RolloutContext.of(Features.ALL, snapshot, now));
    // Nothing is lost yet if the operator is about to free the pod, and only it would know.
    State state = status.state() == State.Stalled ? State.Reconciling : status.state();
    return of(
        snapshot,
        snapshot.kind().nativeKind(),
        state,
        status.reason().name(),
        status.message(),
        List.of(),
        now);
  }

  private static Overview of(
      Snapshot snapshot,
      String kind,
      State state,
      String reason,
      String message,
      List<TransferProgress.Line> moves,
      Instant now) {
    Workload workload = snapshot.workload().orElseThrow();
    Optional<Child> child = snapshot.child();
    // In the gap of a recreate only the record owns them.
    Predicate<Meta> ours =
        meta ->
            child.filter(live -> meta.controlledBy(live.uid())).isPresent()
                || snapshot.record().filter(record -> meta.ownedBy(record.uid())).isPresent();
    List<Revision> history =
        snapshot.history().stream()
            .filter(revision -> ours.test(revision.meta()))
            .sorted(Comparator.comparingLong(Revision::number).reversed())
            .toList();
    List<TemplatedClaim> claims = child.map(snapshot::claimsOf).orElse(List.of());
    List<Overview.RevisionLine> revisions = new ArrayList<>();
    Set<String> mounted = new HashSet<>();
    int updated = 0;
    boolean refused = reason.equals(Reason.PodRefused.name()) && lacksWantedTemplate(snapshot);
    for (Revision revision : history) {
      List<Pod> pods =
          snapshot.pods().stream()
              .filter(
                  pod ->
                      pod.meta().controlledBy(revision.meta().uid())
                          || (ours.test(pod.meta())
                              && pod.revision().equals(revision.meta().name())))
              .sorted(
                  Comparator.comparing((Pod pod) -> pod.name().length()).thenComparing(Pod::name))
              .toList();
      // A paused Deployment has no ReplicaSet for its new template.
      boolean wanted =
          !refused
              && revision.equals(history.get(0))
              && child
                  .flatMap(Child::asDeployment)
                  .filter(live -> live.paused() && !live.template().sameAs(revision.template()))
                  .isEmpty();
      if (wanted) {
        Duration minReady = child.map(Child::minReady).orElse(Duration.ZERO);
        updated = (int) pods.stream().filter(pod -> pod.available(minReady, now)).count();
      }
      pods.forEach(pod -> mounted.addAll(pod.claims()));
      if (wanted || !pods.isEmpty()) {
        revisions.add(
            new Overview.RevisionLine(
                revision.meta().name(),
                wanted,
                revision.template().images(),
                wanted && goesBack(snapshot) ? List.of() : newConfig(revision, history),
                pods.stream().map(pod -> line(snapshot, pod)).toList()));
      }
    }
    Helpers helpers = snapshot.facts().helpers();
    for (Revision canary : helpers.canarySets()) {
      revisions.add(
          0,
          new Overview.RevisionLine(
              canary.meta().name(),
              true,
              canary.template().images(),
              newConfig(canary, history),
              helpers.podsOf(canary).stream().map(pod -> line(snapshot, pod)).toList()));
    }
    return new Overview(
        kind,
        snapshot.namespace(),
        snapshot.name(),
        state,
        reason,
        message,
        child
            .map(Child::replicas)
            .orElse(workload.spec().path("replicas").asInt(workload.status().replicas())),
        updated,
        Stream.concat(
                workload.status().warnings().stream().map(Warning::message),
                SnapshotLine.whyUnknown(snapshot).stream())
            .toList(),
        revisions,
        claims.stream()
            .filter(claim -> !mounted.contains(claim.meta().name()))
            .map(claim -> line(claim.live()))
            .toList(),
        workload.status().rollout(),
        moves,
        workload.status().drains(),
        SnapshotLine.allOf(snapshot));
  }

  /** The history is newest first. A step's ReplicaSet is not in it, and comes after all. */
  private static List<String> newConfig(Revision revision, List<Revision> history) {
    return history.stream()
        .skip(history.indexOf(revision) + 1L)
        .findFirst()
        .map(before -> new ConfigReferences(revision.template()).changedSince(before.template()))
        .orElse(List.of());
  }

  private static Overview.PodLine line(Snapshot snapshot, Pod pod) {
    boolean ready = pod.ready() && !pod.meta().deleting();
    return new Overview.PodLine(
        pod.name(),
        ready,
        ready ? "Ready" : pod.meta().deleting() ? "Terminating" : pod.trouble(),
        snapshot.claims().stream()
            .filter(claim -> pod.claims().contains(claim.meta().name()))
            .map(Overviews::line)
            .toList());
  }

  private static Overview.ClaimLine line(Claim claim) {
    return new Overview.ClaimLine(
        claim.meta().name(),
        claim.meta().deleting() ? "Terminating" : claim.phase(),
        claim.capacity(),
        claim.spec().size());
  }

  /** Whether an edit of the pod template has yet to arrive, so that no revision has it. */
  private static boolean lacksWantedTemplate(Snapshot snapshot) {
    PodTemplate wanted =
        Renderer.render(snapshot.workload().orElseThrow(), RefloatSpec.DeletionPolicy.Delete)
            .template();
    return snapshot
        .child()
        .map(live -> new ConfigReferences(live.lastApplied().template()).withSources())
        .filter(applied -> !applied.equals(new ConfigReferences(wanted).withSources()))
        .isPresent();
  }

  private static boolean goesBack(Snapshot snapshot) {
    return snapshot
        .child()
        .flatMap(child -> Fallback.notedOn(child.meta()))
        .map(Fallback::cause)
        .isPresent();
  }
}
