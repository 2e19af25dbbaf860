package dev.refloat.feature.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.refloat.cluster.Binaries;
import dev.refloat.cluster.Command;
import dev.refloat.fixture.Tools;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The copy script on real folders, with the real rsync. It runs in busybox where that is installed,
 * as in the copy image. Storage that fails is played by strace, which fails the system calls.
 */
class CopyScriptIT {
  private static final String SCRIPT =
      Path.of("src/main/resources/dev/refloat/feature/migration/copy.sh")
          .toAbsolutePath()
          .toString();
  private static final String MARKER = ".refloat-copy-test";
  private static final String CHOWN = "chown,fchown,lchown,fchownat";
  private static final String LISTING =
      "find . -path ./lost+found -prune -o -exec stat -c '%N %F %u:%g %a %Y %h' {} + | sort;"
          + " find . -path ./lost+found -prune -o -type f -exec cksum {} + | sort";
  private static final String EVERY_KIND =
      """
      mkdir -p d/'odd name' d/locked && head -c 300000 /dev/urandom >d/file && ln d/file hard && ln -s file d/soft
      mkfifo d/pipe; truncate -s 64M d/holes; chmod 2750 d/odd*; ln -s nowhere dangling
      for name in .hidden '#comment' ';too' '-dash' '*' "$(printf 'new\\nline')" "$(printf '\\377')"; do echo x >"./$name"; done
      echo x >d/locked/file; chmod 555 d/locked; chmod 710 .
      """;

  @TempDir Path home;

  private final Map<String, Object> env =
      new HashMap<>(
          Map.of(
              "MARKER",
              MARKER,
              "ADOPT",
              false,
              "KEEP_OWNERS",
              true,
              "OWNER",
              "",
              "ROOM_KIB",
              1 << 20));
  private List<String> wrapper = List.of();

  @BeforeEach
  void makeVolumes() {
    sh(
        ".",
        "mkdir source target work bin; cp '" + SCRIPT + "' " + Tools.installed("rsync") + " bin");
  }

  private String sh(String folder, String script) {
    return Command.of("sh", "-ec", "cd \"$0\"; " + script, home.resolve(folder).toString())
        .run()
        .orThrow();
  }

  private int copy(boolean last) {
    Command command =
        Command.of("sh", "-c", "cd \"$0\"; exec \"$@\" >log 2>&1", home.toString())
            .and(wrapper.toArray(String[]::new))
            .and(Binaries.onPath("busybox").isPresent() ? "busybox" : "env", "sh", "bin/copy.sh")
            .with("PATH", home.resolve("bin") + ":" + System.getenv("PATH"))
            .with("FINAL", last);
    for (Map.Entry<String, Object> variable : env.entrySet()) {
      command = command.with(variable.getKey(), variable.getValue());
    }
    return command.run().exitCode();
  }

  private void assertCopyEnds(boolean last, int code) {
    assertThat(copy(last)).as(() -> sh(".", "cat -v log")).isEqualTo(code);
  }

  private String listing(String folder) {
    return sh(folder, "{ " + LISTING + "; } | cat -v");
  }

  private void assertEqual() {
    assertThat(listing("target")).isEqualTo(listing("source"));
  }

  private void failCalls(String calls, String how) {
    wrapper =
        List.of(
            Tools.program("strace=7.2", "strace").words().get(0),
            "-f",
            "-D",
            "-o",
            "/dev/null",
            "-e",
            "trace=" + calls,
            "-e",
            "inject=" + calls + ":" + how);
  }

  private boolean isRoot() {
    return sh(".", "id -u").strip().equals("0");
  }

