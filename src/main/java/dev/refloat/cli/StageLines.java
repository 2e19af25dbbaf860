package dev.refloat.cli;

import static java.util.stream.Collectors.joining;

import dev.refloat.api.RolloutStatus;
import dev.refloat.api.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Draws a rollout's trial, steps, checks and leader. */
record StageLines(RolloutStatus rollout, Colours colours) {
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    Optional.ofNullable(rollout.trial()).ifPresent(trial -> lines.add("Trial: " + result(trial)));
    if (!rollout.steps().isEmpty()) {
      lines.add("Steps: " + rollout.steps().stream().map(this::step).collect(joining(" → ")));
    }
    rollout
        .checks()
        .forEach(check -> lines.add(Text.line("Check " + check.name()) + ": " + result(check)));
    Optional.ofNullable(rollout.leader())
        .ifPresent(leader -> lines.add(Text.line("Leader: " + leader)));
    Optional.ofNullable(rollout.zone()).ifPresent(zone -> lines.add(Text.line("Zone: " + zone)));
    return lines;
  }

  private String step(RolloutStatus.StepStatus step) {
    String pods = step.pods() + (step.pods() == 1 ? " pod" : " pods");
    return switch (step.state()) {
      case "Passed" -> colours.good("✓ " + pods);
      case "Pending" -> "○ " + pods;
      default ->
          colours.pending(
              "● "
                  + pods
                  + " ("
                  + step.state()
                  + (step.until() == null ? "" : " until " + step.until())
                  + ")");
    };
  }

  private String result(RolloutStatus.Result result) {
    String text =
        result.result()
            + (result.pod() == null ? "" : " on " + result.pod())
            + (result.message() == null ? "" : ": " + result.message())
            + (result.failures() == 0 ? "" : " (" + result.failures() + " failure(s))");
    return switch (result.result()) {
      case "Passed" -> colours.good(text);
      case "Pending" -> colours.pending(text);
      default -> colours.bad(text);
    };
  }
}
