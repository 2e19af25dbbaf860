package dev.refloat.feature.claims;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import dev.refloat.workload.Footprint;
import dev.refloat.workload.Quota;
import dev.refloat.workload.StorageClass;
import dev.refloat.workload.StorageSupply;
import dev.refloat.workload.render.ClaimSpec;
import dev.refloat.workload.render.ClaimTemplate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A quota counts only what is in its scopes. */
class QuotaScopesTest {
  private static Quota quota(String spec, String hard) {
    return new Quota(
        Yaml.parse("{metadata: {name: q}, spec: %s, status: {hard: {%s}}}".formatted(spec, hard)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{} | true",
        "{scopeSelector: {matchExpressions: [{scopeName: VolumeAttributesClass, operator: In,"
            + " values: [gold]}]}} | true",
        "{scopeSelector: {matchExpressions: [{scopeName: VolumeAttributesClass, operator: In,"
            + " values: [tin]}]}} | false",
        "{scopes: [NotBestEffort]} | false"
      })
  void newClaimsCountByTheirAttributesClass(String spec, boolean counted) {
    ClaimQuota demand = new ClaimQuota();
    demand.addClaims(
        new ClaimSpec(
            Yaml.parse("{volumeAttributesClassName: gold, resources: {requests: {storage: 1Gi}}}")),
        "fast",
        3);

    assertThat(
            demand
                .shortfall(
                    List.of(quota(spec, "fast.storageclass.storage.k8s.io/requests.storage: 2Gi")))
                .isPresent())
        .isEqualTo(counted);
  }

  @Test
  void aTemplateWithNoClassGetsTheNewestDefault() {
    String marked =
        "metadata: {name: %s, creationTimestamp: '%s-01-01T00:00:00Z', annotations:"
            + " {storageclass.kubernetes.io/is-default-class: 'true'}}";
    StorageSupply supply =
        new StorageSupply(
            List.of(
                StorageClass.of(Yaml.parse(marked.formatted("new", 2021))),
                StorageClass.of(Yaml.parse(marked.formatted("old", 2020)))),
            List.of());

    assertThat(supply.classOf(new ClaimTemplate(Yaml.parse("spec: {}")))).isEqualTo("new");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{namespaceSelector: {}} | true",
        "{namespaces: [other]} | true",
        "{topologyKey: zone} | false"
      })
  void aPodCountsForCrossNamespaceAffinityByItsTerms(String term, boolean counted) {
    Footprint pod =
        Footprint.of(
            Yaml.parse(
                "spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [%s]}}}"
                    .formatted(term)));

    assertThat(
            quota(
                    "{scopeSelector: {matchExpressions: [{scopeName: CrossNamespacePodAffinity,"
                        + " operator: Exists}]}}",
                    "pods: 1")
                .counts(pod))
        .isEqualTo(counted);
  }
}
