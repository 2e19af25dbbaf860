package dev.refloat.bench;

import dev.refloat.cluster.Await;
import dev.refloat.cluster.Binaries;
import dev.refloat.fixture.App;
import dev.refloat.fixture.Spec;
import dev.refloat.fixture.Stage;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** Refloat at the scale of a fleet, against doing the same natively in the same run. */
public final class Benchmark {
  private static final int ROUNDS = Integer.getInteger("rounds", 3);
  private static final int SETS = 1000;
  private static final List<String> MEASURES =
      List.of(
          "recover",
          "create",
          "roll",
          "gated",
          "cause",
          "quiet",
          "commands",
          "table",
          "crowd",
          "config",
          "urgent",
          "wide",
          "large",
          "staged",
          "waiting");
  private static final List<String> STRATEGIES = List.of("ReplacePod", "RecreateSet");
  private static final String PEAK = "create, peak MiB";
  private static final String ADDED = "create, added KiB a set";

  private final Figures figures = new Figures();

  private Benchmark() {}

  public static void main(String[] arguments) throws Exception {
    List<String> chosen = arguments.length == 0 ? MEASURES : List.of(arguments);
    if (!MEASURES.containsAll(chosen)) {
      System.err.println("benchmark: the measures are " + String.join(", ", MEASURES));
      System.exit(2);
    }
    System.out.printf(
        "%d cores, Kubernetes %s, %s%n",
        Runtime.getRuntime().availableProcessors(),
        Binaries.KUBERNETES,
        String.join(" ", Image.flags()));
    Benchmark benchmark = new Benchmark();
    try {
      benchmark.run(chosen);
    } finally {
      benchmark.figures.print();
    }
    System.exit(0);
  }

  private void run(List<String> chosen) throws Exception {
    if (chosen.contains("recover")) {
      recover();
    }
    // It is the baseline of large.
    if (Stream.of("create", "large").anyMatch(chosen::contains)) {
      for (int round = 0; round < ROUNDS; round++) {
        create();
      }
    }
    if (chosen.contains("roll")) {
      roll();
    }
    if (chosen.contains("gated")) {
      new FleetMeasures(figures, ROUNDS).rollGated();
    }
    if (chosen.contains("cause")) {
      new FleetMeasures(figures, ROUNDS).cause();
    }
    if (chosen.contains("quiet")) {
      new FleetMeasures(figures, ROUNDS).quiet();
    }
    if (chosen.contains("commands")) {
      new FleetMeasures(figures, ROUNDS).commands();
    }
    if (chosen.contains("table")) {
      new TableMeasures(figures, ROUNDS).statusOfAll();
    }
    if (chosen.contains("crowd")) {
      FleetMeasures measures = new FleetMeasures(figures, ROUNDS);
      double alone = measures.memory(0);
      figures.add("RATIO peak memory in a crowd", measures.memory(10_000) / alone);
    }
    if (chosen.contains("config")) {
      new ConfigMeasures(figures, ROUNDS).memory();
    }
    if (chosen.contains("urgent")) {
      urgent();
    }
    if (chosen.contains("staged")) {
      new StagedMeasures(figures, ROUNDS).roll();
    }
    if (chosen.contains("waiting")) {
      new StagedMeasures(figures, ROUNDS).waitForApproval();
    }
    if (chosen.contains("wide")) {
      wide();
    }
    for (int round = 0; round < ROUNDS && chosen.contains("large"); round++) {
      large();
    }
  }

  private void recover() throws Exception {
    try (Rig rig = new Rig();
        Image unused = new Image(rig.local);
        Stage stage = new Stage(rig.cluster, "recover")) {
      Recoveries recoveries = new Recoveries(stage);
      List<String> round = Stream.concat(Stream.of(""), STRATEGIES.stream()).toList();
      Iterator<App> sets =
          recoveries
              .stuck(
                  "db", Collections.nCopies(ROUNDS, round).stream().flatMap(List::stream).toList())
              .iterator();
      while (sets.hasNext()) {
        double script = recoveries.seconds(sets.next());
        figures.add("recover by script, s", script);
        STRATEGIES.forEach(
            strategy ->
                figures.add(
                    "RATIO recover by " + strategy, recoveries.seconds(sets.next()) / script));
      }
    }
  }

