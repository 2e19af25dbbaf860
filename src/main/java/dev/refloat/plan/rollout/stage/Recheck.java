package dev.refloat.plan.rollout.stage;

import static java.util.stream.Collectors.joining;

import dev.refloat.api.StageTracking;
import dev.refloat.observe.snapshot.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * After a revert, the pods that started since the failed release began must pass the checks.
 *
 * <p>A release may edit a ConfigMap in place. A pod that is rolled back then starts on the good
 * template and the bad value. The revert restores the value but changes no template, so nothing
 * else would restart that pod. One that fails a check is restarted, once.
 */
final class Recheck {
  /** A tool applies the ConfigMap a moment before the workload. */
  private static final Duration MARGIN = Duration.ofSeconds(5);

  private Recheck() {}

  /** It begins once all pods are available on the template that the spec has returned to. */
  static Stage beginIfDue(Stage stage) {
    StageTracking last = stage.state();
    boolean due =
        !last.staged()
            && !last.began().isEmpty()
            && stage.desired().rolledBack().isEmpty()
            && !stage.desired().leftBehind(stage.child())
            && stage.spec().checks().stream().anyMatch(check -> !check.before())
            && !stage.promoted()
            && stage.change().outdated().isEmpty()
            && stage.available(stage.change().updated()).size() >= stage.child().replicas();
    String suspects =
        due
            ? startedSince(stage, stage.change().updated()).stream()
                .map(Stage::key)
                .sorted()
                .collect(joining(" "))
            : "";
    if (suspects.isEmpty()) {
      return stage;
    }
    String id =
        stage.change().revision() + "-" + stage.desired().workload().meta().generation() + "r";
    StageTracking rechecking =
        new StageTracking(
            last.change(),
            id,
            stage.desired().workload().options().retry(),
            last.proven(),
            true,
            false,
            StageTracking.StepState.FIRST,
            List.of(),
            last.kept(),
            "",
            last.began(),
            suspects,
            last.provenChecks());
    return new Stage(
        stage.input(), stage.desired(), stage.child(), stage.spec(), stage.change(), rechecking);
  }

  /** Of these updated pods, the ones that the checks are for. */
  static List<Pod> toCheck(Stage stage, List<Pod> pods) {
    return stage.state().rechecks() ? startedSince(stage, pods) : pods;
  }

  /** Whether the pod is restarted if it fails a check. Its successor is not. */
  static boolean isSuspect(Stage stage, Pod pod) {
    return stage.state().suspects().contains(Stage.key(pod));
  }

  private static List<Pod> startedSince(Stage stage, List<Pod> pods) {
    Instant began = Instant.parse(stage.state().began()).minus(MARGIN);
    return pods.stream().filter(pod -> pod.since().isAfter(began)).toList();
  }
}
