package dev.refloat.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.refloat.api.Kind;
import dev.refloat.cluster.Await;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DispatcherTest {
  private static final Subject DB = new Subject(Kind.STATEFUL_SET, "test", "db");

  @Test
  void aPassThatNeverEndsFailsTheProbeAndNoSecondOneStarts() {
    CompletableFuture<Optional<Duration>> end = new CompletableFuture<>();
    try (Dispatcher dispatcher = new Dispatcher(subject -> end.join())) {
      dispatcher.lead();
      dispatcher.wake(DB);

      Await.until("the probe to fail", () -> dispatcher.problem(Duration.ZERO).isPresent());
      assertThat(dispatcher.problem(Duration.ZERO).orElseThrow()).contains("test/db");
      assertThat(dispatcher.problem(Duration.ofHours(1))).isEmpty();
      assertThat(dispatcher.run(DB)).contains(Pass.AFTER_CONFLICT);

      end.complete(Optional.empty());
      Await.until("the probe to pass", () -> dispatcher.problem(Duration.ZERO).isEmpty());
    }
  }

  @Test
  void anErrorInAPassBecomesAnExceptionThatTheSdkRetries() {
    try (Dispatcher dispatcher =
        new Dispatcher(
            subject -> {
              throw new NoClassDefFoundError("on purpose");
            })) {
      assertThatThrownBy(() -> dispatcher.run(DB))
          .isInstanceOf(RuntimeException.class)
          .hasCauseInstanceOf(NoClassDefFoundError.class);
    }
  }
}
