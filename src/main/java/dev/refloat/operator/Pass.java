package dev.refloat.operator;

import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Warning;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.Act;
import dev.refloat.core.Answer;
import dev.refloat.core.FeatureList;
import dev.refloat.core.Freshness;
import dev.refloat.core.Planner;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.Observer;
import dev.refloat.core.status.Warnings;
import dev.refloat.gate.LeftClosed;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.operator.execute.Calls;
import dev.refloat.operator.polling.Lane;
import dev.refloat.operator.polling.Postponements;
import dev.refloat.operator.polling.ReadStrategy;
import dev.refloat.operator.polling.Triage;
import dev.refloat.operator.report.Log;
import dev.refloat.operator.report.Metrics;
import dev.refloat.operator.report.Reporter;
import dev.refloat.operator.report.Statuses;
import dev.refloat.task.http.HttpProbes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One pass over one workload: observe, plan, act, report. It takes one action and never waits. */
public final class Pass {
  static final NextPass AFTER_CONFLICT = new NextPass(Lane.URGENT, Duration.ofMillis(50));

  private static final Duration QUOTA_CATCHES_UP = Duration.ofSeconds(5);

  private final Api api;
  private final Supplier<Instant> clock;
  private final FeatureList features;
  private final Observer observer;
  private final Reporter reporter;
  private final Metrics metrics;
  private final Optional<String> shard;
  private final Calls calls;
  private final Consumer<Subject> answered;
  private final Postponements postponements = new Postponements();
  private final FailedPasses failedPasses = new FailedPasses();

  public Pass(Api api, Supplier<Instant> clock, Metrics metrics) {
    this(api, clock, metrics, new Calls(new HttpProbes(Optional.empty())::ask), "");
  }

  public Pass(Api api, Supplier<Instant> clock, Metrics metrics, Calls calls, String copyImage) {
    this(api, clock, metrics, Optional.empty(), calls, copyImage, subject -> {});
  }

  /** For the resources that match a label selector, and no others. */
  Pass(
      Api api,
      Supplier<Instant> clock,
      Metrics metrics,
      Optional<String> shard,
      Calls calls,
      String copyImage,
      Consumer<Subject> answered) {
    this.calls = calls;
    this.answered = answered;
    this.metrics = metrics;
    this.api = api;
    this.clock = clock;
    this.shard = shard;
    this.features = Features.forOperator(copyImage);
    this.observer = new Observer(api, features);
    this.reporter = new Reporter(api, metrics);
  }

  /** Returns when to look again; empty at rest. Throws what should be retried with a back-off. */
  public Optional<Duration> run(Kind kind, String namespace, String name) {
    return visit(new Subject(kind, namespace, name))
        .filter(next -> next.lane() != Lane.RESYNC)
        .map(NextPass::delay);
  }

  /** Returns the next visit; empty if there is neither a resource of this shard nor a record. */
  Optional<NextPass> visit(Subject subject) {
    Kind kind = subject.kind();
    String namespace = subject.namespace();
    String name = subject.name();
    Instant start = clock.get();
    try {
      Optional<Workload> ours =
          shard.isPresent()
              ? observer.workloadMatching(kind, namespace, name, shard.get())
              : observer.workload(kind, namespace, name);
      if (ours.flatMap(Workload::beyondLimits).isPresent()) {
        return Optional.of(refuse(ours.get()));
      }
      if (ours.isPresent()) {
        return Optional.of(run(subject, Optional.of(postponements.restore(subject, ours.get()))));
      }
      metrics.forget(kind, namespace, name);
      postponements.drop(subject);
      // A record has no shard: whoever finds it without a resource carries its recreate on.
      boolean abandoned =
          observer.hasRecord(kind, namespace, name)
              && observer.workload(kind, namespace, name).isEmpty();
      if (abandoned) {
        return Optional.of(run(subject, Optional.empty()));
      }
      failedPasses.forget(subject);
      openIfLeftClosed(subject);
      return Optional.empty();
    } catch (RuntimeException e) {
      metrics.failed(kind);
      throw e;
    } finally {
      metrics.passed(kind, Duration.between(start, clock.get()));
    }
  }

  private void openIfLeftClosed(Subject subject) {
    observer
        .child(subject.kind(), subject.namespace(), subject.name())
        .filter(LeftClosed::mayOpen)
        // The resource may be another shard's.
        .filter(
            any -> observer.workload(subject.kind(), subject.namespace(), subject.name()).isEmpty())
        .ifPresent(
            child -> {
              RolloutContext context =
                  RolloutContext.of(
                      features,
                      observer.unmanaged(child, child.standIn(WorkloadStatus.NONE)),
                      clock.get());
              PassResult result =
                  PassResult.take(
                          api,
                          call -> Answer.Verdicts.PENDING,
                          context,
                          LeftClosed::next,
                          any -> true)
                      .orElseThrow();
              reporter.reportLeftBehind(child, result.events(), context.now());
            });
  }

