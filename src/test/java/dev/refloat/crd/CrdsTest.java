package dev.refloat.crd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CrdsTest {
  @ParameterizedTest
  @EnumSource(Kind.class)
  void theCommittedFileIsCurrent(Kind kind) throws IOException {
    Path file = Path.of("crds", kind.crdName() + ".yaml");
    if (System.getProperty("crds.update") != null) {
      Files.writeString(file, Crds.yaml(kind));
    }

    assertThat(file)
        .as("update it: mvn test -Dtest=CrdsTest -Dcrds.update")
        .hasContent(Crds.yaml(kind));
  }
}
