package dev.refloat.cli.manifest;

import java.util.ArrayList;
import java.util.List;

/** The text between two lines of {@code ---}. It begins at {@code line}, after the separator. */
record Section(String source, int line, String separator, String text) {
  static final String SEPARATOR = "---";

  /** Cuts by lines before any parsing, as kubectl does, and likewise ends each line with LF. */
  static List<Section> split(String source, String stream) {
    List<Section> sections = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    String separator = "";
    int first = 1;
    int number = 0;
    for (String line : (Iterable<String>) stream.lines()::iterator) {
      if (++number > Limits.VALUES) {
        throw new ManifestException(
            source, number, "more than the limit of " + Limits.VALUES + " lines");
      }
      if (!line.startsWith(SEPARATOR)) {
        text.append(line).append('\n');
        continue;
      }
      String rest = line.substring(SEPARATOR.length()).strip();
      if (!rest.isEmpty() && !rest.startsWith("#")) {
        throw new ManifestException(source, number, "only a comment may follow --- on its line");
      }
      sections.add(new Section(source, first, separator, text.toString()));
      text.setLength(0);
      separator = line + "\n";
      first = number + 1;
    }
    sections.add(new Section(source, first, separator, text.toString()));
    return sections;
  }

  static int lineBreaks(String text) {
    return (int) text.chars().filter(character -> character == '\n').count();
  }

  ManifestException problem(int linesIn, String problem) {
    int last = Math.max(0, lineBreaks(text) - 1);
    return new ManifestException(source, line + Math.min(linesIn, last), problem);
  }
}
