package dev.refloat.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Keys;
import dev.refloat.json.Json;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchEntryTest {
  @ParameterizedTest
  @CsvSource({"true, 3, true", "true, 2, false", "false, 3, false"})
  void aSetAwaitsTheGateOnlyIfItIsClosedAndAllItsPodsAreAvailable(
      boolean closed, int available, boolean awaitsGate) {
    WatchEntry.StatefulSet set = new WatchEntry.StatefulSet();
    set.setMetadata(
        new ObjectMetaBuilder()
            .withName("db")
            .withAnnotations(closed ? Map.of(Keys.GATE, "closed") : Map.of())
            .build());
    set.setSpec(Json.object().put("replicas", 3));
    set.setStatus(
        Json.object()
            .put("replicas", 3)
            .put("updatedReplicas", 1)
            .put("availableReplicas", available));

    WatchEntry.<WatchEntry.StatefulSet>store().put("db", set);

    assertThat(WatchEntry.of(set).awaitsGate()).isEqualTo(awaitsGate);
    assertThat(WatchEntry.of(set).complete()).isFalse();
  }
}
