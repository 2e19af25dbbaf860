package dev.refloat.core;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.Workload;
import dev.refloat.task.Helpers;
import dev.refloat.workload.Child;
import dev.refloat.workload.Claim;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Pod;
import dev.refloat.workload.RecreateRecord;
import dev.refloat.workload.Revision;
import dev.refloat.workload.StatefulSet;
import dev.refloat.workload.TemplatedClaim;
import dev.refloat.workload.Topology;
import dev.refloat.workload.render.Renderer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * All that was read for one name.
 *
 * @param workload absent if the resource is gone or being deleted
 * @param pods those that the old or the new selector matches, whoever owns them
 * @param history the ControllerRevisions or ReplicaSets that either matches, whoever owns them
 * @param claims those that have the selector's labels, whatever their names; while pods may have to
 *     go, also those that they mount
 */
public record Snapshot(
    Kind kind,
    String namespace,
    String name,
    Optional<Workload> workload,
    Optional<Child> child,
    Optional<RecreateRecord> record,
    List<Pod> pods,
    List<Revision> history,
    List<Claim> claims,
    ClusterFacts facts) {

  private static final Pattern ORDINAL = Pattern.compile("0|[1-9][0-9]{0,8}");

  /**
   * Makes a snapshot of the resource, the child and the record, before anything that they own is
   * read.
   */
  public static Snapshot ofOwners(
      Kind kind,
      String namespace,
      String name,
      Optional<Workload> workload,
      Optional<Child> child,
      Optional<RecreateRecord> record) {
    return new Snapshot(
        kind,
        namespace,
        name,
        workload,
        child,
        record,
        List.of(),
        List.of(),
        List.of(),
        new ClusterFacts(
            Topology.NONE,
            Optional.empty(),
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            List.of(),
            Set.of(),
            Helpers.NONE,
            Optional.empty(),
            FeatureFacts.NONE));
  }

  public Snapshot with(Workload other) {
    return new Snapshot(
        kind, namespace, name, Optional.of(other), child, record, pods, history, claims, facts);
  }

  /** Whether there is no resource, and the native object stands in for one. */
  public boolean unmanaged() {
    return workload.isPresent()
        && child.filter(live -> live.uid().equals(workload.get().meta().uid())).isPresent();
  }

  /** Whether the child is missing, or the resource asks to change more than its replica count. */
  public boolean editPending() {
    return !unmanaged()
        && workload
            .map(resource -> Renderer.render(resource, RefloatSpec.DeletionPolicy.Delete))
            .filter(
                wanted ->
                    child.filter(live -> live.lastApplied().sameButForReplicas(wanted)).isEmpty())
            .isPresent();
  }

  /**
   * How many replicas there are now; empty with no child and no record. The interim StatefulSet of
   * a recreate leaves some pods out, so the recorded count stands in then.
   */
  public Optional<Integer> replicas() {
    return Stream.concat(child.stream(), record.map(RecreateRecord::old).stream())
        .map(Child::replicas)
        .max(Comparator.naturalOrder());
  }

  public Optional<StatefulSet> statefulSet() {
    return child.flatMap(Child::asStatefulSet);
  }

  public Optional<Deployment> deployment() {
    return child.flatMap(Child::asDeployment);
  }

  public Topology topology() {
    return facts.topology();
  }

  /** The child as messages name it. */
  public String title() {
    return kind.nativeKind() + " " + name;
  }

  public List<Revision> historyOf(Child owner) {
    return history.stream()
        .filter(
            revision -> revision.meta().controlledBy(owner.uid()) || heldByRecord(revision.meta()))
        .toList();
  }

  /**
   * Whether a recreate's record holds this for the child. A terminating pod does not count, since
   * it is not handed to the new child.
   */
  private boolean heldByRecord(Meta dependent) {
    return !dependent.deleting()
        && record.filter(held -> dependent.controlledBy(held.uid())).isPresent();
  }

  /** The pods that the child owns, or that a recreate holds for it, by UID. */
  public List<Pod> podsOf(Child owner) {
    List<String> controllers =
        kind == Kind.STATEFUL_SET
            ? List.of(owner.uid())
            : historyOf(owner).stream().map(revision -> revision.meta().uid()).toList();
    return pods.stream()
        .filter(
            pod ->
                controllers.stream().anyMatch(pod.meta()::controlledBy) || heldByRecord(pod.meta()))
        .toList();
  }

  /** The pods of a Deployment that are not going, and are not made from its template. */
  public List<Pod> oldPodsOf(Child deployment) {
    List<String> current =
        historyOf(deployment).stream()
            .filter(set -> set.template().sameAs(deployment.template()))
            .map(set -> set.meta().uid())
            .toList();
    return podsOf(deployment).stream()
        .filter(
            pod -> !pod.meta().deleting() && current.stream().noneMatch(pod.meta()::controlledBy))
        .toList();
  }

  /** Whether a pod with one of the set's names stays. A recreate changes their owners. */
  public boolean hasPodThatStays() {
    return pods.stream().anyMatch(pod -> pod.stays() && ordinal(pod.name()).isPresent());
  }

  /** A claim that is being deleted, and that one of these pods keeps alive. */
  public Optional<Claim> terminatingClaimOf(List<Pod> users) {
    return claims.stream()
        .filter(
            claim ->
                claim.meta().deleting()
                    && users.stream().anyMatch(pod -> pod.claims().contains(claim.meta().name())))
        .findFirst();
  }

  /**
   * Whether the pod's revision has the set's template. It compares the templates, so it works
   * before the set's status names that revision.
   */
  public boolean hasTemplate(Pod pod, Child set) {
    return history.stream()
        .anyMatch(
            revision ->
                revision.meta().name().equals(pod.revision())
                    && revision.template().sameAs(set.template()));
  }

  /**
   * Whether that update undoes a scale-down in time for a pod which the controller would then
   * replace.
   */
  public boolean revivesOldPod(StatefulSet live, StatefulSet coming) {
    return coming.strategy().replacesPods()
        && podsOf(live).stream()
            .filter(pod -> !pod.meta().deleting())
            .filter(
                pod ->
                    ordinal(pod.name()).stream()
                        .anyMatch(
                            at ->
                                !live.wants(at)
                                    && coming.wants(at)
                                    && at - coming.firstOrdinal() >= coming.strategy().partition()))
            .anyMatch(
                pod -> live.observed() ? !live.hasUpdateRevision(pod) : !hasTemplate(pod, live));
  }

  /** The revisions or ReplicaSets that an earlier child of this name left, oldest first. */
  public List<Revision> leftRevisions() {
    return history.stream()
        .filter(
            revision ->
                revision.meta().controller().isEmpty()
                    && revision.meta().name().matches(Pattern.quote(name) + "-[a-z0-9]+"))
        .sorted(Comparator.comparingLong(Revision::number))
        .toList();
  }

  public boolean hasClaim(String claim) {
    return claims.stream().anyMatch(live -> live.meta().name().equals(claim));
  }

  /** The ordinal in a pod name of this set; empty for any other name. */
  public OptionalInt ordinal(String podName) {
    String rest = podName.startsWith(name + "-") ? podName.substring(name.length() + 1) : "";
    return ORDINAL.matcher(rest).matches()
        ? OptionalInt.of(Integer.parseInt(rest))
        : OptionalInt.empty();
  }

  /** The claims that are surely the child's, and so may be written. */
  public List<TemplatedClaim> claimsOf(Child owner) {
    return new ClaimOwnership(this, owner).claims();
  }

  /** A pod that is not available, and why. */
  public String unavailable(String podName) {
    Optional<Pod> found = pods.stream().filter(pod -> pod.name().equals(podName)).findFirst();
    String state =
        found
            .map(
                pod ->
                    pod.meta().deleting()
                        ? "is terminating"
                        : pod.ready() ? "has yet to be Ready for minReadySeconds" : pod.trouble())
            .orElse("does not exist yet");
    return "pod " + podName + ", which " + state;
  }

  /**
   * Whether somebody is deleting the child. In the foreground that waits for its pods, so none may
   * be held.
   */
  public boolean childIsBeingDeleted() {
    return record().isEmpty() && child().filter(live -> live.meta().deleting()).isPresent();
  }
}
