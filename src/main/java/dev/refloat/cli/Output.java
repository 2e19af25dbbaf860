package dev.refloat.cli;

import picocli.CommandLine.Option;

/** Text for people, or JSON for programs. */
final class Output {
  enum Format {
    text,
    json
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "${COMPLETION-CANDIDATES}. Default: text.")
  Format format = Format.text;

  boolean json() {
    return format == Format.json;
  }
}
