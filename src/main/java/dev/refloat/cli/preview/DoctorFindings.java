package dev.refloat.cli.preview;

import dev.refloat.api.Keys;
import dev.refloat.api.Message;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Text;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.HoldsPods;
import dev.refloat.core.status.DeadlockWarnings;
import dev.refloat.gate.Unmanaged;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What is wrong with a native workload, or will be at its next upgrade, and the cure. */
public final class DoctorFindings {
  private DoctorFindings() {}

  /** The kinds of finding, spelt as users see them. */
  public enum Problem {
    Stuck,
    Failing,
    LeftClosed,
    LeftBehind,
    PodHeld,
    PodRefused,
    VersionInClaimTemplate,
    MissingPriorityClass,
    SurgeMayDeadlock,
    RetiredClaim,
    ClaimOutlivesSet,
    GuardDead,
    WebhookSilent
  }

  /**
   * After a recreate the controller owns only the claims of its pods, so one that a scale-down left
   * has no owner.
   */
  public static List<Finding> ofUnownedClaims(Snapshot snapshot) {
    if (!(snapshot.child().orElseThrow() instanceof StatefulSet set)) {
      return List.of();
    }
    return snapshot.claimsOf(set).stream()
        .filter(
            claim ->
                set.deletesClaims()
                    && claim.meta().owners().isEmpty()
                    && !claim.meta().deleting()
                    && snapshot.ordinal(claim.pod()).stream().noneMatch(set::wants))
        .map(
            claim ->
                new Finding(
                    "PersistentVolumeClaim",
                    snapshot.namespace(),
                    claim.meta().name(),
                    Problem.ClaimOutlivesSet,
                    Text.line(
                        "A scale-down left it, and it will not be deleted with %s, although whenDeleted is Delete. Once you no longer need its data: kubectl -n %s delete pvc %s"
                            .formatted(
                                snapshot.title(), snapshot.namespace(), claim.meta().name()))))
        .toList();
  }

  public static Finding ofDeadGuard(Child child) {
    return new Finding(
        child.kind().nativeKind(),
        child.meta().namespace(),
        child.meta().name(),
        Problem.GuardDead,
        Text.line(
            "Refloat's admission policy should refuse an upgrade that converts it without adopt,"
                + " but a dry run of that passes. An API server does not resume the policy after"
                + " its bindings were deleted and made again. Restart the API servers; until then"
                + " run adopt before each conversion."));
  }

  public static Finding ofSilentWebhook(String configuration) {
    return new Finding(
        "ValidatingWebhookConfiguration",
        "",
        configuration,
        Problem.WebhookSilent,
        "The API server gets no answer from Refloat's webhook, so drains take pods with no handover"
            + " and no checks. See that the operator runs, and that no firewall or NetworkPolicy"
            + " keeps the API server from the chart's drains.port.");
  }

  public static Finding ofHeldPod(Meta pod, HoldsPods holder) {
    return new Finding(
        "Pod",
        pod.namespace(),
        pod.name(),
        Problem.PodHeld,
        Text.line(
            (pod.deleting()
                        ? "It is deleted, and the finalizer %s keeps it from returning."
                        : "It has the finalizer %s although its resource is gone, and could not be"
                            + " deleted.")
                    .formatted(holder.label())
                + " A running operator sees to that. Without one: "
                + holder.commandToLetGo(pod)));
  }

  public static Finding ofRetired(Meta claim) {
    return new Finding(
        "PersistentVolumeClaim",
        claim.namespace(),
        claim.name(),
        Problem.RetiredClaim,
        Text.line(
            "It keeps a volume that "
                + claim.labels().get(Keys.RETIRED_FROM)
                + " had before its data was moved. Once you no longer need that: kubectl -n "
                + claim.namespace()
                + " delete pvc "
                + claim.name()));
  }

  public static Finding ofRefusedPod(Child child, String words) {
    return new Finding(
        child.kind().nativeKind(),
        child.meta().namespace(),
        child.meta().name(),
        Problem.PodRefused,
        Text.line(
            "The next pod of %s %s would be refused: %s. No pod that it loses comes back. Remove the cause, or correct spec.template."
                .formatted(child.kind().nativeKind(), child.meta().name(), words)));
  }

  /** The message names the object, the cause and the cure. */
  public record Finding(
      String kind, String namespace, String name, Problem problem, String message) {}

