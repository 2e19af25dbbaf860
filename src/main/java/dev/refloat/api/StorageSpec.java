package dev.refloat.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.json.Json;
import java.util.Map;

/**
 * A resource's {@code spec.storage}.
 *
 * @param copies whether a claim that cannot follow its template in place is replaced by a copy
 * @param copyFrom by template, the prefix of the claims that hold its data
 * @param whileRunning whether a first copy is made while the pod runs
 * @param keepOwners whether a copy fails on storage that cannot keep owners and modes
 */
public record StorageSpec(
    boolean copies, Map<String, String> copyFrom, boolean whileRunning, boolean keepOwners) {
  public static final StorageSpec NONE = of(Json.object());

  static StorageSpec of(JsonNode storage) {
    return new StorageSpec(
        storage.path("migration").asText().equals("Copy"),
        Json.strings(storage.path("copyFrom")),
        storage.at("/copy/whileRunning").asBoolean(true),
        storage.at("/copy/keepOwners").asBoolean(true));
  }

  public boolean movesData() {
    return copies || !copyFrom.isEmpty();
  }
}
