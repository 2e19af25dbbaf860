package dev.refloat.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import dev.refloat.cluster.Await;
import dev.refloat.kube.Api;
import dev.refloat.operator.polling.Lane;
import dev.refloat.operator.report.Metrics;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What the liveness probe learns of the workers. */
class WorkersTest {
  private static final Subject DB = new Subject(Kind.STATEFUL_SET, "test", "db");
  private static final Duration LONG = Duration.ofHours(1);

  @Test
  void aWorkerThatDiesFailsTheProbe() {
    try (Workers workers = new Workers()) {
      workers.start(
          2,
          subject -> {
            throw new AssertionError("this worker ends on purpose");
          });
      assertThat(workers.problem(LONG)).isEmpty();

      workers.add(DB, NextPass.now(Lane.USUAL));

      Await.until("the probe to fail", () -> workers.problem(LONG).isPresent());
      assertThat(workers.problem(LONG)).contains("1 of 2 workers have ended");
    }
  }

  @Test
  void aPassThatNeverEndsFailsTheProbe() {
    CompletableFuture<Optional<NextPass>> end = new CompletableFuture<>();
    try (Workers workers = new Workers()) {
      workers.start(1, subject -> end.join());
      workers.add(DB, NextPass.now(Lane.USUAL));

      Await.until("the probe to fail", () -> workers.problem(Duration.ZERO).isPresent());
      assertThat(workers.problem(Duration.ZERO).orElseThrow()).contains("test/db");
      assertThat(workers.problem(LONG)).isEmpty();

      end.complete(Optional.empty());
      Await.until("the probe to pass", () -> workers.problem(Duration.ZERO).isEmpty());
    }
  }

  @Test
  void anErrorInAPassCostsNoWorkerAndThePassKeepsItsLane() {
    Api broken =
        request -> {
          throw new NoClassDefFoundError("on purpose");
        };
    Metrics metrics = new Metrics();
    CompletableFuture<Optional<NextPass>> next = new CompletableFuture<>();
    try (Workers workers = new Workers()) {
      Dispatcher dispatcher =
          new Dispatcher(
              workers,
              new Pass(broken, Instant::now, metrics),
              new LabelPass(broken, Instant::now, metrics),
              any -> false);
      workers.start(
          1,
          subject -> {
            next.complete(dispatcher.visit(subject));
            return Optional.empty();
          });

      workers.add(DB, NextPass.now(Lane.RESYNC));

      Await.until("the pass to end", next::isDone);
      assertThat(next.join()).map(NextPass::lane).contains(Lane.RESYNC);
    }
  }
}
