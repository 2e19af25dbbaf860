package dev.refloat.core.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.refloat.cluster.Yaml;
import dev.refloat.core.Answer;
import dev.refloat.kube.ApiException;
import dev.refloat.operator.execute.Refusals;
import dev.refloat.workload.Footprint;
import dev.refloat.workload.Quota;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotaFitTest {
  private static final String FULL =
      "pods \"db-0\" is forbidden: exceeded quota: q, requested: pods=1, used: pods=2, limited:"
          + " pods=2";

  private static Answer.Refused refusedBy(String spec, int used) {
    return Refusals.of(
        new ApiException(403, "Forbidden", FULL),
        () ->
            List.of(
                new Quota(
                    Yaml.parse(
                        "{metadata: {name: q}, spec: %s, status: {hard: {pods: 2}, used: {pods: %d}}}"
                            .formatted(spec, used)))));
  }

  private static Footprint pod(String priorityClass) {
    return Footprint.of(Yaml.parse("spec: {priorityClassName: '%s'}".formatted(priorityClass)));
  }

  @Test
  void aPodFitsOnlyInPlaceOfAnother() {
    assertThat(QuotaFit.podFits(refusedBy("{}", 2), pod(""), Optional.of(pod("")))).isTrue();
    assertThat(QuotaFit.podFits(refusedBy("{}", 2), pod(""), Optional.empty())).isFalse();
  }

  @Test
  void aLoweredQuotaTakesNoReplacement() {
    assertThat(QuotaFit.podFits(refusedBy("{}", 3), pod(""), Optional.of(pod("")))).isFalse();
    assertThat(QuotaFit.childFits(refusedBy("{}", 3))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "q, requests.cpu, '', true",
    "other, pods, high, true",
    "other, requests.cpu, high, false",
    "other, pods, '', false"
  })
  void aRefusalTellsOfAnotherQuotaOnlyTheAmountsThatItNames(
      String name, String resource, String priorityClass, boolean weighed) {
    Quota ofClass =
        new Quota(
            Yaml.parse("{metadata: {name: %s}, spec: {scopes: [PriorityClass]}}".formatted(name)));
    Answer.ExceededQuota first = refusedBy("{}", 2).quota().orElseThrow();

    assertThat(QuotaFit.weighs(first, pod(priorityClass), ofClass, resource)).isEqualTo(weighed);
  }

  @Test
  void anOldPodOutsideTheScopeFreesNothing() {
    Answer.Refused refusal =
        refusedBy(
            "{scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values:"
                + " [high]}]}}",
            2);

    assertThat(QuotaFit.podFits(refusal, pod("high"), Optional.of(pod("low")))).isFalse();
    assertThat(QuotaFit.podFits(refusal, pod("high"), Optional.of(pod("high")))).isTrue();
  }
}
