package dev.refloat.cli.adoption.live;

import static java.util.Objects.requireNonNullElse;

import dev.refloat.api.Text;
import dev.refloat.cli.adoption.AdoptionState;
import dev.refloat.cli.adoption.AdoptionState.Subject;
import dev.refloat.cli.adoption.AdoptionStep;
import dev.refloat.cli.adoption.Refusal;
import dev.refloat.cli.adoption.Route;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Takes one workload along a route: look, make the first move that remains, look again. */
public final class AdoptionRunner {
  // No route repeats a step this often, so something undoes the write.
  private static final int MOST_WRITES = 12;

  public enum Result {
    DONE,
    FAILED,
    TIMED_OUT
  }

  /**
   * How it went.
   *
   * @param steps the writes that were made; in a dry run, all that would be done
   * @param problem empty if it is done
   */
  public record Outcome(
      Subject subject, Result result, List<String> steps, List<String> advice, String problem) {}

  private final Api api;
  private final Subject subject;
  private final Route route;
  private final AdoptionWrites writes;
  private final List<AdoptionStep> done = new ArrayList<>();

  public AdoptionRunner(Api api, Subject subject, Route route) {
    this.api = api;
    this.subject = subject;
    this.route = route;
    this.writes = new AdoptionWrites(api, subject);
  }

  public Outcome dryRun() {
    try {
      AdoptionState state = AdoptionReader.of(api, subject, done);
      List<AdoptionStep> steps = route.remaining(state);
      rehearse(steps);
      return new Outcome(subject, Result.DONE, says(steps), route.advice(state), "");
    } catch (Refusal | ApiException e) {
      return failed(e);
    }
  }

  /** Each call of {@code pause} lets a moment pass, and tells whether there is time left. */
  public Outcome run(BooleanSupplier pause) {
    try {
      try {
        return walk(pause);
      } catch (Refusal refusal) {
        if (!done.isEmpty()
            && done.get(done.size() - 1) instanceof AdoptionStep.ChangeResource change) {
          writes.undo(change);
          done.remove(change);
        }
        throw refusal;
      }
    } catch (Refusal | ApiException e) {
      return failed(e);
    }
  }

  private Outcome walk(BooleanSupplier pause) {
    AdoptionState start = AdoptionReader.of(api, subject, done);
    for (List<AdoptionStep> steps = route.remaining(start);
        !steps.isEmpty();
        steps = route.remaining(AdoptionReader.of(api, subject, done))) {
      AdoptionStep next = steps.get(0);
      if (Collections.frequency(says(done), next.says()) >= MOST_WRITES) {
        throw new Refusal("cannot " + next.says() + ": something in the cluster undoes that");
      }
      if (!(next instanceof AdoptionStep.Wait) && make(steps)) {
        done.add(next);
      } else if (!pause.getAsBoolean()) {
        String problem =
            "timed out; still to do: "
                + Text.clause(next.says())
                + ". The steps so far stand. See that the operator runs, and run this command"
                + " again.";
        return new Outcome(subject, Result.TIMED_OUT, says(done), List.of(), problem);
      }
    }
    return new Outcome(subject, Result.DONE, says(done), route.advice(start), "");
  }

  private boolean make(List<AdoptionStep> steps) {
    rehearse(steps);
    return writes.make(steps.get(0));
  }

  /** What follows a change of the resource is planned for a child that does not exist yet. */
  private void rehearse(List<AdoptionStep> steps) {
    for (AdoptionStep move : steps) {
      writes.rehearse(move);
      if (move instanceof AdoptionStep.ChangeResource) {
        return;
      }
    }
  }

  private Outcome failed(RuntimeException e) {
    String problem = requireNonNullElse(e.getMessage(), e.toString());
    return new Outcome(subject, Result.FAILED, says(done), List.of(), problem);
  }

  private static List<String> says(List<AdoptionStep> steps) {
    return steps.stream().map(AdoptionStep::says).toList();
  }
}
