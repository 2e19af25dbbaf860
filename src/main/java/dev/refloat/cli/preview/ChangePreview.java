package dev.refloat.cli.preview;

import dev.refloat.api.RolloutStatus;
import dev.refloat.api.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a resource would do to its workload if it were applied now.
 *
 * @param why the immutable fields of a recreate, or the cause of a hold; may be empty
 * @param restarts the pods that would be replaced
 * @param resizes the pods that would be resized in place, unless their node or the server refuses
 * @param notResized with {@code rollout.inPlace}, why each of the restarted pods is not resized
 * @param removes the pods that a scale-down would take; a Deployment chooses its own
 * @param blockedBy the rule of the gate that would hold the rollout, if any
 * @param order the pods of a StatefulSet as they would go
 * @param stages what a new template would pass, in words
 * @param leaves the members that would leave one by one, in their order
 * @param joins likewise those that would join
 */
public record ChangePreview(
    Outcome outcome,
    String why,
    int replicasBefore,
    int replicasAfter,
    List<String> restarts,
    List<String> resizes,
    Map<String, String> notResized,
    List<String> removes,
    List<ClaimEffect> claims,
    List<String> warnings,
    RolloutStatus.@Nullable Blocker blockedBy,
    List<String> order,
    List<String> stages,
    List<String> leaves,
    List<String> joins) {

  /** What becomes of the native object. Spelt as users see it. */
  public enum Outcome {
    unchanged,
    created,
    adopted,
    updated,
    recreated,
    held,
    refused,
    unguarded,
    unknown
  }

  /** What becomes of a claim. Spelt as users see it. */
  public enum Effect {
    created,
    grown,
    reclassed,
    labelled,
    moved,
    snapshotted,
    filled,
    differs,
    unused,
    deleted
  }

  /** One effect on one claim. The detail may be empty. */
  public record ClaimEffect(String claim, Effect effect, String detail) {}

  /** For when nothing would reach the workload, or nothing can be said of it. */
  public static ChangePreview nothing(Outcome outcome, String why) {
    return new ChangePreview(
        outcome,
        Text.line(why),
        0,
        0,
        List.of(),
        List.of(),
        Map.of(),
        List.of(),
        List.of(),
        List.of(),
        null,
        List.of(),
        List.of(),
        List.of(),
        List.of());
  }

  public ChangePreview warning(String text) {
    return adding(List.of(text));
  }

  public ChangePreview adding(List<String> moreWarnings) {
    List<String> all =
        Stream.concat(warnings.stream(), moreWarnings.stream().map(Text::line)).toList();
    return new ChangePreview(
        outcome,
        why,
        replicasBefore,
        replicasAfter,
        restarts,
        resizes,
        notResized,
        removes,
        claims,
        all,
        blockedBy,
        order,
        stages,
        leaves,
        joins);
  }

  /** With lines that come before the other stages. */
  public ChangePreview startingWith(List<String> lines) {
    List<String> all = Stream.concat(lines.stream(), stages.stream()).toList();
    return new ChangePreview(
        outcome,
        why,
        replicasBefore,
        replicasAfter,
        restarts,
        resizes,
        notResized,
        removes,
        claims,
        warnings,
        blockedBy,
        order,
        all,
        leaves,
        joins);
  }

  public boolean needsAPerson() {
    return Set.of(Outcome.held, Outcome.refused, Outcome.unguarded, Outcome.unknown)
        .contains(outcome);
  }
}
