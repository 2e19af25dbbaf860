package dev.refloat.cli.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Writes a tree as YAML that means the same in kubectl's dialect, YAML 1.1 and YAML 1.2. */
final class YamlText {
  // After a digit, a colon or a hyphen may make a time or a date for somebody.
  private static final Pattern WORD =
      Pattern.compile("[A-Za-z/][-\\w./:@]*+(?<!:)|[0-9]++[A-Za-z]++");
  private static final Pattern UNFIT_FOR_A_BLOCK =
      Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}&&[^\\n]]|\\A\\s|\\s\\n\\z|[^\\n]\\z");

  private YamlText() {}

  static String of(JsonNode tree) {
    DumperOptions options = new DumperOptions();
    options.setSplitLines(false);
    StringWriter text = new StringWriter();
    new Yaml(options).serialize(node(tree), text);
    return text.toString();
  }

  private static Node node(JsonNode value) {
    if (value.isObject()) {
      List<NodeTuple> entries =
          value
              .propertyStream()
              .map(entry -> new NodeTuple(text(entry.getKey()), node(entry.getValue())))
              .toList();
      return new MappingNode(Tag.MAP, entries, FlowStyle.BLOCK);
    }
    if (value.isArray()) {
      return new SequenceNode(
          Tag.SEQ, value.valueStream().map(YamlText::node).toList(), FlowStyle.BLOCK);
    }
    if (value.isTextual()) {
      return text(value.asText());
    }
    Tag number = value.isIntegralNumber() ? Tag.INT : Tag.FLOAT;
    Tag tag = value.isNull() ? Tag.NULL : value.isBoolean() ? Tag.BOOL : number;
    return new ScalarNode(tag, value.asText(), null, null, ScalarStyle.PLAIN);
  }

  private static Node text(String text) {
    return new ScalarNode(Tag.STR, text, null, null, style(text));
  }

  private static ScalarStyle style(String text) {
    if (WORD.matcher(text).matches() && Scalars.resolve(text).isTextual()) {
      return ScalarStyle.PLAIN;
    }
    // Helm trims the end of a document, so a block must end in exactly one line break.
    return text.isEmpty() || UNFIT_FOR_A_BLOCK.matcher(text).find()
        ? ScalarStyle.DOUBLE_QUOTED
        : ScalarStyle.LITERAL;
  }
}
