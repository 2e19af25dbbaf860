package dev.refloat.operator.execute;

import dev.refloat.api.Probe;
import dev.refloat.api.Verdict;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;

/**
 * The calls that are under way. No worker waits for one, so a slow pod delays no other workload.
 */
public final class Calls {
  /** For one call. */
  private static final int AT_ONCE = 8;

  /** An answer that no pass has fetched by then says too little of the present. */
  private static final Duration KEPT = Duration.ofSeconds(20);

  private record Key(Object workload, String task) {}

  private record Open(Action.Call call, CompletableFuture<Map<String, Verdict>> verdicts) {}

  private final BiFunction<Probe, String, CompletableFuture<Verdict>> ask;
  private final Map<Key, Open> open = new ConcurrentHashMap<>();

  /**
   * The function is given a probe and its URL or query. Its future must end, and not by failing.
   */
  public Calls(BiFunction<Probe, String, CompletableFuture<Verdict>> ask) {
    this.ask = ask;
  }

  /**
   * Starts the call unless it is under way, and gives each answer once. One workload must not call
   * from two threads.
   */
  public Answer.Verdicts answer(Object workload, Action.Call call, Runnable whenAnswered) {
    Key key = new Key(workload, call.task());
    Open known = open.get(key);
    if (known == null || !known.call().equals(call)) {
      if (known != null) {
        known.verdicts().cancel(false);
      }
      Open started = start(call);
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

  private Open start(Action.Call call) {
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
                      : ask.apply(call.probe(), target.getValue())
                          .thenAccept(verdict -> verdicts.put(target.getKey(), verdict)));
    }
    var unused = CompletableFuture.allOf(lanes).thenRun(() -> all.complete(Map.copyOf(verdicts)));
    return new Open(call, all);
  }
}
