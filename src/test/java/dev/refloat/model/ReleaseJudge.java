package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.Workload;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Judges a StatefulSet's releases and its scaling by what the user and the pods truly did, with
 * none of the planner's code. The steps, if any, allow one pod, then two, then all. {@link
 * Volumes}, {@link PodEndings} and {@link SafetyRules} judge data, healthy pods and Ready.
 */
public final class ReleaseJudge {
  /** What tells one template from another in these stories. */
  public record Release(String image, String cpu, String memory, List<String> config) {
    static Release of(JsonNode podOrTemplate) {
      JsonNode requests = podOrTemplate.at("/spec/containers/0/resources/requests");
      return new Release(
          Fields.image(podOrTemplate),
          requests.path("cpu").asText(),
          requests.path("memory").asText(),
          ConfigMaps.namedBy(podOrTemplate));
    }

    /** With the copies of ConfigMaps that its status names. */
    static Release askedBy(JsonNode resource) {
      Release own = of(resource.at("/spec/template"));
      return new Release(
          own.image,
          own.cpu,
          own.memory,
          own.config.stream()
              .map(name -> resource.at("/status/tracking/config/copies").path(name).asText(name))
              .toList());
    }

    /** The edit that undo makes to return to it. */
    public Spec undo(Spec spec) {
      return UserCommands.undo(cpu.isEmpty() ? spec : spec.sized(cpu, memory), image);
    }
  }

  /** The releases that all pods have run with all stages passed, in order. */
  public final List<Release> proven = new ArrayList<>();

  /** How many pods were created while a release was unproven, without having been taken for it. */
  public int judgedReturns;

  private final World world;
  private final boolean hasHooks;
  private final Set<String> approved = new HashSet<>();
  private final Set<Release> promoted = new HashSet<>();
  private final Map<String, Integer> takings = new HashMap<>();
  private final Map<String, Release> lastSeenByUid = new HashMap<>();

  /** The pods that have run an unproven release, and may not go back. */
  private final Set<String> updated = new HashSet<>();

  /**
   * The pods that may come on either template: the gate has taken them, or the docs except them.
   */
  private final Set<String> either = new HashSet<>();

  public ReleaseJudge(World world, boolean hasHooks) {
    this.world = world;
    this.hasHooks = hasHooks;
    proven.add(Release.of(world.set().at("/spec/template")));
    world.store.pods().forEach(pod -> world.app.members.add(Fields.name(pod)));
    world.endings.alsoJudge = this::taken;
    world.endings.alsoJudgeCreation = this::created;
    world.endings.alsoJudgeSurplus = this::removed;
    world.endings.goesWithNode = pod -> noteLoss(Fields.name(pod));
    world.afterWrite = this::look;
    world.evictor.take = this::lose;
  }

  public void approve() {
    noteApproval().ifPresent(world::annotate);
  }

  /** With --full. The command refuses until the latest spec has been taken up. */
  public void promote() {
    Workload workload = world.workload();
    if (workload.isReady()
        || workload.status().observedGeneration() < workload.meta().generation()
        || world.store.get(Store.SET, "db").isEmpty()
        || !world
            .set()
            .at("/status/observedGeneration")
            .equals(world.set().at("/metadata/generation"))) {
      return;
    }
    Release release = Release.of(world.set().at("/spec/template"));
    promoted.add(release);
    approved.addAll(List.of(release + "/1", release + "/2"));
    world.promote();
  }

  /** Notes the approval that status asks for as given, and returns it. */
  Optional<String> noteApproval() {
    RolloutStatus rollout = world.workload().status().rollout();
    if (rollout == null || rollout.approval() == null) {
      return Optional.empty();
    }
    Optional<ObjectNode> revision = world.store.get(ApiType.REVISION, rollout.revision());
    revision.ifPresent(
        found -> approved.add(Release.of(found.at("/data/spec/template")) + "/" + rollout.step()));
    return revision.map(any -> rollout.approval());
  }

