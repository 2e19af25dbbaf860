package dev.refloat.operator.report;

import dev.refloat.api.EventReason;
import dev.refloat.api.Meta;
import dev.refloat.api.Notice;
import dev.refloat.api.Reason;
import dev.refloat.api.State;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;

/**
 * The series that each workload has, kept as plain numbers that Prometheus' client reads at a
 * scrape. Micrometer has only a meter for each series, which takes 30 MB of heap or more for 10,000
 * workloads ({@code WorkloadSeriesTest.micrometersMetersTakeTenTimesTheHeap}).
 */
final class WorkloadSeries {
  private record Key(String kind, String namespace, String name) {}

  /** A native set has no state. */
  private record Tally(
      Optional<State> state,
      int recoveries,
      int recreates,
      int holds,
      int rollbacks,
      int checkFailures,
      Optional<Reason> waiting) {
    Tally plus(Tally later) {
      return new Tally(
          later.state,
          recoveries + later.recoveries,
          recreates + later.recreates,
          holds + later.holds,
          rollbacks + later.rollbacks,
          checkFailures + later.checkFailures,
          later.waiting);
    }
  }

  private final Map<Key, Tally> tallies = new ConcurrentHashMap<>();

  WorkloadSeries(PrometheusRegistry registry) {
    GaugeWithCallback.builder()
        .name("refloat_workload_state")
        .help("1 for the state that the workload is in")
        .labelNames("kind", "namespace", "name", "state")
        .callback(
            gauge ->
                tallies.forEach(
                    (key, tally) -> {
                      for (State each : tally.state().isPresent() ? State.values() : new State[0]) {
                        gauge.call(
                            tally.state().get() == each ? 1 : 0,
                            key.kind(),
                            key.namespace(),
                            key.name(),
                            each.name());
                      }
                    }))
        .register(registry);
    GaugeWithCallback.builder()
        .name("refloat_step_waiting")
        .help("1 while the reason is AwaitingApproval, StepPaused or AwaitingGroup")
        .labelNames("kind", "namespace", "name", "reason")
        .callback(
            gauge ->
                tallies.forEach(
                    (key, tally) ->
                        tally
                            .waiting()
                            .ifPresent(
                                reason ->
                                    gauge.call(
                                        1,
                                        key.kind(),
                                        key.namespace(),
                                        key.name(),
                                        reason.name()))))
        .register(registry);
    counter(registry, "check_failures", "Times that a check failed", Tally::checkFailures);
    counter(registry, "recoveries", "Stuck pods that were freed", Tally::recoveries);
    counter(registry, "recreates", "Times that the workload was recreated", Tally::recreates);
    counter(registry, "holds", "Times that the workload became Stalled", Tally::holds);
    counter(registry, "rollbacks", "Times that a change was undone", Tally::rollbacks);
  }

  private void counter(
      PrometheusRegistry registry, String name, String help, ToIntFunction<Tally> count) {
    CounterWithCallback.builder()
        .name("refloat_" + name + "_total")
        .help(help)
        .labelNames("kind", "namespace", "name")
        .callback(
            counter ->
                tallies.forEach(
                    (key, tally) ->
                        counter.call(
                            count.applyAsInt(tally), key.kind(), key.namespace(), key.name())))
        .register(registry);
  }

  void add(
      String kind,
      Meta workload,
      Optional<State> state,
      boolean newlyStalled,
      Optional<Reason> waiting,
      List<Notice> actions) {
    tallies.merge(
        new Key(kind, workload.namespace(), workload.name()),
        new Tally(
            state,
            count(actions, EventReason.StuckPodDeleted),
            count(actions, EventReason.ChildRecreated),
            newlyStalled ? 1 : 0,
            count(actions, EventReason.ChildRestored)
                + count(actions, EventReason.TemplateRestored),
            count(actions, EventReason.CheckFailure),
            waiting),
        Tally::plus);
  }

  void forget(String kind, String namespace, String name) {
    tallies.remove(new Key(kind, namespace, name));
  }

  private static int count(List<Notice> actions, EventReason action) {
    return (int) actions.stream().filter(notice -> notice.reason().equals(action.name())).count();
  }
}
