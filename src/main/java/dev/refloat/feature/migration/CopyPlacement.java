package dev.refloat.feature.migration;

import dev.refloat.workload.Claim;
import dev.refloat.workload.Node;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StorageClass;
import dev.refloat.workload.Topology;
import dev.refloat.workload.render.PodTemplate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where the claims of one pod are copied. A volume may be tied to the node or zone of the pod that
 * first mounts it, so the copy pod decides where the workload's pod can run from then on.
 *
 * @param podName there is no such pod if a scale-down has left the claims
 */
record CopyPlacement(DataMover mover, PodTemplate template, String podName) {
  private Optional<Pod> pod() {
    return mover.storage().pod(podName);
  }

  private String node() {
    return pod().map(Pod::node).orElse("");
  }

  /** A class that does not wait for a pod would pick a zone by the claim's name. */
  NewClaim placed(NewClaim target, Claim source) {
    boolean immediate =
        mover
            .storage()
            .storageClass(target.storageClass())
            .filter(StorageClass::immediate)
            .isPresent();
    return target.forNode(
        immediate && pod().isEmpty() ? nodeApart(List.of(source.volumeName())).orElse("") : node(),
        immediate);
  }

  /** A node that reaches these volumes and can take the pod, away from the other members. */
  Optional<String> nodeApart(List<String> volumes) {
    Map<String, Set<String>> taken = taken();
    return mover.topology().reaching(volumes).stream()
        .filter(node -> node.takes(template))
        .min(
            Comparator.comparing(
                node ->
                    taken.entrySet().stream()
                        .filter(
                            label ->
                                label
                                    .getValue()
                                    .contains(node.labels().getOrDefault(label.getKey(), "")))
                        .count()))
        .map(Node::name);
  }

  /**
   * A first copy runs beside the pod, which has the source attached. A final copy is tied to that
   * node only if no other will do, since a node whose pods have ended may be removed.
   */
  CopyPod.Place of(List<Claim> claims, boolean last) {
    if (node().isEmpty()) {
      return new CopyPod.Apart(taken());
    }
    boolean nowhereElse =
        mover.topology().noNodeFor(claims, template).isPresent()
            && !mover.topology().notReady(node());
    return !last || nowhereElse ? new CopyPod.Pinned(node()) : new CopyPod.Preferring(node());
  }

  /** By each label that keeps the members apart, its values where the others run or are tied. */
  private Map<String, Set<String>> taken() {
    Topology topology = mover.topology();
    List<List<Node>> places = new ArrayList<>();
    for (Pod member : mover.storage().pods()) {
      if (mover.context().snapshot().ordinal(member.name()).isPresent()) {
        places.add(topology.node(member.node()).stream().toList());
      }
    }
    Stream.concat(
            mover.context().snapshot().claims().stream(),
            mover.storage().claims().values().stream())
        .filter(
            claim -> topology.tied(claim.volumeName()) && isOfPodlessMember(claim.meta().name()))
        .forEach(claim -> places.add(topology.reaching(List.of(claim.volumeName()))));
    Map<String, Set<String>> taken = new TreeMap<>();
    for (String label :
        Stream.of(true, false).flatMap(required -> template.apartBy(required).stream()).toList()) {
      taken.put(
          label,
          places.stream()
              .map(
                  nodes ->
                      nodes.stream()
                          .flatMap(node -> topology.label(node.name(), label).stream())
                          .distinct()
                          .toList())
              .filter(values -> values.size() == 1)
              .map(values -> values.get(0))
              .collect(Collectors.toSet()));
    }
    return taken;
  }

  private boolean isOfPodlessMember(String claim) {
    String pod =
        mover.context().snapshot().name() + claim.substring(Math.max(0, claim.lastIndexOf('-')));
    return claim.endsWith("-" + pod) && !pod.equals(podName) && mover.storage().pod(pod).isEmpty();
  }

  /** Whether the pod has come to a node where that target is of no use. */
  boolean isLeftBehind(Claim target) {
    return !node().isEmpty()
        && !target.meta().annotation(MoveKeys.COPY_NODE).orElse(node()).equals(node())
        && (!target.bound() || !mover.topology().reaches(node(), target.volumeName()));
  }

  /** Why the pod, which runs, cannot have these targets, and the way out. */
  Optional<String> obstacle(List<Claim> targets, Supplier<Optional<String>> noNodeToReturnTo) {
    return targets.stream()
        .filter(target -> !mover.topology().reaches(node(), target.volumeName()))
        .findFirst()
        .map(
            target ->
                "node "
                    + node()
                    + ", which runs pod "
                    + podName
                    + ", does not reach the volume that was made for PVC "
                    + target.meta().name()
                    + ". Choose a class that serves that node, or revert")
        .or(
            () ->
                noNodeToReturnTo
                    .get()
                    .map(
                        why ->
                            "pod "
                                + podName
                                + " could not return, since "
                                + why
                                + ". Make that node usable; if the pod is to run elsewhere, revert"
                                + " the PVC template until it does"));
  }
}
