package dev.refloat.plan.rollout.stage;

import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.RolloutSpec;
import dev.refloat.api.StageTracking;
import dev.refloat.api.StepSpec;
import dev.refloat.api.Text;
import dev.refloat.api.Workload;
import dev.refloat.observe.snapshot.Child;
import dev.refloat.observe.snapshot.Helper;
import dev.refloat.observe.snapshot.Helpers;
import dev.refloat.observe.snapshot.Pod;
import dev.refloat.plan.input.DesiredState;
import dev.refloat.plan.input.PlanInput;
import dev.refloat.render.HelperOwner;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that the trial, the checks, the steps and the leader look at.
 *
 * @param state as it was stored; or new, at the first sight of a change
 */
record Stage(
    PlanInput input,
    DesiredState desired,
    Child child,
    RolloutSpec spec,
    PodChange change,
    StageTracking state) {

  static Stage of(PlanInput input, DesiredState desired, Child child, PodChange change) {
    Workload workload = desired.workload();
    RefloatSpec options = workload.options();
    StageTracking stored = workload.status().tracking().stages();
    boolean sameChange = stored != null && stored.change().equals(change.digest());
    if (stored != null && sameChange && !(stored.staged() && startsAnew(stored, options))) {
      return new Stage(input, desired, child, options.rollout(), change, stored);
    }
    String proven =
        stored == null || stored.proven().isEmpty() ? change.earlier() : stored.proven();
    boolean staged =
        sameChange
            || (!change.knownGood()
                && !change.digest().equals(proven)
                && !isFirst(workload, change, proven));
    List<String> kept =
        stored == null || staged
            ? List.of()
            : stored.tasks().stream()
                .map(StageTracking.Task::log)
                .filter(log -> !log.isEmpty())
                .toList();
    String began =
        stored != null && !stored.began().isEmpty()
            ? stored.began()
            : staged ? input.now().toString() : "";
    // With the generation, so that an approval does not count when its template comes a second
    // time.
    String id = change.revision() + "-" + workload.meta().generation();
    StageTracking fresh =
        new StageTracking(
            change.digest(),
            id,
            options.retry(),
            proven,
            staged,
            false,
            StageTracking.StepState.FIRST,
            List.of(),
            kept,
            "",
            began,
            stored != null && sameChange ? stored.suspects() : "",
            stored == null ? List.of() : stored.provenChecks());
    return new Stage(input, desired, child, options.rollout(), change, fresh);
  }

  /** After a retry, or an edit of a step that was passed. */
  private static boolean startsAnew(StageTracking stored, RefloatSpec options) {
    List<String> passed = options.rollout().steps().isEmpty() ? List.of() : stored.steps().passed();
    return !stored.retry().equals(options.retry())
        || !options.rollout().steps().stream()
            .map(StepSpec::summary)
            .limit(passed.size())
            .toList()
            .equals(passed);
  }

  /** Whether no pod changes, or there is no release before this one that works or did. */
  private static boolean isFirst(Workload workload, PodChange change, String proven) {
    return change.outdated().isEmpty()
        ? proven.isEmpty()
            || workload.status().replicas() == 0
            || Optional.ofNullable(workload.status().tracking().stages())
                .filter(last -> !last.staged() && last.id().startsWith(change.revision() + "-"))
                .isPresent()
        : workload.status().tracking().wayBack().isEmpty()
            && change.outdated().stream().noneMatch(Pod::ready);
  }

  Instant now() {
    return input.now();
  }

  HelperOwner owner() {
    return HelperOwner.of(desired.workload());
  }

  boolean isDeployment() {
    return child.kind() == Kind.DEPLOYMENT;
  }

  boolean approves(String approval) {
    return desired.workload().meta().annotation(Keys.APPROVED).equals(Optional.of(approval));
  }

  /** Whether a Deployment's own rollout has begun. One that the user has paused has yet to. */
  boolean opened() {
    return isDeployment() && (state.opened() || (!child.closed() && !child.paused()));
  }

  /** Of a helper pod, as on a node that is lost. */
  boolean neverEnds(Helper helper) {
    return helper.meta().deletion().filter(due -> now().isAfter(due.plusSeconds(10))).isPresent();
  }

  boolean promoted() {
    return isDeployment() ? approves(state.id() + "/all") : child.promotion().isPresent();
  }

  /** Whether steps and checks apply. */
  boolean staged() {
    return state.staged() && !promoted();
  }

  /** Whether the pods that are left to replace wait for Refloat's word. */
  boolean awaitsWord() {
    return !change.toReplace().isEmpty() && !promoted() && !opened();
  }

  Helpers helperObjects() {
    return input.snapshot().surroundings().helpers();
  }

  List<Helper> helpers(String attempt) {
    return helperObjects().pods().stream()
        .filter(
            helper ->
                helper.attempt().equals(attempt)
                    && helper.meta().controlledBy(desired.workload().meta().uid()))
        .toList();
  }

  String attempt(StageTracking.Task task, String about) {
    return Text.digest(
        state.id(), task.name(), task.digest(), Integer.toString(task.round()), about);
  }

  List<Pod> available(List<Pod> pods) {
    return pods.stream().filter(pod -> pod.available(child.minReady(), now())).toList();
  }

  /** The child's own, on either template. */
  List<Pod> pods() {
    return Stream.concat(change.updated().stream(), change.outdated().stream()).toList();
  }

  static String key(Pod pod) {
    return Text.digest(pod.meta().uid());
  }

  String command(String words) {
    return "kubectl refloat %s -n %s %s/%s"
        .formatted(words, child.meta().namespace(), child.kind().shortName(), child.meta().name());
  }

  String wayPast() {
    return " To go on regardless: " + command("promote --full");
  }

  String logsOf(StageTracking.Task task) {
    return task.log().isEmpty()
        ? ""
        : " See: kubectl -n " + child.meta().namespace() + " logs " + task.log() + " .";
  }
}
