package dev.refloat.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Reason;
import dev.refloat.api.Standing;
import dev.refloat.json.Json;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.RecreatePlan;
import dev.refloat.observe.snapshot.RecreateRecord;
import dev.refloat.plan.step.Decision;
import dev.refloat.plan.step.Notice;
import dev.refloat.plan.step.Step;
import dev.refloat.render.Children;
import dev.refloat.render.Immutables;
import dev.refloat.render.Replacing;
import java.time.Duration;
import java.util.Optional;

/**
 * Replaces a child and keeps its pods and claims. One procedure serves recovery and immutable
 * changes:
 *
 * <ol>
 *   <li>Dry-run the replacement, and wait for the child to settle.
 *   <li>Write the record, which holds all that the later steps need.
 *   <li>Protect the claims ({@link Departure}).
 *   <li>Make the record a second owner of all that the child owns.
 *   <li>Orphan-delete the child, do the work of the gap, create the replacement ({@link Gap}).
 *   <li>Once the replacement owns everything, drop the second owner, then the record ({@link
 *       Handover}).
 * </ol>
 *
 * <p>No phase is stored. Each pass reads it off the cluster, so it does not matter after which
 * write the operator stopped (rule 8). A pod always has a living owner, so the collector never
 * takes it.
 */
final class Recreation {
  private static final Duration BRIEFLY = Duration.ofMillis(200);

  private Recreation() {}

  static Optional<Decision> obstacle(
      Situation situation, Intent intent, Child child, JsonNode replacement) {
    Admission admission = new Admission(situation, intent.workload());
    return admission
        .ofReplacement(replacement)
        .or(() -> Sizes.ofRecord(situation, child, replacement))
        .or(() -> admission.ofDeletion(new Step.TryDeleteChild(child.meta()), situation.title()));
  }

  static Decision begin(
      Situation situation,
      Intent intent,
      Child child,
      ObjectNode replacement,
      String why,
      Optional<Pod> stuck) {
    RecreatePlan plan =
        new RecreatePlan(
            intent.workload().meta().uid(),
            intent.wanted().digest(),
            why,
            child.uid(),
            Children.reborn(child.object()),
            Children.withoutAnnotation(replacement, Keys.REFUSED),
            stuck.isPresent() ? null : templateInForce(situation, child, replacement).orElse(null),
            stuck.map(pod -> pod.meta().uid()).orElse(null),
            resumesRollout(situation, child, replacement));
    Standing standing = standing(situation, plan);
    return Decision.take(
            new Step.CreateRecord(RecreateRecord.object(child.kind(), plan, intent.owner())),
            standing)
        .announcing(Notice.Action.RecreateStarted, standing.message());
  }

  /**
   * Empty if there is no recreate, or if it waits for nothing that should hold up edits and
   * recovery.
   */
  static Optional<Decision> resume(Situation situation, Optional<Intent> intent) {
    return situation
        .snapshot()
        .record()
        .filter(record -> !record.meta().deleting())
        .flatMap(
            record ->
                ownerOfRecord(situation, intent, record)
                    .or(() -> phase(situation, intent, record)));
  }

  /**
   * Deleting the resource must end as its policy says at that moment, and the record's owner
   * decides that.
   */
  private static Optional<Decision> ownerOfRecord(
      Situation situation, Optional<Intent> intent, RecreateRecord record) {
    Optional<Intent> author =
        intent.filter(i -> i.workload().meta().uid().equals(record.plan().resourceUid()));
    if (author.isEmpty()) {
      boolean doomed = record.meta().ownedBy(record.plan().resourceUid());
      return doomed
          ? Optional.of(awaiting(situation, record, "the garbage collector"))
          : Optional.empty();
    }
    if (author.get().ownershipHolds(record.meta())) {
      return Optional.empty();
    }
    ObjectNode metadata = Json.object();
    metadata.set("ownerReferences", Json.array(author.get().owner().stream().toList()));
    return Optional.of(take(situation, record, new Step.PatchRecord(record.meta(), metadata)));
  }

  private static Optional<Decision> phase(
      Situation situation, Optional<Intent> intent, RecreateRecord record) {
    Optional<Child> child = situation.snapshot().child();
    if (child.isEmpty()) {
      return Optional.of(new Gap(situation, record).next());
    }
    if (!child.get().uid().equals(record.plan().oldUid())) {
      return new Handover(situation, record, child.get()).next();
    }
    Decision decision = new Departure(situation, intent, record, child.get()).next();
    // A recovery that may not recreate can still replace the pod, which then cancels this record.
    boolean yields =
        record.plan().stuckPodUid() != null
            && intent.isPresent()
            && situation.refusal(decision.step()).isPresent();
    return yields ? Optional.empty() : Optional.of(decision);
  }

  static Decision take(Situation situation, RecreateRecord record, Step step) {
    return Decision.take(step, standing(situation, record.plan()));
  }

  /** For what a controller does within moments; the status stays the same. */
  static Decision pause(Situation situation, RecreateRecord record) {
    return Decision.await(standing(situation, record.plan())).recheckAfter(BRIEFLY);
  }

  static Decision awaiting(Situation situation, RecreateRecord record, String what) {
    Standing standing = standing(situation, record.plan());
    return Decision.await(
            standing.reason().saying(standing.message() + " Waiting for " + what + "."))
        .recheckAfter(BRIEFLY);
  }

  private static Standing standing(Situation situation, RecreatePlan plan) {
    Reason reason = plan.stuckPodUid() == null ? Reason.Recreating : Reason.Recovering;
    return reason.saying(
        "Recreating "
            + situation.title()
            + " to "
            + plan.why()
            + ". Healthy pods and all claims stay.");
  }

  /** Also with no partition, as one may follow; but then not if a missing pod would start on it. */
  private static Optional<ObjectNode> templateInForce(
      Situation situation, Child set, JsonNode replacement) {
    Child coming = Child.of(set.kind(), replacement);
    boolean matters =
        coming.partition() > 0
            || (Ordinals.of(situation, set).complete() && coming.replicas() <= set.replicas());
    boolean rolling =
        !set.currentRevision().equals(set.updateRevision()) || changesTemplate(set, replacement);
    return situation.snapshot().historyOf(set).stream()
        .filter(
            revision ->
                matters
                    && rolling
                    && coming.rollsByItself()
                    && revision.meta().name().equals(set.currentRevision()))
        .findFirst()
        .map(revision -> Json.copy(revision.template()))
        .filter(
            template ->
                coming.selector().matches(Json.strings(template.at("/metadata/labels")))
                    && !Replacing.between(set.spec(), coming.spec()).changesClaims());
  }

  /** OrderedReady stops a rollout at any unready pod; Parallel rolls on and takes healthy pods. */
  static boolean resumesRollout(Situation situation, Child set, JsonNode replacement) {
    Ordinals ordinals = Ordinals.of(situation, set);
    boolean pending =
        changesTemplate(set, replacement)
            || ordinals.fromPartition().stream()
                .anyMatch(pod -> !pod.revision().equals(set.updateRevision()));
    return set.rollsByItself()
        && !set.parallel()
        && Immutables.policy(replacement.path("spec")).equals("Parallel")
        && pending
        && ordinals.firstUnavailable().isPresent();
  }

  private static boolean changesTemplate(Child set, JsonNode replacement) {
    return !replacement.at("/spec/template").equals(set.spec().path("template"));
  }
}