  /** For an input as {@link Unmanaged#status} takes it. */
  public static List<Finding> of(
      RolloutContext context, boolean managed, Predicate<String> priorityClassExists) {
    Snapshot snapshot = context.snapshot();
    Child child = snapshot.child().orElseThrow();
    List<Finding> findings = new ArrayList<>();
    BiConsumer<Problem, String> found =
        (problem, message) ->
            findings.add(
                new Finding(
                    child.kind().nativeKind(),
                    snapshot.namespace(),
                    snapshot.name(),
                    problem,
                    Text.line(message)));

    StatusMessage status = Unmanaged.status(context);
    if (status.reason().topic() == Reason.Topic.STUCK_POD) {
      found.accept(Problem.Stuck, status.message());
    } else if (child instanceof Deployment deployment && deployment.missedDeadline()) {
      found.accept(
          Problem.Stuck,
          Message.of(snapshot.title() + " has missed its progress deadline.")
              .and(status.words())
              .withWayOut(
                  "To go back: kubectl -n %s rollout undo deployment/%s"
                      .formatted(snapshot.namespace(), snapshot.name()))
              .text());
    } else if (status.reason().topic() == Reason.Topic.FAILING_POD && blocked(snapshot, child)) {
      found.accept(Problem.Failing, status.words().and(new Message(afterTheFix(child), "")).text());
    }
    if (!managed && child.keepsGatesStrategy()) {
      found.accept(
          Problem.LeftClosed,
          "%s has no resource, and still the strategy that Refloat gave it, so a new template reaches none of its pods.%s Give it its own back: kubectl refloat release -n %s %s/%s"
              .formatted(
                  snapshot.title(),
                  child instanceof Deployment
                      ? " Extra pods of a step may be left too, in a ReplicaSet with the label "
                          + Keys.HELPER_OF
                          + "."
                      : "",
                  snapshot.namespace(),
                  child.kind().nativeKind().toLowerCase(Locale.ROOT),
                  snapshot.name()));
    }
    if (!managed
        && !child.keepsGatesStrategy()
        && child.meta().labels().containsKey(Keys.MANAGED)
        && child.meta().controller().isEmpty()) {
      found.accept(
          Problem.LeftBehind,
          "%s runs on although its resource is gone, as after helm uninstall. Apply the resource again; or, to have it native again or install its chart without the post-renderer: kubectl refloat release -n %s %s/%s"
              .formatted(
                  snapshot.title(),
                  snapshot.namespace(),
                  child.kind().nativeKind().toLowerCase(Locale.ROOT),
                  snapshot.name()));
    }
    versionLabels(snapshot, child)
        .forEach(text -> found.accept(Problem.VersionInClaimTemplate, text));
    Optional.of(child.template().priorityClassName())
        .filter(name -> !name.isEmpty() && !priorityClassExists.test(name))
        .ifPresent(
            name ->
                found.accept(
                    Problem.MissingPriorityClass,
                    "%s names the PriorityClass %s, which does not exist, so no pod that it loses comes back. Create the class or correct spec.template.spec.priorityClassName."
                        .formatted(snapshot.title(), name)));
    child
        .asDeployment()
        .flatMap(deployment -> DeadlockWarnings.surge(snapshot, deployment))
        .ifPresent(warning -> found.accept(Problem.SurgeMayDeadlock, warning.message()));
    return findings;
  }

  /** A pod that is merely starting fails its probe too. */
  private static boolean blocked(Snapshot snapshot, Child child) {
    List<Pod> pods = snapshot.podsOf(child);
    return pods.stream().anyMatch(Pod::visiblyBroken)
        || snapshot.facts().creationFailure().isPresent()
        || child.asDeployment().flatMap(Deployment::replicaFailure).isPresent();
  }

  private static String afterTheFix(Child child) {
    return child instanceof StatefulSet set && set.strategy().rolling()
        ? "A corrected template may not reach the pod until it is deleted; Refloat does that for a"
            + " set with the label "
            + Keys.RECOVER
            + "=true."
        : "";
  }

  private static Stream<String> versionLabels(Snapshot snapshot, Child set) {
    return set.claimTemplates().stream()
        .filter(template -> !template.versionLabels().isEmpty())
        .map(
            template ->
                "Claim template %s of %s has a version in its labels (%s), so an upgrade that changes it is refused. Keep those labels fixed, or upgrade through the post-renderer after: kubectl refloat adopt -n %s sts/%s"
                    .formatted(
                        template.name(),
                        snapshot.title(),
                        String.join(", ", template.versionLabels()),
                        snapshot.namespace(),
                        snapshot.name()));
  }
}
