package dev.refloat.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.json.Json;
import dev.refloat.workload.render.PodTemplate;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A pod.
 *
 * @param since when it became Ready, or ceased or failed to be
 * @param node empty while it is not scheduled
 * @param faulted whether its own status shows a fault, if only one exit
 * @param stopped whether it has ended, by its kubelet's word on every container, or was ended
 *     before it had a node
 * @param over whether its phase says that it has ended, whoever set that
 * @param ip empty while it has none
 * @param ports those that have names
 * @param waitsFor why it is not Ready, if no fault says
 * @param lastExit when one of its containers last ended
 * @param goesAtOnce whether a delete removes it with no time spent terminating
 * @param onlyFinalizersLeft whether it is deleted, and would be gone but for its finalizers
 * @param neverReady whether its status proves that it has not been Ready for a moment
 * @param endedInCrashLoop whether a container was restarted, and neither of its last two runs
 *     lasted {@link #STEADY}. A pod that has ended still shows this.
 */
public record Pod(
    Meta meta,
    String node,
    boolean ready,
    Instant since,
    Optional<Fault> fault,
    boolean faulted,
    Footprint footprint,
    String subdomain,
    Map<String, String> claimOfVolume,
    boolean started,
    boolean goesAtOnce,
    boolean stopped,
    boolean over,
    String ip,
    Map<String, Integer> ports,
    String waitsFor,
    Optional<Instant> lastExit,
    boolean onlyFinalizersLeft,
    PodResources resources,
    boolean neverReady,
    boolean endedInCrashLoop) {
  public static final String REVISION_LABEL = "controller-revision-hash";

  /** Stands for the revision of a pod that is being resized. No revision has this name. */
  public static final String RESIZING = "resizing";

  /** A pod with no readiness probe is Ready in each turn of a crash loop, but not for this long. */
  public static final Duration STEADY = Duration.ofMinutes(1);

  public static Pod of(JsonNode pod) {
    Meta meta = Meta.of(pod);
    JsonNode ready = condition(pod, "Ready");
    Optional<Fault> fault = Fault.of(pod);
    return new Pod(
        meta,
        pod.at("/spec/nodeName").asText(),
        ready.path("status").asText().equals("True"),
        Meta.time(ready.path("lastTransitionTime")).orElse(meta.created()),
        fault,
        fault.isPresent(),
        Footprint.of(pod),
        pod.at("/spec/subdomain").asText(),
        claimOfVolume(pod),
        pod.path("status").findValues("startedAt").stream().anyMatch(JsonNode::isTextual),
        !pod.path("spec").has("nodeName")
            || pod.at("/spec/terminationGracePeriodSeconds").asInt(-1) == 0,
        // On a lost node the phase is set by a controller, and the containers still show as
        // running.
        pod.path("spec").has("nodeName")
            ? finished(pod) && pod.path("status").findValues("running").isEmpty()
            : meta.deleting(),
        finished(pod),
        pod.at("/status/podIP").asText(),
        new PodTemplate(pod).ports(),
        ready.path("status").asText().equals("True") ? "is Ready" : PodWait.of(pod),
        lastExit(pod),
        pod.at("/metadata/deletionGracePeriodSeconds").asInt(-1) == 0,
        PodResources.of(pod),
        neverReady(pod),
        endedInCrashLoop(pod));
  }

  /**
   * The kubelet gives a pod its start time and the condition Ready in the same first status. Each
   * change of that condition moves its time on, also one that nobody saw.
   */
  private static boolean neverReady(JsonNode pod) {
    JsonNode ready = condition(pod, "Ready");
    Optional<Instant> start = Meta.time(pod.at("/status/startTime"));
    return ready.path("status").asText().equals("False")
        && start.isPresent()
        && Meta.time(ready.path("lastTransitionTime"))
            .filter(changed -> !changed.isAfter(start.get()))
            .isPresent();
  }

  /**
   * It is meant for a pod that has ended. An end with no times is no run: the kubelet makes one up
   * for a container that is removed with its pod.
   */
  private static boolean endedInCrashLoop(JsonNode pod) {
    return Json.items(pod.at("/status/containerStatuses")).stream()
        .anyMatch(
            status ->
                hasRunTwice(status)
                    && status.findValues("terminated").stream().noneMatch(Pod::ranSteadily));
  }

  /** A pod that is deleted in its back-off has its last run in state, and nothing in lastState. */
  private static boolean hasRunTwice(JsonNode status) {
    return status.at("/lastState/terminated/finishedAt").isTextual()
        || (status.path("restartCount").asInt() > 0
            && status.path("lastState").isEmpty()
            && status.at("/state/terminated/finishedAt").isTextual());
  }

  private static boolean ranSteadily(JsonNode run) {
    return Meta.time(run.path("startedAt"))
        .flatMap(
            start -> Meta.time(run.path("finishedAt")).map(end -> Duration.between(start, end)))
        .filter(lasted -> lasted.compareTo(STEADY) >= 0)
        .isPresent();
  }

  /** Stands in for a pod that may be missing or replaced. Its name is also its UID. */
  public static Pod standIn(String name, String ip) {
    return of(
        Json.tree(
            Map.of("metadata", Map.of("name", name, "uid", name), "status", Map.of("podIP", ip))));
  }

  /** An init container is meant to end, but a sidecar among them is not. */
  private static Optional<Instant> lastExit(JsonNode pod) {
    Stream<JsonNode> ofSidecars =
        pod.at("/status/initContainerStatuses").findValues("terminated").stream()
            .filter(end -> end.path("exitCode").asInt() != 0);
    return Stream.concat(
            pod.at("/status/containerStatuses").findValues("terminated").stream(), ofSidecars)
        .flatMap(end -> Meta.time(end.path("finishedAt")).stream())
        .max(Comparator.naturalOrder());
  }

  public static boolean finished(JsonNode pod) {
    return Set.of("Failed", "Succeeded").contains(pod.at("/status/phase").asText());
  }

  /** A condition of a pod or a node; missing if it has none of that type. */
  public static JsonNode condition(JsonNode object, String type) {
    return Json.items(object.at("/status/conditions")).stream()
        .filter(condition -> condition.path("type").asText().equals(type))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private static Map<String, String> claimOfVolume(JsonNode pod) {
    return Json.items(pod.at("/spec/volumes")).stream()
        .filter(volume -> volume.has("persistentVolumeClaim"))
        .collect(
            Collectors.toUnmodifiableMap(
                volume -> volume.path("name").asText(),
                volume -> volume.at("/persistentVolumeClaim/claimName").asText(),
                (first, second) -> first));
  }

  public Set<String> claims() {
    return Set.copyOf(claimOfVolume.values());
  }

  /** As the controller judges it: by the name of the volume and of the claim. */
  public boolean hasClaimOf(String template) {
    return (template + "-" + name()).equals(claimOfVolume.get(template));
  }

  public Pod with(Fault found) {
    return new Pod(
        meta,
        node,
        ready,
        since,
        Optional.of(found),
        faulted,
        footprint,
        subdomain,
        claimOfVolume,
        started,
        goesAtOnce,
        stopped,
        over,
        ip,
        ports,
        waitsFor,
        lastExit,
        onlyFinalizersLeft,
        resources,
        neverReady,
        endedInCrashLoop);
  }

  public String name() {
    return meta.name();
  }

  public String revision() {
    return resizing() ? RESIZING : meta.labels().getOrDefault(REVISION_LABEL, "");
  }

  /** The annotation names the pod's UID, so that a copy in a template means nothing. */
  public boolean resizing() {
    return meta.annotation(Keys.RESIZING).filter(note -> note.contains(meta.uid())).isPresent();
  }

  /** When it got the template that it has: at its creation, or by a resize in place. */
  public Instant hasTemplateSince() {
    try {
      return meta.annotation(Keys.RESIZED)
          .map(Instant::parse)
          .filter(meta.created()::isBefore)
          .orElse(meta.created());
    } catch (DateTimeParseException e) {
      return meta.created();
    }
  }

  /** Whether it is made from the ControllerRevision or ReplicaSet of that name. */
  public boolean isOf(String revision) {
    return revision().equals(revision)
        || meta.controller()
            .filter(owner -> owner.kind().equals("ReplicaSet") && owner.name().equals(revision))
            .isPresent();
  }

  /** Neither terminating nor ended, so that nothing is to come in its place. */
  public boolean stays() {
    return !meta.deleting() && !over;
  }

  /** Without what was changed since, as by a resize in place. */
  public Footprint footprintAsCreatedFrom(Footprint template) {
    return meta.generation() <= 1 ? footprint : template.asSuccessorOf(footprint, template);
  }

  /** Kubernetes has given it up with its node, and no kubelet will report its end. */
  public boolean lostWithNode() {
    return meta.deleting() && over && !stopped;
  }

  /** Of a pod that is deleted and has stopped. */
  public Instant stoppedAt() {
    return Collections.max(
        List.of(meta.deletion().orElse(Instant.EPOCH), lastExit.orElse(Instant.EPOCH)));
  }

  public boolean failing() {
    return !ready && !meta.deleting() && fault.isPresent();
  }

  public boolean visiblyBroken() {
    return fault.filter(Fault::current).isPresent();
  }

  /** Unlike {@link #visiblyBroken}, this holds between the crashes of a crash loop too. */
  public boolean fails() {
    return failing() && (faulted || visiblyBroken());
  }

  public boolean unreadyFor(Duration time, Instant now) {
    return !ready && !now.isBefore(since.plus(time));
  }

  public boolean available(Duration minReady, Instant now) {
    return ready && !meta.deleting() && (minReady.isZero() || since.plus(minReady).isBefore(now));
  }

  /** Why it is not Ready, to follow its name in a sentence. */
  public String trouble() {
    return fault.map(Fault::description).orElse(waitsFor);
  }
}
