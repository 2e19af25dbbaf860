package dev.refloat.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.api.Keys;
import dev.refloat.api.Probe;
import dev.refloat.api.Verdict;
import dev.refloat.fixture.Spec;
import dev.refloat.kube.ApiType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;

/**
 * What the set's pods say when asked, and what becomes of trial and check pods. A pod's IP is its
 * name.
 */
public final class Application {
  /** Every question that was answered, as "task pod". */
  public final List<String> asked = new ArrayList<>();

  /** The UIDs of the pods that have passed a check. */
  public final Set<String> passed = new HashSet<>();

  /** The images with which a trial has passed. */
  public final Set<String> tried = new HashSet<>();

  /** Pods that fail checks whatever their image. */
  public final Set<String> sick = new HashSet<>();

  /** The UIDs of pods that fail checks until they are replaced. */
  final Set<String> failingUntilReplaced = new HashSet<>();

  /** Pods that give no answer. */
  public final Set<String> silent = new HashSet<>();

  public final Set<String> leaders = new TreeSet<>(Set.of("db-2"));
  public final Set<String> unpullable = new HashSet<>(Set.of(Spec.UNPULLABLE));
  public boolean handoverFails;

  /** The pods that the hooks have made members, or that were from the start. */
  public final Set<String> members = new TreeSet<>();

  /** The hooks that fail. */
  public final Set<String> failingHooks = new HashSet<>();

  /** Told of each member that leaves, and of its peer. */
  public BiConsumer<String, String> onLeave = (member, peer) -> {};

  public boolean registryHasAll;
  int answers;

  private final Store store;
  private final List<Runnable> pending = new ArrayList<>();

  Application(Store store) {
    this.store = store;
  }

  static boolean isHelper(JsonNode object) {
    return object.path("metadata").path("labels").has(Keys.HELPER_OF);
  }

  /** The answer comes with the next {@link #run}. */
  CompletableFuture<Verdict> ask(Probe probe, String target, String namespace) {
    CompletableFuture<Verdict> verdict = new CompletableFuture<>();
    String pod = target.replaceFirst(".*\\b((db|[a-d])-[0-9]+).*", "$1");
    pending.add(
        () ->
            verdict.complete(
                silent.contains(pod)
                    ? Verdict.Result.NoAnswer.saying("no answer")
                    : answer(target.endsWith("/leader") ? "leader" : "check", pod)
                        ? Verdict.PASSED
                        : Verdict.Result.Failed.saying("it says no")));
    return verdict;
  }

  public void run() {
    while (!pending.isEmpty()) {
      pending.remove(0).run();
      answers++;
    }
    store.helpers().stream()
        .filter(pod -> !pod.has("status") && new Nodes(store).runs(pod))
        .forEach(this::run);
  }

  boolean answer(String task, String name) {
    asked.add(task + " " + name);
    Optional<ObjectNode> pod = store.get(ApiType.POD, name);
    if (task.equals("leader")) {
      return leaders.contains(name);
    }
    boolean well = pod.filter(this::isWell).isPresent();
    if (well) {
      passed.add(Fields.uid(pod.orElseThrow()));
    }
    return well;
  }

  boolean isWell(JsonNode pod) {
    return !sick.contains(Fields.name(pod))
        && !failingUntilReplaced.contains(Fields.uid(pod))
        && !image(pod).equals(Spec.SICK);
  }

  private void run(ObjectNode helper) {
    String task = taskOf(helper);
    Map<String, String> env = envOf(helper);
    String pod = env.get("REFLOAT_POD");
    ObjectNode ran = helper.deepCopy();
    ran.withObjectProperty("spec").putIfAbsent("nodeName", TextNode.valueOf("some-node"));
    for (JsonNode container : helper.at("/spec/containers")) {
      String image = container.path("image").asText();
      ObjectNode status =
          ran.withArray("/status/containerStatuses")
              .addObject()
              .put("name", container.path("name").asText())
              .put("image", image);
      if (unpullable.contains(image) && !registryHasAll) {
        status.withObject("/state/waiting").put("reason", "ErrImagePull");
      } else if (task.equals("trial")) {
        tried.add(image);
        status.withObject("/state/terminated").put("reason", "StartError").put("exitCode", 128);
      } else if (silent.contains(pod)) {
        status.withObject("/state/running");
      } else {
        boolean well = passes(task, env);
        status
            .withObject("/state/terminated")
            .put("exitCode", well ? 0 : 1)
            .put(
                "message",
                !well && container.has("terminationMessagePolicy") ? "no room for its data\n" : "")
            .put("finishedAt", store.now.toString());
      }
    }
    store.put(ran);
  }

  static String taskOf(JsonNode helper) {
    return helper.at("/metadata/labels").path(Keys.TASK).asText();
  }

  static Map<String, String> envOf(JsonNode helper) {
    Map<String, String> env = new HashMap<>();
    helper
        .at("/spec/containers/0/env")
        .forEach(
            variable -> env.put(variable.path("name").asText(), variable.path("value").asText()));
    return env;
  }

  boolean passes(String task, Map<String, String> env) {
    String pod = env.get("REFLOAT_POD");
    return switch (task) {
      case "handover" -> handOver(pod, env.get("REFLOAT_SUCCESSOR"));
      case "leave", "join" -> hook(task, pod, env.get("REFLOAT_PEER"));
      default -> answer(task, pod);
    };
  }

  private boolean hook(String task, String member, String peer) {
    asked.add(task + " " + member + " at " + peer);
    if (failingHooks.contains(task)) {
      return false;
    }
    if (task.equals("join")) {
      members.add(member);
    } else {
      onLeave.accept(member, peer);
      members.remove(member);
    }
    return true;
  }

  private boolean handOver(String from, String to) {
    asked.add("handover " + from + " to " + to);
    return !handoverFails && leaders.remove(from) && leaders.add(to);
  }

  public static String image(JsonNode pod) {
    return pod.at("/spec/containers/0/image").asText();
  }
}
