package dev.refloat.operator.execute;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Answer;
import dev.refloat.json.Json;
import dev.refloat.operator.Subject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Ends a fight over a PVC. If something changes back what a chore has written, its watch brings the
 * next pass at once, and the two would go on as fast as the server allows.
 */
public final class RepeatedChores {
  private static final int MOST_TIMES = 3;
  private static final Duration WITHIN = Duration.ofMinutes(1);

  /** The same patches of the same objects, whatever their versions. */
  private record Chore(Subject subject, List<String> patches) {}

  private record Tries(int count, Instant since) {}

  private final Map<Chore, Tries> tries = new ConcurrentHashMap<>();

  /**
   * Counts the write. Returns a refusal, as if the server's, if it is a chore that was made too
   * often.
   */
  public Optional<Answer> refusal(Subject subject, Act act, Instant now) {
    if (!act.chore()) {
      return Optional.empty();
    }
    tries.values().removeIf(old -> now.isAfter(old.since().plus(WITHIN)));
    Tries counted =
        tries.merge(
            new Chore(subject, patches(act.write()).toList()),
            new Tries(1, now),
            (last, first) -> new Tries(last.count() + 1, last.since()));
    return counted.count() <= MOST_TIMES
        ? Optional.empty()
        : Optional.of(
            new Answer.Refused(
                "something else keeps changing it back",
                Optional.empty(),
                Optional.empty(),
                false,
                false,
                false,
                false,
                false));
  }

  private static Stream<String> patches(Action.Write write) {
    if (write instanceof Action.Batch batch) {
      return batch.writes().stream().flatMap(RepeatedChores::patches);
    }
    if (!(write instanceof Action.Patch patch)) {
      return Stream.of(write.toString());
    }
    ObjectNode change = Json.copy(patch.patch());
    change.withObjectProperty("metadata").remove("resourceVersion");
    return Stream.of(patch.path() + Json.digest(change));
  }
}
