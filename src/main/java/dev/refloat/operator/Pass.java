package dev.refloat.operator;

import dev.refloat.api.Kind;
import dev.refloat.api.Reason;
import dev.refloat.api.StatusMessage;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.Act;
import dev.refloat.core.FeatureList;
import dev.refloat.core.Planner;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.Snapshot;
import dev.refloat.core.read.Observer;
import dev.refloat.core.status.Warnings;
import dev.refloat.gate.LeftClosed;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.operator.execute.Calls;
import dev.refloat.operator.execute.Confirmation;
import dev.refloat.operator.execute.RepeatedChores;
import dev.refloat.operator.report.Log;
import dev.refloat.operator.report.Metrics;
import dev.refloat.operator.report.Reporter;
import dev.refloat.operator.report.Statuses;
import dev.refloat.operator.schedule.Postponements;
import dev.refloat.operator.schedule.RequeueDelay;
import dev.refloat.operator.watch.Cache;
import dev.refloat.operator.watch.CacheView;
import dev.refloat.operator.watch.FreshReads;
import dev.refloat.task.http.HttpProbes;
import dev.refloat.workload.Child;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** One pass over one workload: observe, plan, act, report. It takes one action and never waits. */
public final class Pass {
  static final Duration AFTER_CONFLICT = Duration.ofMillis(50);

  /**
   * What a pass needs to know of the operator around it.
   *
   * @param shard the labels of the resources that it looks after, if not all
   * @param wake asks for another pass, as when a call has its answer
   * @param busy whether other passes are waiting
   * @param workingSince since when it has worked on a workload without a break
   */
  public record Scheduling(
      Optional<String> shard,
      Consumer<Subject> wake,
      BooleanSupplier busy,
      Function<Subject, Instant> workingSince) {
    public static final Scheduling ALONE =
        new Scheduling(Optional.empty(), subject -> {}, () -> false, subject -> Instant.MIN);
  }

  private final Api server;
  private final Supplier<Instant> clock;
  private final Metrics metrics;
  private final Calls calls;
  private final FeatureList features;
  private final Cache cache;
  private final Scheduling scheduling;
  private final Postponements postponements;
  private final FailedPasses failedPasses = new FailedPasses();
  private final RepeatedChores chores = new RepeatedChores();

  /**
   * Holds the workloads whose last pass found a recreate or a move under way. Their next pass skips
   * the cache, since it would have to read everything again.
   */
  private final Set<Subject> withRecord = ConcurrentHashMap.newKeySet();

  /** Creates a pass with no cache, which reads everything from the server. */
  public Pass(Api server, Supplier<Instant> clock, Metrics metrics) {
    this(
        server,
        clock,
        metrics,
        new Calls(new HttpProbes(Optional.empty())::ask),
        "",
        Cache.none(),
        Scheduling.ALONE);
  }

  public Pass(
      Api server,
      Supplier<Instant> clock,
      Metrics metrics,
      Calls calls,
      String copyImage,
      Cache cache,
      Scheduling scheduling) {
    this.server = server;
    this.clock = clock;
    this.metrics = metrics;
    this.calls = calls;
    this.features = Features.forOperator(copyImage, scheduling.shard());
    this.cache = cache;
    this.scheduling = scheduling;
    this.postponements = new Postponements(scheduling.busy());
  }

  /** Returns when to look again; empty at rest. Throws what should be retried with a back-off. */
  public Optional<Duration> run(Kind kind, String namespace, String name) {
    return visit(new Subject(kind, namespace, name)).filter(delay -> !RequeueDelay.isRest(delay));
  }