  private void create() throws Exception {
    try (Rig rig = new Rig()) {
      // Else the baseline would pay for warming up the server and this program.
      new Fleet(rig.cluster, "warm", false, SETS / 2, 0).apply(Spec.GOOD);
      Fleet plain = new Fleet(rig.cluster, "native", false, SETS, 0);
      double baseline = rig.profile(figures, "create natively", SETS, () -> plain.apply(Spec.GOOD));
      try (Image refloat = new Image(rig.local)) {
        refloat.passes();
        double idle = refloat.peakMebibytes();
        Fleet ours = new Fleet(rig.cluster, "ours", true, SETS, 0);
        figures.add(
            "RATIO create",
            rig.profile(figures, "create", SETS, () -> ours.apply(Spec.GOOD)) / baseline);
        refloat.passes();
        figures.add("idle, peak MiB", idle);
        figures.add(PEAK, refloat.peakMebibytes());
        figures.add(ADDED, (refloat.peakMebibytes() - idle) * 1024 / SETS);
        Await.sleep(Duration.ofSeconds(2));
        long mark = rig.mark();
        Await.sleep(Duration.ofSeconds(5));
        figures.add("writes in 5 s at rest", writesSince(rig, mark));
      }
      long mark = rig.mark();
      try (Image again = new Image(rig.local)) {
        while (again.passes() < SETS) {
          Await.sleep(Duration.ofSeconds(1));
        }
        figures.add(
            "writes after a restart, once each set has had its pass", writesSince(rig, mark));
      }
      Fleet floor = new Fleet(rig.cluster, "floor", true, SETS, 0);
      figures.add(
          "RATIO create, the required writes alone",
          new Floor(rig.cluster).create(floor) / baseline);
    }
  }

  static double writesSince(Rig rig, long mark) throws IOException {
    return (double)
        rig.requestsSince(mark).entrySet().stream()
            .filter(request -> !request.getKey().startsWith("read"))
            .mapToLong(Map.Entry::getValue)
            .sum();
  }

  private void roll() throws Exception {
    int sets = 200;
    try (Rig rig = new Rig()) {
      Fleet plain = new Fleet(rig.cluster, "native", false, sets, 3);
      Fleet ours = new Fleet(rig.cluster, "ours", true, sets, 3);
      try (Image unused = new Image(rig.local)) {
        plain.apply(Spec.GOOD);
        ours.apply(Spec.GOOD);
        for (int round = 0; round < ROUNDS; round++) {
          String image = "app:v" + round;
          double baseline = rig.profile(figures, "roll natively", sets, () -> plain.apply(image));
          figures.add(
              "RATIO roll", rig.profile(figures, "roll", sets, () -> ours.apply(image)) / baseline);
        }
      }
      Floor floor = new Floor(rig.cluster);
      for (int round = 0; round < ROUNDS; round++) {
        String image = "app:w" + round;
        double baseline = plain.apply(image);
        figures.add(
            "RATIO roll, the required writes alone",
            rig.profile(
                    figures, "roll, the required writes alone", sets, () -> floor.roll(ours, image))
                / baseline);
      }
    }
  }

  private void urgent() throws Exception {
    try (Rig rig = new Rig();
        Image unused = new Image(rig.local);
        Stage stage = new Stage(rig.cluster, "urgent")) {
      Recoveries recoveries = new Recoveries(stage);
      Iterator<App> sets =
          recoveries.stuck("db", Collections.nCopies(2 * ROUNDS, "RecreateSet")).iterator();
      ExecutorService background = Executors.newSingleThreadExecutor();
      for (int round = 0; round < ROUNDS; round++) {
        double alone = recoveries.seconds(sets.next());
        Fleet others = new Fleet(rig.cluster, "burst" + round, true, SETS, 0);
        Future<Double> burst = background.submit(() -> others.apply(Spec.GOOD));
        Await.until("the burst to be under way", () -> others.readyCount() >= SETS / 50);
        figures.add("RATIO recover during a burst", recoveries.seconds(sets.next()) / alone);
        figures.add("sets of the burst still to go by then", SETS - others.readyCount());
        burst.get();
      }
      background.shutdown();
    }
  }

  /** One workload at the limit of replicas. */
  private void wide() throws Exception {
    try (Rig rig = new Rig();
        Image refloat = new Image(rig.local)) {
      rig.cluster.apply(
          Spec.deployment("wide").replicas(10_000).metadata("namespace: default").object());
      rig.cluster
          .kubectl("wait", "--for=condition=Ready", "--timeout=20m", "mdeploy/wide")
          .within(Duration.ofMinutes(21))
          .run()
          .orThrow();
      figures.add("one Deployment of 10,000 pods, peak MiB", refloat.peakMebibytes());
    }
  }

  private void large() throws Exception {
    int sets = 10 * SETS;
    try (Rig rig = new Rig();
        Image refloat = new Image(rig.local)) {
      refloat.passes();
      double idle = refloat.peakMebibytes();
      double seconds = new Fleet(rig.cluster, "ours", true, sets, 0).apply(Spec.GOOD);
      refloat.passes();
      figures.add("10,000, s", seconds);
      figures.add("10,000, peak MiB", refloat.peakMebibytes());
      figures.add(
          "RATIO time a set at 10,000", seconds / sets / (figures.median("create, s") / SETS));
      figures.add(
          "RATIO added memory a set at 10,000",
          (refloat.peakMebibytes() - idle) * 1024 / sets / figures.median(ADDED));
    }
  }
}
