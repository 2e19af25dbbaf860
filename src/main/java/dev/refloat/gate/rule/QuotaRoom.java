package dev.refloat.gate.rule;

import dev.refloat.api.Reason;
import dev.refloat.core.ClusterFacts;
import dev.refloat.core.Objection;
import dev.refloat.core.admission.Admission;
import dev.refloat.gate.Candidate;
import dev.refloat.gate.SetRollout;
import dev.refloat.workload.Footprint;
import dev.refloat.workload.Pod;
import dev.refloat.workload.Quota;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.stream.Stream;

/** What the dry run of one pod cannot tell of the quotas. */
record QuotaRoom(Candidate candidate, SetRollout rollout) {
  /** By how much the pod's successor needs more of one thing that a quota limits. */
  private record Growth(Quota quota, String resource, BigDecimal amount) {
    BigDecimal inStatus() {
      return quota.used(resource);
    }

    boolean exceeds(BigDecimal total) {
      return total.compareTo(quota.hard().getOrDefault(resource, total)) > 0;
    }
  }

  /** Whether a quota has room for only some of the new pods. */
  boolean tooSmallForAll() {
    BigDecimal pods =
        BigDecimal.valueOf(rollout.onOldRevision().stream().filter(Pod::stays).count());
    return growths()
        .anyMatch(
            growth ->
                growth.exceeds(
                    taken(growth).max(growth.inStatus()).add(growth.amount().multiply(pods))));
  }

  Optional<Objection> objection() {
    return growths()
        .filter(growth -> candidate.ready() && growth.exceeds(taken(growth).add(growth.amount())))
        .flatMap(growth -> objection(growth).stream())
        .findFirst();
  }

  private Optional<Objection> objection(Growth growth) {
    String words =
        "The next pod would need more "
            + growth.resource()
            + " than quota "
            + growth.quota().name()
            + " has left. Raise the quota or ask for less.";
    if (podsToCome() > 0) {
      return Optional.of(Objection.lasting(words));
    }
    return Objection.successorRefused(Reason.PodRefused.saying(words))
        .when(updated().isPresent() || !dryRunKnowsBetter(growth));
  }

  /** Than an estimate. It goes by the quota's status, so that must count every pod. */
  private boolean dryRunKnowsBetter(Growth growth) {
    return taken(growth).compareTo(growth.inStatus()) <= 0
        && new Admission(rollout.context())
            .weighsPod(rollout.set(), candidate.pod(), growth.quota(), growth.resource());
  }

  /** It shows what admission makes of the wanted template. */
  private Optional<Pod> updated() {
    return Stream.concat(Stream.of(candidate.pod()), rollout.ordinals().wanted().stream())
        .filter(rollout::onWantedRevision)
        .findFirst();
  }

  private Footprint successor() {
    Footprint template = rollout.set().podFootprint();
    Pod old = candidate.pod();
    Footprint itsTemplate = facts().podTemplates().getOrDefault(old.revision(), Footprint.UNKNOWN);
    return updated()
        .map(pod -> pod.footprintAsCreatedFrom(template))
        .orElseGet(() -> template.asSuccessorOf(old.footprint(), itsTemplate));
  }

  private Stream<Growth> growths() {
    return facts().quotas().stream()
        .flatMap(
            quota ->
                quota.growth(candidate.pod().footprint(), successor()).entrySet().stream()
                    .map(more -> new Growth(quota, more.getKey(), more.getValue())));
  }

  private ClusterFacts facts() {
    return rollout.context().snapshot().facts();
  }

  private BigDecimal taken(Growth growth) {
    BigDecimal toCome =
        successor().amount(growth.resource()).multiply(BigDecimal.valueOf(podsToCome()));
    return growth.quota().usedByPods(growth.resource()).add(toCome);
  }

  /** In place of those that are missing or terminating, as in a batch. */
  private long podsToCome() {
    return rollout.set().replicas()
        - rollout.ordinals().wanted().stream().filter(Pod::stays).count();
  }
}
