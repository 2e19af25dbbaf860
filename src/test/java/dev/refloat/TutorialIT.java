package dev.refloat;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Await;
import dev.refloat.cluster.ClassArchive;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Daemon;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.fixture.Tools;
import dev.refloat.fixture.Witness;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs each {@code sh} block of docs/tutorial.md, on a cluster like that of {@code ./demo --keep}.
 * Each line of a {@code text} block must be in the output of the commands before it.
 */
class TutorialIT {
  private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w*)\n(.*?)```");

  @TempDir Path folder;

  @Test
  void theTutorialsCommandsWorkAsTheyStand() throws IOException {
    List<MatchResult> blocks =
        BLOCK.matcher(Files.readString(Path.of("docs/tutorial.md"))).results().toList();
    assertThat(blocks).extracting(block -> block.group(1)).containsOnly("sh", "text");

    try (LocalCluster local = LocalCluster.startWithVolumes(Tools.cluster());
        Witness witness = new Witness(local.cluster(), "default")) {
      Daemon operator =
          local.background("refloat", local.cluster().refloat("run", "--copy-image=rsync"));
      Await.until(operator::log, () -> operator.log().contains("is watching"));

      String output = "";
      for (MatchResult block : blocks) {
        if (block.group(1).equals("sh")) {
          output = run(local, block.group(2));
        } else {
          assertThat(output).containsPattern(asPattern(block.group(2)));
        }
      }

      assertThat(local.disks().losses()).isEmpty();
      assertThat(local.disks().startsOnCopies()).isEqualTo(3);
      assertThat(witness.lostPods("orders"))
          .as("one pod for the bad release, the same for the rollback, and each for the move")
          .containsExactly("orders-2", "orders-2", "orders-2", "orders-1", "orders-0");
    }
  }

  private String run(LocalCluster local, String commands) {
    String path =
        String.join(
            ":",
            Tools.cluster().folder().toString(),
            Path.of("deploy").toAbsolutePath().toString(),
            System.getenv("PATH"));
    Command.Result result =
        Command.of("/bin/sh", "-ec", "cd \"$0\"\n" + commands, folder.toString())
            .with("PATH", path)
            .with("JAVA_HOME", ClassArchive.javaHome())
            .with("REFLOAT_JAR", Path.of("target/refloat.jar").toAbsolutePath())
            .with("KUBECONFIG", local.cluster().kubeconfig())
            .with("KUBECACHEDIR", local.file("kubectl-cache"))
            .run();
    assertThat(result.exitCode()).as("the exit code of:%n%s%s", commands, result.output()).isZero();
    return result.output();
  }

  /** The lines in their order, with any others between them. An ellipsis stands for any text. */
  private static String asPattern(String shown) {
    return shown
        .lines()
        .map(line -> Stream.of(line.split("…", -1)).map(Pattern::quote).collect(joining(".*")))
        .collect(joining("(?s:.*)"));
  }
}
