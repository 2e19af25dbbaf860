package dev.refloat.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** The jar's classes, parsed and verified once for all later starts. */
public final class ClassArchive {
  private static volatile List<String> flags = List.of();

  private ClassArchive() {}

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
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    flags = List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off");
  }
}
