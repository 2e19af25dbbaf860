package dev.refloat.operator;

import dev.refloat.api.Keys;
import dev.refloat.api.Meta;
import dev.refloat.api.Notice;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.Answer;
import dev.refloat.core.FeatureList;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.read.Observer;
import dev.refloat.gate.Unmanaged;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.operator.polling.Triage;
import dev.refloat.operator.report.Metrics;
import dev.refloat.operator.report.Reporter;
import dev.refloat.workload.Child;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * One pass over a native set that asks for recovery by label. It writes Events and deletes stuck
 * pods, and never writes to the set. So what a status would hold is kept here, and a restart only
 * starts its clocks again.
 */
final class LabelPass {
  private record Remembered(String uid, WorkloadStatus status, String announced) {}

  private final Api api;
  private final Supplier<Instant> clock;
  private final FeatureList features = Features.forOperator("");
  private final Observer observer;
  private final Reporter reporter;
  private final Metrics metrics;
  private final FailedPasses failedPasses = new FailedPasses();
  private final Map<Subject, Remembered> memory = new ConcurrentHashMap<>();

  LabelPass(Api api, Supplier<Instant> clock, Metrics metrics) {
    this.api = api;
    this.clock = clock;
    this.observer = new Observer(api, features);
    this.reporter = new Reporter(api, metrics);
    this.metrics = metrics;
  }

  /** Returns when to look again; empty at rest. */
  Optional<NextPass> run(Subject subject) {
    Optional<Child> set =
        observer
            .child(subject.kind(), subject.namespace(), subject.name())
            .filter(
                live ->
                    !live.meta().deleting()
                        && live.count("readyReplicas")
                            < Math.max(live.replicas(), live.count("replicas")))
            .filter(this::asksForRecovery)
            // A resource of its name rules, also if it is another shard's.
            .filter(
                live ->
                    observer
                        .workload(subject.kind(), subject.namespace(), subject.name())
                        .isEmpty());
    if (set.isEmpty()) {
      memory.remove(subject);
      failedPasses.forget(subject);
      return Optional.empty();
    }
    try {
      Optional<NextPass> next = pass(subject, set.get());
      failedPasses.forget(subject);
      return next;
    } catch (ApiException e) {
      failedPasses.failed(subject, clock.get());
      if (e.outdated() && failedPasses.routine(subject)) {
        return Optional.of(Pass.AFTER_CONFLICT);
      }
      throw e;
    }
  }

  void forget(Subject subject) {
    memory.remove(subject);
    failedPasses.forget(subject);
    metrics.forgetNative(subject.kind(), subject.namespace(), subject.name());
  }

  private boolean asksForRecovery(Child set) {
    String own = set.meta().labels().getOrDefault(Keys.RECOVER, "");
    return own.equals("true")
        || (!own.equals("false")
            && api.find(ApiType.NAMESPACE, "", set.meta().namespace())
                .filter(namespace -> "true".equals(Meta.of(namespace).labels().get(Keys.RECOVER)))
                .isPresent());
  }

  private Optional<NextPass> pass(Subject subject, Child set) {
    Optional<Remembered> last =
        Optional.ofNullable(memory.get(subject)).filter(known -> known.uid().equals(set.uid()));
    Workload workload = set.standIn(last.map(Remembered::status).orElse(WorkloadStatus.NONE));
    PassResult result =
        PassResult.take(
                api,
                call -> Answer.Verdicts.PENDING,
                RolloutContext.of(features, observer.unmanaged(set, workload), clock.get()),
                Unmanaged::next,
                outcome -> true)
            .orElseThrow();
    StatusMessage status = result.shown();
    boolean routine = status.reason().topic() == Reason.Topic.ROUTINE;
    boolean news =
        !routine
            && last.map(known -> !known.announced().equals(status.message()))
                .orElseGet(() -> !observer.wasAnnounced(set.meta(), status.message()));
    String announced = routine ? last.map(Remembered::announced).orElse("") : status.message();
    memory.put(subject, new Remembered(set.uid(), result.status(any -> List.of()), announced));
    List<Notice> notices = new ArrayList<>(result.events());
    if (news) {
      notices.add(new Notice(status.reason().name(), status.message(), true));
    }
    reporter.reportNative(set, notices, result.context().now());
    return result.recheck().map(delay -> Triage.afterPass(Optional.of(delay), status.reason()));
  }
}
