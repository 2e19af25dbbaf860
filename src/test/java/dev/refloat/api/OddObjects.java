package dev.refloat.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Seeded objects that the API server stores and a careless reader cannot take. JSON as text, since
 * no tree holds them.
 */
final class OddObjects {
  private static final List<String> NOTES =
      List.of(
          "applied",
          "fallback",
          "replacing",
          "promoted",
          "grown",
          "interim",
          "refused",
          "gate",
          "resource-uid");

  /** A way to be odd. */
  enum Oddity {
    DEEP_OBJECT,
    DEEP_ARRAY,
    DEEP_LIST,
    LONG_KEY,
    LONG_TEXT,
    WIDE_ARRAY,
    WIDE_OBJECT,
    HUGE_NUMBER,
    WRONG_TYPE
  }

  private final Random random;

  OddObjects(long seed) {
    this.random = new Random(seed);
  }

  /** Each oddity once, in an order and of a size that the seed decides. */
  List<Oddity> oddities() {
    List<Oddity> all = new ArrayList<>(List.of(Oddity.values()));
    Collections.shuffle(all, random);
    return all;
  }

  /** In a field that the CRD leaves free. */
  String resource(Spec spec, Oddity oddity) {
    String place =
        oneOf(
            "/spec",
            "/spec/template/metadata",
            "/spec/template/spec",
            "/spec/template/spec/containers/0");
    return Json.write(
            spec.at(place, (oddity == Oddity.DEEP_LIST ? "items: ['@']" : "odd: '@'")).object())
        .replace("\"@\"", value(oddity, 600_000));
  }

  /**
   * A native object. Only its lists, its texts and its managed fields are free, and so the notes
   * that Refloat keeps on a child.
   */
  String workload(Spec spec, Oddity oddity) {
    ObjectNode object = spec.asNative().object();
    object
        .withObject("/metadata/annotations")
        .put("refloat.dev/" + NOTES.get(random.nextInt(NOTES.size())), value(oddity, 200_000));
    ObjectNode container = object.withObject("/spec/template/spec/containers/0");
    switch (oddity) {
      case WIDE_ARRAY ->
          IntStream.range(0, upTo(120_000))
              .forEach(any -> container.withArrayProperty("args").add("a"));
      case LONG_TEXT -> container.withArrayProperty("args").add("a".repeat(upTo(800_000)));
      default ->
          object
              .withArray("/metadata/managedFields")
              .addObject()
              .put("manager", "odd")
              .put("operation", "Apply")
              .put("apiVersion", "apps/v1")
              .put("fieldsType", "FieldsV1")
              .put("fieldsV1", "@");
    }
    int depth = oddity == Oddity.DEEP_OBJECT ? upTo(2400) : 1;
    return Json.write(object)
        .replace("\"@\"", "{\"f:a\":".repeat(depth) + "{}" + "}".repeat(depth));
  }

  /** In its data, or in the plan that is encoded there. */
  String record(String name, Oddity oddity) {
    // Its data is stored as it comes, so a number may have any length.
    String value =
        oddity == Oddity.HUGE_NUMBER ? "1." + "0".repeat(upTo(500_000)) : value(oddity, 500_000);
    String data =
        random.nextBoolean() || oddity == Oddity.HUGE_NUMBER
            ? "{\"kind\":\"Pod\",\"apiVersion\":\"v1\",\"format\":1,\"spec\":%s}".formatted(value)
            : "{\"format\":1,\"plan\":\"%s\"}"
                .formatted(Base64.getEncoder().encodeToString(value.getBytes(UTF_8)));
    return """
    {"apiVersion": "apps/v1", "kind": "ControllerRevision", "revision": 0, "data": %s,
     "metadata": {"name": "%s.msts.refloat", "labels": {"refloat.dev/record": "STATEFUL_SET"}}}
    """
        .formatted(data, name);
  }

  private String value(Oddity oddity, int bytes) {
    int depth = upTo(2400);
    return switch (oddity) {
      case DEEP_OBJECT -> "{\"a\":".repeat(depth) + "1" + "}".repeat(depth);
      case DEEP_LIST -> "{\"items\":[".repeat(depth) + "]}".repeat(depth);
      case DEEP_ARRAY -> "[".repeat(depth) + "]".repeat(depth);
      case LONG_KEY -> "{\"" + "k".repeat(upTo(bytes)) + "\":1}";
      case LONG_TEXT -> "\"" + "t".repeat(upTo(bytes)) + "\"";
      case WIDE_ARRAY -> "[" + "{},".repeat(upTo(bytes / 3)) + "{}]";
      case WIDE_OBJECT ->
          IntStream.range(0, upTo(bytes / 60))
              .mapToObj(key -> "\"k" + key + "\":0")
              .collect(Collectors.joining(",", "{", "}"));
      case HUGE_NUMBER -> oneOf("1e308", "9".repeat(300), "-9223372036854775809", "1e-320");
      case WRONG_TYPE ->
          oneOf(
              "{\"template\":7,\"spec\":[],\"metadata\":\"x\"}",
              "[{\"kind\":\"Pod\"}]",
              "{\"old\":{\"metadata\":{\"name\":\"x\"}},\"replacement\":{},\"wanted\":[]}",
              "true");
    };
  }

  /** At least half of it. */
  private int upTo(int most) {
    return most / 2 + random.nextInt(most / 2);
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
