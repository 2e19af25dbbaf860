package dev.refloat.cli.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.json.Json;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;

/** Builds one document's tree from SnakeYAML's events, with kubectl's types, aliases and merges. */
final class YamlTree {
  private record Anchored(JsonNode node, long values, long characters, int height) {}

  private final Section section;
  private final Limits limits;
  private final Places places;
  private final Parser events;
  private final Map<String, Anchored> anchors = new HashMap<>();

  private YamlTree(Section section, Limits limits, Places places) {
    this.section = section;
    this.limits = limits;
    this.places = places;
    this.events = new ParserImpl(new StreamReader(Tabs.asSpaces(section.text())), options());
  }

  /** A null node if the section holds only comments. */
  static JsonNode read(Section section, Limits limits, Places places) {
    refuseLongLines(section);
    try {
      return new YamlTree(section, limits, places).document();
    } catch (MarkedYAMLException e) {
      throw section.problem(e.getProblemMark().getLine(), "not valid YAML: " + words(e, section));
    } catch (ReaderException e) {
      String before = section.text().substring(0, section.text().indexOf(e.getCodePoint()));
      throw section.problem(
          Section.lineBreaks(before),
          "the character U+%04X is not allowed in YAML".formatted(e.getCodePoint()));
    } catch (YAMLException | NumberFormatException e) {
      throw section.problem(0, "not valid YAML: " + e.getMessage());
    }
  }