  /** Call it whenever the cluster may have changed. */
  public void look() {
    Optional<ObjectNode> set = world.store.get(Store.SET, "db");
    Optional<ObjectNode> resource = world.store.get(Store.RESOURCE, "db");
    if (set.isEmpty() || resource.isEmpty()) {
      return;
    }
    world.store.pods().forEach(this::noteResize);
    // A release that comes again after another starts anew.
    takings
        .keySet()
        .removeIf(taking -> !taking.endsWith(" " + Release.of(set.get().at("/spec/template"))));
    Release release = Release.of(set.get().at("/spec/template"));
    boolean passed =
        isApproved(release, 2)
            && Fields.replicas(set.get()) > 0
            && world.store.pods().stream()
                .filter(pod -> !Fields.surplus(pod, set.get()))
                // A promotion ends the stages, but proves nothing of a release that crashes.
                .allMatch(
                    pod ->
                        Release.of(pod).equals(release)
                            && (!promoted.contains(release) || Fields.healthy(pod)));
    if (passed
        && !proven.contains(release)
        && !resource.get().at("/status/tracking/stages/staged").asBoolean()) {
      proven.add(release);
      either.addAll(updated);
      updated.clear();
    }
    if (proven.contains(Release.askedBy(resource.get())) || isRolledBack(set.get())) {
      either.addAll(updated);
      updated.clear();
    }
    // Kubernetes has one strategy for all pods, so of two that are due together one may get the
    // other's template.
    List<String> away =
        IntStream.range(0, Fields.replicas(set.get()))
            .mapToObj(index -> Fields.podAt(index, set.get()))
            .filter(
                name ->
                    world
                        .store
                        .get(ApiType.POD, name)
                        .filter(pod -> !Fields.deleting(pod))
                        .isEmpty())
            .toList();
    if (promoted.contains(release)) {
      // Such a pod was due on the release, and Refloat cannot tell whether it came and went.
      IntStream.range(Fields.partition(set.get()), Fields.replicas(set.get()))
          .mapToObj(index -> Fields.podAt(index, set.get()))
          .filter(name -> away.contains(name) && !updated.contains(name))
          .forEach(either::add);
    }
    if (Fields.onDelete(set.get())
        && away.stream().anyMatch(name -> updated.contains(name) || either.contains(name))) {
      away.stream().filter(name -> !updated.contains(name)).forEach(either::add);
    }
  }

  public void lose(String pod) {
    noteLoss(pod);
    world.lose(pod);
    look();
  }

  /** A pod that is lost while no set or no partition stands cannot be kept on its template. */
  private void noteLoss(String pod) {
    if (world
        .store
        .get(Store.SET, "db")
        .filter(set -> !Fields.onDelete(set) && !Fields.annotated(set, "interim"))
        .isEmpty()) {
      updated.remove(pod);
      either.add(pod);
    }
    // The gate has let that pod go already, and has yet to evict it.
    world
        .store
        .get(ApiType.POD, pod)
        .filter(found -> Fields.hasFinalizer(found, "canary") && !updated.contains(pod))
        .ifPresent(any -> either.add(pod));
  }

  public void excuse(String pod) {
    world.endings.returning.excuse(pod);
    takings.keySet().removeIf(taking -> taking.startsWith(pod + " "));
    updated.remove(pod);
    either.add(pod);
  }

  /** After a failed snapshot or copy, each pod is taken anew. */
  public void retried() {
    takings.clear();
  }

  private boolean isApproved(Release release, int step) {
    return !asksFor("steps") || approved.contains(release + "/" + step);
  }

  private boolean asksFor(String stage) {
    return world
        .store
        .get(Store.RESOURCE, "db")
        .filter(resource -> resource.at("/spec/rollout").has(stage))
        .isPresent();
  }

  private static boolean isRolledBack(JsonNode set) {
    return set.at("/metadata/annotations")
        .path("refloat.dev/fallback")
        .asText()
        .contains("\"cause\"");
  }

  private void taken(JsonNode pod) {
    // A reseed waits at no step, so its pod gets the release only if the step has room for it.

    if (world
        .store
        .get(Store.SET, "db")
        .filter(set -> Fields.isToBeReseeded(pod, set))
        .isPresent()) {
      if (stepHasRoom()) {
        either.add(Fields.name(pod));
      }
      return;
    }
    either.add(Fields.name(pod));
    Release coming =
        world
            .store
            .get(Store.SET, "db")
            .map(set -> Release.of(set.at("/spec/template")))
            .orElse(proven.get(0));
    if (!Fields.healthy(pod) || proven.contains(coming) || Release.of(pod).equals(coming)) {
      return;
    }
    assertThat(
            takings.merge(Fields.name(pod) + " " + Release.of(pod) + " " + coming, 1, Integer::sum))
        .as("how often %s was taken for %s", Fields.name(pod), coming)
        .isLessThan(3);
    requireChecksAndApprovals(pod, coming);
  }

