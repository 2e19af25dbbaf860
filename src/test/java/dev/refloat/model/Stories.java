package dev.refloat.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/**
 * Plays a property's stories on all cores. If one fails, the property is run again one story at a
 * time, so that jqwik can shorten it. Each story tells what happened in it, and what is told of
 * must happen in a good share of them.
 */
public final class Stories implements AroundPropertyHook {
  private static final List<CompletableFuture<List<Outcome>>> PLAYED = new ArrayList<>();
  private static volatile Optional<ExecutorService> cores = Optional.empty();

  /** It must happen in more than that percentage of the stories. */
  public record Outcome(String what, boolean happened, int percentage) {}

  public static void play(Supplier<List<Outcome>> story) {
    PLAYED.add(
        cores
            .map(pool -> CompletableFuture.supplyAsync(story, pool))
            .orElseGet(() -> CompletableFuture.completedFuture(story.get())));
  }

  @Override
  public PropertyExecutionResult aroundProperty(
      PropertyLifecycleContext context, PropertyExecutor property) throws Throwable {
    PLAYED.clear();
    // A long run counts its edits by thread, and would hold all its stories in memory.
    PropertyExecutionResult result =
        LongRun.isAskedFor() ? property.execute() : onAllCores(property);
    if (result.status() == PropertyExecutionResult.Status.SUCCESSFUL) {
      requireShares(PLAYED.stream().flatMap(story -> story.join().stream()).toList());
    }
    return result;
  }

  private static PropertyExecutionResult onAllCores(PropertyExecutor property) throws Throwable {
    ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    cores = Optional.of(pool);
    try {
      PropertyExecutionResult result = property.execute();
      PLAYED.forEach(CompletableFuture::join);
      return result;
    } catch (CompletionException failed) {
      pool.shutdownNow();
      cores = Optional.empty();
      PropertyExecutionResult again = property.execute();
      return again.status() == PropertyExecutionResult.Status.SUCCESSFUL
          ? again.mapToFailed(failed.getCause())
          : again;
    } finally {
      pool.shutdownNow();
      cores = Optional.empty();
    }
  }

  private static void requireShares(List<Outcome> outcomes) {
    assertThat(outcomes).isNotEmpty();
    outcomes.stream()
        .collect(Collectors.groupingBy(Outcome::what))
        .forEach(
            (what, all) ->
                assertThat(100.0 * all.stream().filter(Outcome::happened).count() / all.size())
                    .as("the percentage of stories with %s", what)
                    .isGreaterThan(all.get(0).percentage()));
  }
}
