package dev.refloat.crd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Yaml;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each row merges one edit into the released CRD, at a place in it. */
class BreakingChangesTest {
  private static final String VERSION = "/spec/versions/0";
  private static final String SCHEMA = VERSION + "/schema/openAPIV3Schema";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          .spec | properties: {replicas: null} | .spec.replicas: field removed
          .spec.template.spec.containers[] | properties: {image: null} | .containers[].image: field removed
          .spec.selector.matchLabels[] | type: integer | .matchLabels[]: type was "string", is "integer"
          .spec.replicas | type: string | .spec.replicas: type was "integer", is "string"
          .spec | required: [selector, template, replicas] | .spec: replicas is now required
          .spec.recovery | required: [strategy] | .spec.recovery: strategy is now required
          .spec.replicas | maximum: 10 | maximum was 2147483647, is 10
          .spec.replicas | minimum: 1 | minimum was 0, is 1
          .spec.serviceName | maxLength: 63 | maxLength was unset, is 63
          .spec.allowClaimRemoval | maxItems: 9 | maxItems was unset, is 9
          .spec.serviceName | pattern: a | pattern was unset, is "a"
          .spec.serviceName | enum: [a] | enum was unset, is ["a"]
          .spec.serviceName | nullable: null | nullable was true, is unset
          .spec.template.spec | x-kubernetes-preserve-unknown-fields: false | unknown-fields was true, is false
          .spec.allowClaimRemoval | x-kubernetes-list-type: set | list-type was unset, is "set"
          .spec.replicas | default: 1 | default was unset, is 1
          .status | default: {observedGeneration: 0} | .status: default was {"observedGeneration":-1}, is {"observedGeneration":0}
          .spec | properties: {fresh: {type: string, default: a}} | .spec.fresh: new field has a default
          .spec.replicas | x-kubernetes-validations: [{rule: self < 9}] | .spec.replicas: new CEL rule self < 9
          .spec.deletionPolicy | x-kubernetes-validations: [{rule: self == 'Delete'}] | new CEL rule self == 'Delete'
          /spec/versions/0 | name: v1 | v1alpha1: version removed
          /spec/versions/0 | served: false | v1alpha1: version removed
          /spec/versions/0 | subresources: {status: null} | subresource status removed or changed
          /spec/versions/0 | subresources: {scale: {specReplicasPath: .spec.n}} | subresource scale removed or changed
          /spec/versions/0/additionalPrinterColumns/0 | name: Up | printer column Ready (.status.readyReplicas) removed
          /spec/names | shortNames: [ms] | short name msts removed
          /spec/names | categories: null | category refloat removed
          /spec/names | plural: sets | plural was "managedstatefulsets", is "sets"
          /spec | scope: Cluster | scope was "Namespaced", is "Cluster"
          """)
  void itCatches(String place, String edit, String finding) throws IOException {
    assertThat(changes(place, "{}", edit)).singleElement().asString().endsWith(finding);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          enum: [a, b] | enum: [a] | 1
          enum: [a, b] | enum: [b, a, c] | 0
          enum: [a, b] | enum: null | 0
          maxLength: 9 | maxLength: 8 | 1
          maxLength: 9 | maxLength: 10 | 0
          default: a | default: null | 1
          """)
  void aLimitMayWidenButNotNarrow(String before, String edit, int breaks) throws IOException {
    assertThat(changes(".spec.serviceName", before, edit)).hasSize(breaks);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          .spec | properties: {fresh: {type: object, required: [a], properties: {a: {type: string}}}}
          .spec | required: [template]
          .spec.replicas | {minimum: -1, maximum: null, description: Other words.}
          .spec.deletionPolicy | x-kubernetes-validations: null
          .spec.deletionPolicy | x-kubernetes-validations: [{rule: "self in ['Delete', 'Orphan']", message: other}]
          /spec/names | shortNames: [ms, msts]
          """)
  void itLetsPass(String place, String edit) throws IOException {
    assertThat(changes(place, "{}", edit)).isEmpty();
  }

  private static List<String> changes(String place, String before, String edit) throws IOException {
    JsonNode released = merged(ReleasedCrdsTest.released(Kind.STATEFUL_SET), place, before);
    JsonNode current = merged(released, place, edit);
    assertThat(current).isNotEqualTo(released);
    return BreakingChanges.between(released, current);
  }

  /** The place is a JSON pointer into the CRD, or a path in its schema. */
  private static JsonNode merged(JsonNode crd, String place, String edit) {
    JsonNode copy = crd.deepCopy();
    JsonNode target =
        copy.at(
            place.startsWith("/")
                ? place
                : SCHEMA
                    + place
                        .replace(".", "/properties/")
                        .replace("Labels[]", "Labels/additionalProperties")
                        .replace("[]", "/items"));
    ObjectNode merged = Yaml.merge(target, Yaml.parse(edit));
    ((ObjectNode) target).removeAll().setAll(merged);
    return copy;
  }
}
