package dev.refloat.soak;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ScriptTest {
  @Test
  void theSameSeedGivesTheSameScript() {
    assertThat(Script.of(7, 300, 30)).isEqualTo(Script.of(7, 300, 30));
    assertThat(Script.of(8, 300, 30).steps()).isNotEqualTo(Script.of(7, 300, 30).steps());
  }

  @Test
  void theShortSoakHasEveryKindOfEditAndFault() {
    Script script = Script.of(SoakIT.SEED, Soak.FEWEST_FLEET_EDITS, Fault.values().length);

    assertThat(script.steps()).map(Script.Step::edit).contains(Edit.values());
    assertThat(script.faults()).containsExactlyInAnyOrder(Fault.values());
  }
}
