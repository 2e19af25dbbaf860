package dev.refloat.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.Request;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatientApiTest {
  private final ApiException busy = reply(429, "Too many requests", 1);
  private int sent;

  private static ApiException reply(int code, String message, int retryAfterMillis) {
    return ApiException.ofReply(
        code,
        Json.write(Json.object().put("message", message)),
        Duration.ofMillis(retryAfterMillis));
  }

  private JsonNode sendToServerThatFails(int times, ApiException failure) {
    return new PatientApi(
            request -> {
              if (++sent <= times) {
                throw failure;
              }
              return Json.object().put("kind", "PodList");
            })
        .send(Request.get("/api/v1/pods"));
  }

  @Test
  void aServerThatAsksForAPauseIsAskedAgain() {
    assertThat(sendToServerThatFails(3, busy).path("kind").asText()).isEqualTo("PodList");
    assertThat(sent).isEqualTo(4);
  }

  @Test
  void itGivesUpAfterTenTries() {
    assertThatThrownBy(() -> sendToServerThatFails(10, busy)).isSameAs(busy);
    assertThat(sent).isEqualTo(10);
  }

  @ParameterizedTest
  @CsvSource({
    "500, etcd is unwell, 1",
    "429, Too many requests, 0",
    "429, Cannot evict pod as it would violate the pod's disruption budget., 1",
    "429, admission webhook \"drain\" denied the request, 1"
  })
  void whatMayHaveBeenCarriedOutOrWasRefusedIsSentOnce(int code, String message, int retryAfter) {
    ApiException failure = reply(code, message, retryAfter);

    assertThatThrownBy(() -> sendToServerThatFails(1, failure)).isSameAs(failure);
    assertThat(sent).isEqualTo(1);
  }
}