  /** Root becomes the user 999, who gets both volumes. */
  private void asUser() {
    if (isRoot()) {
      sh(".", "chmod 777 .; chown -R 999:999 source target work");
      wrapper = List.of("setpriv", "--reuid=999", "--regid=999", "--clear-groups");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyKindOfFileAndEveryChangeSinceTheFirstCopyArrives(boolean asUser) {
    sh(
        "source",
        EVERY_KIND
            + "echo 1 >same; echo 1 >twin; ln twin parted; mkdir -p gone/deep was-dir; touch"
            + " was-dir/x was-file");
    sh(".", "mkdir source/lost+found target/lost+found; touch source/lost+found/old");
    if (asUser) {
      asUser();
    }
    assertCopyEnds(false, 0);
    assertThat(home.resolve("target/" + MARKER)).exists();
    sh(
        "source",
        """
        touch -r same ../time; echo 2 >same; touch -r ../time same
        cp -p parted new; mv new parted; rm -r gone was-dir was-file; mkdir was-file; ln -s d was-dir
        chmod u+w d/locked; rm d/locked/file; chmod u-w d/locked; [ $(id -u) != 0 ] || chown -hR $(stat -c %u:%g .) .
        """);

    assertCopyEnds(true, 0);

    assertEqual();
    assertThat(home.resolve("target/lost+found")).isEmptyDirectory();
    assertThat(Integer.parseInt(sh("target", "du -k d/holes | cut -f1").strip())).isLessThan(1000);
  }

  @Test
  void rootKeepsEveryOwnerAndTheRootFoldersOwnerAndAttributes() throws IOException {
    assumeTrue(isRoot(), "only root can give files away");
    sh(
        "source",
        "mkdir d; touch d/file; chown 7:8 d/file; chmod 4700 d/file; chown 5:6 .; chmod 700 .");
    sh("source", Tools.installed("setfacl") + " -m u:9:r,d:u:9:r .");
    Files.setAttribute(
        home.resolve("source"), "user:note", ByteBuffer.wrap("kept".getBytes(UTF_8)));

    assertCopyEnds(true, 0);

    assertEqual();
    assertThat(sh("target", "getfacl -n ."))
        .isEqualTo(sh("source", "getfacl -n ."))
        .contains("default:user:9:r");
    assertThat((byte[]) Files.getAttribute(home.resolve("target"), "user:note"))
        .asString(UTF_8)
        .isEqualTo("kept");
  }

  @ParameterizedTest
  @CsvSource({"false, true", "true, true", "false, false"})
  void aTargetWithFilesIsLeftAsItIs(boolean last, boolean sourceMounted) {
    sh(
        ".",
        "touch source/data; echo only >target/.orders" + (sourceMounted ? "" : "; rm -r source"));
    String before = listing("target");

    assertCopyEnds(last, 95);

    assertThat(listing("target")).isEqualTo(before);
  }

  @Test
  void theMarkerOfAnotherCopyDoesNotCount() {
    sh(".", "touch source/data target/.refloat-copy-other");

    assertCopyEnds(false, 95);
  }

  @ParameterizedTest
  @ValueSource(strings = {"source", "source/inner"})
  void aTargetThatIsTheSourceOrWithinItIsRefused(String folder) {
    sh(".", "mkdir source/inner; touch source/data; rmdir target; ln -s " + folder + " target");

    assertCopyEnds(false, 96);

    assertThat(sh("source", "find . | sort").lines()).containsExactly(".", "./data", "./inner");
  }

  @Test
  void aFinalCopyCanBeRepeatedOnlyWhileItsSourceIsUnchanged() {
    sh("source", EVERY_KIND);
    assertCopyEnds(true, 0);
    assertCopyEnds(true, 0);
    assertEqual();
    sh("target", "echo written >since");

    assertCopyEnds(true, 95);

    assertThat(home.resolve("target/since")).exists();
  }

  @Test
  void aFirstCopyOfAnEarlierVersionIsTakenOver() {
    sh(".", "touch source/data target/stale");
    env.put("ADOPT", true);

    assertCopyEnds(true, 0);

    assertEqual();
  }

  @Test
  void filesThatShrinkAndVanishFailNoFirstCopy() {
    sh("source", "head -c 3000000 /dev/urandom >dump; mkdir d; touch d/brief");
    // The files change after rsync has opened them, which only a slow copy gives time for.
    sh(
        "bin",
        """
        mv rsync real; cat >rsync <<'END'
        #!/bin/sh
        case $* in *files-from*)
          rm -r source/d; (until [ -n "$(find target -name '.dump.*')" ]; do :; done; : >source/dump) &
          exec real --bwlimit=2m "$@"
        esac
        exec real "$@"
        END
        chmod +x rsync
        """);

    assertCopyEnds(false, 0);

    assertThat(home.resolve("source/dump")).isEmptyFile();
  }

  @ParameterizedTest
  @CsvSource({"true, EIO, 97, Input/output error", "false, EIO, 97, ''", "true, ENOSPC, 90, ''"})
  void aFlushThatFailsFailsTheCopy(boolean last, String error, int code, String named) {
    sh("source", "echo data >file");
    failCalls("fsync", "error=" + error);

    assertCopyEnds(last, code);

    assertThat(home.resolve("verdict")).content().contains(named);
    assertThat(home.resolve("target/" + MARKER)).as("the copy is not complete").exists();
  }

  @Test
  void theCopyDoesNotBeginIfTheDataDoesNotFit() {
    sh("source", "head -c 300000 /dev/urandom >file");
    env.put("ROOM_KIB", 100);

    assertCopyEnds(false, 90);

    assertThat(home.resolve("target/file")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource({
    "'" + CHOWN + "', error=EPERM",
    "'" + CHOWN + "', retval=0",
    "'chmod,fchmod,fchmodat', retval=0"
  })
  void storageThatKeepsNoOwnersOrModesFailsTheFirstCopyUnlessThatIsAllowed(
      String calls, String how) {
    assumeTrue(isRoot(), "only root can give files away");
    sh("source", "echo data >file; chown 7:8 file; chmod 640 file");
    failCalls(calls, how);

    assertCopyEnds(false, 94);
    assertThat(home.resolve("verdict")).content().startsWith("7:8\n");
    assertThat(home.resolve("target")).as("for the next user").isEmptyDirectory();
    env.put("KEEP_OWNERS", false);
    assertCopyEnds(false, 0);
    assertCopyEnds(true, 0);

    assertThat(home.resolve("target/file")).hasContent("data");
  }

  @Test
  void aUserWhoCannotKeepAFilesOwnerFailsTheFirstCopy() {
    assumeTrue(isRoot(), "only root can give files away");
    sh("source", "mkdir d; touch d/file");
    asUser();
    sh("source", "chown 7 d/file");

    assertCopyEnds(false, 94);
  }

  @Test
  void aUserCopiesBetweenRootFoldersThatAreNotTheirs() {
    assumeTrue(isRoot(), "only root can give files away");
    sh("source", EVERY_KIND);
    asUser();
    sh(".", "chown 0:0 source target; chmod 777 source target; touch -t 200001010000 source");

    assertCopyEnds(false, 0);
    assertCopyEnds(true, 0);

    assertThat(listing("target/d")).isEqualTo(listing("source/d"));
    assertThat(home.resolve("target/#comment")).exists();
  }

  @Test
  void aFileThatCannotBeReadIsReportedAsUnreadable() {
    sh("source", "mkdir d; touch d/file; chmod 0 d/file");
    asUser();

    assertCopyEnds(false, 91);
  }

  /** rsync keeps in memory all paths that it is given, and all of a folder that it walks. */
  @Test
  void noRunOfRsyncGetsMoreThanABatchOfAWideFolder() {
    sh("source", "seq 9000 | xargs touch");
    sh(
        "bin",
        """
        mv rsync real; cat >rsync <<'END'
        #!/bin/sh
        exec real --stats "$@"
        END
        chmod +x rsync
        """);

    assertCopyEnds(false, 0);

    assertThat(
            sh(".", "sed -n 's/^Number of files: \\([0-9,]*\\).*/\\1/p' log | tr -d ,")
                .lines()
                .map(Integer::parseInt))
        .hasSizeGreaterThan(2)
        .allMatch(files -> files <= 4001);
    assertThat(sh("target", "ls | wc -l").strip()).isEqualTo("9000");
  }
}