  private boolean stepHasRoom() {
    Release coming = Release.of(world.set().at("/spec/template"));
    long onIt = world.store.pods().stream().filter(pod -> Release.of(pod).equals(coming)).count();
    return IntStream.rangeClosed(1, (int) Math.min(2, onIt))
        .allMatch(step -> isApproved(coming, step));
  }

  /** A resize takes a pod and brings it back in one write. */
  private void noteResize(JsonNode pod) {
    Release release = Release.of(pod);
    Release before = lastSeenByUid.put(Fields.uid(pod), release);
    if (Fields.annotated(pod, "resizing")) {
      either.add(Fields.name(pod));
    }
    if (before == null || before.equals(release)) {
      return;
    }
    world.app.passed.remove(Fields.uid(pod));
    if (proven.contains(release)) {
      updated.remove(Fields.name(pod));
    } else {
      requireChecksAndApprovals(pod, release);
      updated.add(Fields.name(pod));
    }
  }

  private void requireChecksAndApprovals(JsonNode pod, Release coming) {
    List<ObjectNode> onIt =
        world.store.pods().stream()
            .filter(
                other ->
                    !Fields.uid(other).equals(Fields.uid(pod))
                        && Release.of(other).equals(coming)
                        && !Fields.surplus(other, world.set())
                        && !Fields.deleting(other))
            .toList();
    assertThat(world.app.passed)
        .as("the checked pods, when %s is taken", Fields.name(pod))
        .containsAll(
            onIt.stream()
                .filter(
                    other ->
                        asksFor("checks")
                            && !promoted.contains(coming)
                            && !Fields.hasFinalizer(pod, "migration"))
                .map(Fields::uid)
                .toList());
    IntStream.rangeClosed(1, asksFor("steps") ? Math.min(2, onIt.size()) : 0)
        .forEach(
            step ->
                assertThat(approved)
                    .as("the approvals, when %s is taken", Fields.name(pod))
                    .contains(coming + "/" + step));
  }

  private void created(JsonNode pod) {
    look();
    String name = Fields.name(pod);
    Release release = Release.of(pod);
    boolean unproven = !proven.contains(release);
    if (!either.remove(name)) {
      judgedReturns += proven.contains(Release.of(world.set().at("/spec/template"))) ? 0 : 1;
      if (updated.contains(name)) {
        assertThat(unproven).as("%s had a newer template than %s", name, release).isTrue();
      } else if (unproven && asksFor("steps") && !stepAllowsAll(release)) {
        assertThat(approved)
            .as("%s comes on %s, for which nobody took it", name, release)
            .contains(release + "/2");
      }
    }
    if (unproven) {
      updated.add(name);
    } else {
      updated.remove(name);
    }
    look();
  }

  private void removed(JsonNode pod) {
    // The gate had chosen it for the release.
    if (Fields.hasFinalizer(pod, "canary") && !updated.contains(Fields.name(pod))) {
      either.add(Fields.name(pod));
    }
    if (hasHooks
        && Fields.replicas(world.set()) > 0
        && !Fields.deleting(pod)
        && world.app.members.contains(Fields.name(pod))) {
      assertThat(Fields.replicas(world.set()))
          .as("%s is removed, and has not left", Fields.name(pod))
          .isLessThan(
              world
                  .store
                  .get(Store.RESOURCE, "db")
                  .map(resource -> resource.at("/status/tracking/stages/scaling"))
                  .filter(scaling -> scaling.path("waking").asBoolean())
                  .map(scaling -> scaling.path("members").asInt())
                  .orElse(0));
    }
  }

  /**
   * Once all pods are updated, as the only one of a set is, Kubernetes forgets the old revision.
   */
  private boolean stepAllowsAll(Release release) {
    JsonNode set = world.set();
    return world
            .store
            .get(ApiType.REVISION, set.at("/status/currentRevision").asText())
            .filter(current -> !proven.contains(Release.of(current.at("/data/spec/template"))))
            .isPresent()
        && Fields.replicas(set) <= (approved.contains(release + "/1") ? 2 : 1);
  }
}
