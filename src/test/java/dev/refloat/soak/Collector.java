package dev.refloat.soak;

import dev.refloat.cluster.Await;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.soak.watcher.Watcher;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * Kubernetes' garbage collector, behind a proxy that can make it hear of pods late. Left to chance,
 * it loses the race with an orphaning delete too seldom for a soak to show anything.
 */
final class Collector implements AutoCloseable {
  private static final Duration LONGEST_LAG = Duration.ofSeconds(45);

  private final Watcher watcher;
  private final FaultyProxy proxy;
  private final Daemon process;

  Collector(LocalCluster local, Watcher watcher) throws IOException {
    String token = Yaml.read(local.cluster().kubeconfig()).at("/users/0/user/token").asText();
    this.watcher = watcher;
    this.proxy = new FaultyProxy(local, token, request -> Optional.empty(), (request, code) -> {});
    this.process = local.detachGarbageCollector(proxy.writeKubeconfig(local.file("collector")));
  }

  /** Until a set is recreated twice: the collector then never knew whose its pods were between. */
  void lag() {
    Map<String, Integer> before = watcher.childrenCreated();
    proxy.holdPodWatch(true);
    try {
      Await.within(
          LONGEST_LAG,
          () ->
              watcher.childrenCreated().entrySet().stream()
                  .filter(now -> now.getKey().startsWith(Script.SET_PREFIX))
                  .anyMatch(now -> now.getValue() >= before.get(now.getKey()) + 2));
    } finally {
      proxy.holdPodWatch(false);
    }
  }

  @Override
  public void close() throws IOException {
    process.close();
    proxy.close();
  }
}
