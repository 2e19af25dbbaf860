package dev.refloat.soak;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs the tasks of one lane in order, and the lanes side by side. For one thread to use. */
final class Lanes implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<Object, CompletableFuture<Void>> lastTasks = new HashMap<>();

  void add(Object lane, Runnable task) {
    lastTasks.put(
        lane,
        lastTasks
            .getOrDefault(lane, CompletableFuture.completedFuture(null))
            .thenRunAsync(task, threads));
  }

  long busy() {
    return lastTasks.values().stream().filter(task -> !task.isDone()).count();
  }

  /** Throws what a task threw. */
  void finish() {
    lastTasks.values().forEach(CompletableFuture::join);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
