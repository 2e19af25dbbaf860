package dev.refloat.plan.status;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.Tracking;
import dev.refloat.api.Warning;
import dev.refloat.api.Workload;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.observe.snapshot.Snapshot;
import dev.refloat.plan.apply.ScaleForAutoscaler;
import dev.refloat.plan.disruption.Gate;
import dev.refloat.plan.disruption.NativeRollout;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.Ordinals;
import dev.refloat.plan.input.OutdatedPods;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.plan.rollout.Abort;
import dev.refloat.plan.rollout.CurrentStages;
import dev.refloat.plan.rollout.EditWords;
import dev.refloat.plan.rollout.RolloutPolicy;
import dev.refloat.plan.rollout.SetRollout;
import dev.refloat.render.Closure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What deserves attention but blocks nothing. Derived anew in each pass, so it clears by itself.
 */
public final class Warnings {
  private static final int MOST_DROPPED_FIELDS = 10;

  private static final String MAX_UNAVAILABLE = "spec.updateStrategy.rollingUpdate.maxUnavailable";

  private Warnings() {}

  /** With what status is about to remember. */
  public static List<Warning> of(PlanInput input, Workload workload, Tracking tracking) {
    Snapshot snapshot = input.snapshot();
    DesiredState desired = DesiredState.of(workload, snapshot);
    List<Warning> warnings = new ArrayList<>();
    Optional.ofNullable(tracking.edit())
        .ifPresent(edit -> warnings.add(Warning.Cause.EditUndone.saying(edit.words())));
    if (desired.suspended()) {
      warnings.add(
          Warning.Cause.Suspended.saying(
              "Refloat changes nothing of "
                  + snapshot.title()
                  + ", not even its owner, while the resource or the child has the annotation "
                  + Keys.SUSPEND
                  + (snapshot.kind() == Kind.DEPLOYMENT && !workload.meta().flagged(Keys.SUSPEND)
                      ? ". kubectl rollout undo would remove it from the child: annotate the"
                          + " resource first."
                      : ". Remove it to go on.")));
    }
    if (snapshot.record().filter(record -> record.plan().resumesRollout()).isPresent()) {
      warnings.add(rolloutResumes(snapshot));
    }
    snapshot
        .child()
        .filter(desired::owns)
        .ifPresent(
            child -> {
              if (!desired.drift(child).any()) {
                dropped(input, child).forEach(warnings::add);
                child
                    .keptEdit()
                    .ifPresent(
                        edit ->
                            warnings.add(
                                Warning.Cause.EditKept.saying(EditWords.kept(child, edit))));
              }
              warnings.addAll(DeadlockWarnings.of(snapshot, child));
              ScaleForAutoscaler.warning(input, desired).ifPresent(warnings::add);
              Abort.warning(input, desired, child).ifPresent(warnings::add);
              CurrentStages.of(input, desired, child)
                  .ifPresent(stages -> warnings.addAll(stages.warnings()));
              warnings.addAll(ClaimWarnings.of(input, child));
              if (child.kind() == Kind.STATEFUL_SET) {
                podsOutdated(input, child).ifPresent(warnings::add);
                lostPodReturnsNew(input, desired, child).ifPresent(warnings::add);
                BudgetWarnings.of(input, child).forEach(warnings::add);
                OrderWarnings.of(input, desired, child).forEach(warnings::add);
                StorageReport.warnings(input, workload).forEach(warnings::add);
              }
            });
    return warnings;
  }

  public static Warning rolloutResumes(Snapshot snapshot) {
    return Warning.Cause.RolloutResumes.saying(
        "Under Parallel the pending rollout of "
            + snapshot.title()
            + " may move on although a pod is not available, and may take healthy pods down as far"
            + " as maxUnavailable allows. Pause it, or raise the partition, to stop it.");
  }

  public static Stream<Warning> dropped(PlanInput input, Child child) {
    return Stream.concat(
            child.droppedFields().stream(),
            Stream.of(MAX_UNAVAILABLE)
                .filter(any -> NativeRollout.ignoresMaxUnavailable(input, child)))
        .filter(
            field -> !field.equals(MAX_UNAVAILABLE) || !NativeRollout.rollsInBatches(input, child))
        .limit(MOST_DROPPED_FIELDS)
        .map(field -> dropped(input.snapshot(), child, field));
  }

  private static Warning dropped(Snapshot snapshot, Child child, String field) {
    String cure =
        child.parallel()
            ? "Give it a number or a percentage."
            : "OrderedReady brings pods back only one by one; set podManagementPolicy to Parallel,"
                + " and Refloat honours the field.";
    String advice =
        field.equals(MAX_UNAVAILABLE)
            ? ", so pods roll one at a time. " + cure
            : ", so it has no effect. Turn on its feature gate, or remove the field.";
    return Warning.Cause.FieldDropped.saying(
        "The server dropped " + field + " from " + snapshot.title() + advice);
  }

  private static Optional<Warning> podsOutdated(PlanInput input, Child set) {
    Ordinals ordinals = Ordinals.of(input, set);
    OutdatedPods outdated = new OutdatedPods(set, ordinals);
    RolloutPolicy policy = RolloutPolicy.of(input, set);
    List<String> pods =
        ordinals.wanted().stream()
            .filter(
                pod ->
                    !outdated.lacksClaim(pod)
                        && !ordinals.moves(pod)
                        && (outdated.isOutdated(pod)
                            ? !policy.reaches(ordinals, pod)
                            : outdated.hasOldService(pod)))
            .map(Pod::name)
            .toList();
    return pods.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Warning.Cause.PodsOutdated.saying(
                "The pods "
                    + pods
                    + " of "
                    + input.title()
                    + " keep their old Service or claims, and are not going to be replaced. Delete"
                    + " them when it suits."));
  }

  /**
   * No partition can keep both kinds of pod as they are, and none may return on an older template.
   */
  private static Optional<Warning> lostPodReturnsNew(
      PlanInput input, DesiredState desired, Child set) {
    if (!set.observed() || !set.closure().equals(Optional.of(Closure.ON_DELETE))) {
      return Optional.empty();
    }
    return Optional.of(
            Warning.Cause.LostPodReturnsNew.saying(
                "The rollout of "
                    + input.title()
                    + " is held, and no partition can part its old pods from its updated ones. So a"
                    + " pod that is lost now returns on the new template. Revert to prevent that."))
        .filter(any -> Gate.isHeldHalfWay(SetRollout.of(input, desired, set)));
  }
}
