package dev.refloat.gitops;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Command;
import dev.refloat.cluster.Yaml;
import dev.refloat.fixture.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The two programs that build a kustomization. */
enum Kustomize {
  STANDALONE,
  KUBECTL;

  List<JsonNode> build(Path folder) {
    Command command =
        this == STANDALONE
            ? Tools.program("kustomize=5.8.1", "kustomize").and("build")
            : Command.of(Tools.cluster().program("kubectl"), "kustomize");
    String output = command.and(folder.toString()).run().orThrow();
    return Stream.of(output.split("(?m)^---\n")).<JsonNode>map(Yaml::parse).toList();
  }

  /** The line with which a kustomization in that folder uses a component of this repository. */
  static String using(String component, Path folder) throws IOException {
    return "components: ['%s']\n"
        .formatted(folder.toRealPath().relativize(Path.of(component).toRealPath()));
  }
}
