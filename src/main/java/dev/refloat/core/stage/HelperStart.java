package dev.refloat.core.stage;

import dev.refloat.core.Action;
import dev.refloat.core.RolloutContext;
import dev.refloat.kube.ApiType;
import dev.refloat.task.HelperPod;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Creates a helper pod: a small one, or if the server refuses that, one of the workload's size. */
public record HelperStart(RolloutContext context, HelperPod pod, boolean dryRun) {
  /** Empty once the server has answered. */
  public Optional<Action> next() {
    return Stream.of(action(pod), action(pod.inFullSize()))
        .filter(action -> context.refusal(action).isEmpty())
        .findFirst()
        .filter(action -> !context.answers().containsKey(action));
  }

  /**
   * Of the attempt's pods, those that the server has refused in either size, with its first words.
   */
  public static Map<HelperPod, String> refusals(
      RolloutContext context, String attempt, boolean dryRun) {
    Map<HelperPod, String> refusals = new HashMap<>();
    for (Action action : context.answers().keySet()) {
      created(action instanceof Action.DryRun tried ? tried.write() : action)
          .filter(pod -> pod.attempt().equals(attempt) && !pod.fullSize())
          .filter(
              pod ->
                  context
                      .refusal(new HelperStart(context, pod, dryRun).action(pod.inFullSize()))
                      .isPresent())
          .ifPresent(
              pod ->
                  context.refusal(action).ifPresent(refusal -> refusals.put(pod, refusal.words())));
    }
    return refusals;
  }

  public static boolean passedDryRun(RolloutContext context, String attempt) {
    return context.answers().keySet().stream()
        .anyMatch(
            action ->
                action instanceof Action.DryRun tried
                    && created(tried.write())
                        .filter(pod -> pod.attempt().equals(attempt))
                        .isPresent()
                    && context.refusal(action).isEmpty());
  }

  static Optional<HelperPod> created(Action action) {
    return action instanceof Action.Create create && create.object() instanceof HelperPod pod
        ? Optional.of(pod)
        : Optional.empty();
  }

  private Action action(HelperPod sized) {
    Action.Write create = new Action.Create(ApiType.POD, sized);
    return dryRun ? new Action.DryRun(create) : create;
  }
}
