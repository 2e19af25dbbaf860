package dev.refloat.operator.report;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Notice;
import dev.refloat.api.State;
import dev.refloat.api.Warning;
import dev.refloat.api.Workload;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.Snapshot;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.workload.Child;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.event.Level;

/** Writes status and Events, and only when there is news. */
public final class Reporter {

  private static final Set<String> OF_EDITS =
      Set.of(Warning.Cause.EditUndone.name(), Warning.Cause.EditKept.name());

  private final Api api;
  private final Metrics metrics;

  public Reporter(Api api, Metrics metrics) {
    this.metrics = metrics;
    this.api = api;
  }

  /**
   * Writes the status if it changed, then the Events of the action, of a new stall and of new
   * warnings.
   */
  public void report(Workload workload, WorkloadStatus status, List<Notice> actions, Instant now) {
    try {
      if (!status.equals(workload.status())) {
        write(workload, Approvers.named(api, workload, status));
      }
    } finally {
      announce(workload, status, actions, now);
    }
    news(workload.status(), status).stream()
        .filter(
            notice -> actions.stream().noneMatch(action -> action.reason().equals(notice.reason())))
        .forEach(notice -> announce(workload, notice, now));
  }

  /** The Events of an action alone, for when its status can wait. */
  public void announce(
      Workload workload, WorkloadStatus status, List<Notice> actions, Instant now) {
    metrics.reported(workload, status, actions);
    actions.forEach(action -> announce(workload, action, now));
  }

  /** A native set gets Events and nothing else. */
  public void reportNative(Child set, List<Notice> notices, Instant now) {
    metrics.reportedNative(set, notices);
    reportLeftBehind(set, notices, now);
  }

  /** A child whose resource is gone has no metrics either. */
  public void reportLeftBehind(Child child, List<Notice> notices, Instant now) {
    notices.forEach(
        notice -> announce("apps/v1", child.kind().nativeKind(), child.meta(), notice, now));
  }

  /** For the steps of a recreate whose resource is gone. */
  public void log(Snapshot snapshot, List<Notice> actions) {
    Log log = Log.of(snapshot.kind(), snapshot.namespace(), snapshot.name());
    actions.forEach(action -> log(log, action));
  }

  private static void log(Log log, Notice notice) {
    log.write(
        notice.warning() ? Level.WARN : Level.INFO, notice.reason() + ": " + notice.message());
  }

  private void write(Workload workload, WorkloadStatus status) {
    Meta meta = workload.meta();
    // Bound to the UID and not the version: an edit meanwhile must not cost the new baseline.
    JsonNode patch =
        Json.array(
            List.of(
                Json.object()
                    .put("op", "test")
                    .put("path", "/metadata/uid")
                    .put("value", meta.uid()),
                Json.object()
                    .put("op", "add")
                    .put("path", "/status")
                    .<ObjectNode>set("value", Json.tree(status))));
    api.send(
        Request.jsonPatch(
            ApiType.resource(workload.kind()).at(meta.namespace(), meta.name()) + "/status",
            patch));
  }

  private static List<Notice> news(WorkloadStatus before, WorkloadStatus after) {
    List<Notice> news = new ArrayList<>();
    // The words of one stall change as pods come and go. It is news once for each reason and edit.
    Optional<WorkloadStatus.Condition> known =
        before.condition(State.Stalled).filter(last -> last.status().equals("True"));
    after
        .condition(State.Stalled)
        .filter(
            stalled ->
                stalled.status().equals("True")
                    && known.filter(last -> isSameIncident(last, stalled)).isEmpty())
        .ifPresent(stalled -> news.add(new Notice(stalled.reason(), stalled.message(), true)));
    after.warnings().stream()
        .filter(warning -> isNews(warning, before.warnings(), after.warnings()))
        .forEach(warning -> news.add(new Notice(warning.reason(), warning.message(), true)));
    return news;
  }

  /** The words of a warning change as its pods come and go, too. But each edit by hand is news. */
  private static boolean isNews(Warning warning, List<Warning> before, List<Warning> after) {
    Predicate<Warning> alike = other -> other.reason().equals(warning.reason());
    return !before.contains(warning)
        && (OF_EDITS.contains(warning.reason())
            || after.stream().filter(alike).count() > before.stream().filter(alike).count());
  }

  private static boolean isSameIncident(
      WorkloadStatus.Condition last, WorkloadStatus.Condition now) {
    return last.message().equals(now.message())
        || (last.reason().equals(now.reason())
            && last.observedGeneration() == now.observedGeneration());
  }

  private void announce(Workload workload, Notice notice, Instant now) {
    announce(Kind.API_VERSION, workload.kind().managedKind(), workload.meta(), notice, now);
  }

  private void announce(String apiVersion, String kind, Meta meta, Notice notice, Instant now) {
    Log log = new Log(kind, meta.namespace(), meta.name());
    log(log, notice);
    if (notice.repeated()) {
      return;
    }
    String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
    ObjectNode event =
        Json.object()
            .put("apiVersion", "v1")
            .put("kind", "Event")
            .put("type", notice.warning() ? "Warning" : "Normal")
            .put("reason", notice.reason())
            .put("message", notice.message())
            .put("firstTimestamp", time)
            .put("lastTimestamp", time)
            .put("count", 1);
    // Named by time, so that the Events of one second are listed in their order.
    String prefix =
        meta.name().substring(0, Math.min(meta.name().length(), 30)).replaceAll("[.-]+$", "");
    event
        .putObject("metadata")
        .put(
            "generateName",
            prefix + "." + Long.toHexString(ChronoUnit.MICROS.between(Instant.EPOCH, now)));
    event.putObject("source").put("component", "refloat");
    event
        .putObject("involvedObject")
        .put("apiVersion", apiVersion)
        .put("kind", kind)
        .put("namespace", meta.namespace())
        .put("name", meta.name())
        .put("uid", meta.uid());
    try {
      api.send(Request.create(ApiType.EVENT.in(meta.namespace()), event));
    } catch (ApiException e) {
      log.write(Level.WARN, "could not write an Event: " + e.words());
    }
  }
}
