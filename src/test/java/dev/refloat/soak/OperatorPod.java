package dev.refloat.soak;

import dev.refloat.cluster.Await;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.fixture.Http;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * One copy of the built jar, kept as a kubelet keeps the chart's pod: started again under the same
 * identity when it ends, and ended when /healthz fails three times in a row.
 */
final class OperatorPod implements AutoCloseable {
  private static final int FAILURE_THRESHOLD = 3;
  private static final Duration GRACE_PERIOD = Duration.ofSeconds(10);

  private final ScheduledExecutorService kubelet = Executors.newSingleThreadScheduledExecutor();
  private final String identity;
  private final Path kubeconfig;
  private final List<String> flags;
  private final Path logs;
  private final FaultyProxy proxy;
  private final Tally tally;
  private Daemon process;
  private int port;
  private int failures;
  private boolean frozen;
  private volatile boolean started;
  private volatile int lives;

  OperatorPod(
      String identity,
      Path kubeconfig,
      List<String> flags,
      FaultyProxy proxy,
      Path logs,
      Tally tally) {
    this.identity = identity;
    this.kubeconfig = kubeconfig;
    this.flags = flags;
    this.proxy = proxy;
    this.logs = logs;
    this.tally = tally;
    start();
    var unused = kubelet.scheduleWithFixedDelay(this::tend, 1, 1, TimeUnit.SECONDS);
  }

  private synchronized void start() {
    try {
      port = LocalCluster.freePorts(1).get(0);
      process =
          new Daemon(
              Cluster.jar("run", "--leader-elect", "--identity=" + identity, "--watch-seconds=4")
                  .and("--lease-namespace=" + Soak.NAMESPACE, "--copy-image=rsync")
                  .and("--http-host=127.0.0.1", "--http-port=" + port)
                  .and(flags.toArray(String[]::new))
                  .with("JAVA_TOOL_OPTIONS", "-XX:+UseSerialGC -Xmx256m")
                  .with("KUBECONFIG", kubeconfig),
              logs.resolve("%s-%03d.log".formatted(identity, lives)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    failures = 0;
  }

  private synchronized void tend() {
    if (frozen) {
      return;
    }
    if (!process.running()) {
      restart("ended");
    } else if (!started) {
      started = passes("/readyz");
    } else {
      failures = passes("/healthz") ? 0 : failures + 1;
      if (failures == FAILURE_THRESHOLD) {
        process.signal("TERM");
        Await.within(GRACE_PERIOD, () -> !process.running());
        restart("failed its liveness probe");
      }
    }
  }

  private boolean passes(String probe) {
    return Http.get(port, probe).startsWith("200 ");
  }

  private synchronized void restart(String why) {
    started = false;
    process.close();
    lives++;
    tally.count(Tally.Section.OPERATOR_RESTARTS, why, identity);
    start();
  }

  synchronized void kill() {
    process.signal("KILL");
  }

  /** With its kubelet, as when the whole machine is paused. */
  synchronized void freeze() {
    frozen = true;
    process.signal("STOP");
  }

  synchronized void resume() {
    process.signal("CONT");
    frozen = false;
  }

  String identity() {
    return identity;
  }

  FaultyProxy proxy() {
    return proxy;
  }

  /** Whether this life has passed its startup probe. */
  boolean started() {
    return started;
  }

  int lives() {
    return lives;
  }

  @Override
  public synchronized void close() throws IOException {
    frozen = true;
    kubelet.shutdown();
    process.close();
    proxy.close();
  }
}
