package dev.refloat.core.stage;

import dev.refloat.api.Keys;
import dev.refloat.api.RefloatSpec;
import dev.refloat.api.RolloutSpec;
import dev.refloat.api.StageTracking;
import dev.refloat.api.StepSpec;
import dev.refloat.api.Text;
import dev.refloat.api.Tracking;
import dev.refloat.api.Workload;
import dev.refloat.core.DesiredState;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.ClaimRequests;
import dev.refloat.core.rollout.Ordinals;
import dev.refloat.core.rollout.OutdatedPods;
import dev.refloat.task.Helper;
import dev.refloat.task.HelperOwner;
import dev.refloat.task.Helpers;
import dev.refloat.workload.Child;
import dev.refloat.workload.Deployment;
import dev.refloat.workload.Drain;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One change of a workload, as each stage sees it.
 *
 * @param state as it was stored; or new, at the first sight of a change
 */
public record StagedRollout(
    RolloutContext context, Child child, RolloutSpec spec, PodChange change, StageTracking state) {

  public static StagedRollout of(RolloutContext context, Child child, PodChange change) {
    Workload workload = context.workload();
    RefloatSpec options = workload.options();
    StageTracking stored = workload.status().tracking().stages();
    boolean sameChange = stored != null && stored.change().equals(change.digest());
    if (stored != null
        && sameChange
        && (change.asleep() || !(stored.staged() && startsAnew(stored, options)))) {
      return new StagedRollout(context, child, options.rollout(), change, stored);
    }
    String proven =
        stored == null || stored.proven().isEmpty() ? change.earlier() : stored.proven();
    boolean staged =
        sameChange
            || (!change.knownGood()
                && !change.digest().equals(proven)
                && !isFirst(workload, child, change, proven));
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
            : staged ? context.now().toString() : "";
    // With the generation, so that an approval does not count when its template comes a second
    // time. An edit of a ConfigMap brings no generation, and is counted by itself.
    int edits = workload.config().edits();
    String id =
        change.revision() + "-" + workload.meta().generation() + (edits == 0 ? "" : "c" + edits);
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
            stored == null ? List.of() : stored.provenChecks(),
            stored == null ? null : stored.scaling());
    return new StagedRollout(context, child, options.rollout(), change, fresh);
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
  private static boolean isFirst(Workload workload, Child child, PodChange change, String proven) {
    Tracking tracking = workload.status().tracking();
    if (workload.status().replicas() == 0
        && tracking.wayBack().isPresent()
        && !tracking.isGood(child.digests())) {
      // It came while there were no pods.
      return false;
    }
    return change.outdated().isEmpty()
        ? proven.isEmpty()
            || workload.status().replicas() == 0
            || Optional.ofNullable(workload.status().tracking().stages())
                .filter(last -> !last.staged() && last.id().startsWith(change.revision() + "-"))
                .isPresent()
        : tracking.goodTemplate() == null && change.outdated().stream().noneMatch(Pod::ready);
  }

  public DesiredState desired() {
    return context.desired();
  }

  public Workload workload() {
    return context.workload();
  }

  /** What status has now. */
  public Optional<StageTracking> stored() {
    return Optional.ofNullable(workload().status().tracking().stages());
  }

  /** The pods that the stages run on the new template, beside the workload's own. */
  public List<Pod> extraPods() {
    return context.features().all(Stage.class).stream()
        .flatMap(stage -> stage.extraPods(this).stream())
        .toList();
  }

  /** The pods that steps count and checks judge. */
  public List<Pod> onNewTemplate() {
    return Stream.of(change.updated(), extraPods(), keptFromRestOfChange())
        .flatMap(List::stream)
        .toList();
  }

  /**
   * Say that db-1 has the new template, but not yet its new volume, Service or PVC. Usually it goes
   * next, and the step counts it then. But if a pod on an older template must go first, that pod
   * would wait for the step, the step for db-1, and db-1 for that pod. So db-1 counts now.
   */
  private List<Pod> keptFromRestOfChange() {
    Predicate<Pod> hasTemplate = pod -> pod.revision().equals(change.revision());
    List<Pod> pods = change.outdated().stream().filter(hasTemplate).toList();
    return pods.isEmpty() || podThatMustGoFirst().filter(hasTemplate.negate()).isEmpty()
        ? List.of()
        : pods;
  }

  private Optional<Pod> podThatMustGoFirst() {
    return child
        .asStatefulSet()
        .flatMap(set -> new OutdatedPods(context, set).lowestLackingClaim())
        .or(() -> context.features().first(Stage.class, stage -> stage.podThatMustGoFirst(this)));
  }

  public Optional<Instant> repeatChecksBefore(Duration interval) {
    return context.features().first(Stage.class, stage -> stage.repeatChecksBefore(this, interval));
  }

  public Instant now() {
    return context.now();
  }

  public HelperOwner owner() {
    return HelperOwner.of(context.workload());
  }

  public HelperOwner ownerOfPods() {
    return owner().ofPod(helperObjects().underBudget());
  }

  public boolean isDeployment() {
    return child instanceof Deployment;
  }

  public boolean approves(String approval) {
    return context.workload().meta().annotation(Keys.APPROVED).equals(Optional.of(approval));
  }

  /** Whether Refloat has let a Deployment's own rollout begin. */
  public boolean opened() {
    return isDeployment() && state.opened();
  }

  /** Of a helper pod, as on a node that is lost. */
  public boolean neverEnds(Helper helper) {
    return helper.meta().deletion().filter(due -> now().isAfter(due.plusSeconds(10))).isPresent();
  }

  public boolean promoted() {
    return child instanceof StatefulSet set
        ? set.promotion().isPresent()
        : approves(state.id() + "/all");
  }

  /** Whether steps and checks apply. */
  public boolean staged() {
    return state.staged() && !promoted() && !change.asleep();
  }

  /** Whether the pods go back to a template that has no steps to pass. */
  public boolean rollsBack() {
    return !state.staged() && awaitsWord() && !desired().isReleasing(child);
  }

  /** The pod that is next to go for a scale-down which passes the gate, unless it is missing. */
  public Optional<Pod> leaving() {
    int asked = desired().asked().replicas().orElse(0);
    return child
        .asStatefulSet()
        .filter(set -> 0 < asked && asked < set.replicas() && !desired().holds().isEmpty())
        .flatMap(set -> Ordinals.of(context, set).at(set.replicas() - 1));
  }

  /** Whether the scale-down that the resource asks for, if any, leaves that pod. */
  public boolean stays(Pod pod) {
    return child
        .asStatefulSet()
        .filter(
            set ->
                Ordinals.of(context, set).index(pod)
                    >= desired().asked().replicas().orElse(Integer.MAX_VALUE))
        .isEmpty();
  }

  /** Whether the pod is restarted if it fails a check after a revert. Its successor is not. */
  public boolean isSuspect(Pod pod) {
    return state.rechecks() && state.suspects().contains(key(pod));
  }

  /** The pods that somebody else is trying to evict. */
  public List<Pod> draining() {
    return Drain.among(pods(), now()).stream().map(Drain::pod).toList();
  }

  /** The pods that a user has asked to restore or to reseed. */
  public List<Pod> requested() {
    List<String> names = new ClaimRequests(context).pods();
    return pods().stream().filter(pod -> names.contains(pod.name())).toList();
  }

  /** The pods that wait for Refloat's word, to be replaced, removed or evicted. */
  public List<Pod> awaitingWord() {
    return Stream.of(
            awaitsWord() ? change.outdated().stream() : Stream.<Pod>empty(),
            pods().stream().filter(this::isSuspect),
            leaving().stream(),
            draining().stream(),
            requested().stream())
        .flatMap(pods -> pods)
        .distinct()
        .toList();
  }

  /** A task that outlasts the change, as status has it. */
  public StageTracking.Task lastingTask(String name, String digest) {
    return stored().orElse(state).task(name, digest);
  }

  /** Whether the pods that are left to replace wait for Refloat's word. */
  public boolean awaitsWord() {
    return !change.toReplace().isEmpty() && !promoted() && !opened();
  }

  public Helpers helperObjects() {
    return context.snapshot().facts().helpers();
  }

  public List<Helper> helpers(String attempt) {
    return helperObjects().pods().stream()
        .filter(
            helper ->
                helper.attempt().equals(attempt)
                    && helper.meta().ownedBy(context.workload().meta().uid()))
        .toList();
  }

  public String attempt(StageTracking.Task task, String about) {
    return Text.digest(
        state.id(), task.name(), task.digest(), Integer.toString(task.round()), about);
  }

  public List<Pod> available(List<Pod> pods) {
    return pods.stream().filter(pod -> pod.available(child.minReady(), now())).toList();
  }

  /** The child's own, on either template. */
  public List<Pod> pods() {
    return Stream.concat(change.updated().stream(), change.outdated().stream()).toList();
  }

  public static String key(Pod pod) {
    return Text.digest(pod.meta().uid());
  }

  /** A way out, to end a message with. It is empty if the task has left no log. */
  public String logsOf(StageTracking.Task task) {
    return task.log().isEmpty()
        ? ""
        : " See why: kubectl -n " + child.meta().namespace() + " logs " + task.log();
  }

  /** The end of the message of a check that is tried again. */
  public String logsOrRetry(StageTracking.Task task, Duration interval) {
    return task.log().isEmpty()
        ? " It is tried again every " + interval.toSeconds() + " s."
        : logsOf(task);
  }
}
