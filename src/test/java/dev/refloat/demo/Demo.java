package dev.refloat.demo;

import dev.refloat.cluster.Await;
import dev.refloat.cluster.Binaries;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.fixture.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Plays the cases on the local cluster, against the built jar. */
public final class Demo {
  private record Row(String title, Future<Finding> natively, Future<Finding> ours) {}

  private final long start = System.nanoTime();

  private Demo() {}

  public static void main(String[] arguments) throws Exception {
    int exitCode;
    try {
      exitCode = new Demo().run(List.of(arguments).contains("--keep")) ? 0 : 1;
    } catch (Binaries.Unavailable e) {
      System.err.println("demo: cannot start a cluster: " + e.getMessage());
      exitCode = 2;
    }
    System.exit(exitCode);
  }

  private boolean run(boolean keep) throws Exception {
    Binaries binaries = Binaries.obtain();
    say("Starting etcd, the API server and the controller manager on loopback.");
    say("They are real. Pods and their data are simulated: no container runs.");
    try (LocalCluster local = LocalCluster.startWithVolumes(binaries)) {
      say("Starting the operator: java -jar target/refloat.jar run");
      Daemon operator =
          local.background("refloat", local.cluster().refloat("run", "--copy-image=rsync"));
      Await.until(
          () -> "the operator:\n" + operator.log(), () -> operator.log().contains("is watching"));
      boolean passed = playAll(local);
      if (!passed) {
        System.out.println("\nThe operator's log:\n" + operator.log());
      }
      if (keep) {
        stayUp(local, binaries);
      }
      return passed;
    }
  }

  private boolean playAll(LocalCluster local) throws Exception {
    ExecutorService players = Executors.newCachedThreadPool();
    try (Stage stage = new Stage(local.cluster(), "demo")) {
      List<Row> rows = new ArrayList<>();
      for (Case played : Case.values()) {
        rows.add(
            row(
                players,
                played.number(),
                played.title(),
                (managed, progress) ->
                    played.play(stage, Containers.SIMULATED, managed, progress)));
      }
      rows.add(
          row(
              players,
              rows.size() + 1,
              MoveCase.TITLE,
              (managed, progress) -> new MoveCase(stage, local.disks(), managed, progress).play()));
      players.shutdown();
      players.awaitTermination(10, TimeUnit.MINUTES);

      int passed = 0;
      System.out.printf(
          "%n%-30s %-8s %-5s %s%n%s%n",
          "Case", "Kind", "", "Observed (simulated pods)", "-".repeat(100));
      for (Row row : rows) {
        print(row.title, "native", row.natively.get());
        print("", "Refloat", row.ours.get());
        passed += row.ours.get().good() ? 1 : 0;
      }
      System.out.printf("%nRefloat passed %d of %d cases.%n", passed, rows.size());
      return passed == rows.size();
    }
  }

  private Row row(
      ExecutorService players,
      int number,
      String title,
      BiFunction<Boolean, Consumer<String>, Finding> story) {
    return new Row(
        number + ". " + title,
        players.submit(() -> play(number, story, false)),
        players.submit(() -> play(number, story, true)));
  }

  private Finding play(
      int number, BiFunction<Boolean, Consumer<String>, Finding> story, boolean managed) {
    String who = "%d %-8s".formatted(number, managed ? "Refloat" : "native");
    try {
      return story.apply(managed, step -> say("case " + who + step));
    } catch (RuntimeException | AssertionError e) {
      return new Finding(false, "could not be played: " + e.getMessage());
    }
  }

  private static void print(String title, String kind, Finding finding) {
    System.out.printf(
        "%-30s %-8s %-5s %s%n", title, kind, finding.good() ? "ok" : "FAIL", finding.seen());
  }

  private static void stayUp(LocalCluster local, Binaries binaries) throws InterruptedException {
    System.out.printf(
        """

        The cluster and the operator stay up until you press Ctrl-C. In another terminal:

          export KUBECONFIG=%s
          export PATH="$PATH:%s"
          kubectl apply -f examples
          kubectl get refloat -o wide

        An image name with "missing", "crash" or "unready" in it makes a pod fail that way.
        The operator's log is %s
        """,
        local.cluster().kubeconfig(), binaries.folder(), local.file("refloat.log"));
    Thread.currentThread().join();
  }

  private void say(String what) {
    System.out.println("%5.1fs  %s".formatted((System.nanoTime() - start) / 1e9, what));
  }
}
