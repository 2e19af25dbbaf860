package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Cluster;
import dev.refloat.json.Json;
import dev.refloat.kube.Request;
import dev.refloat.model.Mirror.Change;
import dev.refloat.model.Mirror.Ender;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Calls the judges of a StatefulSet for a real write, as the model's own parts do for theirs. */
final class MirroredSet implements Mirror.Judges {
  private final Mirror mirror;
  private final World world;
  private final SafetyRules rules;
  private final ReleaseJudge releases;
  private final Optional<SnapshotJudge> snapshots;
  private final Optional<ConfigJudge> config;

  /** The real controller works from a cache, so it may act on any of these. The latest is last. */
  private final List<JsonNode> specsInPlay = new ArrayList<>();

  MirroredSet(Mirror mirror) {
    this.mirror = mirror;
    this.world = mirror.world;
    JsonNode spec = mirror.resource().path("spec");
    rules = new SafetyRules(world.store, world.endings, world.watches);
    releases = new ReleaseJudge(world, spec.path("rollout").has("membership"));
    snapshots =
        spec.path("storage").has("snapshots")
            ? Optional.of(new SnapshotJudge(world))
            : Optional.empty();
    config =
        spec.path("rollout").has("configMaps")
            ? Optional.of(new ConfigJudge(world.store, Kind.STATEFUL_SET))
            : Optional.empty();
    // Nothing tells how far a real operator's watches are.
    world.endings.returning.operatorHasHeardAll = () -> false;
    specsInPlay.add(world.set());
  }

  @Override
  public Optional<String> approve() {
    return releases.noteApproval();
  }

  @Override
  public void before(Change change) {
    rules.seeSet();
    if (change.endsPod()) {
      ends(change.before(), change.raced());
    } else if (change.isOfOwnPod()
        && Fields.healthy(change.before())
        && Fields.healthy(change.after())) {
      judgeGrant(change);
    }
  }

  @Override
  public void after(Change change) {
    Optional<ObjectNode> set = world.store.get(Store.SET, "db");
    set.filter(live -> !Fields.annotated(live, "interim")).ifPresent(world.endings.returning::see);
    if (change.isOf("StatefulSet")) {
      set.ifPresent(live -> follow(live, change));
    }
    if (change.isOfOwnPod() && change.before().isMissingNode() && set.isPresent()) {
      mirror.judge(
          "the template of a pod that is created",
          false,
          () -> world.endings.returns(change.after(), set.get()));
    }
    if (change.isOf("VolumeSnapshot")
        && change.differsAt("/status/creationTime")
        && !change.after().isMissingNode()) {
      // The disks judge its data.
      mirror.judge(
          "the cut of a snapshot", false, () -> world.snapshots.atCut.accept(change.after(), ""));
    }
    if (change.saysReady()) {
      rules.seeSet();
      mirror.judge("Ready", change.raced(), rules::checkReady);
    }
    if (!mirror.judge(
            "resizes and snapshots, at each write",
            change.raced() && change.differsAt("/spec"),
            world.afterWrite)
        && change.isOfOwnPod()) {
      excuse(Fields.name(change.object()));
    }
    config.ifPresent(
        judge ->
            mirror.judge(
                "copies of config, at each write",
                change.raced() && change.saysReady(),
                judge::look));
  }

  private void follow(JsonNode set, Change change) {
    if (!change.differsAt("/metadata/generation")) {
      long observed = set.at("/status/observedGeneration").asLong();
      specsInPlay.removeIf(
          spec ->
              !Fields.uid(spec).equals(Fields.uid(set))
                  || spec.at("/metadata/generation").asLong() < observed);
      return;
    }
    specsInPlay.add(set);
    if (change.raced()) {
      // The operator took those pods to be there.
      IntStream.range(0, Fields.replicas(set))
          .mapToObj(index -> Fields.podAt(index, set))
          .filter(
              name ->
                  world.store.pods().stream()
                      .noneMatch(pod -> Fields.name(pod).equals(name) && !Fields.deleting(pod)))
          .forEach(this::excuse);
    }
  }

  private void ends(JsonNode pod, boolean raced) {
    String name = Fields.name(pod);
    Ender ender = mirror.enderOf(pod);
    boolean scaledAway = specsInPlay.stream().anyMatch(set -> Fields.surplus(pod, set));
    boolean isSurplus =
        world.store.get(Store.SET, "db").filter(set -> Fields.surplus(pod, set)).isPresent();
    if (ender == Ender.USER
        || (scaledAway && !isSurplus)
        || (ender == Ender.CONTROLLER && cameAsItsSetWent(pod))) {
      mirror.judge("a lost pod", false, () -> releases.lose(name));
      if (specsInPlay.size() > 1) {
        excuse(name);
      }
    } else if (isSurplus || ender == Ender.CONTROLLER) {
      mirror.judge(
          "a pod that Kubernetes takes",
          false,
          () -> {
            assertThat(world.inGap()).as("%s goes while there is no StatefulSet", name).isFalse();
            world.endings.byController(pod);
          });
    } else if (Fields.started(pod)
        && !mirror.judge("a pod that Refloat takes", raced, () -> takenByOperator(pod, ender))) {
      excuse(name);
    } else if (!Fields.started(pod)) {
      excuse(name);
    }
  }

  /**
   * The collector takes a pod that the old set of a recreate made in its last instant. It is no
   * loss, as in {@link GarbageCollector}: only a stand-in is Ready so soon.
   */
  private boolean cameAsItsSetWent(JsonNode pod) {
    return world.inGap()
        && Fields.owners(pod).size() == 1
        && Instant.parse(pod.at("/metadata/creationTimestamp").asText())
            .plusSeconds(5)
            .isAfter(world.store.now);
  }

  private void takenByOperator(JsonNode pod, Ender ender) {
    rules.checkPodEnd(pod, ender == Ender.EVICTION_BY_OPERATOR);
    world.evictor.before(Request.create(Cluster.path(pod) + "/eviction", Json.object()));
    judgeGroup(pod);
  }

  private void judgeGrant(Change change) {
    JsonNode note = change.after().at("/metadata/annotations").path(Keys.DRAIN_ANSWER);
    JsonNode answer = Json.parseIfValid(note.asText());
    if (note.equals(change.before().at("/metadata/annotations").path(Keys.DRAIN_ANSWER))
        || !answer.path("rule").asText("none").isEmpty()) {
      return;
    }
    // A grant runs from the operator's decision, which is before the write.
    world.store.now = Instant.parse(answer.path("at").asText());
    mirror.judge(
        "a grant to a drain",
        change.raced(),
        () -> {
          world.evictor.before(Request.mergePatch(Cluster.path(change.after()), change.after()));
          judgeGroup(change.before());
        });
  }

  private void judgeGroup(JsonNode pod) {
    mirror
        .partner
        .filter(any -> Fields.healthy(pod))
        .ifPresent(
            other ->
                assertThat(GroupJudge.podsDown(other.world.store, "db"))
                    .as("pods of the other set that were down when %s went", Fields.name(pod))
                    .isEmpty());
  }

  private void excuse(String pod) {
    releases.excuse(pod);
    snapshots.ifPresent(judge -> judge.excuse(pod));
  }
}
