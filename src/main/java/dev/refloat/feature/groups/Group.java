package dev.refloat.feature.groups;

import dev.refloat.api.GroupTurn;
import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Workload;
import dev.refloat.core.RolloutContext;
import dev.refloat.gate.Candidate;
import dev.refloat.workload.render.Promotion;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A group as one of its sets sees it. It says what that set waits for.
 *
 * @param ofOtherShard the name of a set that another operator looks after
 */
record Group(String name, GroupedSet self, List<GroupedSet> others, Optional<String> ofOtherShard) {
  /** Empty if the resource is in no group. */
  static Optional<Group> of(RolloutContext context) {
    return context.snapshot().facts().ofFeatures().get(Group.class);
  }

  /** It is taken from the spec itself, so that a mistake in another field ends no membership. */
  static String namedBy(Workload workload) {
    return workload.kind() == Kind.STATEFUL_SET
        ? workload.spec().at("/rollout/group").asText()
        : "";
  }

  /**
   * The group as it bears on that pod. A drain must not wait for ever while all pods are up. So it
   * heeds no mistake in the shards, and past its deadline no checks.
   */
  Group toward(Candidate candidate, RolloutContext context) {
    return candidate.cause().drains() ? towardDrainOf(candidate.pod().name(), context.now()) : this;
  }

  private Group towardDrainOf(String pod, Instant now) {
    boolean late =
        self.drainOf(pod, now)
            .filter(drain -> drain.isPast(self.workload().options().progressDeadline(), now))
            .isPresent();
    return new Group(
        name,
        self,
        late ? others.stream().map(GroupedSet::withoutReportedPods).toList() : others,
        Optional.empty());
  }

  /** Whether another set asks for the turn for a drain that no pod of the group keeps. */
  boolean hasDrainThatOnlyLacksTheTurn(Instant now) {
    return others.stream()
        .anyMatch(
            other ->
                other
                    .request()
                    .filter(request -> other.drainOf(request.pod(), now).isPresent())
                    .filter(
                        request ->
                            !new Group(name, other, allBut(other), ofOtherShard)
                                .towardDrainOf(request.pod(), now)
                                .keeps(request, now))
                    .isPresent());
  }

  /** Whether that pod is up but counts as down, and so does a pod of another set. */
  boolean countsAsDownWithAnotherSet(String pod, Instant now) {
    return self.isUpButCountedDown(pod, now)
        && others.stream().anyMatch(other -> !other.upButCountedDown(now).isEmpty());
  }

  /**
   * Present if this set and another each have a failing pod, and each must take a healthy one
   * first, as for an added PVC template. Only the user can end that.
   */
  Optional<StatusMessage> deadlock(GroupTurn.Request request, Instant now) {
    return failingPodBehind(self, request, now)
        .flatMap(
            own ->
                others.stream()
                    .flatMap(
                        other ->
                            other
                                .request()
                                .flatMap(theirs -> failingPodBehind(other, theirs, now))
                                .stream())
                    .findFirst()
                    .map(
                        theirs ->
                            Reason.AwaitingGroup.saying(
                                "Pods %s and %s of group %s both count as down, and each of their StatefulSets must restart a healthy pod first."
                                    .formatted(own, theirs, name))));
  }

  private static Optional<String> failingPodBehind(
      GroupedSet member, GroupTurn.Request request, Instant now) {
    Set<String> failing = member.upButCountedDown(now);
    return failing.contains(request.pod()) || member.drainOf(request.pod(), now).isPresent()
        ? Optional.empty()
        : failing.stream().min(Comparator.naturalOrder());
  }

  private List<GroupedSet> allBut(GroupedSet member) {
    return Stream.concat(Stream.of(self), others.stream())
        .filter(other -> !other.name().equals(member.name()))
        .toList();
  }

  /** Whether the pods or releases of the other sets keep that pod, whoever has the turn. */
  boolean keeps(GroupTurn.Request request, Instant now) {
    return keeps(self, request, now).isPresent();
  }

  /** The set keeps its place in the queue until it has no pod to take. */
  GroupTurn.Request request(String pod, boolean forRelease) {
    long last =
        others.stream()
            .flatMap(other -> other.request().stream())
            .mapToLong(GroupTurn.Request::ticket)
            .max()
            .orElse(0);
    return new GroupTurn.Request(
        pod,
        forRelease,
        self.request().map(GroupTurn.Request::ticket).orElse(last + 1),
        self.turn().holdsTurn());
  }

