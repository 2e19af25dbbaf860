package dev.refloat.operator.execute;

import dev.refloat.api.Probe;
import dev.refloat.api.Verdict;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.operator.Subject;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * The calls that are under way. No worker waits for one, so a slow pod delays no other workload.
 */
public final class Calls {
  /** For one call. */
  private static final int AT_ONCE = 8;

  /** An answer that no pass has fetched by then says too little of the present. */
  private static final Duration KEPT = Duration.ofSeconds(20);

  /** Asks one pod or Prometheus. */
  public interface Prober {
    /** The target is a URL or a query. The future must end, and not by failing. */
    CompletableFuture<Verdict> ask(Probe probe, String target, String namespace);
  }

  private record Key(Subject workload, String task) {}

  private record Open(Action.Call call, CompletableFuture<Map<String, Verdict>> verdicts) {}

  private final Prober prober;
  private final Map<Key, Open> open = new ConcurrentHashMap<>();

  public Calls(Prober prober) {
    this.prober = prober;
  }

  /**
   * Starts the call unless it is under way, and gives each answer once. One workload must not call
   * from two threads.
   */
  public Answer.Verdicts answer(Subject workload, Action.Call call, Runnable whenAnswered) {
    Key key = new Key(workload, call.task());
    Open known = open.get(key);
    if (known == null || !known.call().equals(call)) {
      if (known != null) {
        known.verdicts().cancel(false);
      }
      Open started = start(call, workload.namespace());
      open.put(key, started);
      var unused =
          started
              .verdicts()
              .thenRun(whenAnswered)
              .thenRunAsync(
                  () -> open.remove(key, started),
                  CompletableFuture.delayedExecutor(
                      KEPT.toSeconds(), TimeUnit.SECONDS, Runnable::run));
      known = started;
    }
    if (!known.verdicts().isDone()) {
      return Answer.Verdicts.PENDING;
    }
    open.remove(key);
    return new Answer.Verdicts(known.verdicts().join());
  }

  private Open start(Action.Call call, String namespace) {
    CompletableFuture<Map<String, Verdict>> all = new CompletableFuture<>();
    Map<String, Verdict> verdicts = new ConcurrentHashMap<>();
    CompletableFuture<?>[] lanes = new CompletableFuture<?>[AT_ONCE];
    Arrays.fill(lanes, CompletableFuture.completedFuture(true));
    int next = 0;
    for (Map.Entry<String, String> target : call.targets().entrySet()) {
      int lane = next++ % AT_ONCE;
      lanes[lane] =
          lanes[lane].thenCompose(
              any ->
                  all.isCancelled()
                      ? CompletableFuture.<Void>failedFuture(new CancellationException())
                      : prober
                          .ask(call.probe(), target.getValue(), namespace)
                          .thenAccept(verdict -> verdicts.put(target.getKey(), verdict)));
    }
    var unused = CompletableFuture.allOf(lanes).thenRun(() -> all.complete(Map.copyOf(verdicts)));
    return new Open(call, all);
  }
}
