package dev.refloat.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** The jar's classes, parsed and verified once for all later starts. */
public final class ClassArchive {
  private static volatile List<String> flags = List.of();

  private static volatile Path javaHome = Path.of(System.getProperty("java.home"));

  private ClassArchive() {}

  /** For the launchers: its java has the flags. */
  public static Path javaHome() {
    return javaHome;
  }

  /** For the jar's JVM; none until the archive is there. */
  static List<String> flags() {
    return flags;
  }

  /** Runs the operator once, on a namespace that does not exist. */
  public static void record(LocalCluster local) {
    Path archive = local.file("classes.jsa");
    Command run =
        local
            .cluster()
            .refloat("run", "--namespaces=class-archive")
            .with("JAVA_TOOL_OPTIONS", "-XX:ArchiveClassesAtExit=" + archive);
    try (Daemon operator = local.background("class-archive", run)) {
      Await.until(operator::log, () -> operator.log().contains("is watching"));
      operator.terminate();
      flags = List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off");
      javaHome = withFlags(local.file("java-home"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path withFlags(Path home) throws IOException {
    Path java = Files.createDirectories(home.resolve("bin")).resolve("java");
    Files.writeString(
        java,
        "#!/bin/sh\nexec '%s/bin/java' '%s' \"$@\"\n"
            .formatted(javaHome, String.join("' '", flags)));
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
    return home;
  }
}
