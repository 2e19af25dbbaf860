package dev.refloat.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import dev.refloat.cluster.Await;
import dev.refloat.operator.Subject;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PassQueueTest {
  private final List<String> ran = new CopyOnWriteArrayList<>();

  @Test
  void aWorkloadInTroubleGoesFirstAndANewOneLast() {
    PassQueue queue = new PassQueue(1);
    CompletableFuture<Void> go = new CompletableFuture<>();
    queue.execute(go::join);
    submit(queue, "new", Priority.of("", false, false));
    submit(queue, "edited", Priority.of("RolledOut", false, true));
    submit(queue, "rolling", Priority.of("ReplacingPods", true, true));
    submit(queue, "stuck", Priority.of("PodNotReady", true, false));
    assertThat(queue.busy()).isTrue();

    go.complete(null);

    Await.until("all to run", () -> ran.size() == 4);
    assertThat(ran).containsExactly("stuck", "edited", "rolling", "new");
    queue.shutdown();
  }

  @Test
  void afterAComplaintOfTheServerFewerPassesRunAtOnceUntilManyHaveEnded() {
    PassQueue queue = new PassQueue(3);

    queue.slowDown(Duration.ZERO);
    assertThat(queue.getMaximumPoolSize()).isEqualTo(1);

    IntStream.range(0, 200).forEach(pass -> submit(queue, "any", Priority.USUAL));
    Await.until("all threads to be back", () -> queue.getMaximumPoolSize() == 3);
    queue.shutdown();
  }

  @Test
  void aPassOverWhatHasNoResourceIsTriedAgainUntilItEnds() {
    Subject db = new Subject(Kind.STATEFUL_SET, "test", "db");
    try (UnownedPasses passes =
        new UnownedPasses(
            subject -> {
              ran.add(subject.name());
              if (ran.size() == 1) {
                throw new IllegalStateException("on purpose");
              }
              return Optional.of(Duration.ZERO).filter(again -> ran.size() == 2);
            })) {
      passes.wake(db);

      Await.until("a retry, and the pass that it asks for", () -> ran.size() == 3);
    }
    assertThat(ran).hasSize(3);
  }

  private void submit(PassQueue queue, String name, Priority priority) {
    PassQueue.announce(priority);
    queue.execute(() -> ran.add(name));
  }
}