  static LoaderOptions options() {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Limits.CHARACTERS + 1);
    return options;
  }

  private static void refuseLongLines(Section section) {
    long shortLines =
        section.text().lines().takeWhile(line -> line.length() <= Limits.YAML_LINE).count();
    if (shortLines < section.text().lines().count()) {
      throw section.problem((int) shortLines, "the line is longer than the limit of 2 MiB");
    }
  }

  private static String words(MarkedYAMLException e, Section section) {
    Mark begun = e.getContextMark();
    return begun == null || e.getContext() == null
        ? e.getProblem()
        : "%s, %s from line %d"
            .formatted(e.getProblem(), e.getContext(), section.line() + begun.getLine());
  }

  private JsonNode document() {
    events.getEvent();
    if (events.getEvent().is(Event.ID.StreamEnd)) {
      return NullNode.getInstance();
    }
    JsonNode root = node(events.getEvent(), 1);
    events.getEvent();
    if (!events.checkEvent(Event.ID.StreamEnd)) {
      throw problem(events.getEvent(), "a new document must follow a line of ---");
    }
    return root;
  }

  private JsonNode node(Event event, int depth) {
    if (event instanceof AliasEvent alias) {
      return expand(alias, depth);
    }
    if (depth > Limits.DEPTH) {
      throw problem(event, Limits.TOO_DEEP);
    }
    long values = limits.values();
    long characters = limits.characters();
    count(1, event instanceof ScalarEvent scalar ? scalar.getValue().length() : 0, event);
    JsonNode node =
        event instanceof ScalarEvent scalar
            ? scalar(scalar)
            : event.is(Event.ID.MappingStart) ? mapping(event, depth) : sequence(depth);
    String anchor = ((NodeEvent) event).getAnchor();
    if (anchor != null) {
      anchors.put(
          anchor,
          new Anchored(
              node, limits.values() - values, limits.characters() - characters, height(node)));
    }
    return node;
  }

  private JsonNode expand(AliasEvent alias, int depth) {
    Anchored anchored = anchors.get(alias.getAnchor());
    if (anchored == null) {
      throw problem(alias, "no anchor &" + alias.getAnchor() + " is complete before this alias");
    }
    if (depth + anchored.height() > Limits.DEPTH) {
      throw problem(alias, Limits.TOO_DEEP + ", with aliases expanded");
    }
    count(anchored.values(), anchored.characters(), alias);
    return anchored.node().deepCopy();
  }

  private static int height(JsonNode node) {
    int height = 0;
    for (JsonNode inner : node) {
      height = Math.max(height, height(inner) + 1);
    }
    return height;
  }

  private JsonNode sequence(int depth) {
    ArrayNode items = Json.array(List.of());
    for (Event item = events.getEvent(); !item.is(Event.ID.SequenceEnd); item = events.getEvent()) {
      items.add(node(item, depth + 1));
    }
    return items;
  }

  // As for kubectl, what comes later wins: a repeated key, and a merge over the keys before it.
  private JsonNode mapping(Event start, int depth) {
    ObjectNode object = Json.object();
    places.noteLine(object, section.line() + start.getStartMark().getLine());
    for (Event key = events.getEvent(); !key.is(Event.ID.MappingEnd); key = events.getEvent()) {
      JsonNode name = node(key, depth + 1);
      if (name.isNull() || name.isContainerNode()) {
        throw problem(key, "a key must be text, a number or a boolean; is this still a template?");
      }
      JsonNode value = node(events.getEvent(), depth + 1);
      if (key instanceof ScalarEvent scalar && isMerge(scalar)) {
        merge(object, value, key);
      } else {
        object.set(name.asText(), value);
      }
    }
    return object;
  }

  private static boolean isMerge(ScalarEvent key) {
    return key.getValue().equals("<<")
        && (key.getTag() == null ? key.isPlain() : key.getTag().equals(Tag.MERGE.getValue()));
  }

  private void merge(ObjectNode object, JsonNode value, Event key) {
    List<JsonNode> sources = value.isArray() ? Json.items(value) : List.of(value);
    for (int i = sources.size() - 1; i >= 0; i--) {
      if (!(sources.get(i) instanceof ObjectNode source)) {
        throw problem(key, "<< takes a mapping or a list of mappings");
      }
      object.setAll(source);
    }
  }

  private JsonNode scalar(ScalarEvent scalar) {
    JsonNode value =
        scalar.getTag() != null
            ? tagged(scalar, scalar.getTag().replace(Tag.PREFIX, "!!"))
            : scalar.isPlain()
                ? Scalars.resolve(scalar.getValue())
                : new TextNode(scalar.getValue());
    if (value.isDouble() && Double.isNaN(value.doubleValue())) {
      throw problem(scalar, scalar.getValue() + " is not a finite number; quote it if it is text");
    }
    if (value.isTextual()) {
      places.noteSpan(
          value, new Places.Span(scalar.getStartMark().getIndex(), scalar.getEndMark().getIndex()));
    }
    return value;
  }

  private JsonNode tagged(ScalarEvent scalar, String tag) {
    JsonNode plain = Scalars.resolve(scalar.getValue());
    return switch (tag) {
      case "!!null" -> fitting(plain, plain.isNull(), scalar, tag);
      case "!!bool" -> fitting(plain, plain.isBoolean(), scalar, tag);
      case "!!int" -> fitting(plain, plain.isIntegralNumber(), scalar, tag);
      case "!!float" -> fitting(plain, plain.isNumber(), scalar, tag);
      case "!!binary" -> binary(scalar);
      default -> new TextNode(scalar.getValue());
    };
  }

  private JsonNode fitting(JsonNode value, boolean fits, ScalarEvent scalar, String tag) {
    if (!fits) {
      throw problem(scalar, "the value is not a " + tag);
    }
    return value;
  }

  private JsonNode binary(ScalarEvent scalar) {
    try {
      return new TextNode(
          new String(Base64.getDecoder().decode(scalar.getValue().replace("\n", "")), UTF_8));
    } catch (IllegalArgumentException e) {
      throw problem(scalar, "the value is not base64");
    }
  }

  private void count(long values, long characters, Event at) {
    limits.count(
        values, characters, section.source(), section.line() + at.getStartMark().getLine());
  }

  private ManifestException problem(Event at, String problem) {
    return section.problem(at.getStartMark().getLine(), problem);
  }
}