  /**
   * Returns when to look again, also at rest; empty if there is neither a resource of this shard
   * nor a record.
   */
  Optional<Duration> visit(Subject subject) {
    Instant start = clock.get();
    try {
      CacheView view =
          cache.view(
              server, subject, withRecord.contains(subject) ? FreshReads.ALL : FreshReads.NONE);
      Optional<Workload> ours = resource(view, subject);
      if (ours.flatMap(Workload::beyondLimits).isPresent()) {
        return Optional.of(refuse(view, subject, ours.get()));
      }
      return ours.isPresent() ? Optional.of(run(view, subject, ours)) : withoutResource(subject);
    } catch (RuntimeException e) {
      metrics.failed(subject.kind());
      throw e;
    } finally {
      metrics.passed(subject.kind(), Duration.between(start, clock.get()));
    }
  }

  private Optional<Workload> resource(Api api, Subject subject) {
    Observer observer = new Observer(api, features);
    return (scheduling.shard().isPresent()
            ? observer.workloadMatching(
                subject.kind(), subject.namespace(), subject.name(), scheduling.shard().get())
            : observer.workload(subject.kind(), subject.namespace(), subject.name()))
        .map(stored -> postponements.restore(subject, stored));
  }

  private Optional<Duration> withoutResource(Subject subject) {
    Kind kind = subject.kind();
    String namespace = subject.namespace();
    String name = subject.name();
    metrics.forget(kind, namespace, name);
    postponements.drop(subject);
    Observer observer = new Observer(server, features);
    if (!new LeftoverFinalizers(server, features).lift(subject)) {
      return Optional.of(AFTER_CONFLICT);
    }
    // A record has no shard: whoever finds it without a resource carries its recreate on.
    if (observer.hasRecord(kind, namespace, name)
        && observer.workload(kind, namespace, name).isEmpty()) {
      return Optional.of(
          run(cache.view(server, subject, FreshReads.ALL), subject, Optional.empty()));
    }
    failedPasses.forget(subject);
    withRecord.remove(subject);
    observer
        .child(kind, namespace, name)
        .filter(LeftClosed::mayOpen)
        // The resource may be another shard's.
        .filter(any -> observer.workload(kind, namespace, name).isEmpty())
        .ifPresent(child -> openLeftClosed(subject, child));
    return Optional.empty();
  }

  private void openLeftClosed(Subject subject, Child child) {
    Function<Api, RolloutContext> read =
        api ->
            RolloutContext.of(
                features,
                new Observer(api, features).unmanaged(child, child.standIn(WorkloadStatus.NONE)),
                clock.get());
    CacheView view = cache.view(server, subject, FreshReads.ALL);
    PassResult result =
        new PlanAndAct(cache, server, subject, read, LeftClosed::next).from(view, read.apply(view));
    new Reporter(view, metrics).reportLeftBehind(child, result.events(), result.context().now());
  }

  /**
   * Reports a resource that is beyond the limits, and rests. Only an edit can fix it, and an edit
   * brings a pass.
   */
  private Duration refuse(CacheView view, Subject subject, Workload workload) {
    StatusMessage status =
        Reason.SpecRefused.saying(
            workload.kind().managedKind()
                + " "
                + subject.name()
                + " "
                + workload.beyondLimits().orElseThrow()
                + ". Nothing was changed. Correct the resource.");
    new Reporter(view, metrics)
        .report(workload, Statuses.withOnly(workload, status, clock.get()), List.of(), clock.get());
    cache.passEnded(view, Map.of(), true);
    return RequeueDelay.atRest();
  }

