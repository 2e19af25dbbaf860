package dev.refloat.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;

/** Where the data of a StatefulSet stands. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
public record StorageStatus(
    @JsonPropertyDescription("The PVCs whose data has yet to arrive; at most 100.")
        List<ClaimPhase> claims,
    @JsonPropertyDescription(
            "The PVCs that keep old volumes, and are yours to delete; at most 100.")
        List<String> retired) {

  public StorageStatus {
    claims = List.copyOf(requireNonNullElse(claims, List.of()));
    retired = List.copyOf(requireNonNullElse(retired, List.of()));
  }

  /** One claim on its way. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record ClaimPhase(
      @JsonPropertyDescription("The PVC's name.") String name,
      @JsonPropertyDescription(
              "Pending, Copying, Copied, FinalCopy, Preparing, Prepared, Swapping, Retiring,"
                  + " Undoing or Failed.")
          String phase) {}
}
