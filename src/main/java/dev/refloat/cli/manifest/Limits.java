package dev.refloat.cli.manifest;

/** How much one command reads. An instance counts what has been read so far. */
final class Limits {
  static final int MEBIBYTE = 1 << 20;

  /** Over all files, with an alias counted as all that it stands for. */
  static final int CHARACTERS = 32 * MEBIBYTE;

  static final int VALUES = 1_000_000;

  static final int DEPTH = 200;

  /** The YAML scanner's time grows with the square of a line. The largest Secret fits. */
  static final int YAML_LINE = 2 * MEBIBYTE;

  static final String TOO_LARGE = "the input is larger than the limit of 32 MiB";
  static final String TOO_DEEP = "nested deeper than the limit of " + DEPTH + " levels";

  private long characters;
  private long values;

  long characters() {
    return characters;
  }

  long values() {
    return values;
  }

  void count(long moreValues, long moreCharacters, String source, int line) {
    values += moreValues;
    characters += moreCharacters;
    if (values > VALUES) {
      throw new ManifestException(
          source, line, "more than the limit of " + VALUES + " values, with aliases expanded");
    }
    if (characters > CHARACTERS) {
      throw new ManifestException(source, line, TOO_LARGE + ", with aliases expanded");
    }
  }
}
