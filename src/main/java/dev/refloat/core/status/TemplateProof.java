package dev.refloat.core.status;

import dev.refloat.api.Keys;
import dev.refloat.api.Tracking;
import dev.refloat.core.RolloutContext;
import dev.refloat.core.rollout.GoodTemplate;
import dev.refloat.json.Json;
import dev.refloat.workload.Child;
import dev.refloat.workload.Pod;
import dev.refloat.workload.StatefulSet;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which template is good.
 *
 * <ol>
 *   <li>A template is good once all pods were available on it, and its steps and checks had passed.
 *   <li>It loses that if one of its containers exits in the first minute. The good one before it is
 *       then the way back.
 *   <li>It is good again once all its pods have been Ready for a minute.
 * </ol>
 */
public record TemplateProof(Deadline deadline) {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  /** Kubernetes keeps ten revisions by default. */
  private static final int MOST_REMEMBERED = 10;

  /** The kubelet's times are in whole seconds, and the pods were read a moment before the proof. */
  private static final Duration SLACK = Duration.ofSeconds(2);

  /** What status remembers, with what this pass has seen of the good template. */
  public Tracking advanced() {
    Tracking last = deadline.context().workload().status().tracking();
    Tracking judged =
        last.proof() == null
            ? last
            : last.withGood(
                last.goodTemplate(), judged(last.proof()).withReleaseBegun(releaseHasBegun(last)));
    Child child = deadline.child();
    // The interim set of a recreate has the old template, which no resource has asked for in that
    // form.
    if (!deadline.provesTemplate()
        || child.meta().annotation(Keys.INTERIM).isPresent()
        || deadline.context().desired().drift(child).template()) {
      return judged;
    }
    Tracking.Template now = child.digests();
    if (!now.asked().equals(last.goodTemplate())) {
      return last.withGood(
          now.asked(),
          new Tracking.Proof(
              now.stored(),
              deadline.revision(),
              deadline.context().now().toString(),
              false,
              false,
              false,
              null,
              judged.wayBack().orElse(null),
              judged.goodSoFar().stream().skip(1).limit(MOST_REMEMBERED).toList()));
    }
    return last.proof() != null
        ? judged
        : last.withGood(
            now.asked(),
            new Tracking.Proof(
                now.stored(),
                deadline.revision(),
                null,
                false,
                false,
                false,
                null,
                null,
                List.of()));
  }

  private boolean releaseHasBegun(Tracking last) {
    RolloutContext context = deadline.context();
    return deadline.child() instanceof StatefulSet set
        && context.desired().asksForUnproven()
        && (last.releaseHasBegun()
            || context.snapshot().podsOf(set).stream()
                .map(Pod::revision)
                .distinct()
                .anyMatch(revision -> GoodTemplate.wasNeverGood(context, set, revision)));
  }

  private Tracking.Proof judged(Tracking.Proof proof) {
    if (proof.since() == null) {
      return proof;
    }
    Instant since = Instant.parse(proof.since());
    List<Pod> pods =
        deadline.context().snapshot().podsOf(deadline.child()).stream()
            .filter(pod -> !pod.meta().deleting())
            .toList();
    if (proof.crashed()) {
      boolean hasIt = deadline.child().template().storedDigest().equals(proof.stored());
      boolean steady =
          hasIt && deadline.provesTemplate() && pods.stream().allMatch(this::readyForAMinute);
      boolean rolledBack = deadline.context().hasGoneBackFromCrash();
      return steady
          ? proof.steady()
          : proof.withCrash(true, rolledBack).withCopy(rolledBack ? null : copy());
    }
    boolean crashed =
        pods.stream().anyMatch(pod -> pod.isOf(proof.revision()) && exitedEarly(pod, since));
    return proof.withCrash(crashed, false);
  }

  /**
   * The crashed template as JSON, so that pods can return on it if the StatefulSet is deleted. Only
   * a resource with stages needs it.
   */
  private @Nullable String copy() {
    RolloutContext context = deadline.context();
    return GoodTemplate.beforeRelease(context, Optional.of(deadline.child()))
        .filter(any -> context.options().rollout().testsReleases())
        .map(template -> Json.write(template.node()))
        .orElse(null);
  }

  /** A crash loop overwrites the time of the first exit, but not since when the pod is unready. */
  private boolean exitedEarly(Pod pod, Instant since) {
    Instant end = since.plus(MINUTE);
    return !readyForAMinute(pod)
        && pod.lastExit()
            .filter(
                exit ->
                    exit.isAfter(since.minus(SLACK))
                        && (exit.isBefore(end) || (!pod.ready() && pod.since().isBefore(end))))
            .isPresent();
  }

  private boolean readyForAMinute(Pod pod) {
    return pod.available(MINUTE, deadline.context().now());
  }
}
