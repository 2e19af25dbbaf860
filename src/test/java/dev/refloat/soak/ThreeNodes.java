package dev.refloat.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.cluster.StandInNode;
import dev.refloat.cluster.Yaml;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.model.Fields;
import dev.refloat.model.Mirror;
import dev.refloat.model.World;
import dev.refloat.workload.Pod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The nodes of the tenants, in two zones. They are lost and drained, and come back. */
final class ThreeNodes {
  static final String LABEL = "pool: tenants";

  private static final Duration LOSS = Duration.ofSeconds(12);

  /** As with kubectl drain --timeout. */
  private static final Duration LONGEST_DRAIN = Duration.ofSeconds(25);

  private final LocalCluster local;
  private final Tenants tenants;
  private final Tally tally;
  private final Random dice;

  ThreeNodes(LocalCluster local, Tenants tenants, long seed, Tally tally) {
    this.local = local;
    this.tenants = tenants;
    this.tally = tally;
    this.dice = new Random(seed);
    for (String node : World.THREE_NODES) {
      StandInNode.setNode(local.cluster(), node, true);
      patch(node, "metadata: {labels: {%s, zone: %.1s}}".formatted(LABEL, node));
    }
  }

  static boolean isReady(JsonNode node) {
    return Pod.condition(node, "Ready").path("status").asText().equals("True");
  }

  void loseOne() {
    String node = any();
    SoakedSet.persist(() -> local.node().silence(node));
    Await.sleep(LOSS);
    SoakedSet.persist(() -> local.node().revive(node));
  }

  void drainOne() {
    String node = any();
    patch(node, "spec: {unschedulable: true}");
    List<JsonNode> left = new ArrayList<>();
    tenants.all.forEach(
        tenant ->
            tenant.pods().stream()
                .filter(pod -> pod.at("/spec/nodeName").asText().equals(node))
                .forEach(left::add));
    Await.within(
        LONGEST_DRAIN,
        () -> {
          left.removeIf(this::evict);
          Await.sleep(Duration.ofSeconds(1));
          return left.isEmpty();
        });
    patch(node, "spec: {unschedulable: false}");
  }

  /** Returns whether it is gone. */
  private boolean evict(JsonNode pod) {
    Meta meta = Meta.of(pod);
    Mirror mirror = tenants.ownerOf(meta.namespace(), meta.name()).orElseThrow().mirror;
    mirror.willEnd(Fields.uid(pod), Mirror.Ender.USER);
    try {
      local.cluster().api().send(Request.evict(meta));
      tally.count(Tally.Section.WORK, "evictions by a drain", meta.namespace() + "/" + meta.name());
      return true;
    } catch (ApiException refused) {
      if (refused.code() != ApiException.NO_ANSWER) {
        mirror.stays(Fields.uid(pod));
        tally.add(Tally.Section.WORK, Map.of("refused evictions", 1));
      }
      return refused.code() == 404 || refused.code() == 409;
    }
  }

  private String any() {
    return World.THREE_NODES.get(dice.nextInt(World.THREE_NODES.size()));
  }

  private void patch(String node, String yaml) {
    SoakedSet.persist(
        () ->
            local
                .cluster()
                .api()
                .send(Request.mergePatch(ApiType.NODE.at("", node), Yaml.parse(yaml))));
  }
}
