package dev.refloat.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.Text;
import dev.refloat.json.Json;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.ClaimTemplates;
import dev.refloat.render.Probes;
import dev.refloat.render.Replacing;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Replaces the pods that lack a change which no revision shows: other claims, or another Service.
 *
 * <ol>
 *   <li>A pod is evicted only while all are available, so at most one is down (rule 7).
 *   <li>The controller fails at the lowest pod that lacks a claim, and does nothing beyond it. So
 *       those go lowest first, and a pod that is lost beyond it is created here in its stead.
 *   <li>Otherwise the controller's own rollout comes first, so that no pod is replaced twice.
 * </ol>
 */
final class Replacement {
  private final Situation situation;
  private final Child set;
  private final Replacing pending;
  private final Ordinals ordinals;

  Replacement(Situation situation, Child set) {
    this.situation = situation;
    this.set = set;
    this.pending = Replacing.notedOn(set.meta());
    this.ordinals = Ordinals.of(situation, set);
  }

  /** Whether it lacks a change that Refloat made, and so may be replaced for it. */
  boolean isOutdated(Pod pod) {
    return lacksAddedClaim(pod)
        || keepsRemovedClaim(pod)
        || (pending.serviceName() && hasOldService(pod));
  }

  List<Pod> outdated() {
    return ordinals.wanted().stream().filter(this::isOutdated).toList();
  }

  /** The pods that differ from the set and that nothing is going to replace. */
  List<Pod> leftAlone() {
    return ordinals.wanted().stream()
        .filter(pod -> !lacksClaim(pod) && (isOutdated(pod) ? !inReach(pod) : hasOldService(pod)))
        .toList();
  }

  boolean blocksController() {
    return ordinals.wanted().stream().anyMatch(this::lacksClaim);
  }

  /** Whether the controller fails before it gets to the pod of that name. */
  boolean beyondController(String pod) {
    int ordinal = situation.snapshot().ordinal(pod).orElse(0);
    return ordinals.wanted().stream()
        .anyMatch(
            lower ->
                lacksClaim(lower)
                    && situation.snapshot().ordinal(lower.name()).orElse(0) < ordinal);
  }

  /** Also during a hold: this only does what the controller would. */
  Optional<Decision> returnLostPod() {
    if (!set.observed() || !blocksController()) {
      return Optional.empty();
    }
    boolean onUpdateRevision =
        set.partition() == 0 || set.currentRevision().equals(set.updateRevision());
    return (set.parallel() ? ordinals.firstMissing() : ordinals.firstUnavailable())
        .filter(
            name ->
                beyondController(name)
                    && situation.snapshot().pods().stream()
                        .noneMatch(pod -> pod.name().equals(name)))
        .filter(
            name ->
                situation.snapshot().claimsOf(set).stream()
                    .noneMatch(claim -> claim.pod().equals(name) && isGoing(claim.meta())))
        .map(name -> onUpdateRevision ? create(name) : blocked());
  }

  private static boolean isGoing(Meta claim) {
    return claim.deleting()
        || claim.owners().stream().anyMatch(owner -> owner.kind().equals("Pod"));
  }

  /** Empty if there is nothing to replace now; {@link Progress} then says what is awaited. */
  Optional<Decision> next(Intent intent) {
    if (set.kind() != Kind.STATEFUL_SET
        || !set.observed()
        || situation.snapshot().record().isPresent()
        || ordinals.firstUnavailable().isPresent()) {
      return Optional.empty();
    }
    if (!remaining().equals(pending) && !intent.suspended()) {
      return Optional.of(note(remaining()));
    }
    Optional<Pod> blocking = ordinals.wanted().stream().filter(this::lacksClaim).findFirst();
    if (blocking.isPresent()) {
      return Optional.of(
          blocking
              .filter(pod -> lacksAddedClaim(pod) && inReach(pod))
              .map(pod -> evict(intent, pod))
              .orElseGet(this::blocked));
    }
    return controllerRolls()
        ? Optional.empty()
        : outdated().stream()
            .filter(this::inReach)
            .reduce((lower, higher) -> higher)
            .map(pod -> evict(intent, pod));
  }

  /** Each part goes as it finishes: from then on, to undo it needs consent. */
  private Replacing remaining() {
    Collection<Pod> pods = ordinals.wanted();
    return new Replacing(
        pods.stream().anyMatch(this::lacksAddedClaim) ? pending.added() : List.of(),
        pods.stream().anyMatch(this::keepsRemovedClaim) ? pending.removed() : List.of(),
        pending.serviceName() && pods.stream().anyMatch(this::hasOldService));
  }

