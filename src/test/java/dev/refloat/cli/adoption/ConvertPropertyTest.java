package dev.refloat.cli.adoption;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.refloat.fixture.Cli;
import dev.refloat.json.Json;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ConvertPropertyTest {
  /** JSON is written anew as YAML; the way back then edits that YAML in place. */
  @Property(tries = 300, seed = "41907")
  void everyValueSurvivesTheWayThereAndBack(@ForAll("streams") List<JsonNode> objects) {
    String json = objects.stream().map(JsonNode::toString).collect(joining("\n"));

    String there = Cli.offline(json, "convert").orThrow();
    String back = Cli.offline(there, "convert", "--reverse").orThrow();

    assertThat(Streams.objects(there)).isEqualTo(objects.stream().map(Streams::converted).toList());
    assertThat(Streams.objects(back)).isEqualTo(objects);
    assertThat(Cli.offline(back, "convert").orThrow()).isEqualTo(there);
  }

  @Provide
  Arbitrary<List<JsonNode>> streams() {
    return Combinators.combine(Arbitraries.of("StatefulSet", "Deployment", "DaemonSet"), values(3))
        .<JsonNode>as((kind, spec) -> Streams.object("apps/v1", kind, spec))
        .list()
        .ofMaxSize(4);
  }

  private static Arbitrary<JsonNode> values(int depth) {
    Arbitrary<String> texts =
        Arbitraries.of(Streams.TRICKY).list().ofMaxSize(4).map(parts -> String.join("", parts));
    Arbitrary<JsonNode> scalars =
        Arbitraries.oneOf(
            texts.map(TextNode::new),
            texts.map(text -> new TextNode(text + "\n")),
            Arbitraries.integers().map(IntNode::new),
            Arbitraries.of(
                NullNode.getInstance(),
                BooleanNode.TRUE,
                new DoubleNode(0.5),
                new DoubleNode(1e-7),
                new DoubleNode(1e21)));
    if (depth == 0) {
      return scalars;
    }
    Arbitrary<JsonNode> inner = values(depth - 1);
    return Arbitraries.oneOf(
        scalars,
        inner.list().ofMaxSize(4).map(Json::array),
        Arbitraries.maps(texts, inner).ofMaxSize(4).map(map -> Json.object().setAll(map)));
  }
}
