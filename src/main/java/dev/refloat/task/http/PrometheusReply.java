package dev.refloat.task.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.api.Probe;
import dev.refloat.api.Verdict;
import dev.refloat.json.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Judges the reply to an instant query. No value or label gets into the verdict: they may be
 * another team's.
 */
final class PrometheusReply {
  private static final Pattern PARSE_ERROR =
      Pattern.compile("(?:invalid parameter .query.: )?([0-9]{1,4}:[0-9]{1,5}): parse error");

  private PrometheusReply() {}

  static Verdict judge(int status, String body, Probe.Prometheus check, boolean sentCredentials) {
    if (status == 401 || status == 403) {
      return Verdict.Result.CannotRun.saying(
          "Prometheus does not take the operator's credentials (status " + status + ")");
    }
    if (status / 100 == 3) {
      return Verdict.Result.CannotRun.saying(
          "Prometheus redirects (status "
              + status
              + "), and Refloat does not follow; correct --prometheus-url");
    }
    JsonNode reply = Json.parseIfValid(body);
    if (reply.path("errorType").asText().equals("bad_data")) {
      return Verdict.Result.CannotRun.saying(
          "Prometheus refuses the query" + cause(reply.path("error").asText(), sentCredentials));
    }
    if (reply.path("errorType").asText().equals("422")) {
      // VictoriaMetrics says that of any query that it cannot run, in words that may have labels.
      return Verdict.Result.CannotRun.saying("Prometheus refuses the query (status 422)");
    }
    if (!reply.path("status").asText().equals("success")) {
      return (reply.has("errorType") ? Verdict.Result.NoAnswer : Verdict.Result.CannotRun)
          .saying("Prometheus gave status " + status + " and no result");
    }
    if (isPartial(reply)) {
      return Verdict.Result.NoAnswer.saying("the answer is partial, or has a warning");
    }
    JsonNode result = reply.at("/data/result");
    Stream<JsonNode> samples =
        switch (reply.at("/data/resultType").asText()) {
          case "vector" -> Json.items(result).stream().map(series -> series.path("value"));
          case "matrix" ->
              Json.items(result).stream()
                  .flatMap(series -> Json.items(series.path("values")).stream());
          default -> Stream.of(result);
        };
    List<Double> values = samples.map(sample -> number(sample.path(1).asText())).toList();
    return beyond(values, check.max(), 1, "above max")
        .or(() -> beyond(values, check.min(), -1, "below min"))
        .orElse(
            values.isEmpty()
                ? Verdict.Result.NoAnswer.saying("the query gives no data")
                : values.contains(Double.NaN)
                    ? Verdict.Result.NoAnswer.saying("a sample is NaN")
                    : Verdict.PASSED);
  }

  /**
   * That error is about the query alone. But a proxy may quote the request in it, in any encoding,
   * so with credentials only the place of a parse error is passed on.
   */
  private static String cause(String error, boolean sentCredentials) {
    if (!sentCredentials) {
      return ": " + error;
    }
    Matcher parseError = PARSE_ERROR.matcher(error);
    return parseError.lookingAt() ? ": parse error at " + parseError.group(1) : " as bad data";
  }

  /**
   * Thanos warns of a store that it could not reach, and VictoriaMetrics has a field. Prometheus 2
   * also puts mere hints among its warnings.
   */
  private static boolean isPartial(JsonNode reply) {
    return reply.path("isPartial").asBoolean()
        || Json.items(reply.path("warnings")).stream()
            .anyMatch(warning -> !warning.asText().startsWith("PromQL info:"));
  }

  private static Optional<Verdict> beyond(
      List<Double> values, Optional<BigDecimal> bound, int sign, String words) {
    return bound
        .filter(
            limit -> values.stream().anyMatch(value -> sign * value > sign * limit.doubleValue()))
        .map(limit -> Verdict.Result.Failed.saying("a sample is " + words + " " + limit));
  }

  private static double number(String text) {
    try {
      return Double.parseDouble(text.replace("Inf", "Infinity"));
    } catch (NumberFormatException noNumber) {
      return Double.NaN;
    }
  }
}