  private boolean controllerRolls() {
    return ordinals.surplus().isPresent()
        || (set.rollsByItself()
            && ordinals.fromPartition().stream()
                .anyMatch(pod -> !pod.revision().equals(set.updateRevision())));
  }

  private boolean inReach(Pod pod) {
    return set.rollsByItself() && ordinals.fromPartition().contains(pod);
  }

  private boolean lacksClaim(Pod pod) {
    return !ClaimTemplates.names(set.spec()).stream().allMatch(pod::hasClaimOf);
  }

  private boolean lacksAddedClaim(Pod pod) {
    return !pending.added().stream().allMatch(pod::hasClaimOf);
  }

  private boolean keepsRemovedClaim(Pod pod) {
    return pending.removed().stream()
        .anyMatch(name -> pod.hasClaimOf(name) && !namedByTemplate(name + "-" + pod.name()));
  }

  private boolean hasOldService(Pod pod) {
    return !pod.subdomain().equals(set.spec().path("serviceName").asText());
  }

  private boolean namedByTemplate(String claim) {
    return set.spec().at("/template/spec/volumes").findValuesAsText("claimName").contains(claim);
  }

  private Decision evict(Intent intent, Pod pod) {
    String subject =
        "Pod "
            + pod.name()
            + " of "
            + situation.title()
            + " must be replaced to get its new claims or Service";
    if (intent.suspended()) {
      return Decision.await(
          Reason.Suspended.saying(
              subject
                  + ", and Refloat is suspended. Remove the annotation "
                  + Keys.SUSPEND
                  + " to go on."));
    }
    if (set.count("availableReplicas") < set.replicas()) {
      return Decision.await(
          Reason.ReplacingPods.saying(subject + ", once all pods count as available."));
    }
    Admission admission = new Admission(situation, intent.workload());
    return Restraint.claimThatWouldGo(situation.snapshot(), set, pod)
        .map(
            claim ->
                Decision.await(
                    Reason.PodStuck.saying(
                        subject
                            + ", but its claim "
                            + claim
                            + " would go with it. Save the data, then delete the pod.")))
        .or(() -> admission.ofPod(set.object(), Optional.of(pod)))
        .or(() -> admission.ofMissingClaims(set, pod.name()))
        .orElseGet(
            () ->
                new Eviction(
                        pod, Reason.ReplacingPods, subject, "give it its new claims or Service")
                    .next(
                        situation,
                        words ->
                            ", but could not be evicted: " + words + ". Allow one disruption."));
  }

  private Decision blocked() {
    List<String> pods = ordinals.wanted().stream().filter(this::lacksClaim).map(Pod::name).toList();
    return Decision.await(
        Reason.PodStuck.saying(
            "The pods "
                + pods
                + " of "
                + situation.title()
                + " lack a claim of its templates, and until they have it Kubernetes does nothing"
                + " for any higher pod. "
                + (pending.added().isEmpty()
                    ? "Delete"
                    : "Use RollingUpdate with partition 0, or delete")
                + " them one at a time, lowest first."));
  }

  private Decision create(String name) {
    List<JsonNode> claims =
        Json.items(set.spec().path("volumeClaimTemplates")).stream()
            // A quota would count a claim that exists once more.
            .filter(
                template ->
                    !situation.snapshot().hasClaim(ClaimTemplates.name(template) + "-" + name))
            .<JsonNode>map(template -> Probes.claim(set.object(), template, name))
            .toList();
    ObjectNode pod = Probes.pod(Kind.STATEFUL_SET, set.object(), name, set.uid());
    pod.withObject("/metadata/labels").put("controller-revision-hash", set.updateRevision());
    Step create = new Step.CreatePod(claims, pod);
    String subject =
        "Pod "
            + name
            + " of "
            + situation.title()
            + " was lost while lower pods still lack a claim";
    return situation
        .refusal(create)
        .map(
            refusal ->
                Decision.await(
                    Reason.PodRefused.saying(
                        subject
                            + ", and Refloat could not create it: "
                            + Text.clause(refusal.words())
                            + ". Remove the cause, or revert the addition.")))
        .orElseGet(
            () ->
                Decision.take(
                        create, Reason.ReplacingPods.saying(subject + "; Refloat created it."))
                    .announcing(Notice.Action.PodCreated, subject + ", so Refloat created it."));
  }

  private Decision note(Replacing remaining) {
    ObjectNode patch = Json.object();
    patch
        .withObject("/metadata/annotations")
        .put(
            Keys.REPLACING,
            remaining.equals(Replacing.NOTHING) ? null : Json.write(Json.tree(remaining)));
    return Decision.take(new Step.PatchChild(set.meta(), patch), Progress.applying(situation));
  }
}
