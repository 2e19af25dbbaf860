package dev.refloat.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.model.ConfigMaps;

/** The operator's memory with {@code rollout.configMaps}, alone and beside others' ConfigMaps. */
record ConfigMeasures(Figures figures, int rounds) {
  private static final int SETS = 100;
  private static final int OTHERS = 10_000;
  private static final String NAMESPACE = "ours-0";

  void memory() throws Exception {
    for (int round = 0; round < rounds; round++) {
      double alone = peak(0);
      figures.add("RATIO peak memory beside 10,000 ConfigMaps", peak(OTHERS) / alone);
    }
  }

  /**
   * Returns MiB. The others' ConfigMaps have 4 KiB each, and are in the same namespace. Half are
   * there before the operator, and half come while it watches.
   */
  private double peak(int others) throws Exception {
    try (Rig rig = new Rig()) {
      Fleet ours = new Fleet(rig.cluster, "ours", true, SETS, 1).with(ConfigMaps::reading);
      String text = "x".repeat(4096);
      apply(rig, ConfigMaps.SOURCE, "one");
      Fleet.inParallel(others / 2, index -> apply(rig, "early" + index, text));
      try (Image refloat = new Image(rig.local)) {
        ours.apply(Spec.GOOD);
        Fleet.inParallel(others / 2, index -> apply(rig, "late" + index, text));
        apply(rig, ConfigMaps.SOURCE, "two");
        figures.add(
            "a release of config to 100 sets beside %d ConfigMaps, s".formatted(others),
            ours.apply(Spec.NEXT));
        refloat.passes();
        figures.add(
            "100 sets beside %d ConfigMaps, peak MiB".formatted(others), refloat.peakMebibytes());
        return refloat.peakMebibytes();
      }
    }
  }

  private static void apply(Rig rig, String name, String mode) {
    ObjectNode map = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
    map.putObject("metadata").put("namespace", NAMESPACE).put("name", name);
    map.putObject("data").put("MODE", mode);
    rig.cluster.apply(map);
  }
}
