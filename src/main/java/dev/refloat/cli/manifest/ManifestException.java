package dev.refloat.cli.manifest;

import dev.refloat.api.Text;

/** Input that cannot be used. The message is one line, and begins with the place. */
public final class ManifestException extends RuntimeException {
  private final String problem;

  ManifestException(String source, int line, String problem) {
    this(source + ":" + line, problem);
  }

  ManifestException(String place, String problem) {
    super(Text.line(place + ": " + problem));
    this.problem = Text.line(place + ": " + problem);
  }

  @Override
  public String getMessage() {
    return problem;
  }
}
