package dev.refloat.core.status;

import dev.refloat.api.Warning;
import dev.refloat.core.Snapshot;
import dev.refloat.workload.Autoscaler;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Footprint;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.Amount;
import dev.refloat.workload.render.PodTemplate;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Warns of rollouts that are likely to go nowhere. The user's strategy is never changed. */
public final class DeadlockWarnings {
  private DeadlockWarnings() {}

  public static List<Warning> of(Snapshot snapshot, Child child) {
    List<Warning> warnings = new ArrayList<>();
    child
        .asDeployment()
        .flatMap(deployment -> surge(snapshot, deployment).or(() -> canary(snapshot, deployment)))
        .ifPresent(warnings::add);
    boolean setsReplicas =
        snapshot.workload().filter(workload -> workload.replicas().isPresent()).isPresent();
    for (Autoscaler autoscaler :
        snapshot.facts().autoscalers().stream()
            .filter(found -> setsReplicas && found.scalesChild())
            .toList()) {
      warnings.add(
          Warning.Cause.AutoscalerConflict.saying(
              autoscaler.title()
                  + " scales "
                  + snapshot.title()
                  + ", and Refloat puts spec.replicas ("
                  + child.lastApplied().replicas().orElse(child.replicas())
                  + ") back. Remove spec.replicas, or target "
                  + child.kind().managedKind()
                  + " instead."));
    }
    return warnings;
  }

  public static Optional<Warning> surge(Snapshot snapshot, Deployment deployment) {
    Amount maxSurge = deployment.rollingLimit("maxSurge");
    Amount maxUnavailable = deployment.rollingLimit("maxUnavailable");
    int surge = maxSurge.resolve(deployment.replicas(), true).orElse(0);
    List<String> exclusions = exclusions(snapshot, deployment);
    if (!deployment.mustSurge() || exclusions.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        Warning.Cause.SurgeMayDeadlock.saying(
            "With "
                + deployment.replicas()
                + " replica(s), maxUnavailable "
                + maxUnavailable.text()
                + " of "
                + snapshot.title()
                + " comes to 0 and maxSurge "
                + maxSurge.text()
                + " to "
                + surge
                + ", so a new pod must run beside all old ones, despite "
                + String.join(" and ", exclusions)
                + ". Unless there is room for that, set maxUnavailable to 1 or use the strategy"
                + " Recreate."));
  }

  private static Optional<Warning> canary(Snapshot snapshot, Deployment deployment) {
    boolean hasCanary =
        snapshot
            .workload()
            .filter(
                workload -> !workload.options().rollout().stepsOf(deployment.surges()).isEmpty())
            .isPresent();
    List<String> exclusions = hasCanary ? exclusions(snapshot, deployment) : List.of();
    return Optional.of(
            Warning.Cause.SurgeMayDeadlock.saying(
                "For spec.rollout a new pod of "
                    + snapshot.title()
                    + " must run beside all old ones, despite "
                    + String.join(" and ", exclusions)
                    + ". Unless there is room for that, remove the steps and set maxSurge to 0."))
        .filter(any -> !exclusions.isEmpty());
  }

  /** The quotas that have no room for one pod more than its replicas. */
  private static Stream<String> fullQuotas(Snapshot snapshot, Deployment deployment) {
    List<Pod> pods = snapshot.podsOf(deployment);
    // A live pod also shows what admission adds, such as default requests.
    Map<String, BigDecimal> usage = new HashMap<>();
    pods.stream().findFirst().ifPresent(pod -> usage.putAll(pod.footprint().usage()));
    Footprint wanted = deployment.podFootprint();
    usage.putAll(wanted.usage());
    Footprint next = new Footprint(usage, wanted.priorityClass(), wanted.scopes());
    return snapshot.facts().quotas().stream()
        .filter(quota -> quota.counts(next))
        .flatMap(
            quota ->
                new TreeMap<>(quota.hard())
                    .entrySet().stream()
                        .filter(
                            hard -> {
                              String resource = hard.getKey();
                              BigDecimal surplus =
                                  pods.stream()
                                      .skip(deployment.replicas())
                                      .map(pod -> pod.footprint().amount(resource))
                                      .reduce(BigDecimal.ZERO, BigDecimal::add);
                              return next.amount(resource).signum() > 0
                                  && quota
                                          .used(resource)
                                          .subtract(surplus)
                                          .add(next.amount(resource))
                                          .compareTo(hard.getValue())
                                      > 0;
                            })
                        .limit(1)
                        .map(
                            hard ->
                                "the quota "
                                    + quota.name()
                                    + ", which is short of "
                                    + hard.getKey()));
  }

  private static List<String> exclusions(Snapshot snapshot, Deployment deployment) {
    PodTemplate template = deployment.template();
    List<String> exclusions = new ArrayList<>();
    snapshot
        .facts()
        .exclusiveClaims()
        .forEach(claim -> exclusions.add("the ReadWriteOnce PVC " + claim));
    template.hostPort().ifPresent(port -> exclusions.add("the host port " + port));
    template
        .antiAffinityKey()
        .ifPresent(key -> exclusions.add("a required anti-affinity on " + key));
    template
        .spreadLimit(deployment.replicas())
        .ifPresent(
            key -> exclusions.add("a topology spread over " + key + " that counts the old pods"));
    fullQuotas(snapshot, deployment).forEach(exclusions::add);
    return exclusions;
  }
}
