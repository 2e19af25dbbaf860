package dev.refloat.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.fixture.Tools;
import dev.refloat.model.Mirror;
import dev.refloat.soak.Tally.Section;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The short soak: each kind of edit and each kind of fault at least once. */
class SoakIT {
  static final long SEED = 2;
  private static final int EDITS = 60;

  @Test
  void noFaultCostsAPodOrAClaim() throws Exception {
    Path logs = Path.of("target", "soak-short");

    Soak.Outcome outcome = Soak.run(Tools.cluster(), SEED, EDITS, Fault.values().length, logs);

    Tally tally = outcome.tally();
    System.out.print(tally);
    List<String> before =
        outcome.violations().isEmpty()
            ? List.of()
            : Journal.leadingTo(outcome.violations().get(0), logs);
    assertThat(outcome.violations())
        .as("violations; see %s. Before the first:%n%s", logs, String.join("\n", before))
        .isEmpty();
    assertThat(tally.of(Section.EDITS_OF_THE_FLEET)).hasSize(Edit.values().length);
    assertThat(tally.of(Section.FAULTS)).hasSize(Fault.values().length);
    assertThat(tally.of(Section.STORIES)).hasSize(Story.values().length);
    assertThat(tally.of(Section.WORK).get("recreates in the fleet")).isPositive();
    assertThat(tally.of(Section.WORK).get("starts on a copy")).isPositive();
    assertThat(
            tally.of(Section.MODELS_JUDGES).entrySet().stream()
                .filter(count -> count.getKey().startsWith(Mirror.EXCUSED))
                .mapToInt(Map.Entry::getValue)
                .sum())
        .as("the writes that were excused")
        .isLessThan(tally.of(Section.MODELS_JUDGES).get("a pod that Refloat takes"));
    assertThat(tally.total(Section.EDITS)).isEqualTo(EDITS);
    assertThat(tally.of(Section.MODELS_JUDGES))
        .containsKeys(
            "a pod that Refloat takes",
            "the template of a pod that is created",
            "the cut of a snapshot",
            "an update of a Deployment",
            "Ready");
    assertThat(tally.of(Section.CHECKS))
        .containsKeys("CLAIM_KEPT", "CAUSE", "BUDGET", "TRUE_READY", "NOT_ADOPTED", "RETURNS_ALONE")
        .containsEntry("ENDING", Script.FEWEST_WORKLOADS);
  }
}