  /** Only an edit can change that, and the watch tells of one. */
  private NextPass refuse(Workload workload) {
    StatusMessage status =
        Reason.SpecRefused.saying(
            workload.kind().managedKind()
                + " "
                + workload.meta().name()
                + " "
                + workload.beyondLimits().orElseThrow()
                + ". Nothing was changed. Correct the resource.");
    reporter.report(
        workload, Statuses.withOnly(workload, status, clock.get()), List.of(), clock.get());
    return Triage.afterPass(Optional.empty(), status.reason());
  }

  private NextPass run(Subject subject, Optional<Workload> workload) {
    boolean inGap = false;
    boolean reporting = false;
    try {
      Snapshot owners =
          observer.owners(subject.kind(), subject.namespace(), subject.name(), workload);
      inGap = owners.record().isPresent() && owners.child().isEmpty();
      PassResult result = fromCache(owners).orElseGet(() -> afresh(subject, owners));
      if (result.outcome() instanceof Act act) {
        failedPasses.ended(subject, act, clock.get());
      }
      reporting = true;
      NextPass next = Triage.afterPass(report(subject, result), result.shown().reason());
      if (result.write().isEmpty()) {
        failedPasses.forget(subject);
      }
      return next;
    } catch (RuntimeException e) {
      Instant now = clock.get();
      Duration lasted = Duration.between(failedPasses.failed(subject, now), now);
      if (e instanceof ApiException failure
          && failure.outdated()
          && failedPasses.routine(subject)) {
        Log.of(subject.kind(), subject.namespace(), subject.name())
            .debug(() -> "changed during a pass: " + failure.words());
        return AFTER_CONFLICT;
      }
      // To be stopped is no news of the workload.
      if (workload.isPresent()
          && !Thread.currentThread().isInterrupted()
          && Failures.worthReporting(workload.get(), e, lasted)) {
        reportFailure(
            subject,
            workload.get(),
            Failures.status(workload.get(), e, lasted, inGap),
            reporting,
            e);
      }
      throw e;
    }
  }

  private Optional<PassResult> fromCache(Snapshot owners) {
    for (Freshness freshness : ReadStrategy.worthTrying(features, owners)) {
      Snapshot seen = observer.read(owners, freshness);
      Optional<PassResult> result =
          PassResult.take(
              api,
              call -> Answer.Verdicts.PENDING,
              RolloutContext.of(features, seen, clock.get()),
              Planner::next,
              outcome -> ReadStrategy.suffices(freshness, seen, outcome));
      if (result.isPresent()) {
        return result;
      }
    }
    return Optional.empty();
  }

  private PassResult afresh(Subject subject, Snapshot owners) {
    return PassResult.take(
            api,
            call -> calls.answer(subject, call, () -> answered.accept(subject)),
            RolloutContext.of(features, observer.complete(owners), clock.get()),
            Planner::next,
            any -> true)
        .orElseThrow();
  }

  private Optional<Duration> report(Subject subject, PassResult result) {
    RolloutContext context = result.context();

    if (context.snapshot().workload().isEmpty()) {
      reporter.log(context.snapshot(), result.events());
      return result.recheck();
    }
    Workload workload = context.snapshot().workload().get();
    WorkloadStatus status = result.status(tracking -> Warnings.of(context, tracking));
    if (postponements.postpone(subject, workload, result, status)) {
      reporter.announce(workload, status, result.events(), context.now());
      return Optional.of(Postponements.LONGEST);
    }
    reporter.report(workload, status, result.events(), context.now());
    postponements.drop(subject);
    if (result.recheck().isEmpty() && warnsAnewOfSurge(workload.status(), status)) {
      return Optional.of(QUOTA_CATCHES_UP);
    }
    // Until the child's controller has seen the new template, there is nothing more to say.
    return result.startsRollout() ? Optional.of(Postponements.LONGEST) : result.recheck();
  }

  /** A quota may still count an old pod that has just gone, and no watch tells when it stops. */
  private static boolean warnsAnewOfSurge(WorkloadStatus before, WorkloadStatus after) {
    return after.warnings().stream()
        .anyMatch(
            warning ->
                warning.reason().equals(Warning.Cause.SurgeMayDeadlock.name())
                    && !before.warnings().contains(warning));
  }

  private void reportFailure(
      Subject subject,
      Workload workload,
      StatusMessage status,
      boolean ofStatus,
      RuntimeException cause) {
    try {
      // A status whose reply was lost may be there, and this older one must not undo its progress.
      if (ofStatus
          && observer
              .workload(subject.kind(), subject.namespace(), subject.name())
              .filter(now -> now.meta().resourceVersion().equals(workload.meta().resourceVersion()))
              .isEmpty()) {
        return;
      }
      reporter.report(
          workload, Statuses.withOnly(workload, status, clock.get()), List.of(), clock.get());
      postponements.drop(subject);
    } catch (ApiException alsoFailed) {
      cause.addSuppressed(alsoFailed);
    }
  }
}
