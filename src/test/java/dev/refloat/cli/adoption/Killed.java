package dev.refloat.cli.adoption;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.cli.adoption.live.AdoptionRunner;
import dev.refloat.cluster.Await;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.Api;
import dev.refloat.kube.Request;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** A move of the StatefulSet db that ends right after one of its writes. */
final class Killed {
  private Killed() {}

  /** Returns that write. */
  static Request after(int writes, Stage stage, Route route) {
    AtomicReference<Request> last = new AtomicReference<>();
    AtomicInteger writesLeft = new AtomicInteger(writes);
    AtomicInteger pausesLeft = new AtomicInteger(600);
    Api dying =
        request -> {
          JsonNode answer = stage.cluster().api().send(request);
          boolean write = !request.method().equals("GET") && !request.query().containsKey("dryRun");
          if (write && writesLeft.decrementAndGet() == 0) {
            last.set(request);
            throw new CancellationException();
          }
          return answer;
        };
    AdoptionRunner mover =
        new AdoptionRunner(
            dying, new AdoptionState.Subject(Kind.STATEFUL_SET, stage.namespace(), "db"), route);
    assertThatThrownBy(
            () ->
                mover.run(
                    () -> {
                      Await.sleep(Duration.ofMillis(200));
                      return pausesLeft.decrementAndGet() > 0;
                    }))
        .isInstanceOf(CancellationException.class);
    return last.get();
  }
}
