package dev.refloat.operator.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Meta;
import dev.refloat.api.State;
import dev.refloat.cluster.Command;
import dev.refloat.json.Json;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class WorkloadSeriesTest {
  @Test
  void micrometersMetersTakeTenTimesTheHeap() {
    String output =
        Command.of(Path.of(System.getProperty("java.home"), "bin", "java").toString())
            .and(
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UseTLAB",
                "-XX:MarkSweepDeadRatio=0")
            .and("-cp", System.getProperty("java.class.path"), Weighing.class.getName())
            .run()
            .orThrow();
    JsonNode bytes = Json.parse(output.substring(output.lastIndexOf('{')));

    assertThat(bytes.path("meters").asLong()).isGreaterThan(10 * bytes.path("numbers").asLong());
  }

  /** Prints the bytes for each workload. It has a JVM of its own, whose heap no other test uses. */
  public static final class Weighing {
    private static final int WORKLOADS = 2000;
    private static final String KIND = "ManagedStatefulSet";
    private static final PrometheusMeterRegistry REGISTRY =
        new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    private Weighing() {}

    public static void main(String[] args) {
      WorkloadSeries series = new WorkloadSeries(REGISTRY.getPrometheusRegistry());
      long numbers = weigh(name -> addNumbers(series, name));
      long meters = weigh(Weighing::addMeters);
      System.out.println(Json.object().put("numbers", numbers).put("meters", meters));
    }

    private static void addNumbers(WorkloadSeries series, String name) {
      Meta workload = Meta.of(Json.object().set("metadata", Json.object().put("name", name)));
      series.add(KIND, workload, Optional.of(State.Ready), false, Optional.empty(), List.of());
    }

    private static void addMeters(String name) {
      Tags tags = Tags.of("kind", KIND, "namespace", "", "name", name);
      for (State state : State.values()) {
        REGISTRY.gauge("state", tags.and("state", state.name()), state, any -> 1);
      }
      for (String counter : List.of("failures", "recoveries", "recreates", "holds", "rollbacks")) {
        REGISTRY.counter(counter, tags).increment();
      }
    }

    private static long weigh(Consumer<String> add) {
      // The first call loads classes, which must not count.
      add.accept("first");
      long before = heapInUse();
      for (int index = 0; index < WORKLOADS; index++) {
        add.accept("db" + index);
      }
      return (heapInUse() - before) / WORKLOADS;
    }

    private static long heapInUse() {
      System.gc();
      return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
  }
}
