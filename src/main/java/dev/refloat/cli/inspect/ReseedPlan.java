package dev.refloat.cli.inspect;

import dev.refloat.api.Text;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.ClaimRequests;
import dev.refloat.core.stage.ReseedInRelease;
import dev.refloat.workload.Child;
import dev.refloat.workload.ClaimRequest;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.Topology;
import java.util.List;
import java.util.Optional;

/**
 * What {@code reseed} would do.
 *
 * @param drops a line for each PVC
 * @param waitsForRelease whether a release must reach the pod first
 */
public record ReseedPlan(ClaimRequest request, List<String> drops, boolean waitsForRelease) {

  /** Throws {@link IllegalStateException} with the cause if it cannot be done. */
  public static ReseedPlan of(History history, String pod, boolean force) {
    RolloutContext context = history.context();
    StatefulSet set =
        history
            .child()
            .flatMap(Child::asStatefulSet)
            .filter(live -> context.snapshot().ordinal(pod).stream().anyMatch(live::wants))
            .orElseThrow(() -> refusal(pod, context.title() + " has no such member"));
    // A PVC that was never bound has no data, and is empty already.
    List<TemplatedClaim> claims =
        context.snapshot().claimsOf(set).stream()
            .filter(claim -> claim.pod().equals(pod) && !claim.live().volumeName().isEmpty())
            .toList();
    ClaimRequests requests = new ClaimRequests(context);
    List<String> ready = requests.readyPods();
    Optional<String> obstacle =
        Replacements.whyNotNow(context)
            .or(() -> ofRequests(context, pod))
            .or(() -> ofClaims(claims))
            .or(
                () ->
                    Optional.of("it is the only Ready pod, so it has no peer to refill from")
                        .filter(any -> requests.isOnlyReadyPod(pod)))
            .or(
                () ->
                    force
                        ? Optional.empty()
                        : ofMembership(context)
                            .or(
                                () ->
                                    ready.isEmpty()
                                        ? withoutPeer(context, claims)
                                        : Optional.empty()));
    if (obstacle.isPresent()) {
      throw refusal(pod, obstacle.get());
    }
    List<ClaimRequest.Entry> entries =
        claims.stream().map(claim -> ClaimRequest.Entry.of(claim, "")).toList();
    boolean needsPeer = !ready.isEmpty();
    return new ReseedPlan(
        // A new request would call off the one that is under way, and restart the pod again.
        requests
            .reseed()
            .filter(open -> open.claims().equals(entries) && open.needsPeer() == needsPeer)
            .orElseGet(() -> ClaimRequest.ofReseed(history.workload(), entries, needsPeer)),
        claims.stream()
            .map(
                claim ->
                    Text.line(
                        "pod "
                            + pod
                            + ": PVC "
                            + claim.meta().name()
                            + " is replaced by an empty one"
                            + (claim.live().staysLost()
                                ? ""
                                : ", and its volume "
                                    + claim.live().volumeName()
                                    + " is kept as a retired PVC")))
            .toList(),
        context.snapshot().podsOf(set).stream()
            .filter(live -> live.name().equals(pod))
            .anyMatch(live -> ReseedInRelease.waitsForRelease(context, set, live)));
  }

  /** Data that no node can reach any more is no reason to keep the pod down. */
  private static Optional<String> withoutPeer(RolloutContext context, List<TemplatedClaim> claims) {
    Topology topology = context.snapshot().topology();
    List<String> tied =
        claims.stream().map(claim -> claim.live().volumeName()).filter(topology::tied).toList();
    boolean outOfReach =
        claims.stream().anyMatch(claim -> claim.live().staysLost())
            || (!tied.isEmpty() && topology.reaching(tied).isEmpty());
    return outOfReach
        ? Optional.empty()
        : Optional.of(
            "no pod is Ready, so it has no peer to refill from. To have it start with no data, give"
                + " --force");
  }

  private static Optional<String> ofRequests(RolloutContext context, String pod) {
    ClaimRequests requests = new ClaimRequests(context);
    if (requests
        .restore()
        .filter(request -> requests.openPods(request).contains(pod))
        .isPresent()) {
      return Optional.of("it is to be restored");
    }
    return requests.reseed().stream()
        .flatMap(request -> request.pods().stream())
        .filter(other -> !other.equals(pod))
        .findFirst()
        .map(
            other ->
                "the reseed of "
                    + other
                    + " comes first. Wait for that, or withdraw it with --cancel");
  }

  private static Optional<String> ofClaims(List<TemplatedClaim> claims) {
    if (claims.isEmpty()) {
      return Optional.of("it has no PVC from a PVC template that has a volume");
    }
    for (TemplatedClaim claim : claims) {
      String name = "PVC " + claim.meta().name();
      if (claim.meta().deleting()) {
        return Optional.of(name + " is being deleted");
      }
      if (claim.live().spec().bytes().compareTo(claim.template().spec().bytes()) > 0) {
        return Optional.of(
            name
                + " asks for "
                + claim.live().spec().size()
                + ", and its successor would get only the "
                + claim.template().spec().size()
                + " of its PVC template. Raise that first");
      }
    }
    return Optional.empty();
  }

  /**
   * Such a program knows its members by what is on their disks, and takes no empty one for the old.
   */
  private static Optional<String> ofMembership(RolloutContext context) {
    return context
        .options()
        .rollout()
        .membership()
        .filter(hooks -> hooks.leave().isPresent() || hooks.join().isPresent())
        .map(
            any ->
                "the resource has membership hooks, and a reseed runs neither. Take the member out"
                    + " of your program and add it again yourself, and give --force");
  }

  private static IllegalStateException refusal(String pod, String why) {
    return new IllegalStateException("pod " + pod + " cannot be reseeded: " + why + ".");
  }
}
