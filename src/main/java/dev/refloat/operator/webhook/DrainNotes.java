package dev.refloat.operator.webhook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.LeaseTenure;
import dev.refloat.operator.Settings;
import dev.refloat.operator.Subject;
import dev.refloat.operator.execute.ActionExecutor;
import dev.refloat.workload.DrainAnswer;
import dev.refloat.workload.DrainRequest;
import dev.refloat.workload.Pod;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.render.MetadataChange;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads the leader's answer from a pod, and notes each refused eviction there for the leader. */
public final class DrainNotes {
  /** Twice the lease, so that a standby has time to take over before drains go unguarded. */
  private static final Duration LEADERLESS_AFTER = LeaseTenure.LEASE.multipliedBy(2);

  /** The leader repeats its answer three times as often. */
  private static final Duration UNANSWERED_AFTER = Duration.ofSeconds(60);

  private static final ApiType LEASE = new ApiType("coordination.k8s.io/v1", "leases");

  private final Api api;
  private final Supplier<Instant> clock;
  private final Optional<Settings.Lease> lease;

  public DrainNotes(Api api, Supplier<Instant> clock, Optional<Settings.Lease> lease) {
    this.api = api;
    this.clock = clock;
    this.lease = lease;
  }

  /**
   * For a real eviction of a pod that is named after a guarded set. Throws {@link ApiException}.
   */
  public Reply ask(EvictionRequest eviction) {
    Optional<Pod> found = read(eviction);
    if (found.isEmpty() || isGranted(found.get())) {
      return Reply.PASS;
    }
    Pod pod = found.get();
    if (!isGuarded(pod, eviction.set().orElseThrow())) {
      return Reply.PASS;
    }
    if (!hasLeader()) {
      return Reply.passWith("No copy of Refloat is active, so it does not guard this eviction.");
    }
    Instant now = clock.get();
    DrainRequest request = DrainRequest.renewed(pod, now);
    Optional<String> refusal = note(pod, request);
    if (refusal.isPresent()) {
      return Reply.passWith(
          "Refloat does not guard this eviction, since it may not annotate the pod: "
              + refusal.get()
              + ".");
    }
    if (Duration.between(request.unanswered(), now).abs().compareTo(UNANSWERED_AFTER) >= 0) {
      return Reply.passWith("Refloat does not answer, so it does not guard this eviction.");
    }
    boolean known =
        DrainRequest.on(pod, now).isPresent()
            && DrainAnswer.on(pod).filter(answer -> !answer.isGrant()).isPresent();
    return refusal(pod, !known);
  }

  /** The answer as it stands now, to a request that is noted already. */
  Reply askAgain(EvictionRequest eviction) {
    return read(eviction)
        .filter(pod -> !isGranted(pod))
        .map(pod -> refusal(pod, true))
        .orElse(Reply.PASS);
  }

  private static Reply refusal(Pod pod, boolean provisional) {
    return Reply.tryAgain(
        DrainAnswer.on(pod)
            .filter(answer -> !answer.isGrant())
            .map(answer -> answer.words(pod.name()).text())
            .orElse("Refloat has yet to decide whether pod " + pod.name() + " may go."),
        provisional);
  }

  /** Empty if the eviction can take no running pod. The role may list pods, but not get one. */
  private Optional<Pod> read(EvictionRequest eviction) {
    return api.findMatching(ApiType.POD, eviction.namespace(), eviction.pod(), "")
        .map(Pod::of)
        .filter(
            pod ->
                pod.stays()
                    && (eviction.podUid().isEmpty() || eviction.podUid().equals(pod.meta().uid())));
  }

  private boolean isGranted(Pod pod) {
    return DrainAnswer.on(pod).filter(answer -> answer.admits(clock.get())).isPresent();
  }

  /** In a recreate the pod belongs to the record, and there may be no set. */
  private boolean isGuarded(Pod pod, Subject subject) {
    Optional<Meta> set =
        api.find(ApiType.child(subject.kind()), subject.namespace(), subject.name()).map(Meta::of);
    if (set.filter(meta -> meta.flagged(Keys.SUSPEND) || !meta.labels().containsKey(Keys.MANAGED))
        .isPresent()) {
      return false;
    }
    String record = RecreateRecord.name(subject.kind(), subject.name());
    return pod.meta().owners().stream()
        .anyMatch(
            owner ->
                owner.name().equals(record)
                    || set.filter(meta -> meta.uid().equals(owner.uid())).isPresent());
  }

  private boolean hasLeader() {
    if (lease.isEmpty()) {
      return true;
    }
    return api.find(LEASE, lease.get().namespace(), lease.get().name())
        .flatMap(held -> Meta.time(held.at("/spec/renewTime")))
        .filter(renewed -> clock.get().isBefore(renewed.plus(LEADERLESS_AFTER)))
        .isPresent();
  }

  /** Bound to the UID and not the version, since a conflict would let the eviction pass. */
  private Optional<String> note(Pod pod, DrainRequest request) {
    Meta meta = pod.meta();
    ObjectNode metadata =
        MetadataChange.ofAnnotation(Keys.DRAIN_REQUEST, Optional.of(request.text()))
            .patch()
            .put("uid", meta.uid());
    Answer answer =
        new ActionExecutor(api, Kind.STATEFUL_SET, meta.namespace())
            .perform(
                new Action.Patch(
                    ApiType.POD.at(meta.namespace(), meta.name()),
                    Json.object().set("metadata", metadata),
                    false));
    return answer instanceof Answer.Refused refused
        ? Optional.of(refused.words())
        : Optional.empty();
  }
}
