package dev.refloat.cli.manifest;

import java.util.regex.Pattern;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.Scanner;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import org.yaml.snakeyaml.tokens.Token;

/** YAML and kubectl allow a tab after a colon or before a comment. SnakeYAML does not. */
final class Tabs {
  private static final Pattern AFTER_INDENTATION = Pattern.compile("\\S[^\\n]*");

  private Tabs() {}

  /** The text with a space for each tab that only separates tokens. */
  static String asSpaces(String yaml) {
    if (yaml.indexOf('\t') < 0) {
      return yaml;
    }
    StringBuilder spaced = new StringBuilder(yaml);
    AFTER_INDENTATION
        .matcher(yaml)
        .results()
        .forEach(rest -> spaced.replace(rest.start(), rest.end(), rest.group().replace('\t', ' ')));
    int[] original = yaml.codePoints().toArray();
    int[] result = spaced.codePoints().toArray();
    Scanner tokens = new ScannerImpl(new StreamReader(spaced.toString()), YamlTree.options());
    while (!tokens.checkToken(Token.ID.StreamEnd)) {
      Token token = tokens.getToken();
      if (token.getTokenId() == Token.ID.Scalar) {
        int start = token.getStartMark().getIndex();
        System.arraycopy(original, start, result, start, token.getEndMark().getIndex() - start);
      }
    }
    return new String(result, 0, result.length);
  }
}
