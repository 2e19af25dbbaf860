package dev.refloat.cli;

import static java.util.Objects.requireNonNull;

import dev.refloat.api.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Callable;
import picocli.CommandLine;

@CommandLine.Command(name = "crds", description = "Print the CustomResourceDefinitions as YAML.")
final class CrdsCommand implements Callable<Integer> {
  @Override
  public Integer call() throws IOException {
    for (Kind kind : Kind.values()) {
      try (InputStream crd =
          requireNonNull(getClass().getResourceAsStream("/crds/" + kind.crdName() + ".yaml"))) {
        crd.transferTo(System.out);
      }
    }
    return System.out.checkError() ? 1 : 0;
  }
}
