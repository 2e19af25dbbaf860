package dev.refloat.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Await;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.Request;
import dev.refloat.operator.Pass;
import dev.refloat.operator.execute.Calls;
import dev.refloat.operator.report.Metrics;
import dev.refloat.operator.watch.Cache;
import dev.refloat.task.http.HttpProbes;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * An operator in this JVM that is killed after each of its writes, so that nothing of one pass but
 * that write reaches the next. It has the test's own rights.
 */
public final class Mortal {
  private final Stage stage;
  private final String name;
  private final String image;
  private final Metrics metrics = new Metrics();
  private String write = "";

  /** An answer comes in a later pass, and is lost with the operator that asked. */
  private Calls calls = newCalls();

  public Mortal(Stage stage, String name, String image) {
    this.stage = stage;
    this.name = name;
    this.image = image;
  }

  /**
   * Passes until the condition holds of the last write, which is empty after a pass that made none.
   */
  public void runUntil(Supplier<String> what, Predicate<String> done) {
    long end = System.nanoTime() + Duration.ofMinutes(5).toNanos();
    do {
      assertThat(System.nanoTime() - end).as(what).isNegative();
      pass();
      if (write.isEmpty()) {
        Await.sleep(Duration.ofMillis(700));
      }
    } while (!done.test(write));
  }

  /** Returns its write; empty if it made none. */
  public String pass() {
    if (!write.isEmpty()) {
      calls = newCalls();
    }
    write = "";
    try {
      new Pass(this::send, Instant::now, metrics, calls, image, Cache.none(), Pass.Scheduling.ALONE)
          .run(Kind.STATEFUL_SET, stage.namespace(), name);
    } catch (ApiException killed) {
      assertThat(killed.outdated() || !write.isEmpty()).as(killed.words()).isTrue();
    }
    return write;
  }

  private JsonNode send(Request request) {
    if (!write.isEmpty()) {
      throw new ApiException(ApiException.NO_ANSWER, "", "killed");
    }
    JsonNode answer = stage.cluster().api().send(request);
    if (!request.method().equals("GET")
        && !request.query().containsKey("dryRun")
        && !request.path().matches(".*/(status|events)")) {
      write = request.method() + " " + request.path() + " " + request.body();
    }
    return answer;
  }

  private static Calls newCalls() {
    return new Calls(new HttpProbes(Optional.empty())::ask);
  }
}
