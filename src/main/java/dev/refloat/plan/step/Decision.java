package dev.refloat.plan.step;

import dev.refloat.api.Reason;
import dev.refloat.api.RolloutStatus;
import dev.refloat.api.Standing;
import dev.refloat.api.State;
import dev.refloat.observe.snapshot.Freshness;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The next step, and where the workload stands once it is taken.
 *
 * @param events what to announce once the step is taken
 * @param recheck when to look again if nothing happens before; empty at rest
 * @param blocker the rule of the gate that keeps the next pod from going
 */
public record Decision(
    Step step,
    Standing standing,
    List<Notice> events,
    Optional<Duration> recheck,
    Optional<RolloutStatus.Blocker> blocker) {
  /** For a wait that only has status written. */
  public static final Duration AT_ONCE = Duration.ofMillis(1);

  /** For a wait that adds to a pod's downtime. It and any shorter are never drawn out. */
  public static final Duration WHILE_A_POD_IS_HELD = Duration.ofMillis(150);

  /**
   * For a final copy that is running, and never drawn out either. More passes would only take the
   * processor from it: once it ends, the kubelet needs a second to end its pod anyway.
   */
  public static final Duration WHILE_A_FINAL_COPY_RUNS = Duration.ofMillis(600);

  /** A step that is followed at once by the next pass. */
  public static Decision take(Step step, Standing standing) {
    return new Decision(step, standing, List.of(), Optional.of(Duration.ZERO), Optional.empty());
  }

  public static Decision ask(Step.Trial trial) {
    return take(trial, Reason.Applying.saying("Asking the server by dry run."));
  }

  /** No step. Pods and the causes of holds are not watched, so it looks again by itself. */
  public static Decision await(Standing standing) {
    return await(standing, Freshness.FRESH);
  }

  public static Decision await(Standing standing, Freshness needs) {
    return take(new Step.None(needs), standing).recheckAfter(Duration.ofSeconds(1));
  }

  public static Decision rest(Standing standing, Freshness needs) {
    return new Decision(
        new Step.None(needs), standing, List.of(), Optional.empty(), Optional.empty());
  }

  public Decision announcing(Notice.Action action, String message) {
    List<Notice> all = Stream.concat(events.stream(), Stream.of(action.saying(message))).toList();
    return new Decision(step, standing, all, recheck, blocker);
  }

  /** With the Events of what led to it. */
  public Decision after(List<Notice> news) {
    return new Decision(
        step, standing, Stream.concat(news.stream(), events.stream()).toList(), recheck, blocker);
  }

  /** The same report, with another step. */
  public Decision taking(Step other) {
    return new Decision(other, standing, events, Optional.of(Duration.ZERO), blocker);
  }

  public Decision recheckAfter(Duration delay) {
    return new Decision(step, standing, events, Optional.of(delay), blocker);
  }

  public Decision saying(Standing other) {
    return new Decision(step, other, events, recheck, blocker);
  }

  public Decision blockedBy(Optional<RolloutStatus.Blocker> rule) {
    return new Decision(step, standing, events, recheck, rule);
  }

  /** With the blocker at the end of the message. Comes last, so that no other message quotes it. */
  public Decision explained() {
    return blocker
        .map(rule -> saying(standing.reason().saying(standing.message() + " " + rule.sentence())))
        .orElse(this);
  }

  public boolean waits() {
    return step instanceof Step.None;
  }

  public boolean stalls() {
    return standing.state() == State.Stalled;
  }
}
