package dev.refloat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** How far one change has come through {@code spec.rollout}. This is a stored format. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
public record StageTracking(
    @JsonPropertyDescription("Digest of what the pods are to get.") String change,
    @JsonPropertyDescription("Names this try of it in approvals and helper pods.") String id,
    @JsonPropertyDescription("The value of recovery.retry when it began.") String retry,
    @JsonPropertyDescription("The last change that reached all pods and passed all stages.")
        String proven,
    @JsonPropertyDescription("Whether steps and checks still apply.") boolean staged,
    @JsonPropertyDescription("Whether a Deployment's own rollout has begun.") boolean opened,
    @JsonPropertyDescription("The steps.") StepState steps,
    @JsonPropertyDescription("The trial, each check, the leader and the handover.")
        List<Task> tasks,
    @JsonPropertyDescription("Failed check pods of the change that was given up.")
        List<String> kept,
    @JsonPropertyDescription("The zone that is being finished.") String zone,
    @JsonPropertyDescription("When the first change since the last proven one began.") String began,
    @JsonPropertyDescription(
            "After a revert, the pods that started since then, by short digests of their UIDs.")
        String suspects,
    @JsonPropertyDescription("Digests of the checks that a whole release has passed.")
        List<String> provenChecks,
    @JsonPropertyDescription("Scaling, if it passes the gate. It outlasts the change.")
        @Nullable ScalingState scaling) {

  public StageTracking {
    change = requireNonNullElse(change, "");
    id = requireNonNullElse(id, "");
    retry = requireNonNullElse(retry, "");
    proven = requireNonNullElse(proven, "");
    steps = requireNonNullElse(steps, StepState.FIRST);
    tasks = List.copyOf(requireNonNullElse(tasks, List.of()));
    kept = List.copyOf(requireNonNullElse(kept, List.of()));
    zone = requireNonNullElse(zone, "");
    began = requireNonNullElse(began, "");
    suspects = requireNonNullElse(suspects, "");
    provenChecks = List.copyOf(requireNonNullElse(provenChecks, List.of()));
  }

  /** A new one if there is none, or its spec has changed. */
  public Task task(String name, String digest) {
    return tasks.stream()
        .filter(task -> name.equals(task.name()) && digest.equals(task.digest()))
        .findFirst()
        .orElse(new Task(name, digest, 0, 0, false, "", null, ""));
  }

  public StageTracking inZone(String other) {
    return new StageTracking(
        change,
        id,
        retry,
        proven,
        staged,
        opened,
        steps,
        tasks,
        kept,
        other,
        began,
        suspects,
        provenChecks,
        scaling);
  }

  /** Whether no pod changes, and those that started during a failed release are checked. */
  public boolean rechecks() {
    return !suspects.isEmpty();
  }

  /** The steps behind, and where the next stands. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record StepState(
      @JsonPropertyDescription("Those that were passed, as they then read.") List<String> passed,
      @JsonPropertyDescription(
              "The next as it read when it had its pods; from then on it can be approved.")
          @Nullable String reached,
      @JsonPropertyDescription("Since when it has waited with all well.") @Nullable String since,
      @JsonPropertyDescription("When its approval was first seen.") @Nullable String approvedAt,
      @JsonPropertyDescription("Whether trouble has made its pause start anew.")
          @JsonInclude(JsonInclude.Include.NON_DEFAULT)
          boolean interrupted) {
    public static final StepState FIRST = after(List.of());

    public StepState {
      passed = List.copyOf(requireNonNullElse(passed, List.of()));
    }

    /** At the start of the step that follows these. */
    public static StepState after(List<String> passed) {
      return new StepState(passed, null, null, null, false);
    }
  }

  /** A question that is put to pods. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Task(
      @JsonPropertyDescription("trial, leader, handover, leave, join, canary, or check/NAME.")
          String name,
      @JsonPropertyDescription("Digest of its spec.") String digest,
      @JsonPropertyDescription("Rises so that no answer counts twice.") int round,
      @JsonPropertyDescription("How often it has failed.") int failures,
      @JsonPropertyDescription("Whether it is known to be able to run.") boolean usable,
      @JsonPropertyDescription(
              "The pods that passed, by short digests; for canary, their ordinals.")
          String passed,
      @JsonPropertyDescription("The latest answer.") @Nullable Last last,
      @JsonPropertyDescription("The failed pod that is kept for its logs.") String log) {

    public Task {
      digest = requireNonNullElse(digest, "");
      passed = requireNonNullElse(passed, "");
      log = requireNonNullElse(log, "");
    }

    public Task nextRound() {
      return new Task(name, digest, round + 1, failures, usable, passed, last, log);
    }

    public Task failedOnceMore() {
      return new Task(name, digest, round, failures + 1, usable, passed, last, log);
    }

    public Task foundUsable() {
      return new Task(name, digest, round, failures, true, passed, null, log);
    }

    public Task withPassed(Collection<String> pods) {
      return new Task(
          name, digest, round, failures, usable, String.join(" ", new TreeSet<>(pods)), last, log);
    }

    public Task with(@Nullable Last answer) {
      return new Task(name, digest, round, failures, usable, passed, answer, log);
    }

    /** Keeps the time of an answer that says the same, so that a hold causes no writes. */
    public Task withIfNews(Last answer) {
      return last != null
              && answer.equals(
                  new Last(last.result(), last.about(), last.pod(), last.words(), answer.at()))
          ? this
          : with(answer);
    }

    public Task keeping(String helper) {
      return new Task(name, digest, round, failures, usable, passed, last, helper);
    }

    public Set<String> passedPods() {
      return passed.isEmpty() ? Set.of() : Set.copyOf(List.of(passed.split(" ", -1)));
    }

    public Optional<Last> answer() {
      return Optional.ofNullable(last);
    }

    /** The latest answer, unless it passed. */
    public Optional<Last> trouble() {
      return answer().filter(answer -> !answer.is(Verdict.Result.Passed));
    }
  }

  /** A task's latest answer. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Last(
      @JsonPropertyDescription("Passed, Failed, NoAnswer or CannotRun.") String result,
      @JsonPropertyDescription("Digest of what it is about.") String about,
      @JsonPropertyDescription("The pod's name.") String pod,
      @JsonPropertyDescription("Why it did not pass.") String words,
      @JsonPropertyDescription("When it came.") String at) {

    public Last {
      about = requireNonNullElse(about, "");
      pod = requireNonNullElse(pod, "");
      words = requireNonNullElse(words, "");
    }

    public static Last of(Verdict verdict, String about, String pod, Instant now) {
      return new Last(verdict.result().name(), about, pod, verdict.words(), now.toString());
    }

    public boolean is(Verdict.Result other) {
      return other.name().equals(result);
    }

    public boolean olderThan(Duration time, Instant now) {
      return !now.isBefore(Instant.parse(at).plus(time));
    }
  }
}