  /** Why the set may not have the turn for that request, if so. */
  Optional<StatusMessage> obstacle(GroupTurn.Request request, Instant now) {
    return spansShards()
        .or(
            () ->
                keeps(self, request, now)
                    .or(() -> ahead(request, now).map(this::hasTheTurn))
                    .map(Reason.AwaitingGroup::saying));
  }

  Optional<StatusMessage> spansShards() {
    return ofOtherShard.map(
        other ->
            Reason.GroupSpansShards.saying(
                ("StatefulSet %s of group %s belongs to another shard of Refloat, so no Ready pod"
                        + " of the group goes. Give its StatefulSets the same shard label, or"
                        + " different groups.")
                    .formatted(other, name)));
  }

  /** The set that holds the turn, or else one that asked earlier and could use it now. */
  private Optional<GroupedSet> ahead(GroupTurn.Request request, Instant now) {
    Optional<GroupedSet> holder =
        others.stream()
            .filter(other -> other.request().filter(GroupTurn.Request::holds).isPresent())
            .findFirst();
    if (holder.isPresent() || request.holds()) {
      return holder;
    }
    return others.stream()
        .filter(
            other ->
                other
                    .request()
                    .filter(theirs -> askedEarlier(other, theirs, request))
                    .filter(theirs -> keeps(other, theirs, now).isEmpty())
                    .isPresent())
        .min(Comparator.comparingLong(other -> other.request().orElseThrow().ticket()));
  }

  private boolean askedEarlier(GroupedSet other, GroupTurn.Request theirs, GroupTurn.Request own) {
    return theirs.ticket() == own.ticket()
        ? other.name().compareTo(self.name()) < 0
        : theirs.ticket() < own.ticket();
  }

  /** What keeps any member's pod, whoever has the turn: the pods and releases of the rest. */
  private Optional<String> keeps(GroupedSet member, GroupTurn.Request request, Instant now) {
    List<GroupedSet> rest = allBut(member);
    Optional<String> podDown =
        rest.stream().flatMap(other -> podDown(other, member, request, now).stream()).findFirst();
    if (podDown.isPresent() || !request.forRelease() || member.promotion().isPresent()) {
      return podDown;
    }
    // A release that has begun does not wait for another that has, or each would wait for ever.
    boolean begun = member.turn().releasing();
    for (GroupedSet other : rest) {
      if (other.request().isPresent() && member.isUpButCountedDown(request.pod(), now)) {
        // Its release or rollback cannot end first, since it waits for this very pod.
        continue;
      }
      if (other.turn().failed()) {
        return Optional.of(
            "The release of StatefulSet %s of group %s has failed or is stalled, and must be corrected or reverted. %s"
                .formatted(other.name(), name, see(other)));
      }
      if (other.turn().releasing() && !begun) {
        return Optional.of(
            "StatefulSet %s of group %s finishes its release first. %s"
                .formatted(other.name(), name, see(other)));
      }
    }
    return Optional.empty();
  }

  private Optional<String> podDown(
      GroupedSet other, GroupedSet member, GroupTurn.Request request, Instant now) {
    Set<String> excused = new HashSet<>();
    member
        .promotion()
        .filter(any -> member.drainOf(request.pod(), now).isEmpty())
        .map(Promotion::down)
        .ifPresent(excused::addAll);
    // Otherwise two sets that each have a failing pod could never replace or remove them.
    if (member.isUpButCountedDown(request.pod(), now)) {
      excused.addAll(other.upButCountedDown(now));
    }
    for (Map.Entry<String, String> pod : other.down(now).entrySet()) {
      if (!excused.contains(pod.getKey())) {
        return Optional.of(
            "Pod %s of StatefulSet %s of group %s %s. %s"
                .formatted(pod.getKey(), other.name(), name, pod.getValue(), see(other)));
      }
    }
    return Optional.empty();
  }

  private String hasTheTurn(GroupedSet other) {
    return "It is the turn of StatefulSet %s of group %s. %s"
        .formatted(other.name(), name, see(other));
  }

  /** The way out is in the other set's status, whatever holds that set. */
  private static String see(GroupedSet other) {
    return "See what that StatefulSet waits for: kubectl refloat status -n %s %s/%s"
        .formatted(
            other.workload().meta().namespace(), Kind.STATEFUL_SET.shortName(), other.name());
  }
}
