package dev.refloat.crd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.api.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CrdsTest {
  @ParameterizedTest
  @EnumSource(Kind.class)
  void theCommittedFileIsCurrent(Kind kind) throws IOException {
    assertCurrent(Path.of("crds", kind.crdName() + ".yaml"), Crds.yaml(kind));
  }

  @Test
  void theReferenceOfFieldsIsCurrent() throws IOException {
    assertCurrent(Path.of("docs/fields.md"), FieldReference.markdown());
  }

  private static void assertCurrent(Path file, String generated) throws IOException {
    if (System.getProperty("crds.update") != null) {
      Files.writeString(file, generated);
    }

    assertThat(file).as("update it: mvn test -Dtest=CrdsTest -Dcrds.update").hasContent(generated);
  }
}
