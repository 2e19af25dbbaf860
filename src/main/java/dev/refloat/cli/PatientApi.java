package dev.refloat.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.Request;

/**
 * Sends a request again when the server has turned it away and asks for that. It is for commands,
 * which have nothing else to do meanwhile. The retry of fabric8 also repeats a write that may have
 * been carried out, and an eviction that a budget refused ({@code
 * LibraryFaultsTest.fabric8RepeatsAWriteThatFailedOrWasRefused}).
 */
record PatientApi(Api server) implements Api {
  private static final int TRIES = 10;

  @Override
  public JsonNode send(Request request) {
    for (int tries = 1; ; tries++) {
      try {
        return server.send(request);
      } catch (ApiException e) {
        if (e.code() != 429
            || e.retryAfter().isZero()
            || e.byDisruptionBudget()
            || e.fromWebhook()
            || tries == TRIES) {
          throw e;
        }
        try {
          Thread.sleep(e.retryAfter().toMillis());
        } catch (InterruptedException stopped) {
          Thread.currentThread().interrupt();
          throw e;
        }
      }
    }
  }
}
