package dev.refloat.recipes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Stage;
import dev.refloat.json.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/**
 * A pod beside a recipe that writes numbers all the time, and asks its servers about themselves.
 */
record Client(Stage stage, String recipe) {
  private static final Duration PAUSE = Duration.ofMillis(200);

  /**
   * It stays with a server while that takes writes, and takes those as acknowledged. A write fails
   * if no server does.
   */
  private static final String WRITER =
      """
      cd /tmp; N=0; last=
      while :; do
        N=$((N + 1)); result=failed
        for HOST in $last $0-0.$0 $0-1.$0 $0-2.$0; do
          if (%s) >/dev/null 2>&1; then result=acknowledged; last=$HOST; break; fi
        done
        echo $N >>$result; date +%%s%%3N >>$result-at; sleep %s
      done
      """;

  private String command(String name) {
    return Yaml.read(Path.of("src/test/resources/recipes/clients.yaml"))
        .path(recipe)
        .path(name)
        .asText();
  }

  /** With the recipe's scripts, for its handover. */
  void start(JsonNode podSpec) {
    ObjectNode pod =
        Yaml.parse(
            """
            apiVersion: v1
            kind: Pod
            metadata: {name: client, labels: {drain: never}}
            spec:
              terminationGracePeriodSeconds: 1
              activeDeadlineSeconds: 1800
              containers:
                - name: client
                  env: [{name: PGUSER, value: postgres}, {name: PGPASSWORD, value: change-me}, {name: PGCONNECT_TIMEOUT, value: "2"}]
            """);
    ObjectNode container =
        pod.withObject("/spec/containers/0")
            .put("image", podSpec.at("/containers/0/image").asText());
    container
        .putArray("command")
        .add("sh")
        .add("-c")
        .add(WRITER.formatted(command("write"), PAUSE.toMillis() / 1000.0))
        .add(recipe);
    Json.assign(pod.withObjectProperty("spec"), "volumes", podSpec.path("volumes"));
    container
        .putArray("volumeMounts")
        .addAll(Json.items(podSpec.at("/containers/0/volumeMounts")).stream().skip(1).toList());
    stage.apply(pod.toString());
    Await.until(
        "a leader", () -> leader().filter(name -> on(name, "prepare").succeeded()).isPresent());
  }

  Command.Result exec(List<String> command) {
    return stage.kubectl("exec", "client", "--").and(command.toArray(String[]::new)).run();
  }

  private Command.Result on(String pod, String name) {
    return exec(
        List.of("env", "HOST=" + pod + "." + recipe, "timeout", "20", "sh", "-c", command(name)));
  }

  /** Empty unless there is just one. */
  Optional<String> leader() {
    List<String> leaders =
        IntStream.range(0, 3).mapToObj(index -> recipe + "-" + index).filter(this::leads).toList();
    return leaders.stream().findFirst().filter(any -> leaders.size() == 1);
  }

  boolean leads(String pod) {
    return on(pod, "leads").succeeded();
  }

  List<String> members() {
    return ofLeader("members").lines().map(String::strip).sorted().toList();
  }

  /** The program's own count of elections or promotions. */
  int epoch() {
    return Integer.parseInt(ofLeader("epoch").strip());
  }

  Set<String> stored() {
    return Set.copyOf(ofLeader("read").lines().toList());
  }

  /** The numbers whose write was acknowledged, or failed. */
  List<String> numbers(String result) {
    return exec(List.of("sh", "-c", "touch /tmp/$0; cat /tmp/$0", result))
        .orThrow()
        .lines()
        .toList();
  }

  /**
   * The longest time from one acknowledged write to the next, less the pause between two writes.
   * The first so many do not count.
   */
  Duration longestWait(int skipped) {
    List<Long> times =
        numbers("acknowledged-at").stream()
            .skip(Math.max(0, skipped - 1))
            .map(Long::valueOf)
            .toList();
    return Duration.ofMillis(
            IntStream.range(1, times.size())
                .mapToLong(next -> times.get(next) - times.get(next - 1))
                .max()
                .orElseThrow())
        .minus(PAUSE);
  }

  private String ofLeader(String name) {
    AtomicReference<String> leader = new AtomicReference<>();
    Await.until("a leader", () -> leader.updateAndGet(last -> leader().orElse(null)) != null);
    return on(leader.get(), name).orThrow();
  }
}
