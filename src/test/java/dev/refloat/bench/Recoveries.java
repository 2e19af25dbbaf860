package dev.refloat.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Reason;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import dev.refloat.kube.ApiType;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** From the fix of a bad image until the set is Ready, with pods that need 3 s to start. */
final class Recoveries {
  private static final String SLOW = "app:slow-3";

  private final Stage stage;

  Recoveries(Stage stage) {
    this.stage = stage;
  }

  /** Sets of three pods whose highest is stuck. With no strategy a set is native. */
  List<App> stuck(String prefix, List<String> strategies) {
    List<App> sets =
        IntStream.range(0, strategies.size())
            .mapToObj(
                index -> {
                  Spec spec = Spec.statefulSet(prefix + index).image(SLOW);
                  String strategy = strategies.get(index);
                  return stage.apply(
                      strategy.isEmpty()
                          ? spec.asNative()
                          : spec.spec("recovery: {strategy: " + strategy + "}"));
                })
            .toList();
    sets.forEach(set -> set.awaitReady().startAfresh().setImage(Spec.UNPULLABLE));
    for (App set : sets) {
      set.awaitBroken(set.name() + "-2");
      if (set.managed()) {
        set.awaitReason(Reason.PodNotReady);
      }
    }
    return sets;
  }

  /** A native set's pod is deleted in the same instant, as by a script. */
  double seconds(App set) {
    JsonNode pod = stage.find(ApiType.POD, set.name() + "-2").orElseThrow();
    long start = System.nanoTime();
    set.setImage(SLOW);
    if (!set.managed()) {
      stage.cluster().delete(pod, "Background");
    }
    set.awaitReady();
    double seconds = (System.nanoTime() - start) / 1e9;
    if (!Set.copyOf(set.replacedPods()).equals(Set.of(set.name() + "-2"))) {
      throw new AssertionError("the recovery replaced " + set.replacedPods());
    }
    return seconds;
  }
}
