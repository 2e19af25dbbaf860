package dev.refloat.core.rollout;

import dev.refloat.api.Keys;
import dev.refloat.core.RolloutContext;
import dev.refloat.workload.Child;
import dev.refloat.workload.ClaimRequest;
import dev.refloat.workload.Pod;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.VolumeSnapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The restore and the reseed that a user has asked for, as far as they still count. */
public record ClaimRequests(RolloutContext context) {

  /** It counts for as long as the resource asks for the template that its snapshots belong to. */
  public Optional<ClaimRequest> restore() {
    return noted(Keys.RESTORE)
        .filter(
            request ->
                request.template().asked().equals(context.desired().asked().template().digest()))
        .filter(
            request ->
                request.undoOfGeneration() == 0
                    || context
                        .workload()
                        .meta()
                        .annotation(Keys.RESTORE)
                        .equals(Optional.of(request.id())));
  }

  /** Whether {@code undo} has noted a restore, and has yet to edit the resource. */
  public boolean awaitsUndo() {
    return noted(Keys.RESTORE)
        .filter(request -> request.undoOfGeneration() == context.workload().meta().generation())
        .isPresent();
  }

  /** A scale-down ends it, if that takes its pod or all its peers. */
  public Optional<ClaimRequest> reseed() {
    return noted(Keys.RESEED)
        .filter(request -> !request.needsPeer() || context.snapshot().replicas().orElse(0) > 1)
        .filter(request -> openPods(request).stream().anyMatch(this::isWanted));
  }

  /** The pods whose PVCs are still those that the request names. */
  public List<String> openPods(ClaimRequest request) {
    return request.pods().stream()
        .filter(pod -> claimsThatCount(request, pod).stream().allMatch(this::isOpen))
        .toList();
  }

  /**
   * Ignores a requested PVC whose template was removed, if the request covers every remaining
   * template. After a rename it does not, so the request lapses instead of replacing only some
   * PVCs.
   */
  private List<ClaimRequest.Entry> claimsThatCount(ClaimRequest request, String pod) {
    List<ClaimRequest.Entry> named = request.claimsOf(pod);
    List<String> templated =
        set().stream()
            .flatMap(set -> set.claimTemplates().stream())
            .map(template -> template.claimOf(pod))
            .toList();
    List<ClaimRequest.Entry> left =
        named.stream().filter(entry -> templated.contains(entry.claim())).toList();
    return !left.isEmpty() && left.size() == templated.size() ? left : named;
  }

  /** The pods that are to go for either request. */
  public List<String> pods() {
    return set()
        .map(set -> context.once(ClaimRequests.class, set, this::findPods))
        .orElse(List.of());
  }

  private List<String> findPods() {
    return Stream.concat(
            restore().stream().flatMap(request -> openPods(request).stream()),
            reseed().stream()
                .flatMap(request -> openPods(request).stream())
                .filter(pod -> !lacksPeer(pod)))
        .toList();
  }

  /**
   * Whether the pod must keep its data, since no other is Ready. The one exception is a pod that is
   * down itself, if no pod was Ready when the user asked for its reseed.
   */
  public boolean lacksPeer(String pod) {
    return isOnlyReadyPod(pod)
        || (readyPods().isEmpty() && reseed().filter(ClaimRequest::needsPeer).isPresent());
  }

  public boolean isOnlyReadyPod(String pod) {
    return readyPods().equals(List.of(pod));
  }

  /** The pods that a reseeded one could refill from. */
  public List<String> readyPods() {
    return set().stream()
        .flatMap(set -> context.snapshot().podsOf(set).stream())
        .filter(each -> each.ready() && each.stays())
        .map(Pod::name)
        .toList();
  }

  /** Whether a restore names it, also one whose undo has yet to edit the resource. */
  public boolean needs(VolumeSnapshot snapshot) {
    return noted(Keys.RESTORE).stream()
        .flatMap(request -> request.claims().stream())
        .anyMatch(entry -> entry.snapshot().equals(snapshot.name()));
  }

  private boolean isOpen(ClaimRequest.Entry entry) {
    TemplatedClaim claim = set().map(this::claimsByUid).orElse(Map.of()).get(entry.uid());
    return claim != null
        && claim.pod().equals(entry.pod())
        && !claim.meta().deleting()
        && (isWanted(entry.pod()) || !claim.live().doomed());
  }

  private Map<String, TemplatedClaim> claimsByUid(StatefulSet set) {
    return context.once(
        TemplatedClaim.class,
        set,
        () ->
            context.snapshot().claimsOf(set).stream()
                .collect(
                    Collectors.toMap(
                        claim -> claim.meta().uid(), claim -> claim, (first, same) -> first)));
  }

  private boolean isWanted(String pod) {
    return context.snapshot().ordinal(pod).stream()
        .anyMatch(
            ordinal ->
                set()
                    .filter(
                        set ->
                            ordinal >= set.firstOrdinal()
                                && ordinal - set.firstOrdinal()
                                    < context.snapshot().replicas().orElse(0))
                    .isPresent());
  }

  private Optional<ClaimRequest> noted(String key) {
    return set()
        .flatMap(set -> ClaimRequest.notedOn(set.meta(), key))
        .filter(
            request ->
                context
                    .ifResource()
                    .filter(
                        desired -> desired.workload().meta().uid().equals(request.resourceUid()))
                    .isPresent());
  }

  /**
   * In the gap of a recreate, the one that was there. A request ends with a set that is deleted.
   */
  public Optional<StatefulSet> set() {
    return context
        .snapshot()
        .child()
        .or(() -> context.snapshot().record().map(RecreateRecord::old))
        .filter(any -> !context.snapshot().childIsBeingDeleted())
        .flatMap(Child::asStatefulSet);
  }
}