  private Duration run(CacheView view, Subject subject, Optional<Workload> workload) {
    boolean inGap = false;
    boolean reporting = false;
    try {
      Snapshot owners =
          new Observer(view, features)
              .owners(subject.kind(), subject.namespace(), subject.name(), workload);
      inGap = owners.record().isPresent() && owners.child().isEmpty();
      PassResult result =
          new PlanAndAct(
                  cache,
                  server,
                  subject,
                  api -> readAgain(api, subject, workload),
                  Planner::next,
                  call -> calls.answer(subject, call, () -> scheduling.wake().accept(subject)),
                  chores)
              .from(view, contextOf(view, subject, owners));
      if (result.outcome() instanceof Act act) {
        failedPasses.ended(subject, act, clock.get());
      }
      reporting = true;
      Optional<Duration> next = report(subject, result);
      remember(subject, result, next.isEmpty());
      return next.orElseGet(RequeueDelay::atRest);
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
      // An interrupt means that the operator is stopping, which does not belong in status.
      if (workload.isPresent()
          && !Thread.currentThread().isInterrupted()
          && Failures.worthReporting(workload.get(), e, lasted)) {
        reportFailure(
            view,
            subject,
            workload.get(),
            Failures.status(workload.get(), e, lasted, inGap),
            reporting,
            e);
      }
      throw e;
    }
  }

  private RolloutContext contextOf(Api api, Subject subject, Snapshot owners) {
    return RolloutContext.of(
        features,
        new Observer(api, features).complete(owners),
        clock.get(),
        scheduling.workingSince().apply(subject));
  }

  /**
   * Reads the workload again for a confirmation. If the resource was deleted, replaced or edited
   * beyond the limits, this throws a conflict, so that a new pass starts.
   */
  private RolloutContext readAgain(Api api, Subject subject, Optional<Workload> first) {
    Optional<Workload> again = resource(api, subject);
    if (!again
            .map(workload -> workload.meta().uid())
            .equals(first.map(workload -> workload.meta().uid()))
        || again.flatMap(Workload::beyondLimits).isPresent()) {
      throw new ApiException(409, "Conflict", "the resource was changed");
    }
    return contextOf(
        api,
        subject,
        new Observer(api, features)
            .owners(subject.kind(), subject.namespace(), subject.name(), again));
  }

  private void remember(Subject subject, PassResult result, boolean atRest) {
    Snapshot snapshot = result.context().snapshot();
    if (result.write().isEmpty()) {
      failedPasses.forget(subject);
    }
    if (Confirmation.alwaysReadsAfresh(snapshot)) {
      withRecord.add(subject);
    } else {
      withRecord.remove(subject);
    }
    cache.passEnded(
        result.view(),
        snapshot.child().map(child -> child.template().labels()).orElse(Map.of()),
        atRest);
  }

  private Optional<Duration> report(Subject subject, PassResult result) {
    RolloutContext context = result.context();
    Reporter reporter = new Reporter(result.view(), metrics);
    if (context.snapshot().workload().isEmpty()) {
      reporter.log(context.snapshot(), result.events());
      return result.recheck();
    }
    Workload workload = context.snapshot().workload().get();
    WorkloadStatus status = result.status(tracking -> Warnings.of(context, tracking));
    if (postponements.postpone(subject, workload, result, status)) {
      reporter.announce(workload, status, result.events(), context.now());
      return result
          .recheck()
          .map(delay -> Collections.min(List.of(delay, Postponements.AFTER_AN_EDIT)));
    }
    reporter.report(workload, status, result.events(), context.now());
    postponements.drop(subject);
    return result.recheck().or(() -> RequeueDelay.forNewWarnings(workload.status(), status));
  }

  private void reportFailure(
      CacheView view,
      Subject subject,
      Workload workload,
      StatusMessage status,
      boolean ofStatus,
      RuntimeException cause) {
    try {
      // A status write whose reply was lost may have succeeded. Do not overwrite it with this older
      // status.
      if (ofStatus
          && new Observer(server, features)
              .workload(subject.kind(), subject.namespace(), subject.name())
              .filter(now -> now.meta().resourceVersion().equals(workload.meta().resourceVersion()))
              .isEmpty()) {
        return;
      }
      new Reporter(view, metrics)
          .report(
              workload, Statuses.withOnly(workload, status, clock.get()), List.of(), clock.get());
      postponements.drop(subject);
    } catch (ApiException alsoFailed) {
      cause.addSuppressed(alsoFailed);
    }
  }
}
